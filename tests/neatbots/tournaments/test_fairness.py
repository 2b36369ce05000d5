"""A forfeit is always the entrant's own fault, and nothing that an entrant starts outlives its match."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from neatbots.tournaments import referee
from neatbots.tournaments.faults import MachineFault
from neatbots.tournaments.processes import script_process, work_folder
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.processes.stopwatch import Stopwatch
from tests.support.classes import causes, hand_in, log_of, play, rules, script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="signals and process states differ by system")
COMPUTE = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end:\n    pass"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(script_process, "SPARE_SECONDS", 0.2)
    monkeypatch.setattr(referee, "PAUSE_SECONDS", 0.0)


def duel(tmp_path, entry, seconds=3, **options):
    return play(
        tmp_path / "out", hand_in(tmp_path / "class", entry=entry), "random", format=rules(1, seconds), **options
    )


@pytest.mark.slow
def test_a_bot_within_its_cpu_time_does_not_forfeit_on_a_crowded_core(tmp_path):
    """It uses 15 ms of its 25, and gets a ninth of a core, so by the wall clock it would be far over."""
    core = min(os.sched_getaffinity(0))
    hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(8)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, [core])
        results = duel(
            tmp_path, script(COMPUTE.format(0.015), f"import os; os.sched_setaffinity(0, [{core}])"), seconds=10
        )
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert causes(results)["entry"] is None


@pytest.mark.parametrize(
    "think",
    [
        COMPUTE.format(0.045),
        "import subprocess; subprocess.run(['sh', '-c', 'while :; do :; done'])",
    ],
    ids=["in itself", "in a child"],
)
@pytest.mark.slow
def test_a_bot_over_its_cpu_time_forfeits(tmp_path, think):
    assert "took over 25 ms a decision" in causes(duel(tmp_path, script(think), seconds=11))["entry"]


def test_the_stopwatch_counts_sleep_and_not_the_wait_for_a_core():
    with subprocess.Popen(["sleep", "60"]) as sleeper, subprocess.Popen(["sh", "-c", "while :; do :; done"]) as busy:
        while psutil.Process(sleeper.pid).status() != psutil.STATUS_SLEEPING:
            time.sleep(0.01)
        watches = [Stopwatch(process.pid, process.pid) for process in (sleeper, busy)]
        while watches[1].computed == 0:
            time.sleep(0.02)
            for watch in watches:
                watch.sample()
        sleeper.kill()
        busy.kill()
    assert watches[0].slept > 0 and watches[0].computed == 0 and watches[1].slept == 0


def test_what_a_child_process_prints_takes_no_more_room_than_the_log(tmp_path):
    think = "os.system('yes | head -c 3000000'); print(sum(os.path.getsize(f) for f in glob.glob('../*')), file=sizes)"
    results = duel(
        tmp_path,
        script(think, f"import glob, os; sizes = open({str(tmp_path / 'sizes')!r}, 'a', 1)"),
        1,
        limits=ProcessLimits(500),
    )
    assert causes(results)["entry"] is None and len(log_of("entry", results)) < 21_000
    assert max(map(int, (tmp_path / "sizes").read_text().split())) < 40_000


def test_a_bot_that_writes_too_much_forfeits(tmp_path, monkeypatch):
    sparse = "open('big', 'wb').truncate(101 << 20)"
    assert causes(duel(tmp_path, script(sparse)))["entry"].startswith("bot.py, line 5: it wrote over 100 MB")
    monkeypatch.setattr(work_folder, "MOST_WRITTEN_MB", 1)
    many = script("tempfile.NamedTemporaryFile(delete=False).write(bytes(100_000))", "import tempfile")
    assert causes(duel(tmp_path, many, seconds=11))["entry"].startswith("it wrote over")


@pytest.mark.parametrize("where", ["think", "top"])
def test_a_full_disk_stops_the_tournament_and_it_goes_on_with_no_forfeit_once_there_is_room(tmp_path, where):
    (full := tmp_path / "full").touch()
    entry = script(**{where: f"if __import__('os').path.exists({str(full)!r}): raise OSError({errno.ENOSPC}, 'full')"})
    with pytest.raises(MachineFault, match=r"the disk is full\. Nobody forfeits"):
        duel(tmp_path, entry)
    full.unlink()
    assert causes(duel(tmp_path, entry))["entry"] is None


def test_no_failure_is_a_forfeit_while_the_disk_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(MachineFault, match=r"the disk that holds .*out is full, and entry had written 2 MB"):
        duel(tmp_path, script("open('log', 'wb').write(bytes(2 << 20)); 1 / 0"))
    assert not (tmp_path / "out" / "forfeits").exists()


@pytest.mark.slow
def test_a_bot_that_sleeps_in_every_decision_cannot_drag_out_all_its_matches(tmp_path, monkeypatch):
    """The real reserve must run out within one short match, since each match gives it a new one."""
    monkeypatch.undo()
    entry = hand_in(tmp_path / "class", entry=script("import time; time.sleep(0.2)"))
    assert "slept for over 100 ms" in causes(play(tmp_path / "out", entry, "random", format=rules(1, 40)))["entry"]


def test_a_match_in_which_a_process_was_killed_from_outside_is_played_again(tmp_path):
    note = tmp_path / "pid"
    think = f"if not os.path.lexists({str(note)!r}):\n    os.symlink(str(os.getpid()), {str(note)!r}); time.sleep(9)"

    def kill_once():
        while not note.is_symlink():
            time.sleep(0.01)
        os.kill(int(os.readlink(note)), signal.SIGKILL)

    threading.Thread(target=kill_once, daemon=True).start()
    entry = script(think, "import os, time")
    assert causes(duel(tmp_path, entry, limits=ProcessLimits(1000)))["entry"] is None and note.is_symlink()


def test_a_process_that_is_always_killed_forfeits_only_if_the_machine_has_memory(tmp_path, monkeypatch):
    entry = script("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr(referee, "out_of_memory_kills", iter(range(9)).__next__)
    with pytest.raises(MachineFault, match="keeps running out of memory while entry plays"):
        duel(tmp_path, entry)
    monkeypatch.setattr(referee, "out_of_memory_kills", lambda: 7)
    assert causes(duel(tmp_path, entry))["entry"] == "it crashed: Killed"


@pytest.mark.parametrize("think", ["pass", "1 / 0", "os._exit(3)", "import ctypes; ctypes.string_at(0)"])
def test_what_a_bot_started_ends_with_its_match_however_that_ends(tmp_path, think):
    command = f"sleep 600 & echo $! >> {tmp_path / 'pids'}"
    top = f"import os, subprocess; subprocess.run({command!r}, shell=True, start_new_session=True, env={{}})"
    duel(tmp_path, script(think, top), seconds=1)
    pids = [*map(int, (tmp_path / "pids").read_text().split())]
    assert len(pids) >= 2 and not any(map(psutil.pid_exists, pids))
