"""The state of a match, the game's numbers, and lines traced through a match."""
