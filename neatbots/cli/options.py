"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from gamebots_client.play.modes import ModeName


def between(least: float, most: float | None, metavar: str, help: str | None = None) -> Any:
    """Declare an option that takes a number in a range, which the help shows."""
    return Option(min=least, max=most, metavar=metavar, help=help)


BOT_FORMS = (
    "A bot is a bot file, a run folder (its champion), RUN@GENERATION (that generation's fittest), BOT:ROLE (one "
    "member of a team), the name of a bot in a --plugin, or a built-in bot, such as hunter, native7 or "
    "league-champion. The command bots lists them all."
)

BotName = Annotated[str, Argument(metavar="BOT", help=f"The bot that plays. {BOT_FORMS}")]
Against = Annotated[
    str | None,
    Option(
        metavar="BOT",
        help="The opponent: a built-in bot's name, a bot file or a run folder.  [default: hunter, or ctf-script in "
        "capture the flag]",
    ),
]
ConfigFile = Annotated[
    Path | None,
    Argument(
        metavar="[CONFIG.yaml]", help="A YAML configuration file. It needs only the keys that differ from the preset's."
    ),
]
Preset = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The built-in configuration to start from: default, marathon, league, humanlike, teams, ctf, gather, "
        "reflex, thesis, curriculum, rtneat, ut2, dodge, duel, rivals, imitation or gather-imitation. A preset such "
        "as league-champion makes the built-in bot of that name.  [default: default]",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set a configuration key, such as session.seconds=60, overriding the file and the preset. A key that "
        "ends in + adds to a list, as in sensors+=terrain_rays. Repeatable.",
    ),
]
Generations = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The total number of generations to reach, including those already done.  [default: the configuration's]",
    ),
]
MAP_FORMS = (
    "a built-in map's name, a map file, a blueprint, the game's own .ut2 file, or the path of a level's exported files "
    "without their endings. If the game's folder is in UT2004_FOLDER, the name of one of its levels will do."
)
Game = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="The folder where the game is installed, for its levels.  [default: the environment variable "
        "UT2004_FOLDER]",
    ),
]
Map = Annotated[
    str | None, Option("--map", metavar="MAP", help=f"The map to play on: {MAP_FORMS}  [default: the configuration's]")
]
BotsMap = Annotated[
    str | None,
    Option(
        "--map",
        metavar="MAP",
        help=f"The map to play on: {MAP_FORMS}  [default: the bot's map in training, or the game's usual one]",
    ),
]
Workers = Annotated[int | None, between(1, 1024, "N", "How many processes play matches.  [default: one on each core]")]
SERVER_FORMS = "HOST[:PORT], the game's folder to start a server in, or mock for a mock server."
Server = Annotated[str, Option("--server", metavar="SERVER", help=f"The GameBots2004 server: {SERVER_FORMS}")]
Servers = Annotated[
    list[str] | None,
    Option(
        "--server",
        metavar="SERVER",
        help=f"Play on a GameBots2004 server: {SERVER_FORMS} Repeatable.  [default: play in the simulator]",
    ),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler, such as tcp://HOST:8786.")
]
Plugins = Annotated[
    list[Path] | None,
    Option(
        "--plugin",
        metavar="FILE",
        help="A Python file that defines your own bots, sensors, motors, fitness terms or optimisers. Repeatable.",
    ),
]
Opponents = Annotated[int, between(1, 31, "N", "How many copies of the opponent play.")]
Seconds = Annotated[float, between(1, 1e6, "S", "The length of each match, in game seconds.")]
Seed = Annotated[
    int,
    Option(
        metavar="N",
        help="The random seed of the matches. The same seed gives the same matches, and none that training has played.",
    ),
]
Delay = Annotated[
    float,
    between(0, 0.25, "S", "The game seconds by which the simulator delays every order, to imitate a slow connection."),
]
Record = Annotated[
    Path | None, Option(metavar="FILE", help="Save the raw traffic with the server in this file, without the password.")
]
WeaponStay = Annotated[
    bool,
    Option(
        "--weapon-stay",
        help="Leave ordinary weapons in place when they are picked up. This is the default with teams.",
    ),
]
NoWeaponStay = Annotated[
    bool, Option("--no-weapon-stay", help="Remove weapons when they are picked up, even with teams.")
]
Mode = Annotated[
    ModeName | None,
    Option(
        help="The game: deathmatch, team deathmatch, Defend and Gather, or capture the flag.  [default: the game that "
        "the bot was trained for]"
    ),
]
ServerMode = Annotated[
    ModeName,
    Option(
        metavar="deathmatch|team|ctf",
        help="The game that the server runs: deathmatch, team deathmatch, or capture the flag.",
    ),
]
TeamSize = Annotated[int, between(1, 16, "N", "With two teams, the number of players in a team.")]
FriendlyFire = Annotated[
    float, between(0, 1, "0..1", "With two teams, the share of its damage that a hit does to a teammate.")
]
GatherRole = Literal["collector", "protector"]
VOTES = Path("votes.json")
Votes = Annotated[Path, Option("--votes", metavar="FILE", help="The file to which each vote is added as it is cast.")]
PagePort = Annotated[
    int, between(0, 65535, "P", "The port of the browser page. If it is busy, the next free one is used.")
]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the page's address without opening a browser.")]
Figures = Annotated[Path | None, Option(metavar="DIR", help="Save each chart as a separate file in this folder too.")]
FigureFormat = Annotated[
    Literal["pdf", "svg"], Option("--format", help="The file format of saved charts and drawings.")
]
Difficulty = Annotated[
    str | None,
    Option(
        metavar="0..1",
        help="How well the bot plays, from 0 for a beginner to 1 for full strength.  [default: the bot as it is]",
    ),
]
LiveDifficulty = Annotated[
    str | None,
    Option(
        metavar="0..1|auto",
        help="How well the bots play, from 0 for a beginner to 1 for full strength. auto adjusts it during play to "
        "keep the score close.  [default: the bots as they are]",
    ),
]
Limits = Annotated[
    str | None,
    Option(
        metavar="WHICH",
        help="Human-like limits on the bot's reaction, view and aim: person, none, or values such as "
        "reaction=0.3,fov=90 (seconds and degrees).  [default: the bot's own]",
    ),
]
Traces = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER",
        help="A folder or file of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get "
        "unstuck. Repeatable.",
    ),
]
People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER",
        help="A folder or file of people's play: CSV traces, or recordings from fight --save or record. Repeatable.",
    ),
]
Run = Annotated[Path, Argument(metavar="RUN", help="The folder of a training run.")]
BotFile = Annotated[Path, Option(metavar="FILE", help="The bot file to write. It must not exist yet.")]

