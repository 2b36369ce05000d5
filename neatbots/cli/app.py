"""The `neatbots` program: its list of commands, and the exit status for each kind of failure."""

import getpass
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from gamebots_client.errors import GameBotsError, PasswordNeeded, PlayerError, Refused
from gamebots_sim.errors import MapError
from neatbots import __version__, plugins
from neatbots.cli import (
    bots,
    check,
    compare,
    doctor,
    evaluate,
    export,
    fight,
    front,
    humanness,
    imitate,
    init,
    maps,
    play,
    report,
    servers,
    status,
    team,
    terminal,
    tournament,
    train,
    votes,
    watch,
)
from neatbots.cli.signals import endings_as_interrupts
from neatbots.errors import WRONG_PATH, BadInput, NeatbotsError, ThresholdMissed

# The "\b" keeps Click from wrapping the paragraph that follows it.
ABOUT = """Evolve, write and test Unreal Tournament 2004 bots, in a fast simulator or on a GameBots2004 server.

\b
A player starts with:      neatbots fight
A student starts with:     neatbots init --bot
A teacher starts with:     neatbots tournament FOLDER
A researcher starts with:  neatbots train
"""

# The help lists the commands under these headings, in this order.
COMMANDS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "For players": {
        "fight": fight.fight,
        "bots": bots.bots,
        "watch": watch.watch,
        "judge": votes.judge,
        "votes": votes.votes,
    },
    "For teachers and students": {
        "init": init.init,
        "check": check.check,
        "tournament": tournament.tournament,
        "serve": servers.serve,
    },
    "For researchers: making bots": {
        "train": train.train,
        "refine": train.refine,
        "record": imitate.record,
        "imitate": imitate.imitate,
        "team": team.team,
        "status": status.status,
        "map": maps.app,
    },
    "For researchers: measuring and publishing": {
        "eval": evaluate.evaluate,
        "compare": compare.compare,
        "humanness": humanness.humanness,
        "front": front.front,
        "report": report.report,
        "export": export.export,
        "bench": train.bench,
    },
    "With the real game": {"launch": servers.launch, "play": play.play, "doctor": doctor.doctor},
}


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        widest = max(map(len, self.commands))
        room = formatter.width - 6 - widest
        for heading, names in COMMANDS.items():
            rows = [(name.ljust(widest), self.commands[name].get_short_help_str(room)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_GroupedHelp, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _name, _command in (pair for group in COMMANDS.values() for pair in group.items()):
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"neatbots {__version__}")
        raise typer.Exit


@app.callback(help=ABOUT)
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Declare the options that come before a command's name."""


def _run() -> None:
    try:
        app(prog_name="neatbots")
    except PasswordNeeded:
        if not sys.stdin.isatty():
            raise
        from gamebots_client.net.passwords import PASSWORD_VARIABLE

        # Nothing has been played yet, so the command can simply start again.
        os.environ[PASSWORD_VARIABLE] = getpass.getpass("The server's password: ")
        app(prog_name="neatbots")


def _fail(cause: str, *, bad_input: bool) -> NoReturn:
    terminal.complain(f"error: {cause}")
    sys.exit(2 if bad_input else 1)


def main() -> None:
    """Run the command line, and turn each expected failure into a message and an exit status.

    The status is 2 for bad input, 3 for a missed threshold, 130 for an interrupt, and 1 for any other failure.
    """
    # Our arrays are too small for threaded BLAS, whose idle threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    terminal.set_up()
    try:
        with endings_as_interrupts():
            _run()
    except ThresholdMissed as missed:
        terminal.complain(f"failed: {missed}")
        sys.exit(3)
    except (NeatbotsError, GameBotsError, MapError, PlayerError) as failure:
        _fail(str(failure), bad_input=isinstance(failure, BadInput | Refused | MapError | PlayerError))
    except (Exception, SystemExit) as failure:  # A plugin that exits must not pass for a command that succeeded.
        if explanation := plugins.explain_failure(failure):
            _fail(explanation, bad_input=True)
        if isinstance(failure, MemoryError):
            _fail("there is not enough memory for this; free some, or raise a limit such as ulimit -v", bad_input=False)
        if isinstance(failure, OSError) and failure.filename:
            _fail(f"cannot use {failure.filename}: {failure.strerror}", bad_input=failure.errno in WRONG_PATH)
        raise
    except KeyboardInterrupt:
        sys.exit(130)
