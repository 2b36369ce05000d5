"""Checks a server, and measures its game against the simulator's."""

import logging
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import field
from pathlib import Path
from typing import Any

from gamebots_client.net import reactor_thread
from neatbots.api.arguments import PathLike, Plugins, checked
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.doctor.checks import Doctor, Finding
from neatbots.arenas.doctor.measured_file import is_measured_file, write_measured
from neatbots.arenas.doctor.measuring import EXPECTED
from neatbots.arenas.server import reach
from neatbots.errors import BadInput
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)


class Diagnosis(StampedResult):
    """The result of `doctor`: what was checked on a server, and how its game compares with the simulator's.

    Attributes:
        findings: The outcome of each check. Each has its `subject`, what was `seen`, any `advice` on what to change,
            and whether it is `fatal` to training.
        failed: The subjects of the fatal findings. Training cannot work until their advice is followed.
        measured: One bot's `run_speed` in Unreal units (UU) a second, `turn_rate` in the game's rotation units a
            second, `jump_height` in UU and `fire_rate` in shots a second. It is None if no bot could play.
        expected: The simulator's values of the same measures.
        file: The configuration file in which the measurements were saved, or None if none was written.
        provenance: The version, settings and seeds that produced the result.
    """

    findings: tuple[Finding, ...] = field(repr=False)
    failed: tuple[str, ...]
    measured: Mapping[str, float] | None
    expected: Mapping[str, float] = field(repr=False)
    file: Path | None

    @property
    def rows(self) -> Rows:
        """A row for each finding."""
        return [finding._asdict() for finding in self.findings]

    def as_data(self) -> dict[str, Any]:
        """Return the findings and the measurements as plain data, as `neatbots doctor` prints them in JSON."""
        return {"findings": self.rows, "measured": self.measured, "expected": self.expected}


@checked
def doctor(
    server: ServerLike,
    *,
    out: PathLike | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    on_finding: Callable[[Finding], None] | None = None,
) -> Diagnosis:
    """Check that a server is fit for training, and measure its game against the simulator's.

    The checks cover the ports, the password, the score and time limits, weapon stay, the maps, the level's age, the
    batch and tick rates, rays, and whether the server notices a client that drops. One bot then runs, turns, jumps and
    fires to be measured. This takes about a minute and changes no setting. Run it on an empty server.

    Args:
        server: The server to check: an `Address`, "HOST[:PORT]", the game's folder (a server is started there), or
            "mock" for a mock server.
        out: A YAML file in which to save the measurements. Give it to `train` as `config` to train in a simulator that
            has the server's values. None writes no file.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        on_finding: A function that is called with each finding as soon as it is made. It runs in another thread.

    Returns:
        The findings and the measurements. A server that does not work is reported as a finding, and raises nothing.

    Raises:
        BadInput: If `out` exists and is not an earlier measurement.
        PasswordNeeded: If the server asks for a password, and none is known.
    """
    provenance = stamp_call("doctor", {"server": server, "plugins": plugins})
    file = Path(out) if out else None
    if file and file.exists() and not is_measured_file(file):
        raise BadInput(f"{file} exists and is not an earlier measurement; choose another `out=`")
    with recording_traffic(record), ExitStack() as cleanup:
        checks = Doctor(reactor_thread.get_reactor(), reach(server, [None], cleanup), on_finding)
        log.info("Checking the server takes about a minute.")
        measured = reactor_thread.run(checks.examine())
    if measured and file:
        write_measured(file, measured)
    return Diagnosis(
        findings=tuple(checks.findings),
        failed=tuple(finding.subject for finding in checks.findings if finding.fatal),
        measured=measured.values if measured else None,
        expected=dict(EXPECTED),
        file=file if measured else None,
        provenance=provenance,
    )
