"""`neatbots.judge` and `neatbots.votes`."""

import shutil

import pytest

import neatbots
from neatbots.errors import BadInput
from tests.support.fighting import client_of, write_trace
from tests.support.rig import FIXTURES


def a_round(folder):
    return neatbots.judge(people=write_trace(folder), clips=2, seconds=2, votes=folder / "votes.json", port=0)


def test_a_round_ends_by_itself_after_its_last_vote(tmp_path):
    with a_round(tmp_path) as page, client_of(page.address) as bob:
        for clip in range(2):
            bob.say(type="vote", clip=clip, said="bot", name="Bob")
        result = page.wait(60)
    assert result.is_complete and result.right == sum(row["player_is"] == "bot" for row in result.rows)
    assert len(result.votes) == 2 and neatbots.votes(tmp_path / "votes.json").votes == result.votes
    assert [(judge.name, judge.votes) for judge in result.all_votes.judges] == [("Bob", 2)]


def test_a_round_that_is_closed_early_keeps_its_votes(tmp_path):
    with a_round(tmp_path) as page, client_of(page.address) as bob:
        bob.say(type="vote", clip=0, said="human", name="Bob")
        bob.next("clip", lambda clip: clip["number"] == 1)
    assert (page.result.is_complete, page.result.clips, len(page.result.all_votes.votes)) == (False, 2, 1)


def test_a_round_needs_recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match="`people=`"):
        neatbots.judge(port=0)


def test_votes_have_a_row_for_each_player_and_judge_and_a_copied_file_adds_nothing(tmp_path):
    file = FIXTURES / "votes-v1.json"
    summary = neatbots.votes([file, shutil.copy(file, tmp_path)])
    assert summary.rows == neatbots.votes(file).rows and len(summary.vote_rows) == 3
    assert {row["measure"] for row in summary.rows} == {"humanness", "accuracy"}
    assert all(row["low"] <= row["share"] <= row["high"] for row in summary.rows if row["votes"])


def test_the_csv_never_takes_the_place_of_the_votes(tmp_path):
    file = shutil.copy(FIXTURES / "votes-v1.json", tmp_path)
    with pytest.raises(BadInput, match="itself"):
        neatbots.votes(file).save_csv(file)


def test_a_missing_file_of_votes_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"none\.json"):
        neatbots.votes(tmp_path / "none.json")
