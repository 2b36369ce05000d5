import os
import time
from functools import partial

import pytest

from gamebots_client.kernels import cache, progress
from gamebots_client.kernels.jit import kernel


def test_a_kernels_digest_follows_the_files_that_it_imports_however_indirectly(tmp_path, monkeypatch):
    package = tmp_path / "sensors"
    package.mkdir()
    (package / "top.py").write_text("from sensors import (\n    middle,\n)\n")
    (package / "middle.py").write_text("from sensors.bottom import SPEED\n")
    monkeypatch.setattr(cache, "_ROOT", tmp_path)

    def digest(bottom, unrelated):
        (package / "bottom.py").write_text(bottom)
        (package / "unrelated.py").write_text(unrelated)
        cache._source.cache_clear()
        return cache.source_digest(package / "top.py")

    assert digest("SPEED = 1", "a") == digest("SPEED = 1", "b") != digest("SPEED = 2", "b")


def double(value):
    return 2 * value


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:-40] + bytes(40)]
)
def test_a_damaged_file_of_the_cache_is_compiled_and_saved_again(tmp_path, monkeypatch, ending, spoil):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    kernel(double)(1)
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(spoil(file.read_bytes()))
    mending, later = kernel(double), kernel(double)
    assert (mending(4), later(5)) == (8, 10)
    assert (sum(mending.stats.cache_misses.values()), sum(later.stats.cache_hits.values())) == (1, 1)


def test_only_kernels_that_have_long_been_unused_are_cleared_out(tmp_path):
    for name, days in (("a" * 16, 15), ("b" * 16, 13), ("notes", 99)):
        (tmp_path / "kernels" / name).mkdir(parents=True)
        os.utime(tmp_path / "kernels" / name, (time.time() - days * 86400,) * 2)
    cache.clear_old_kernels(tmp_path)
    assert sorted(os.listdir(tmp_path / "kernels")) == ["b" * 16, "notes"]


@pytest.fixture
def new_run(tmp_path, monkeypatch):
    """Settles the cache folder as a new process would, for a user whose own cannot be made."""
    (tmp_path / "home").touch()
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", lambda *_, **__: tmp_path / "home" / "cache")
    monkeypatch.setattr(cache.tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(progress._Progress, "opening", "")

    def settle():
        monkeypatch.setenv(cache.CACHE_VARIABLE, "")
        return cache.cache_folder.__wrapped__()

    return settle


def test_a_user_with_no_home_to_write_in_gets_the_same_cache_in_every_run(new_run, tmp_path):
    assert new_run() == new_run()
    assert len(list(tmp_path.glob("neatbots-*"))) == 1
    assert cache.CACHE_VARIABLE in progress._Progress.opening


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="users share no temporary folder on Windows")
def test_a_cache_that_others_could_write_in_is_not_used_and_its_stand_in_is_removed(new_run, monkeypatch):
    at_exit = []
    monkeypatch.setattr(cache.atexit, "register", lambda *call, **options: at_exit.append(partial(*call, **options)))
    shared = new_run()
    shared.chmod(0o777)
    stand_in = new_run()
    assert stand_in != shared and stand_in.is_dir()
    assert f"Every run must compile again, until {cache.CACHE_VARIABLE}" in progress._Progress.opening
    at_exit[0]()
    assert not stand_in.exists()
