import concurrent.futures.process
from contextlib import closing
from types import SimpleNamespace

from neatbots.arenas.workers import WorkerPool


def test_more_workers_than_windows_allows_become_as_many_as_it_does(monkeypatch, caplog):
    monkeypatch.setattr(concurrent.futures.process, "sys", SimpleNamespace(platform="win32"))
    with closing(WorkerPool(100)) as pool:
        assert list(pool.map(abs, [])) == []
        assert pool.size == 61
    assert "61 worker processes" in caplog.text
