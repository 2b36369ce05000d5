"""Finds a bot by what the user calls it: a name, a file, or a run."""

import os
import re
from dataclasses import replace
from pathlib import Path

from gamebots_client.play.guards import warn_once
from neatbots.errors import BadInput
from neatbots.players.bot_files import (
    ROLE_NAME,
    Bot,
    built_in_bots,
    read_bot,
    shipped_champions,
)
from neatbots.runs.run_folder import RunFolder


def split_generation(reference: str) -> tuple[Path, int | None]:
    """Takes RUN@GENERATION apart, unless a file or folder really has that name."""
    name = os.path.expanduser(reference)
    parts = re.fullmatch(r"(.+)@(\d{1,9})", name)
    return (Path(parts[1]), int(parts[2])) if parts and not os.path.exists(name) else (Path(name), None)


def split_role(reference: str) -> tuple[str, str]:
    """Takes BOT:ROLE apart, unless a file or folder really has that name."""
    whole, _, role = reference.rpartition(":")
    is_split = whole and re.fullmatch(ROLE_NAME, role) and not os.path.exists(os.path.expanduser(reference))
    return (whole, role) if is_split and os.path.exists(split_generation(whole)[0]) else (reference, "")


def scripted_bot(reference: str) -> Bot | None:
    """Returns the built-in bot that this name stands for, and says so if a file or folder has the name too."""
    bot = built_in_bots().get(reference.lower())
    if bot is None or not (os.path.isfile(reference) or os.path.isfile(os.path.join(reference, "champion.json"))):
        return bot
    warn_once(f"{reference} is taken for the built-in bot; for the file or folder of that name, write ./{reference}")
    return bot


def find_bot(reference: object) -> Bot:
    """A scripted player's name, a bot file, a run folder for its champion, or RUN@GENERATION for that one's best.

    BOT:ROLE is one member of a bot that has roles.
    """
    if isinstance(reference, Bot):
        return reference
    if not isinstance(reference, str | os.PathLike):
        raise BadInput(f"a bot is given as a name, a path or a Bot, not as {type(reference).__name__}")
    reference = os.fspath(reference)
    assert isinstance(reference, str)
    try:
        whole, role = split_role(reference)
        if role:
            team = _load_saved(whole)
            if not team.members:
                raise BadInput(f"{whole} has no roles, so leave out :{role}")
            return replace(team.in_role(role), name=role)
        return scripted_bot(reference) or _load_saved(reference)
    except OSError as error:
        raise BadInput(f"cannot read the bot {reference}: {error.strerror}") from None


def _load_saved(reference: str) -> Bot:
    path, generation = split_generation(reference)
    if path.is_file():
        if generation is not None:
            raise BadInput(f"{path} is one bot, so it takes no @{generation}; that goes after a run's folder")
        return _load_file(path)
    if not path.is_dir():
        raise BadInput(
            f"there is no bot {reference!r}. Give a bot file, a run folder, RUN@GENERATION, hunter, random, "
            f"hunter1 to hunter7, native1 to native7, or one of {', '.join(shipped_champions())}. A hand-written bot "
            "goes by its name, with --plugin FILE"
        )
    run = RunFolder(path)
    if generation is None:
        return run.champion()
    bot = run.read_generation(generation).best_bot(f"{run.name}@{generation}")
    return replace(bot, run=path) if run.has_settings() else bot


def _load_file(path: Path) -> Bot:
    """A file that a run wrote in its own folder, such as its champion, belongs to that run."""
    run = RunFolder(path.resolve().parent)
    bot = read_bot(path, run.name if path.stem == "champion" else path.stem)
    is_runs_own = path.name == "champion.json" or bot.origin.get("run") == run.name
    return replace(bot, run=run.path) if is_runs_own and run.has_settings() else bot


def whole_run(path: Path, command: str) -> RunFolder:
    """The run at this path, for a command that has no use for RUN@GENERATION."""
    run, generation = split_generation(str(path))
    if generation is not None and RunFolder(run).has_settings():
        raise BadInput(
            f"{command} takes a whole run, so leave out @{generation}. One generation is a bot: give {path} to eval, "
            "watch, export or train --from"
        )
    return RunFolder(path)
