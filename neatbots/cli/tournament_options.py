"""The options and the steps that `tournament` and `check` share, so that both have the same rules."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from gamebots_client.play.modes import DEATHMATCH, TEAM, ModeName
from neatbots.cli import options
from neatbots.errors import BadInput
from neatbots.tournaments.commands import Commands, parse_command, require_installed
from neatbots.tournaments.processes.limits import ProcessLimits

if TYPE_CHECKING:
    from neatbots.players.bot_files import Bot
    from neatbots.tournaments.fixtures import TournamentFormat
    from neatbots.tournaments.folder import TournamentFolder
    from neatbots.tournaments.runner import TournamentRunner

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
USUAL = ProcessLimits()


def commands_of(programs: Sequence[str] | None, *, to_run: bool = True) -> Commands:
    if not programs:
        return {}
    commands = dict(map(parse_command, programs))
    if len(commands) < len(programs):
        raise BadInput("--program is given twice for the same name, or twice with none")
    if to_run:
        for command in commands.values():
            require_installed(command)
    return commands


def maps_of(context: Context) -> list[str | None]:
    return [*context.params["maps"]] if context.params["maps"] else [None]


def rules_of(context: Context, bots: Sequence["Bot"]) -> "TournamentFormat":
    """They have no maps yet, since an arena says what each is called."""
    from neatbots.players.match_settings import MatchSettings
    from neatbots.tournaments.fixtures import TournamentFormat

    if len(bots) < 2:
        raise BadInput("a tournament takes two or more bots, each given once; add one such as hunter")
    given = context.params
    mode = given["mode"] or (bots[0].mode if len({bot.mode for bot in bots}) == 1 else DEATHMATCH)
    options.refuse_outside(context, mode, team_size=(TEAM,), free_for_all=(DEATHMATCH,))
    asked = {name: given[name] for name in ("matches", "seconds", "seed", "team_size")}
    trial = MatchSettings(map=None, opponents=1, order_delay=given["delay"], mode=mode, **asked)
    return TournamentFormat(trial, (), given.get("free_for_all"), given.get("rounds"))


@contextmanager
def open_contest(
    context: Context, folder: "TournamentFolder", workers: int | None, replays: int, think_ms: float = USUAL.think_ms
) -> Iterator["TournamentRunner"]:
    """`think_ms` holds unless --think-time is given."""
    from neatbots.arenas.workers import WorkerPool
    from neatbots.tournaments.runner import TournamentRunner

    given = context.params
    with folder.opened(), closing(WorkerPool(workers)) as pool:
        yield TournamentRunner(
            folder, pool, ProcessLimits(given["think_time"] or think_ms, given["memory"]), given["speed"], replays
        )
