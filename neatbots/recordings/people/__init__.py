"""Bots beside people: people's traces and recordings, clips to judge, and votes."""
