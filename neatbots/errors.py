"""Failures that a user can do something about. The text names the cause and the fix.

A message names an argument of the API in backticks with an equals sign, as `map=` or `mode=team`. The command line
shows its own flag in that place, so nothing below it needs to know the flags.
"""

import errno

# The operating system gives these for a path that cannot be used, which is bad input, unlike a full disk.
WRONG_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP, errno.EACCES, errno.EINVAL}


class NeatbotsError(Exception):
    """Exit status 1."""


class BadInput(NeatbotsError):
    """An argument or a file is wrong. Exit status 2."""


class ThresholdMissed(NeatbotsError):
    """A result is below what the user asked for. Exit status 3."""


def with_plugin_hint(text: str) -> str:
    """Adds the likely fix to a message about a part that does not exist."""
    return f"{text}{'' if text.endswith('?') else '.'} If it comes from a plugin, add `plugins=FILE`"
