"""The data that passes between players and a game, whether that game is a server or the simulator.

A bot reads `percepts.py` and writes `orders.py`, and `tallies.py` counts what it did. Start with `typed_records.py`,
which documents every field of the three, and then `roster.py`, which runs one decision.
"""
