"""Scripted bots from the literature, each a motor that leaves some of its choices to a genome."""
