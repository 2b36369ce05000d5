"""A stored result is plain JSON, and names the commit that was measured."""

import re
import subprocess

import numpy as np
import pytest

from benchmarks.harness.checkout import code_of, current_commit
from benchmarks.harness.stored import RESULTS, StoredResult
from neatbots.errors import BadInput
from neatbots.estimates import Estimate

CLEAN_COMMIT = "[0-9a-f]{7,40}"


@pytest.fixture
def clone(tmp_path):
    """A repository with one commit, which has some code, a page and a result."""
    for name in ("code.py", "README.md", "benchmarks/results/pace.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("committed")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *words], cwd=tmp_path, check=True, capture_output=True)
    return tmp_path


def test_every_stored_result_names_a_commit_with_no_changes():
    commits = {file.stem: StoredResult.read(file.stem).commit for file in RESULTS.glob("*.json")}
    assert {name: commit for name, commit in commits.items() if not re.fullmatch(CLEAN_COMMIT, commit)} == {}


def test_arrays_and_estimates_are_stored_as_plain_numbers_of_six_digits(tmp_path):
    figures = {"third": np.float64(1 / 3), "counts": np.arange(3), "ratio": Estimate(2.0), "name": "DM-Box"}
    StoredResult.of(figures, "abc1234").write("pace", tmp_path)
    expected = {"third": 0.333333, "counts": [0, 1, 2], "ratio": [2.0, None, None], "name": "DM-Box"}
    assert StoredResult.read("pace", tmp_path).figures == expected


@pytest.mark.parametrize("file", ["code.py", "benchmarks/added.py"])
def test_edited_code_and_an_uncommitted_benchmark_mark_the_commit(clone, file):
    (clone / file).write_text("edited")
    assert re.fullmatch(rf"{CLEAN_COMMIT}\+changes", current_commit(clone))


@pytest.mark.parametrize("file", ["README.md", "benchmarks/results/pace.json", "benchmarks/results/added.json"])
def test_a_page_or_a_result_does_not_mark_the_commit(clone, file):
    (clone / file).write_text("edited")
    assert re.fullmatch(CLEAN_COMMIT, current_commit(clone))


def test_the_code_of_a_commit_has_none_of_the_checkouts_edits(clone):
    (clone / "code.py").write_text("edited")
    with code_of("HEAD", clone) as folder:
        assert (folder / "code.py").read_text() == "committed"


def test_an_unknown_commit_is_refused_by_its_name(clone):
    with pytest.raises(BadInput, match="no-such-commit"), code_of("no-such-commit", clone):
        pass
