"""Ranks bots and students' submissions by their matches with one another."""
