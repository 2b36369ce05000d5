"""The measure of humanness catches bots, and does not tell people from people."""

import json

import numpy as np
import pytest

from neatbots.evaluation.humanness import sample_alone
from neatbots.recordings.humanness.classifier import separate
from neatbots.recordings.humanness.features import MOVING, describe, windows_of
from neatbots.recordings.humanness.reference import Sample, shipped_people
from neatbots.recordings.people.sources import find_people, stretches_of
from neatbots.runs.bot_lookup import find_bot
from tests.support.rig import FIXTURES, neatbots


@pytest.mark.parametrize("name", ["hunter", "reflex-champion"])
@pytest.mark.slow
def test_it_catches_a_plain_bot_and_says_that_its_view_trails(name):
    found = separate(shipped_people(), sample_alone(find_bot(name), "DM-Foundry", 0, matches=15), MOVING)
    assert 0.95 < found.interval[0] <= found.accuracy <= found.interval[1] <= 1
    assert "lets its view trail its path" in [tell.words for tell in found.tells]


@pytest.mark.parametrize("seed", [0, 1, 2, 3])
@pytest.mark.slow
def test_it_does_not_tell_random_halves_of_the_peoples_recordings_apart(seed):
    people = shipped_people()
    first = np.isin(people.groups, np.random.default_rng(seed).permutation(people.groups.max() + 1)[::2])
    assert separate(people.only(first), people.only(~first), MOVING).accuracy <= 0.6


def test_no_window_is_judged_by_a_forest_that_saw_its_recording():
    """Each recording is one window over and over, so remembering recordings would give every answer."""
    rng = np.random.default_rng(0)
    sides = [Sample.of([np.tile(rng.random(len(MOVING)), (5, 1)) for _ in range(30)]) for _ in range(2)]
    assert separate(*sides, MOVING).accuracy < 0.7


@pytest.mark.slow
def test_the_shipped_statistics_are_those_of_the_traces_with_a_fifth_of_the_recordings_held_out(shared):
    plays, shipped = find_people([shared / "human"]).plays, {*map(tuple, shipped_people().features.tolist())}
    kept = {}
    for play in plays:
        rows = describe(windows_of(stretches_of(play.track.poses))).round(4).tolist()
        kept.setdefault(play.recording, []).extend(tuple(row) in shipped for row in rows)
    shares = [np.mean(found) for found in kept.values()]
    assert (sum(share > 0.9 for share in shares), sum(share == 0 for share in shares)) == (33, 8)


@pytest.mark.slow
def test_the_command_names_its_reference_and_judges_fighting_only_from_recordings(tmp_path):
    said = neatbots("humanness", "hunter", cwd=tmp_path).stdout
    assert "shipped statistics" in said and "floor of 75%" in said and "says nothing of how it fights" in said
    assert "How it moves, beside people" in (tmp_path / "humanness.html").read_text()
    neatbots("record", "native7", "--out", "n.json.gz", "--matches", 6, "--seconds", 200, cwd=tmp_path)
    same, other = (
        json.loads(neatbots("humanness", bot, "--people", tmp_path, "--json").stdout) for bot in ("native7", "hunter")
    )
    assert same["fighting"]["accuracy"] < 0.7 and other["fighting"]["accuracy"] > 0.85
    assert any("stand in for people" in note for note in same["notes"])
    refused = neatbots("humanness", "hunter", "--people", FIXTURES / "recording-v1.json.gz", expect=2)
    assert "has no poses" in refused.stderr
