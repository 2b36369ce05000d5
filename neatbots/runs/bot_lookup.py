"""Finds a bot by what the user gives: a name, a file, a run, or a hand-written bot's class or object."""

import os
import re
from dataclasses import replace
from pathlib import Path

from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import ROLE_NAME
from gamebots_client.scripting import ScriptedBot
from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, Member, built_in_bots, read_bot, shipped_champions
from neatbots.players.composite import PLAYER_TYPES
from neatbots.players.given_bots import BotCode, class_of, display_name, is_given_bot, type_name
from neatbots.runs.config.loading import preset_names
from neatbots.runs.run_folder import RunFolder


def split_generation(reference: str) -> tuple[Path, int | None]:
    """Split `RUN@GENERATION` into a path and a number. A path that really has that name gets None as its number."""
    name = os.path.expanduser(reference)
    parts = re.fullmatch(r"(.+)@(\d{1,9})", name)
    if not parts or os.path.exists(name):
        return Path(name), None
    return Path(parts[1]), int(parts[2])


def split_role(reference: str) -> tuple[str, str]:
    """Split `BOT:ROLE` into the bot and the role. A path that really has that name gets an empty role."""
    whole, _, role = reference.rpartition(":")
    is_split = whole and re.fullmatch(ROLE_NAME, role) and not os.path.exists(os.path.expanduser(reference))
    if is_split and (whole.lower() in shipped_champions() or os.path.exists(split_generation(whole)[0])):
        return whole, role
    return reference, ""


def place_of(reference: str) -> Path:
    """Return the file or folder in which a bot is kept, without its generation and its role."""
    return split_generation(split_role(reference)[0])[0]


def scripted_bot(reference: str) -> Bot | None:
    """Return the built-in bot that this name stands for, and warn if a file or folder has the name too."""
    bot = built_in_bots().get(reference.lower())
    if bot and (os.path.isfile(reference) or os.path.isfile(os.path.join(reference, "champion.json"))):
        warn_once(
            f"{reference} is taken for the built-in bot; for the file or folder of that name, write ./{reference}"
        )
    return bot


def find_bot(reference: object) -> Bot:
    """Return the bot that a user means.

    Args:
        reference: A built-in bot's name, a bot file, a run folder for its champion, `RUN@GENERATION` for that
            generation's fittest genome, `BOT:ROLE` for one member of a bot with roles, a `Bot`, or a `ScriptedBot`
            class or object.

    Returns:
        The bot.

    Raises:
        BadInput: If there is no such bot, or its file is damaged or cannot be read.
    """
    if isinstance(reference, Bot):
        return reference
    if is_given_bot(reference):
        kind = class_of(reference)
        return _with_roles(Bot(display_name(kind), {"type": type_name(kind), "code": BotCode.of(kind)}), kind)
    if not isinstance(reference, str | os.PathLike):
        given = f"the class {reference.__name__}" if isinstance(reference, type) else type(reference).__name__
        raise BadInput(f"a bot is given as a name, a path, a Bot, or a ScriptedBot class or object, not as {given}")
    name = os.fsdecode(reference)
    try:
        whole, role = split_role(name)
        if not role:
            return _with_code(scripted_bot(name) or _load_saved(name))
        team = scripted_bot(whole) or _load_saved(whole)
    except OSError as error:
        raise BadInput(f"cannot read the bot {name}: {error.strerror}") from None
    if not team.members:
        raise BadInput(f"{whole} has no roles, so leave out :{role}")
    return _with_code(replace(team.in_role(role), name=role))


def _with_code(bot: Bot) -> Bot:
    """Attach its class to a bot that the user's program defines, so that no cached result outlives a change to it."""
    name = bot.player["type"]
    if bot.members or name in PLAYER_TYPES:
        return bot
    kind = ScriptedBot.catalogue[name]
    return _with_roles(bot if plugins.plugin_of(f"bot {name}") else bot.changed(code=BotCode.of(kind)), kind)


def _with_roles(bot: Bot, kind: type[ScriptedBot]) -> Bot:
    """Make a hand-written bot a team with a member for each role of its class, unless it is one such member already."""
    if not kind._roles or "role" in bot.player:
        return bot
    members = tuple(Member(role, copies, {**bot.player, "role": role}) for role, copies in kind._roles.items())
    return replace(bot, player=members[0].player, members=members)


def _load_saved(reference: str) -> Bot:
    path, generation = split_generation(reference)
    if path.is_file():
        if generation is not None:
            raise BadInput(f"{path} is one bot, so it takes no @{generation}; that goes after a run's folder")
        return _load_file(path)
    if not path.is_dir():
        raise BadInput(f"there is no bot {reference!r}. {_advice_on(path)}")
    run = RunFolder(path)
    if generation is None:
        return run.champion()
    bot = replace(run.read_generation(generation).bot(), name=f"{run.name}@{generation}")
    return replace(bot, run=path) if run.has_settings() else bot


def _advice_on(missing: Path) -> str:
    """Say what to give in place of a bot that does not exist. The name of a preset or its run gets its command."""
    preset = missing.name.lower()
    if preset in preset_names() and missing.parent in (Path(), Path("runs")):
        folder = Path("runs", preset)
        made = "Its run is" if (folder / "champion.json").exists() else f"neatbots train `preset={preset}` makes"
        shipped = f"{preset}-champion"
        ready = f". One comes already trained, as {shipped}" if shipped in shipped_champions() else ""
        return f"That is the name of a preset. {made} {folder}, which you can give as the bot{ready}"
    return (
        "Give a bot file, a run folder, RUN@GENERATION, or a built-in bot such as hunter, native7 or league-champion. "
        "neatbots bots lists them all. A hand-written bot goes by its name, with `plugins=FILE`"
    )


def _load_file(path: Path) -> Bot:
    """Load a bot file. One that a run wrote in its own folder, such as its champion, is tied to that run."""
    run = RunFolder(path.resolve().parent)
    bot = read_bot(path, run.name if path.stem == "champion" else path.stem)
    is_runs_own = path.name == "champion.json" or bot.origin.get("run") == run.name
    return replace(bot, run=run.path) if is_runs_own and run.has_settings() else bot


def whole_run(path: Path, command: str) -> RunFolder:
    """Return the run at this path, and raise BadInput for `RUN@GENERATION`, which this `command` cannot use."""
    run, generation = split_generation(str(path))
    if generation is not None and RunFolder(run).has_settings():
        raise BadInput(
            f"{command} takes a whole run, so leave out @{generation}. One generation is a bot: give {path} to eval, "
            "watch or export, or to train as `start_from=`"
        )
    return RunFolder(path)
