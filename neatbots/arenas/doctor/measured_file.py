"""Saves the doctor's measurements as a configuration file, which makes the simulator behave like the server."""

from pathlib import Path

import yaml

from neatbots.arenas.doctor.measuring import Measurements
from neatbots.files.writing import write_keeping

HEADING = "# Measured by neatbots doctor. Train with this file, or copy these keys into your own.\n"


def is_measured_file(file: Path) -> bool:
    """Return whether a file is one that `write_measured` wrote."""
    return file.is_file() and file.read_bytes().startswith(HEADING.encode())


def write_measured(file: Path, measured: Measurements, **keys: object) -> None:
    """Write the measurements, with any other keys of a configuration. An earlier file is kept under another name."""
    content = {"preset": "default", **keys} | measured.as_configuration()
    write_keeping(file, (HEADING + yaml.safe_dump(content, default_flow_style=None)).encode())
