"""Measures humanness, which is how much a bot moves like a person.

Start with `features.py`, which describes a window of play by numbers. `classifier.py` reports how well those tell a bot
from people, and `objective.py` turns them into a score for training.
"""
