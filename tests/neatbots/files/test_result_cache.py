from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from neatbots.files.folders import safe_file_name
from neatbots.files.result_cache import ResultCache, key_of


class Scores(BaseModel):
    scores: list[int]


def cache_in(folder):
    return ResultCache(folder / "cache", "test scores", 1, Scores)


@given(st.lists(st.integers()), st.text())
def test_a_result_comes_back_under_its_own_key_only(tmp_path, scores, deciding):
    cache_in(tmp_path).put(key_of(deciding), Scores(scores=scores))
    assert cache_in(tmp_path).get(key_of(deciding)).scores == scores
    assert cache_in(tmp_path).get(key_of(deciding, "more")) is None


def test_a_damaged_result_counts_as_missing_and_is_reported(tmp_path, caplog):
    cache = cache_in(tmp_path)
    cache.put("key", Scores(scores=[1]))
    (cache.folder / "key.json").write_text("{")
    assert cache.get("key") is None
    assert "damaged" in caplog.text


@given(st.text())
def test_a_safe_file_name_has_no_separator_and_keeps_within_its_length(name):
    safe = safe_file_name(name, most_bytes=20)
    assert len(safe.encode()) <= 20
    assert not set(safe) & set('/\\:*?"<>| \0\n')
