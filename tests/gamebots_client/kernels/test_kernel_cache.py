from gamebots_client.kernels import cache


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
