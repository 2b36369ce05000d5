"""Bots beside people: people's traces and recordings, the measure of humanness, clips to judge, and votes."""
