"""How a body moves and collides, given its Command and its rule values."""
