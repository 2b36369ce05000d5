"""The commands `init` and `doctor`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import parse_settings
from neatbots.errors import BadInput, NeatbotsError
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.arenas.doctor.checks import Finding

UNITS = {"run_speed": "UU/s", "turn_rate": "units/s", "jump_height": "UU", "fire_rate": "shots/s"}
MEASURED_HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


def init(
    context: Context,
    file: Annotated[
        Path,
        Argument(
            metavar="[FILE]", help="With --bot, a folder for its bot.py; by default this one.", show_default=False
        ),
    ] = Path("neatbots.yaml"),
    preset: options.Preset = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    bot: Annotated[bool, Option("--bot", help="Write a starter for a hand-written bot instead.")] = False,
) -> None:
    """Write a configuration, or with --bot a starter bot."""
    if bot:
        if preset or settings:
            raise BadInput("--preset and --set are for a configuration, and --bot writes a bot")
        _write_starter(file if options.is_given(context, "file") else Path())
        return
    load_plugins(plugins or [])
    from neatbots.files.writing import write_atomically
    from neatbots.runs.config.loading import DEFAULT, load_config
    from neatbots.runs.config.template import commented

    if file.exists():
        raise BadInput(f"{file} exists, and is left as it is; name another file")
    write_atomically(
        file, commented(load_config(None, preset, parse_settings(settings or [])), preset or DEFAULT).encode()
    )
    terminal.say(f"Wrote {file}. Edit it, then:\n  {terminal.command_line('train', file)}")


def _write_starter(place: Path) -> None:
    from neatbots.files.writing import write_atomically
    from neatbots.tournaments.submissions.scripts import starter_bytes

    file = place if place.suffix.lower() == ".py" else place / "bot.py"
    if os.path.lexists(file):
        raise BadInput(f"{file} exists, and is left as it is; name another folder")
    if os.path.isfile(file.parent):
        raise BadInput(f"{file.parent} is a file; name a folder for the bot")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, starter_bytes())
    submission = file.parent if file.name == "bot.py" else file
    terminal.say(f"Wrote {file}. Edit it, then:\n  {terminal.command_line('check', submission)}")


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
