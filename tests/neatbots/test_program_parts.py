"""Parts that a script, a notebook or an imported module defines: in workers, and in a run that is resumed."""

import importlib
import json
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from neatbots import plugins
from neatbots.arenas import simulator
from neatbots.arenas.workers import WorkerPool
from neatbots.errors import BadInput
from neatbots.fitness import TERMS
from neatbots.runs.inputs import changed_parts
from neatbots.runs.provenance import read_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.user_parts import UserParts, listed_name
from sensors import Sensor
from tests.neatbots.training.test_trainer import files, run
from tests.support.parts import notebook, parts_restored

PARTS = """
import numpy as np
from evolution import Optimiser
from gamebots_client import ScriptedBot
from motors import Motor
from neatbots.fitness import fitness_term
from sensors import Sensor

PERIOD = 2.0

class Clock(Sensor, name="clock"):
    scale: float = 1.0
    def signals(self): return ["clock"]
    def reader(self, bank):
        def read(percepts, rows, out): out[rows, 0] = percepts["time"][rows] % PERIOD * self.scale
        return read

class Spin(Motor, name="spin"):
    def signals(self): return ["spin"]
    def driver(self, bank):
        def drive(percepts, rows, signals, intents): intents["turn"][rows] += 0.5 * signals[rows, 0]
        return drive

@fitness_term
def travel(result): return result.tallies["distance"] / 100

class Circler(ScriptedBot, name="circler"):
    def think(self): self.strafe("left")

class Guess(Optimiser, name="guess"):
    def ask(self): return self.task.rng.normal(0, 1.0, (self.task.size, self.task.length))
    def tell(self, genomes, scores): pass
"""
USING_THEM = (
    *("sensors=[clock, constants]", "motors=[move, spin]", "fitness.travel=1", "session.opponents=[circler]"),
    *("population.optimiser=guess", "population.genome=layers"),
)


@pytest.fixture(autouse=True)
def _parts_restored():
    with parts_restored():
        yield


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "run"
    with parts_restored():
        notebook(PARTS)
        run(folder, 1, *USING_THEM)
    return folder


def changes(folder):
    return changed_parts(read_provenance(folder), RunFolder(folder).read_config())


def test_a_run_resumes_when_its_parts_are_defined_again(tmp_path):
    notebook(PARTS)
    run(tmp_path / "whole", 2, *USING_THEM)
    run(tmp_path / "resumed", 1, *USING_THEM)
    notebook("# The kernel was restarted.\n" + PARTS)
    run(tmp_path / "resumed", 2, *USING_THEM)
    assert files(tmp_path / "resumed") == files(tmp_path / "whole")


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("PERIOD = 2.0", "PERIOD = 3.0", "the sensor 'clock'"),
        ("0.5 *", "0.6 *", "the motor 'spin'"),
        ("/ 100", "/ 10", "the term 'travel'"),
        ('"left"', '"right"', "the bot 'circler'"),
        ("0, 1.0", "0, 2.0", "the optimiser 'guess'"),
    ],
)
def test_a_run_refuses_a_part_that_has_changed(begun, old, new, part):
    notebook(PARTS.replace(old, new))
    assert changes(begun) == [part]
    with pytest.raises(BadInput, match="is not as it was"):
        run(begun, 2, *USING_THEM)


def test_a_part_that_has_moved_to_a_plugin_cannot_be_compared_and_gets_a_warning(begun, tmp_path, caplog):
    (tmp_path / "parts.py").write_text(PARTS)
    plugins.load_plugins([tmp_path / "parts.py"])
    assert changes(begun) == []
    assert "cannot tell whether the sensor 'clock' has changed" in caplog.text


def test_a_run_names_the_parts_that_are_not_defined(begun):
    notebook(PARTS.replace(', name="clock"', "").replace("@fitness_term", ""))
    with pytest.raises(
        BadInput, match="trained with the sensor 'clock' and the term 'travel', which a program defined"
    ):
        RunFolder(begun).read_config()


def test_a_runs_record_of_a_part_is_only_a_name_and_a_digest(begun):
    record = json.loads((begun / "provenance.json").read_text())["plugins"]["sensor clock"]
    assert record["path"].startswith("<sensor clock, Python 3.") and len(record["digest"]) == 16 and len(record) == 2


