"""Finds the students in what a class handed in, and the file that plays for each. Nothing is run here."""
