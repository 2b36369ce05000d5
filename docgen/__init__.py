"""Generates the manual's reference pages from the code. It is a development tool, and is not in the wheel."""