def test_a_plugin_is_run_again_only_if_it_has_changed(tmp_path):
    file = tmp_path / "parts.py"
    file.write_text(PARTS)
    plugins.load_plugins([file])
    first = TERMS["travel"]
    plugins.load_plugins([file])
    assert TERMS["travel"] is first
    file.write_text(PARTS.replace("/ 100", "/ 200"))
    plugins.load_plugins([file])
    assert 200 in TERMS["travel"].__code__.co_consts and plugins.loaded.count(file) == 1


def test_the_latest_of_a_plugin_and_a_program_defines_a_part(tmp_path):
    file = tmp_path / "parts.py"
    file.write_text(PARTS)
    plugins.load_plugins([file])
    notebook(PARTS)
    assert plugins.plugin_of("term travel") is None
    plugins.load_plugins([file])
    assert plugins.plugin_of("term travel") == file and "term travel" not in plugins.program_parts()


def test_a_part_with_no_name_is_listed_when_it_is_given_but_cannot_hide_a_built_in_one():
    names = notebook(PARTS.replace(', name="clock"', "").replace("@fitness_term", ""), "def frags(result): pass")
    assert Sensor.catalogue[listed_name(names["Clock"])] is names["Clock"]
    assert TERMS[listed_name(names["travel"])] is names["travel"]
    with pytest.raises(BadInput, match="the term 'frags' is built in"):
        listed_name(names["frags"])
    with pytest.raises(BadInput, match="a term's function with a name"):
        listed_name(lambda result: 0)


def test_the_key_of_a_cached_result_changes_with_a_sensor_that_the_player_uses():
    def keys(code):
        notebook(code)
        return [plugins.digests_for({"type": "network", "sensors": [name]}) for name in ("clock", "target")]

    before, after = keys(PARTS), keys(PARTS.replace("PERIOD = 2.0", "PERIOD = 3.0"))
    assert before[0] != after[0] and before[1] == after[1]


def test_a_sensor_that_a_function_defines_is_sent_without_the_functions_other_variables():
    lock = threading.Lock()

    class Local(Sensor, name="local"):
        many: int = 4

    assert "sensor local" in UserParts.collect().singly and not lock.locked()


def term_of(name):
    return TERMS[name](None)


@pytest.mark.slow
def test_workers_get_each_part_as_it_is_now_and_only_work_that_needs_an_unsendable_one_fails(tmp_path, monkeypatch):
    term = "from neatbots.fitness import fitness_term\n@fitness_term\ndef {}(result): return {}"
    (tmp_path / "my_numbers.py").write_text("ANSWER = 1")
    (tmp_path / "my_terms.py").write_text("import my_numbers\n" + term.format("imported", "my_numbers.ANSWER"))
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("my_terms").my_numbers.ANSWER = 2
    names = notebook(
        term.format("typed", 3), term.format("locked", "LOCK"), "import threading; LOCK = threading.Lock()"
    )
    with closing(WorkerPool(2)) as pool:
        assert dict(pool.map(term_of, ["imported", "typed"])) == {0: 2, 1: 3}
        notebook(term.format("typed", 4), names=names)
        assert dict(pool.map(term_of, ["typed"])) == {0: 4}
        with pytest.raises(BadInput, match=r"the term 'locked' cannot be sent to another process .*lock"):
            dict(pool.map(term_of, ["locked"]))
    del sys.modules["my_terms"], sys.modules["my_numbers"]


@pytest.mark.slow
def test_a_run_with_a_notebooks_parts_is_the_same_with_two_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(simulator, "LEAST_SHARED_WORK", 0)
    notebook(PARTS)
    for workers in (1, 2):
        run(tmp_path / str(workers), 2, *USING_THEM, workers=workers)
    assert files(tmp_path / "1") == files(tmp_path / "2")


@pytest.mark.slow
def test_keeping_track_of_plugins_loads_nothing_that_the_help_would_wait_for():
    check = "import sys, neatbots.plugins; assert not {'numpy', 'pydantic', 'cloudpickle'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)
