"""Runs the mock server in a child process, which gives it a core of its own.

The parent writes the settings as a line of JSON, and the child answers with a line that has its address or an error.
The child stops when its standard input closes, which happens even if the parent is killed.
"""

import json
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from gamebots_client.errors import GameBotsError
from gamebots_client.net.address import Address
from gamebots_sim.errors import MapError
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.errors import NeatbotsError

EXIT_TIMEOUT = 10.0  # In seconds.
ROOT = Path(__file__).parents[2]
PROGRAM = f"import sys; sys.path.append({str(ROOT)!r}); from {__name__} import main; main()"


@contextmanager
def mock_child(settings: MockSettings) -> Iterator[Address]:
    """Run a mock server in a child process for the duration of a `with` block, and give the block its address.

    Raises:
        NeatbotsError: If the server does not start.
    """
    child = subprocess.Popen(
        # -P keeps the working folder off the path, where a user's file could take the place of a package.
        [sys.executable, "-P", "-c", PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={"OPENBLAS_NUM_THREADS": "1"} | os.environ,
    )
    try:
        yield _start(child, settings)
    finally:
        try:
            child.communicate(timeout=EXIT_TIMEOUT)
        except subprocess.TimeoutExpired:
            child.kill()
            child.communicate()


def _start(child: "subprocess.Popen[str]", settings: MockSettings) -> Address:
    assert child.stdout is not None
    try:
        print(json.dumps(asdict(settings)), file=child.stdin, flush=True)
        line = child.stdout.readline()
    except BaseException:
        child.kill()
        raise
    answer = json.loads(line) if line else {"error": "its own message is above"}
    if "error" in answer:
        raise NeatbotsError(f"the mock server did not start: {answer['error']}")
    return Address(**answer)


def main() -> None:
    """Run the child: read the settings, start the server, print its address, and serve until standard input closes."""
    # Ctrl-C is left to the parent, whose bots must leave before the server stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="warning: %(message)s")
    from neatbots.arenas.running_mock import running_mock

    settings = TypeAdapter(MockSettings).validate_json(sys.stdin.readline())
    try:
        with running_mock(settings) as server:
            print(json.dumps(asdict(server.address)), flush=True)
            sys.stdin.read()
    except (GameBotsError, MapError) as error:
        print(json.dumps({"error": str(error)}), flush=True)
