"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from gamebots_client.play.modes import ModeName


def between(least: float, most: float | None, metavar: str, help: str | None = None) -> Any:
    """Declare an option that takes a number in a range, which the help shows."""
    return Option(min=least, max=most, metavar=metavar, help=help)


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
MAP_HELP = "A built-in map, a map file, or a level's exported files."
Map = Annotated[str | None, Option("--map", metavar="MAP", help=MAP_HELP)]
BotsMap = Annotated[
    str | None, Option("--map", metavar="MAP", help=f"{MAP_HELP}  [default: the bot's own level, or DM-Foundry]")
]
Workers = Annotated[int | None, between(1, 1024, "N", "Processes to use.  [default: every core]")]
SERVER_HELP = "HOST[:PORT], the game's folder to start one, or mock."
Server = Annotated[str, Option("--server", metavar="SERVER", help=SERVER_HELP)]
Servers = Annotated[
    list[str] | None, Option("--server", metavar="SERVER", help=f"{SERVER_HELP}  [default: in process]")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Of a Dask scheduler, such as tcp://HOST:8786.")]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Your own sensors, motors, fitness terms and players.")
]
Opponents = Annotated[int, between(1, 31, "N", "How many of them.")]
Seconds = Annotated[float, between(1, 1e6, "S", "Game seconds in a match.")]
Seed = Annotated[int, Option(metavar="N", help="Picks the matches. No value gives any that training plays.")]
Delay = Annotated[float, between(0, 0.25, "S", "Game seconds by which the simulator delays all orders.")]
Record = Annotated[Path | None, Option(metavar="FILE", help="Save the raw traffic with servers, without the password.")]
WeaponStay = Annotated[bool, Option("--weapon-stay", help="Ordinary weapons stay where they are when taken.")]
NoWeaponStay = Annotated[bool, Option("--no-weapon-stay", help="They do not, even in team deathmatch.")]
Mode = Annotated[ModeName | None, Option(help="The game.  [default: the bot's own]")]
ServerMode = Annotated[ModeName, Option(metavar="deathmatch|team", help="The game.")]
TeamSize = Annotated[int, between(1, 16, "N", "Players on each side of a team deathmatch.")]
FriendlyFire = Annotated[float, between(0, 1, "0..1", "Multiplies the damage done to a teammate.")]
GatherRole = Annotated[Literal["collector", "protector"], Option(help="In Defend and Gather.")]
VOTES = Path("votes.json")
Votes = Annotated[Path, Option("--votes", metavar="FILE", help="Where votes are saved. New ones are added to it.")]
PagePort = Annotated[int, between(0, 65535, "P", "The next free one if it is busy.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the page's address.")]
Figures = Annotated[Path | None, Option(metavar="DIR", help="Also save each chart there, for a paper.")]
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
People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]
Run = Annotated[Path, Argument(metavar="RUN")]
BotFile = Annotated[Path, Option(metavar="FILE", help="The bot file to write.")]

# `tournament` and `check` share these, so that both have the same rules.
Maps = Annotated[
    list[str] | None, Option("--map", metavar="MAP", help="A built-in map, a map file, or exported files. Repeatable.")
]
TwoSided = Annotated[
    ModeName | None, Option(metavar="deathmatch|team", help="[default: team if all are teams, or else deathmatch]")
]
Programs = Annotated[
    list[str] | None,
    Option(
        "--program",
        metavar="[NAME=]COMMAND",
        help="Starts an entrant that speaks GameBots at {host} and {port}. With no name, it starts each submission "
        "that has no hand-written bot and no bot file. Repeatable.",
    ),
]
Speed = Annotated[float, between(0.1, 100, "X", "Of the clock in programs' matches.")]
ThinkTime = Annotated[
    float | None,
    between(
        1,
        60_000,
        "MS",
        "A script's mean CPU time for a decision.  [default: 25 where there are submissions, or else 250]",
    ),
]
Memory = Annotated[int, between(16, 1 << 20, "MB", "For each entrant's process.")]
