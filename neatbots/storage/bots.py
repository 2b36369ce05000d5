"""Finds a bot by what the user calls it: a name, a file, or a run."""

import re
from pathlib import Path

from neatbots.errors import BadInput
from neatbots.storage.bot_files import Bot, read_bot, save_bot, scripted_bots
from neatbots.storage.run_folder import RunFolder

__all__ = ["Bot", "load_bot", "save_bot"]


def split_generation(reference: str) -> tuple[Path, int | None]:
    """RUN@GENERATION, unless a file or folder really has that name."""
    path, parts = Path(reference).expanduser(), re.fullmatch(r"(.+)@(\d{1,9})", reference)
    return (Path(parts[1]).expanduser(), int(parts[2])) if parts and not path.exists() else (path, None)


def load_bot(reference: str) -> Bot:
    """A scripted player's name, a bot file, a run folder for its champion, or RUN@GENERATION for that one's best."""
    if scripted := scripted_bots().get(reference.lower()):
        return scripted
    path, generation = split_generation(reference)
    if path.is_file():
        return read_bot(path, path.resolve().parent.name if path.stem == "champion" else path.stem)
    if not path.is_dir():
        raise BadInput(
            f"there is no bot {reference!r}. Give a bot file, a run folder, RUN@GENERATION, hunter, random, or "
            "native1 to native7. A hand-written bot goes by its name, with --plugin FILE"
        )
    run = RunFolder(path)
    return (
        run.champion() if generation is None else run.read_generation(generation).best_bot(f"{run.name}@{generation}")
    )
