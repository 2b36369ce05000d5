"""The keeper finds its program on the PATH, and leaves nothing of it running."""

import os
import subprocess
import sys

import psutil
import pytest

from neatbots.arenas.launching import keeper

pytestmark = pytest.mark.slow

# It starts a child in a session of its own, which starts a grandchild and leaves it an orphan. All print their ids.
FAMILY = """
import os, subprocess, sys, time
depth, ending = int(sys.argv[1]), sys.argv[2]
if depth:
    child = subprocess.Popen([sys.executable, __file__, str(depth - 1), ending], start_new_session=True, env={})
    if depth == 2:
        child.wait()
os.write(1, b"%d\\n" % os.getpid())
if depth == 2 and ending == "exit":
    time.sleep(1)
    sys.exit(7)
if depth != 1:
    time.sleep(100)
"""


def kept(*command, **options):
    return subprocess.Popen(
        [sys.executable, "-I", keeper.__file__, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere an orphan that clears its environment is not found")
@pytest.mark.parametrize(("ending", "status"), [("close", 143), ("terminate", 143), ("exit", 7)])
def test_an_orphan_in_a_session_of_its_own_ends_with_the_program(tmp_path, ending, status):
    (tmp_path / "family.py").write_text(FAMILY)
    with kept(sys.executable, str(tmp_path / "family.py"), "2", ending) as process:
        family = [int(process.stdout.readline()) for _ in range(3)]
        if ending == "close":
            process.stdin.close()
        elif ending == "terminate":
            process.terminate()
        assert process.wait(30) == status
    assert [pid for pid in family if psutil.pid_exists(pid)] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a program to end")
def test_a_program_under_a_wrapper_has_time_to_end_by_itself():
    code = "import signal, sys, time\n"
    code += "signal.signal(signal.SIGTERM, lambda *_: (time.sleep(0.3), print('saved'), sys.exit()))\n"
    code += "print('ready', flush=True); time.sleep(100)"
    with kept("sh", "-c", '"$@"; true', "wrapper", sys.executable, "-c", code) as process:
        process.stdout.readline()
        assert process.communicate(timeout=30)[0] == b"saved\n"


def test_where_orphans_are_not_adopted_they_are_found_by_their_mark(monkeypatch):
    command = [sys.executable, "-c", "print(flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    ours, other = (subprocess.Popen(command, env=os.environ | {keeper.MARK_VARIABLE: mark}, **pipes) for mark in "ab")
    monkeypatch.setattr(psutil, "process_iter", lambda: [psutil.Process(ours.pid), psutil.Process(other.pid)])
    for process in (ours, other):
        process.stdout.readline()
    found = [process.pid for process in keeper.find_marked("a")]
    for process in (ours, other):
        process.communicate(b"\n")
    assert found == [ours.pid]


def test_the_system_is_given_the_path_of_the_program_and_not_its_bare_name(tmp_path, monkeypatch):
    program = tmp_path / ("python.exe" if sys.platform == "win32" else "python")
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(keeper, "hold_orphans", lambda: True)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: command)
    started, argument = keeper.ProcessTree(["python", "bot.py"]).program
    assert (program.samefile(started), argument) == (True, "bot.py")
