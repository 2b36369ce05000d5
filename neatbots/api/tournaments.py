"""Ranks bots and a class's submissions, checks one submission, and writes the starter that a student begins with."""

import os
from pathlib import Path

from neatbots.api.arguments import PathLike, checked
from neatbots.errors import BadInput
from neatbots.files.writing import write_atomically
from neatbots.tournaments.submissions.scripts import SCRIPT_NAME, starter_bytes


@checked
def init_bot(place: PathLike = ".") -> Path:
    """Write a starter for a hand-written bot.

    Args:
        place: A folder for its bot.py, which is made if it is missing, or the name of a .py file.

    Returns:
        The file that was written.

    Raises:
        BadInput: If the file exists. It is left as it is.
    """
    file = Path(place)
    if file.suffix.lower() != ".py":
        file /= SCRIPT_NAME
    if os.path.lexists(file):
        raise BadInput(f"{file} exists, and is left as it is; name another folder")
    if os.path.isfile(file.parent):
        raise BadInput(f"{file.parent} is a file; name a folder for the bot")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, starter_bytes())
    return file
