"""Triangles, and what rays and bodies meet among them. No rules of the game."""
