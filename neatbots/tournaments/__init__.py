"""Ranks bots and students' submissions by playing them against one another.

Start with `runner.py`, which plays a tournament to its end. `entry_list.py` and `submissions/` turn what the user names
into entrants, `fixtures.py` schedules their matches, and `referee.py` plays one match, with each entrant's code
confined by `processes/`. `folder.py` saves the results, and `standings.py` ranks them.
"""
