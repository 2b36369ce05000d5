import concurrent.futures.process
import os
from contextlib import closing
from types import SimpleNamespace

import pytest

from neatbots.arenas.workers import Jobs, WorkerPool


def test_more_workers_than_windows_allows_become_as_many_as_it_does(monkeypatch, caplog):
    monkeypatch.setattr(concurrent.futures.process, "sys", SimpleNamespace(platform="win32"))
    with closing(WorkerPool(100)) as pool:
        assert list(pool.map(abs, [])) == []
        assert pool.size == 61
    assert "61 worker processes" in caplog.text


def die_once(marker):
    if marker.name == "fatal" and not marker.exists():
        marker.touch()
        os._exit(1)
    return marker.name


@pytest.mark.slow
def test_jobs_that_were_begun_survive_a_workers_death_and_one_that_was_taken_back_is_not_run(tmp_path, caplog):
    names = ["fatal", *"abcdefg"]
    with closing(WorkerPool(1)) as pool:
        jobs = Jobs(pool, die_once, (tmp_path / name for name in names))
        assert jobs.take_back() == 7
        assert dict(jobs.rest()) == dict(enumerate(names[:7]))
    assert "a worker process died" in caplog.text
