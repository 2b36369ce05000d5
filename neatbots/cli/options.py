"""The options that several commands share."""

import math
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Context, Option

from gamebots_client.play.modes import MODES, TEAM, ModeName
from neatbots.errors import BadInput


def a_number(value: float | None) -> float | None:
    """A range lets NaN through."""
    if value is not None and math.isnan(value):
        raise BadParameter("it is not a number")
    return value


def a_folder(path: Path | None) -> Path | None:
    """It need not exist yet."""
    if file := next((one for one in (path, *path.parents) if os.path.isfile(one)), None) if path else None:
        raise BadParameter(f"{file} is a file, and this takes a folder")
    return path


BOT_HELP = (
    "A bot file, a run folder, RUN@GENERATION, hunter, hunter1 to hunter7, random, native1 to native7, or "
    "reflex-champion, dodge-champion, ut2-champion, duel-champion or gather-script. BOT:ROLE is one of a team."
)

BotName = Annotated[str, Argument(metavar="BOT", help=BOT_HELP)]
Against = Annotated[str, Option(metavar="BOT", help="The opponent.")]
ConfigFile = Annotated[Path | None, Argument(metavar="[CONFIG.yaml]", help="Keys that differ from the preset's.")]
Preset = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="default, league, humanlike, teams, gather, reflex, thesis, curriculum, rtneat, ut2, dodge, duel, rivals, "
        "imitation or gather-imitation.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Such as session.seconds=60, or sensors+=terrain_rays. Repeatable."),
]
Generations = Annotated[int | None, Option(metavar="N", help="The total to reach.")]
Map = Annotated[
    str | None, Option("--map", metavar="MAP", help="A built-in map, a map file, or a level's exported files.")
]
BotsMap = Annotated[
    str | None,
    Option(
        "--map",
        metavar="MAP",
        help="A built-in map, a map file, or a level's exported files.  [default: the bot's own level, or DM-Foundry]",
    ),
]
Workers = Annotated[int | None, Option(min=1, max=1024, metavar="N", help="Processes to use.  [default: every core]")]
Servers = Annotated[
    list[str] | None,
    Option(
        "--server",
        metavar="SERVER",
        help="HOST[:PORT], the game's folder to start one, or mock.  [default: in process]",
    ),
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Of a Dask scheduler, such as tcp://HOST:8786.")]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Your own sensors, motors, fitness terms and players.")
]
Opponents = Annotated[int, Option(min=1, max=31, metavar="N", help="How many of them.")]
Matches = Annotated[int, Option(min=1, max=100_000, metavar="N")]
Seconds = Annotated[float, Option(min=1, max=1e6, callback=a_number, metavar="S", help="Game seconds in a match.")]
Seed = Annotated[int, Option(metavar="N", help="Picks the matches. No value gives any that training plays.")]
Delay = Annotated[
    float,
    Option(
        min=0, max=0.25, callback=a_number, metavar="S", help="Game seconds by which the simulator delays all orders."
    ),
]
Record = Annotated[Path | None, Option(metavar="FILE", help="Save the raw traffic with servers, without the password.")]
Server = Annotated[
    str, Option("--server", metavar="SERVER", help="HOST[:PORT], the game's folder to start one, or mock.")
]
WeaponStay = Annotated[bool, Option("--weapon-stay", help="Ordinary weapons stay where they are when taken.")]
NoWeaponStay = Annotated[bool, Option("--no-weapon-stay", help="They do not, even in team deathmatch.")]
Mode = Annotated[ModeName | None, Option(help="The game.  [default: the bot's own]")]
ServerMode = Annotated[ModeName, Option(metavar="deathmatch|team", help="The game.")]
TeamSize = Annotated[int, Option(min=1, max=16, metavar="N", help="Players on each side of a team deathmatch.")]
FriendlyFire = Annotated[
    float, Option(min=0, max=1, callback=a_number, metavar="0..1", help="Multiplies the damage done to a teammate.")
]
GatherRole = Annotated[Literal["collector", "protector"], Option(help="In Defend and Gather.")]
VOTES = Path("votes.json")
Votes = Annotated[Path, Option("--votes", metavar="FILE", help="Where votes are saved. They add up across sittings.")]
PagePort = Annotated[int, Option(min=0, max=65535, metavar="P", help="The next free one if it is busy.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the page's address.")]
Figures = Annotated[
    Path | None, Option(metavar="DIR", callback=a_folder, help="Also save each chart there, for a paper.")
]
FigureFormat = Annotated[Literal["pdf", "svg"], Option("--format", help="Of the saved charts.")]


def is_given(context: Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def refuse_given(context: Context, reason: str, *names: str) -> None:
    """Refuse any of these parameters that is on the command line. The message is its flag, and then the reason."""
    for parameter in context.command.params:
        if parameter.name in names and is_given(context, parameter.name):
            raise BadInput(f"{parameter.opts[0]} {reason}")


def refuse_outside(context: Context, mode: ModeName, **modes: tuple[ModeName, ...]) -> None:
    """Each keyword is a parameter, with the modes in which it means something."""
    for name, allowed in modes.items():
        if mode not in allowed:
            refuse_given(context, f"is for --mode {' or '.join(allowed)}, and this is {mode}", name)


def has_weapon_stay(mode: ModeName, asked: bool, refused: bool) -> bool:
    if asked and refused:
        raise BadInput("give --weapon-stay or --no-weapon-stay, not both")
    return (asked or mode == TEAM) and not refused


def require_served(mode: ModeName) -> None:
    MODES[mode].server_game_type()


def check_server_settings(delay: float, friendly_fire: float, servers: list[str] | None) -> None:
    for flag, value in (("--delay", delay), ("--friendly-fire", friendly_fire)):
        if value and any(server.lower() != "mock" for server in servers or []):
            raise BadInput(f"{flag} is for the simulator and --server mock; another server has its own")


def start_recording(file: Path | None, servers: list[str] | None) -> None:
    if file is None:
        return
    if not servers:
        raise BadInput("--record saves the traffic with a server, so it needs --server")
    from gamebots_client.net import traffic

    try:
        traffic.start_recording(file)
    except OSError as error:
        raise BadInput(f"cannot record to {file}: {error.strerror}") from None


def refuse_to_overwrite(file: Path) -> None:
    """Call it before the work, so that none is done for a file that cannot be kept."""
    if file.exists():
        raise BadInput(f"{file} exists; delete it, or choose another --out")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")
