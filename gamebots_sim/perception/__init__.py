"""What a match tells each bot: who sees and hears what, written as percepts and tallies."""
