"""How Ctrl-C and a closed terminal reach a command."""

import os
import signal
import subprocess
import sys

import pytest

from neatbots.cli import signals

# It cleans up slowly, and prints as it does so.
COMMAND = """
import pathlib, sys, time
from neatbots.cli.signals import endings_as_interrupts
with endings_as_interrupts():
    try:
        sys.stdout.write("ready"); sys.stdout.flush()
        time.sleep(2)
    except KeyboardInterrupt:
        time.sleep(0.2)
        print("cleaning up", flush=True)
        pathlib.Path(sys.argv[1]).touch()
        sys.exit(130)
"""


def test_a_key_pressed_twice_is_one_interrupt_and_a_later_press_is_another(monkeypatch):
    interrupts = signals.Interrupts()
    counted = []
    for now in (100.0, 100.2, 101.0):
        monkeypatch.setattr(signals.time, "monotonic", lambda now=now: now)
        try:
            interrupts.interrupt()
        except KeyboardInterrupt:
            counted.append(now)
    assert counted == [100.0, 101.0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no hang-up")
@pytest.mark.parametrize(("prefix", "status"), [((), 130), (("nohup",), 0)])
def test_a_command_cleans_up_after_its_terminal_has_closed_unless_under_nohup(tmp_path, prefix, status):
    window, terminal = os.openpty()
    output = subprocess.PIPE if prefix else terminal
    command = [*prefix, sys.executable, "-c", COMMAND, tmp_path / "saved"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process:
        os.read(process.stdout.fileno() if prefix else window, 100)
        os.close(window)
        os.close(terminal)
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        assert (process.wait(), (tmp_path / "saved").exists()) == (status, status == 130)
