"""The passing of time in a match, with spawning, pickups and the level's moving parts."""
