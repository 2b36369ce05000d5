"""Measures how good a bot is: in matches against other bots, in comparison with people, and across training runs.

Start with `playing.py`, which plays a bot against copies of another and computes the measures that `evaluate` reports.
`comparison.py` repeats that across configurations and seeds, and `humanness.py` compares a bot with people.
"""
