"""The command `doctor`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given, with_flags
from neatbots.errors import NeatbotsError

if TYPE_CHECKING:
    from neatbots.api.diagnosis import Finding

UNITS = {"run_speed": "UU/s", "turn_rate": "units/s", "jump_height": "UU", "fire_rate": "shots/s"}
MEASURED_FILE = Path("measured.yaml")


def doctor(
    context: Context,
    server: options.Server,
    out: Annotated[
        Path, Option(metavar="FILE", help="The file in which to save the measurements, as a configuration for train.")
    ] = MEASURED_FILE,
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Check that a server is fit for training.

    The command checks the server's ports, password, limits, maps and timing, and says what to change. It then measures
    one bot's running, turning, jumping and firing against the simulator's. It takes about a minute and changes no
    setting. Run it on an empty server.
    """
    diagnosis = neatbots.doctor(**given(context, out=out), on_finding=_print_finding)
    output = reporting.Output(context, diagnosis)
    if diagnosis.measured:
        terminal.say()
        rows = [_row(name, value, diagnosis.expected[name]) for name, value in diagnosis.measured.items()]
        output.table(["", "server", "simulator", "difference"], rows)
    if diagnosis.measured and not diagnosis.failed:
        quick_way = terminal.command_line("train", "--for-server", server)
        terminal.say(f"\nTo train a bot for this server and its level:\n  {quick_way}")
        terminal.say(f"To train with these values on other levels:\n  {terminal.command_line('train', out)}")
    output.finish()
    if failed := ", ".join(diagnosis.failed):
        raise NeatbotsError(f"training cannot work on this server until these are fixed: {failed}")


def _row(name: str, value: float, expected: float) -> list[str]:
    label = f"{name.replace('_', ' ')}, {UNITS[name]}"
    return [label, f"{value:.5g}", f"{expected:.5g}", f"{value / expected - 1:+.1%}"]


def _print_finding(finding: "Finding") -> None:
    verdict = "check" if finding.advice else "ok"
    if finding.fatal:
        verdict = "FAILS"
    terminal.say(with_flags(f"{verdict:<6} {finding.subject:<14} {finding.seen}"))
    if finding.advice:
        terminal.say(f"{'':<21} {finding.advice}")
