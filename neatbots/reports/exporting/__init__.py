"""Writes bots and matches in formats that other programs read.

`bots.py` exports a bot, by way of `onnx_model.py` and `neat_genome.py`. `matches.py` turns a replay into tables.
"""
