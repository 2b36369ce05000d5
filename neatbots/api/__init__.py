"""The Python API: one function for each job, with checked arguments and a typed result.

Users reach these functions at the top of `neatbots`, and each command of the command line calls one of them. The
defaults and the checks therefore live here, and not in `neatbots.cli`.

Start with `training.py` or `evaluation.py` to see a typical function. `arguments.py` has the `checked` decorator that
they all use, and `results.py` has the base class of their results.
"""
