"""Films a match, and saves its frames as a replay."""
