"""The options that several commands share."""

import math
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from gamebots_client.play.modes import ModeName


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
Difficulty = Annotated[str | None, Option(metavar="0..1", help="0 is a beginner, and 1 the bot as it is.")]
LiveDifficulty = Annotated[
    str | None, Option(metavar="0..1|auto", help="0 is a beginner, and 1 the bot as it is. auto keeps the score close.")
]
Limits = Annotated[
    str | None,
    Option(metavar="WHICH", help="person, none, or values such as reaction=0.3,fov=90, in place of the bot's own."),
]
Traces = Annotated[
    list[Path] | None,
    Option(metavar="FOLDER", help="People's traces or recordings, which UT^2 replays to get unstuck. Repeatable."),
]
