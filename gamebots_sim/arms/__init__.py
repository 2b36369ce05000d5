"""Weapons: their numbers, aiming, firing, projectiles and damage."""
