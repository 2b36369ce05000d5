"""Finds the students in what a class handed in, and the file that plays for each. No submitted code is run here.

Start with `reading.py`, which calls the rest in order: `class_list.py` decides who the students are, `unpacking.py`
puts their files on disk within the limits, and `candidates.py` chooses the file that plays.
"""
