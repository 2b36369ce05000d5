"""What is fixed during a match: the catalogue of weapons and pickups, and the level's nav graph."""
