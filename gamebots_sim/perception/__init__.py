"""What a match tells each bot.

`sight.py` has the rules of who sees and hears what. `perceiving.py` applies them to fill in percepts and tallies.
"""
