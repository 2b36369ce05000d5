"""People's play, and the tests in which judges tell people from bots.

Start with `sources.py`, which reads people's traces and recordings. `clips.py` cuts them into clips to judge, and
`votes.py` stores and adds up the verdicts.
"""
