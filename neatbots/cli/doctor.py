"""The command `doctor`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.errors import BadInput, NeatbotsError
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.arenas.doctor.checks import Finding

UNITS = {"run_speed": "UU/s", "turn_rate": "units/s", "jump_height": "UU", "fire_rate": "shots/s"}
MEASURED_HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


def doctor(
    context: Context,
    server: options.Server,
    out: Annotated[Path, Option(metavar="FILE", help="For the measurements, as a configuration.")] = Path(
        "measured.yaml"
    ),
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Check a server, and say what to change. Also measures its game against the simulator's, in about a minute."""
    load_plugins(plugins or [])
    import yaml

    from gamebots_client.net import reactor_thread
    from neatbots.arenas.doctor.checks import Doctor
    from neatbots.arenas.doctor.measuring import EXPECTED
    from neatbots.arenas.server import reach
    from neatbots.files.writing import write_keeping

    if out.exists() and not (out.is_file() and out.read_bytes().startswith(MEASURED_HEADING.encode())):
        raise BadInput(f"{out} exists and is not an earlier measurement; choose another --out")
    options.start_recording(record, [server])
    findings: list[Finding] = []
    reporter = reporting.Reporter(context)

    def report(finding: "Finding") -> None:
        findings.append(finding)
        verdict = "FAILS" if finding.fatal else "check" if finding.advice else "ok"
        terminal.say(
            f"{verdict:<6} {finding.subject:<14} {finding.seen}" + f"\n{'':<21} {finding.advice}" * bool(finding.advice)
        )

    with ExitStack() as cleanup:
        measured = reactor_thread.run(
            Doctor(reactor_thread.get_reactor(), reach(server, [None], cleanup), report).examine()
        )
    if measured:
        terminal.say()
        rows = [
            [
                f"{name.replace('_', ' ')}, {UNITS[name]}",
                f"{value:.5g}",
                f"{EXPECTED[name]:.5g}",
                f"{value / EXPECTED[name] - 1:+.1%}",
            ]
            for name, value in measured.values.items()
        ]
        reporter.table(["", "server", "simulator", "difference"], rows)
        keys = {"preset": "default"} | measured.as_configuration()
        write_keeping(out, (MEASURED_HEADING + yaml.safe_dump(keys, default_flow_style=None)).encode())
        terminal.say(f"\nTo train in a simulator that has these values:\n  {terminal.command_line('train', out)}")
    checks = [{key: getattr(one, key) for key in ("subject", "seen", "advice", "fatal")} for one in findings]
    reporter.finish({"findings": checks, "measured": measured and measured.values, "expected": EXPECTED})
    if failed := [finding.subject for finding in findings if finding.fatal]:
        raise NeatbotsError(f"training cannot work on this server until these are mended: {', '.join(failed)}")
