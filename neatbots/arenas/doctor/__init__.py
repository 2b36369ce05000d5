"""The work of `neatbots doctor`, which checks a server before training on it.

`checks.py` runs the checks, and `measuring.py` measures the server's game for comparison with the simulator.
"""
