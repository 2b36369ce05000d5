"""What a match tells each bot: who sees what, and the same as percepts and tallies."""
