"""The command `check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.errors import BadInput
from neatbots.plurals import count_of

SHOWN_LINES = 12


def check(
    context: Context,
    submission: Annotated[
        Path,
        Argument(
            metavar="[SUBMISSION]",
            help="What you would hand in: a folder, an archive, a script, a notebook or a bot file.",
        ),
    ] = Path(),
    against: options.Against = None,
    matches: Annotated[int, between(1, 1000, "N", "How many matches to play on each map.")] = 4,
    seconds: options.Seconds = 60.0,
    seed: options.Seed = 0,
    maps: options.Maps = None,
    delay: options.Delay = 0.0,
    mode: options.TwoSided = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    programs: options.Programs = None,
    speed: options.Speed = 1.0,
    think_time: options.ThinkTime = None,
    memory: options.Memory = 1024,
    out: Annotated[
        Path, Option(metavar="DIR", help="The folder for the log and the replay. An earlier check's are replaced.")
    ] = Path("runs", "check"),
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Test a submission under a tournament's rules.

    The submission plays a few matches, and the end of its log is shown. The exit status is 2 if it would forfeit, for
    example by raising an error or by thinking for too long.

    On a terminal, breakpoint() in the bot opens Python's debugger. The check then fails, as the bot would in a
    tournament.
    """
    result = neatbots.check(**given(context))
    standing = result.standing
    if result.file:
        terminal.say(f"The file that plays is {result.file}.")
    for note in result.notes:
        terminal.say(f"Note: {note}.")
    lines = result.log.splitlines()
    if standing.forfeit:
        del lines[:1]  # The first line is the cause, which is printed at the end as the error.
    if lines:
        terminal.say(f"The end of its log, {result.log_file}:")
        terminal.say("".join(f"  {line}\n" for line in lines[-SHOWN_LINES:]))
    if result.passed:
        played = count_of(standing.matches, "match")
        means = f"a mean score of {standing.score.mean:.1f} and {standing.deaths.mean:.1f} deaths"
        terminal.say(f"{standing.name} passes: it played {played} of {seconds:g} s against {result.opponent}.")
        terminal.say(f"It won {standing.wins.mean:.0%} of them, with {means}.")
    if result.replay:
        terminal.say(f"To watch it:\n  {terminal.command_line('watch', result.replay)}")
    reporting.Output(context, result).finish()
    if result.failure:
        raise BadInput(result.failure)
