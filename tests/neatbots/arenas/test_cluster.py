"""Worker processes, and a real Dask scheduler with workers on loopback."""

import json
import multiprocessing
import shutil
import subprocess
import sys
import time

import pytest

from neatbots import plugins
from neatbots.errors import NeatbotsError
from tests.neatbots.test_program_parts import PARTS, USING_THEM
from tests.neatbots.training.test_trainer import files, run
from tests.support.parts import notebook, parts_restored
from tests.support.rig import RANGE, neatbots

cluster = pytest.importorskip("neatbots.arenas.cluster", reason="the extra `cluster` is not installed")

LONG = ("session.seconds=300", "session.genomes=2")
PLUGIN = """
from sensors import Sensor
class Clock(Sensor, name="clock"):
    def signals(self): return ["clock"]
    def reader(self, bank):
        def read(percepts, rows, out): out[rows, 0] = percepts["time"][rows] % 1
        return read
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and its two workers."""
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def start(*words):
        command = [
            sys.executable,
            "-m",
            "dask",
            *words,
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
            "--no-dashboard",
        ]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        deadline = time.monotonic() + 60
        while not ((folder / "scheduler.json").exists() and (folder / "scheduler.json").read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with cluster.distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_sweep_on_a_cluster_gives_what_it_gives_here(dask, tmp_path):
    sweep = ["compare", "reflex", "--vary", "population.size=6,9", "--seeds", 2, "--generations", 2, "--json"]
    sweep += ["--map", "box", "--matches", 2, "--seconds", 30, "--set", "validation.every=0", "--workers", 2]
    with cluster.distributed.Client(dask[0]) as client, cluster.distributed.get_task_stream(client) as tasks:
        there = neatbots(*sweep, "--out", tmp_path / "there", "--cluster", dask[0])
    here = neatbots(*sweep, "--out", tmp_path / "here")
    assert json.loads(there.stdout)["configurations"] == json.loads(here.stdout)["configurations"]
    assert (tmp_path / "there" / "curves.csv").read_text() == (tmp_path / "here" / "curves.csv").read_text()
    assert len(tasks.data) >= 12


@pytest.mark.slow
def test_one_worker_two_workers_and_dask_give_identical_files_even_when_workers_die(dask, tmp_path, caplog):
    address, workers = dask

    def after_first(kill):
        return lambda monitor: kill() if len(monitor.stats) == 1 else None

    run(tmp_path / "one", 3, *LONG)
    run(
        tmp_path / "two",
        3,
        *LONG,
        workers=2,
        on_progress=after_first(lambda: multiprocessing.active_children()[0].kill()),
    )
    run(tmp_path / "dask", 3, *LONG, cluster=address, on_progress=after_first(workers[0].kill))
    assert files(tmp_path / "one") == files(tmp_path / "two") == files(tmp_path / "dask")
    assert "a worker process died" in caplog.text


@pytest.mark.slow
def test_workers_are_sent_a_map_and_a_plugin_that_they_have_no_file_of(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(plugins, "loaded", [])
    (tmp_path / "plugin.py").write_text(PLUGIN)
    plugins.load_plugins([tmp_path / "plugin.py"])
    settings = ("sensors=[clock, constants]", f"map={json.dumps(str(shutil.copy(RANGE, tmp_path)))}")
    run(tmp_path / "here", 2, *settings)
    sent = []
    monkeypatch.setattr(
        cluster, "level_as_data", lambda level, real=cluster.level_as_data: sent.append(level) or real(level)
    )
    run(tmp_path / "there", 2, *settings, cluster=dask[0])
    assert (files(tmp_path / "there"), len(sent)) == (files(tmp_path / "here"), 1)


@pytest.mark.slow
def test_workers_are_sent_what_a_notebook_or_its_modules_define_each_time_anew(dask, tmp_path, monkeypatch):
    (tmp_path / "my_sides.py").write_text("def side(): return 'left'")
    monkeypatch.syspath_prepend(tmp_path)
    with parts_restored():
        for name, period in (("first", "2.0"), ("second", "0.6")):
            notebook("import my_sides\n" + PARTS.replace('"left"', "my_sides.side()").replace("2.0", period))
            run(tmp_path / f"{name} here", 1, *USING_THEM)
            run(tmp_path / f"{name} there", 1, *USING_THEM, cluster=dask[0])
            assert files(tmp_path / f"{name} there") == files(tmp_path / f"{name} here")
    assert files(tmp_path / "first here") != files(tmp_path / "second here")


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "fingerprint", lambda: "9.9")
    with pytest.raises(NeatbotsError, match=r"worker tcp://127\.0\.0\.1:\d+ has neatbots .*, and this is 9\.9"):
        run(tmp_path, 1, cluster=dask[0])
