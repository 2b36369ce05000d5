"""A level's triangles, and what rays and bodies hit among them. No rule of the game is here."""
