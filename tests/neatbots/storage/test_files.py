import json
import math
import shutil
from pathlib import Path

import pytest

from neatbots.errors import BadInput
from neatbots.storage.bots import load_bot
from neatbots.storage.files import Damaged, read_json, write_atomically, write_json
from neatbots.storage.run_folder import RunFolder
from tests.rig import FIXTURES

RUN = FIXTURES / "run-v1"


@pytest.fixture
def run(tmp_path):
    return RunFolder(shutil.copytree(RUN, tmp_path / "run"))


def test_a_number_that_json_lacks_is_never_written(tmp_path):
    with pytest.raises(ValueError, match="JSON"):
        write_json(tmp_path / "it.json", "note", 1, {"value": math.nan})
    assert not list(tmp_path.iterdir())


def test_a_file_of_another_kind_is_refused(tmp_path):
    write_json(tmp_path / "it.json", "note", 1, {})
    with pytest.raises(Damaged, match="is not a letter file"):
        read_json(tmp_path / "it.json", "letter", 1)


def test_a_write_waits_for_a_file_that_is_briefly_held_open(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def held_open(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held_open)
    write_atomically(tmp_path / "it", b"new")
    assert (tmp_path / "it").read_bytes() == b"new"


def test_a_generation_stands_for_its_fittest_genome(run):
    genomes = run.read_generation(2).summary().genomes
    fitness = {genome["id"]: genome["scores"]["fitness"] for genome in genomes}
    assert fitness[load_bot(f"{run.path}@2").player["genome"]["id"]] == max(fitness.values()) > min(fitness.values())


def test_reading_a_run_without_repair_leaves_a_damaged_generation_in_place(run):
    run.generation_file(2).write_bytes(b"junk")
    assert run.newest_generation(repair=False).generation == 1
    assert run.generation_file(2).read_bytes() == b"junk"


def test_a_generation_damaged_twice_is_set_aside_twice(run):
    file = run.generation_file(2)
    for junk in (b"first", b"second"):
        file.write_bytes(junk)
        run.newest_generation(repair=True)
    assert {aside.read_bytes() for aside in file.parent.glob("*.damaged*")} == {b"first", b"second"}


def test_a_run_whose_name_ends_like_a_generation_is_found_by_that_name(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "run@2")
    assert load_bot(str(folder)).player == load_bot(str(RUN)).player


@pytest.mark.parametrize("side", ["inputs", "outputs"])
def test_a_bot_whose_signals_have_changed_places_is_refused(tmp_path, side):
    content = json.loads((RUN / "champion.json").read_text())
    content["player"][side].reverse()
    (tmp_path / "bot.json").write_text(json.dumps(content))
    with pytest.raises(BadInput, match="no longer give the signals"):
        load_bot(str(tmp_path / "bot.json"))
