"""Saves people's play or votes in a temporary folder, as a last resort when they cannot be saved where asked."""

import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from neatbots.errors import NeatbotsError


def rescue(name: str, write: Callable[[Path], None]) -> str:
    """Call `write` with the path of a file called `name` in a fresh temporary folder.

    Returns:
        A sentence that tells the user where the file is, or that it could not be written there either.
    """
    with contextlib.suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="neatbots-unsaved-"))
        with contextlib.suppress(NeatbotsError):
            write(folder / name)
            return f"What was not saved is in {folder / name}; move it to a safe place."
        folder.rmdir()
    return f"No copy of {name} could be kept in the temporary folder either."
