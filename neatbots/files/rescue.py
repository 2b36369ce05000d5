"""The last resort for what people played or voted, when it cannot be saved where they asked."""

import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from neatbots.errors import NeatbotsError


def rescue(name: str, write: Callable[[Path], None]) -> str:
    """Have `write` make a file of this name in a new temporary folder. Returns a sentence on how that went."""
    with contextlib.suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="neatbots-unsaved-"))
        with contextlib.suppress(NeatbotsError):
            write(folder / name)
            return f"What was not saved is in {folder / name}; move it to a safe place."
        folder.rmdir()
    return f"No copy of {name} could be kept in the temporary folder either."
