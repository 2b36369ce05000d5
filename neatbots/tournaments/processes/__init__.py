"""Runs an entrant's code in its own process, within limits on time, memory and disk space.

Start with `script_process.py` and `script_child.py`, the two ends of the pipe to a hand-written bot.
`program_process.py` runs an entrant that is a program, and `limits.py` has the limits themselves.
"""
