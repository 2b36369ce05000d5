"""Weapons: their numbers, their handling, shots, projectiles and damage."""
