"""What a bot knows about the game: its items, the level and the way around it."""