# `tournament` and `check` share these, so that both have the same rules.
Maps = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="MAP",
        help=f"A map to play on: {MAP_FORMS} Repeatable.  [default: DM-Foundry, or CTF-Outpost in capture the flag]",
    ),
]
TwoSided = Annotated[
    ModeName | None,
    Option(
        metavar="deathmatch|team|ctf",
        help="The game: deathmatch, team deathmatch, or capture the flag.  [default: the game that every entrant was "
        "made for, or else deathmatch]",
    ),
]
Programs = Annotated[
    list[str] | None,
    Option(
        "--program",
        metavar="[NAME=]COMMAND",
        help="The command that starts an entrant which speaks GameBots, such as a Pogamut bot. {host}, {port} and "
        "{control_port} in it are filled in. With no NAME, it starts every submission that has no hand-written bot "
        "and no bot file. Repeatable.",
    ),
]
Speed = Annotated[
    float,
    between(0.1, 100, "X", "The pace of the clock in matches with a --program, as a multiple of a real server's."),
]
ThinkTime = Annotated[
    float | None,
    between(
        1,
        60_000,
        "MS",
        "The CPU time that a script may use for each decision on average, in milliseconds.  [default: 25 if there are "
        "submissions, or else 250]",
    ),
]
Memory = Annotated[
    int,
    between(
        16, 1 << 20, "MB", "The memory that each entrant's process may use beyond what neatbots takes, in megabytes."
    ),
]
