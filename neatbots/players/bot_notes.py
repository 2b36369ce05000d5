"""What is said of each built-in bot in lists: how it plays and how strong it is. `bot_notes.yaml` has the words."""

import functools
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from gamebots_client.documents import yaml_text


class BotNote(BaseModel):
    """The note on one built-in bot."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    plays: str
    """One sentence on how it plays."""
    strength: float
    """Its result against its game's yardstick, as the benchmark `built-in-bots` measured it."""
    command: str = ""
    """The command that made it, if it was trained and its preset still makes the same bot."""


@functools.cache
def bot_notes() -> dict[str, BotNote]:
    """Return the note on each built-in bot by its name, in the order in which they are listed."""
    path = Path(__file__).with_suffix(".yaml")
    notes, _ = yaml_text.parse(path.read_text(encoding="utf-8"), path.name)
    return {name: BotNote.model_validate(note) for name, note in notes.items()}
