from pathlib import Path

import numpy as np
import pytest

from gamebots_client.kernels import cached_arrays as module
from gamebots_client.kernels.cached_arrays import cached_arrays

ARRAYS = [np.arange(12).reshape(4, 3), np.array([True, False])]


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Asks for the arrays under a key, and says whether they had to be computed."""
    monkeypatch.setattr(module, "cache_folder", lambda: tmp_path)

    def was_computed(key):
        calls = []
        found = cached_arrays(Path(module.__file__), key, lambda: calls.append(key) or ARRAYS)
        assert [(one.dtype, one.tolist()) for one in found] == [(one.dtype, one.tolist()) for one in ARRAYS]
        return bool(calls)

    return was_computed


def test_arrays_are_computed_once_for_each_key(fetch):
    assert [fetch(key) for key in "abab"] == [True, True, False, False]


def test_a_file_that_is_cut_short_or_has_any_byte_changed_never_gives_other_arrays(fetch, tmp_path):
    fetch("a")
    (file,) = tmp_path.rglob("*.npz")
    whole = file.read_bytes()
    for place in range(0, len(whole), 3):
        file.write_bytes(whole[:place])
        assert fetch("a")
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        fetch("a")


def test_a_cache_that_cannot_be_written_costs_only_time(fetch, tmp_path):
    (tmp_path / "kernels").write_text("in the way")
    assert [fetch("a"), fetch("a")] == [True, True]
