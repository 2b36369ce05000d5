"""Levels, and the ways to get one."""
