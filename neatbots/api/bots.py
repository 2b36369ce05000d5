"""Loads the bot that a user names, applies a difficulty or limits to it, and saves bots to files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from motors import Motor
from motors.limits import PERSON, Limits
from motors.papers.ut2.pilot import UT2
from motors.papers.ut2.traces import pack_traces
from neatbots.api.arguments import BotLike, Bots, PathLike, PathList, Plugins, as_list, check_parent, checked
from neatbots.errors import BadInput
from neatbots.files.writing import write_atomically
from neatbots.players.bot_files import Bot, bot_file_bytes
from neatbots.players.given_bots import BotCode
from neatbots.players.limiter import AUTO
from neatbots.recordings.people.sources import find_people, stretches_of
from neatbots.runs.bot_lookup import find_bot

Difficulty = float | str
LimitsLike = str | Mapping[str, Any]


@checked
def load_bot(
    bot: BotLike,
    *,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    plugins: Plugins = (),
) -> Bot:
    """Load a bot from its name, its file or its run, and optionally make it weaker or more human.

    Every function that takes a bot accepts the same forms as `bot` here, and also the result of this function.

    Args:
        bot: A built-in bot's name such as "hunter", a bot file, a run folder (for its champion), "RUN@GENERATION" (for
            that generation's fittest genome), "BOT:ROLE" (for one member of a team), a `Bot`, or a `ScriptedBot` class
            or object.
        difficulty: How well the bot plays, from 0 for a beginner to 1 for full strength. At lower values it reacts
            later, sees less and aims worse. None leaves the bot as it is.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        traces: Files or folders of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get
            unstuck.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The bot, with any changes applied. Its file is not changed.

    Raises:
        BadInput: If there is no such bot, its file cannot be used, or `difficulty`, `limits` or `traces` is wrong.
    """
    return load_changed([bot], difficulty, limits, traces, rename=False)[0]


@checked
def save_bot(bot: BotLike, file: PathLike) -> Path:
    """Save a bot as a bot file, which every command and function can load.

    Args:
        bot: The bot to save: anything that `load_bot` accepts. A bot file holds no code, so a hand-written bot is saved
            by its class's `name`, and that class must be defined again to load it.
        file: The file to write. A name that ends in `.gz` is compressed. An existing file is kept under a numbered
            name.

    Returns:
        The path of the file.

    Raises:
        BadInput: If the bot cannot be found, is a hand-written object or a class with no `name`, or if the file's
            folder does not exist.
        NeatbotsError: If the file cannot be written, for example because the disk is full.
    """
    found = find_bot(bot)
    for player in [found.player, *(member.player for member in found.members)]:
        code = player.get("code")  # In a bot that was read from a file, this is only the code's digest.
        if isinstance(code, BotCode) and not code.is_known_by_name:
            raise BadInput(
                f"a bot file holds no code, so it cannot hold {player['type']}. Give a class that has a `name`, and "
                "not an object"
            )
    path = Path(file)
    check_parent(path)
    write_atomically(path, bot_file_bytes(found, pack=path.suffix == ".gz"), keep_old=True)
    return path


def load_changed(
    bots: Bots,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    *,
    live: bool = False,
    rename: bool = True,
) -> list[Bot]:
    """Load one bot or several, and apply a difficulty, limits and traces to each.

    The difficulty "auto" is accepted only if the game is `live`. A changed bot is not the same player, so with `rename`
    its name says what was changed, which keeps its votes and results apart from the original's.
    """
    changes: dict[str, Any] = {}
    if difficulty is not None:
        changes["difficulty"] = parse_difficulty(difficulty, live=live)
    if limits is not None:
        changes["limits"] = parse_limits(limits)
    loaded = [find_bot(bot).changed(**changes) for bot in as_list(bots)]
    if not loaded:
        raise BadInput("give at least one bot")
    if traces:
        loaded = _with_traces(loaded, [Path(one) for one in traces])
    if rename and changes:
        return [replace(bot, name=changed_name(bot, limits)) for bot in loaded]
    return loaded


def changed_name(bot: Bot, limits: LimitsLike | None) -> str:
    """Return a bot's name with its difficulty and the limits that it was given, such as "hunter (difficulty 0.5)"."""
    notes = []
    if bot.player.get("difficulty", 1.0) != 1.0:
        notes.append(f"difficulty {bot.player['difficulty']}")
    if isinstance(limits, Mapping):
        limits = ",".join(f"{key}={value}" for key, value in limits.items())
    if limits is not None:
        notes.append(f"limits {limits}")
    return f"{bot.name} ({', '.join(notes)})" if notes else bot.name


def is_auto(difficulty: Difficulty | None) -> bool:
    """Return whether the difficulty is "auto", in any letter case."""
    return str(difficulty).strip().lower() == AUTO


def parse_difficulty(difficulty: Difficulty, *, live: bool) -> Difficulty:
    """Return a difficulty as a number, or as "auto" if the game is `live`. Raise BadInput for anything else."""
    if is_auto(difficulty):
        if not live:
            raise BadInput("`difficulty=auto` works only in fight and play; here, give a number from 0 to 1")
        return AUTO
    with suppress(ValueError):
        if 0 <= float(difficulty) <= 1:
            return float(difficulty)
    allowed = "a number from 0 to 1, or auto" if live else "a number from 0 to 1"
    raise BadInput(f"`difficulty=` takes {allowed}, not {difficulty!r}")


def parse_limits(limits: LimitsLike) -> dict[str, Any]:
    """Return limits as the options of the motor `limits`. Raise BadInput if they are not valid."""
    values = _named_limits(limits) if isinstance(limits, str) else dict(limits)
    try:
        return Limits.named({"limits": values}).model_dump()
    except ValueError as error:
        raise BadInput(str(error).replace("motor 'limits'", "`limits=`")) from None


def _named_limits(text: str) -> dict[str, Any]:
    """Parse limits from text such as "person,fov=90"."""
    values: dict[str, Any] = {}
    for word in text.lower().split(","):
        key, equals, value = word.strip().partition("=")
        if equals:
            values[key.strip()] = value
        elif key == "person":
            values |= PERSON.model_dump()
        elif key != "none":
            raise BadInput(f"`limits=` takes person, none or values such as reaction=0.3,fov=90, not {key!r}")
    return values


def _with_traces(bots: list[Bot], folders: list[Path]) -> list[Bot]:
    if not any(map(_replays_traces, bots)):
        raise BadInput("only UT^2 replays `traces=`; play ut2-champion, or a bot that was trained by `preset=ut2`")
    plays = find_people(folders).plays
    packed = pack_traces(stretch["location"] for play in plays for stretch in stretches_of(play.track.poses))
    return [bot.changed(traces=packed) if _replays_traces(bot) else bot for bot in bots]


def _replays_traces(bot: Bot) -> bool:
    return any(isinstance(Motor.named(spec), UT2) for spec in bot.player.get("motors", ()))
