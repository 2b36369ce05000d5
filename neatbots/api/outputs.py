"""The arguments that say where charts and exported files go, and in which format."""

import os
from pathlib import Path
from typing import Literal

from neatbots.errors import BadInput

FigureFormat = Literal["pdf", "svg"]


def output_folder(argument: str, folder: str | os.PathLike[str]) -> Path:
    """Check, before the work, that a folder is there or could be made."""
    path = Path(folder)
    for place in (path, *path.parents):
        if os.path.isfile(place):
            raise BadInput(f"{place} is a file, and `{argument}=` takes a folder")
    return path
