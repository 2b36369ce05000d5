"""The options that `tournament` and `check` share, so that both have the same rules."""

from typing import Annotated

from typer import Option

from gamebots_client.play.modes import ModeName
from neatbots.cli import options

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
Speed = Annotated[
    float, Option(min=0.1, max=100, callback=options.a_number, metavar="X", help="Of the clock in programs' matches.")
]
ThinkTime = Annotated[
    float | None,
    Option(
        min=1,
        max=60_000,
        callback=options.a_number,
        metavar="MS",
        help="A script's mean CPU time for a decision.  [default: 25 where there are submissions, or else 250]",
    ),
]
Memory = Annotated[int, Option(min=16, max=1 << 20, metavar="MB", help="For each entrant's process.")]
USUAL_MEMORY = 1024  # The help shows this. It is the API's default.
