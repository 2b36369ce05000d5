"""Checks a server, and measures its game against the simulator's."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import field
from pathlib import Path
from typing import Any

import yaml

from gamebots_client.net import reactor_thread
from neatbots.api.arguments import PathLike, Plugins, checked
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.doctor.checks import Doctor, Finding
from neatbots.arenas.doctor.measuring import EXPECTED
from neatbots.arenas.server import reach
from neatbots.errors import BadInput
from neatbots.files.writing import write_keeping
from neatbots.runs.stamps import stamp_call

MEASURED_HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


class Diagnosis(StampedResult):
    """What `doctor` found on a server."""

    findings: tuple[Finding, ...] = field(repr=False)  # Each has its `subject`, what was `seen`, `advice` and `fatal`.
    failed: tuple[str, ...]  # Training cannot work until the advice on these subjects is followed.
    measured: Mapping[str, float] | None  # These are a bot's running, turning, jumping and firing, if one could play.
    expected: Mapping[str, float] = field(repr=False)  # These are the same in the simulator.
    file: Path | None  # The measurements were saved here, as a configuration.

    @property
    def rows(self) -> Rows:
        """A row for each finding."""
        return [finding._asdict() for finding in self.findings]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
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
    """Check a server, and measure its game against the simulator's. It takes about a minute, and changes nothing.

    Args:
        server: An Address, "HOST[:PORT]", the game's folder to start a server in, or "mock".
        out: A file for the measurements, as a configuration that `train` takes.
        record: A file for the raw traffic.
        plugins: Python files to load first.
        on_finding: Is given each finding as it is made, in another thread.

    Returns:
        The findings and the measurements. A server that does not work is a finding, and not an error.

    Raises:
        BadInput: If `out` exists, and is not an earlier measurement.
        PasswordNeeded: If the server wants a password, and none is known.
    """
    provenance = stamp_call("doctor", {"server": server, "plugins": plugins})
    file = Path(out) if out else None
    if file and file.exists() and not (file.is_file() and file.read_bytes().startswith(MEASURED_HEADING.encode())):
        raise BadInput(f"{file} exists and is not an earlier measurement; choose another `out=`")
    with recording_traffic(record), ExitStack() as cleanup:
        checks = Doctor(reactor_thread.get_reactor(), reach(server, [None], cleanup), on_finding)
        measured = reactor_thread.run(checks.examine())
    if measured and file:
        keys = {"preset": "default"} | measured.as_configuration()
        write_keeping(file, (MEASURED_HEADING + yaml.safe_dump(keys, default_flow_style=None)).encode())
    return Diagnosis(
        findings=tuple(checks.findings),
        failed=tuple(finding.subject for finding in checks.findings if finding.fatal),
        measured=measured.values if measured else None,
        expected=dict(EXPECTED),
        file=file if measured else None,
        provenance=provenance,
    )
