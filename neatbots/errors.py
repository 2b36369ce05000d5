"""The errors that a user can do something about. Each message names the cause and the fix.

A message names an argument of the API in backticks with an equals sign, as `map=` or `mode=team`. The command line
replaces that with its own flag, so no code below the command line needs to know the flags.
"""

import errno

# The error numbers that mean that a path cannot be used. Such a path is bad input, whereas a full disk is not.
WRONG_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP, errno.EACCES, errno.EINVAL}


class NeatbotsError(Exception):
    """The base class of the errors of `neatbots`, raised directly when valid work cannot be completed.

    Examples are a full disk, and worker processes that keep dying. The message names the cause and the fix, and can be
    shown to a user as it is. The command line exits with status 1.
    """


class BadInput(NeatbotsError):
    """An argument, a setting or a file that the user gave is wrong. The command line exits with status 2."""


class ThresholdMissed(NeatbotsError):
    """A figure was below the threshold given to `evaluate` as `fail_below=`.

    The error's `result` attribute is what `evaluate` would have returned. The command line exits with status 3.
    """


def with_plugin_hint(text: str) -> str:
    """Append the likely fix, which is to load a plugin, to a message about a part that does not exist."""
    return f"{text}{'' if text.endswith('?') else '.'} If it comes from a plugin, add `plugins=FILE`"
