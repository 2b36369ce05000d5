import json
import math
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

from neatbots.errors import BadInput
from neatbots.files.writing import DamagedFile, read_json, write_atomically, write_json
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from tests.support.rig import FIXTURES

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
    with pytest.raises(DamagedFile, match="is not a letter file"):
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


posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs links, pipes and modes")


@posix_only
@pytest.mark.parametrize("exists", [True, False])
def test_a_write_to_a_link_reaches_the_file_that_it_names(tmp_path, exists):
    shared, link = tmp_path / "lab" / "all.json", tmp_path / "mine.json"
    shared.parent.mkdir()
    if exists:
        shared.write_bytes(b"old")
    link.symlink_to("lab/all.json")
    write_atomically(link, b"new")
    assert (link.is_symlink(), shared.read_bytes()) == (True, b"new")


@posix_only
def test_a_link_to_itself_is_refused(tmp_path):
    (tmp_path / "it").symlink_to("it")
    with pytest.raises(BadInput, match="cannot write"):
        write_atomically(tmp_path / "it", b"new")


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_rewritten_file_keeps_its_permissions(tmp_path, mode):
    (tmp_path / "it").write_bytes(b"old")
    (tmp_path / "it").chmod(mode)
    write_atomically(tmp_path / "it", b"new")
    assert stat.S_IMODE((tmp_path / "it").stat().st_mode) == mode


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "it")
    with open(os.open(tmp_path / "it", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "it", b"new")
        assert reader.read() == b"new"


def test_a_write_in_the_middle_of_another_leaves_the_later_file_whole(tmp_path, monkeypatch):
    def other_writer(_descriptor):
        monkeypatch.undo()
        write_atomically(tmp_path / "it", b"the one that ends first")

    monkeypatch.setattr(os, "fsync", other_writer)
    write_atomically(tmp_path / "it", b"last")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"it": b"last"}


def test_a_generation_stands_for_its_fittest_genome(run):
    genomes = run.read_generation(2).summary().genomes
    fitness = {genome["id"]: genome["scores"]["fitness"] for genome in genomes}
    assert fitness[find_bot(f"{run.path}@2").player["genome"]["id"]] == max(fitness.values()) > min(fitness.values())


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
    assert find_bot(str(folder)).player == find_bot(str(RUN)).player


@pytest.mark.parametrize("side", ["inputs", "outputs"])
def test_a_bot_whose_signals_have_changed_places_is_refused(tmp_path, side):
    content = json.loads((RUN / "champion.json").read_text())
    content["player"][side].reverse()
    (tmp_path / "bot.json").write_text(json.dumps(content))
    with pytest.raises(BadInput, match="no longer give the signals"):
        find_bot(str(tmp_path / "bot.json"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_bot_file_that_an_editor_saved_again_is_the_same_bot(tmp_path, encoding):
    content = json.loads((RUN / "champion.json").read_text())
    content["origin"]["author"] = "Zoë"
    text = json.dumps(content, indent=2, ensure_ascii=False)
    (tmp_path / "bot.json").write_text(text, encoding, newline="\r\n")
    bot = find_bot(str(tmp_path / "bot.json"))
    assert (bot.player, bot.origin["author"]) == (content["player"], "Zoë")


def test_a_bot_file_larger_than_any_network_is_refused(tmp_path):
    with (tmp_path / "bot.json").open("wb") as file:
        file.truncate(40 * 2**20)
    with pytest.raises(BadInput, match=r"bot\.json is over the limit of 32 MB"):
        find_bot(str(tmp_path / "bot.json"))
