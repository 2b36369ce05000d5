import csv
import io
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.documents.locks import locked
from neatbots.errors import BadInput, NeatbotsError
from neatbots.recordings.people import votes
from neatbots.recordings.people.votes import Vote, VoteFile, add_up, as_csv, read_pooled, read_votes, table_rows
from tests.support.rig import FIXTURES, neatbots


def a_vote(player="hunter", player_is="bot", said="bot", judge="Ann", judge_is="human", **more):
    return Vote(
        test="match",
        map="DM-Box",
        judge=judge,
        judge_is=judge_is,
        player=player,
        player_is=player_is,
        said=said,
        **more,
    )


def test_two_sittings_that_share_a_file_lose_none_of_each_others_votes(tmp_path):
    one, other = VoteFile(tmp_path / "votes.json"), VoteFile(tmp_path / "votes.json")
    for vote_file, judge in ((one, "a"), (other, "b"), (one, "c")):
        vote_file.cast(a_vote(judge=judge))
    assert [vote.judge for vote in read_votes(tmp_path / "votes.json")] == ["a", "b", "c"]


def test_a_vote_that_could_not_be_saved_is_saved_with_the_next(tmp_path, monkeypatch):
    def full_disk(*arguments):
        raise NeatbotsError("the disk is full")

    vote_file = VoteFile(tmp_path / "votes.json")
    with monkeypatch.context() as patch, pytest.raises(NeatbotsError):
        patch.setattr(votes, "write_json", full_disk)
        vote_file.cast(a_vote(judge="a"))
    vote_file.cast(a_vote(judge="b"))
    assert [vote.judge for vote in read_votes(vote_file.path)] == ["a", "b"]


def test_an_unsaved_vote_is_not_among_the_files_until_a_later_try_saves_it_once(tmp_path):
    vote_file = VoteFile(tmp_path / "votes.json")
    vote_file.cast(a_vote(judge="a"))
    with locked(tmp_path / ".votes.json.lock"):
        vote_file.unsaved.append(a_vote(judge="b"))
        with pytest.raises(NeatbotsError, match="1 vote could not be saved"):
            vote_file.save(wait=0)
    assert ([vote.judge for vote in vote_file.votes], len(vote_file.unsaved)) == (["a"], 1)
    vote_file.save()
    vote_file.save()
    assert [vote.judge for vote in read_votes(vote_file.path)] == ["a", "b"] and vote_file.unsaved == []


def test_a_vote_waits_for_another_sitting_to_let_go_of_the_file(tmp_path):
    vote_file = VoteFile(tmp_path / "votes.json")
    vote_file.unsaved.append(a_vote())
    with ExitStack() as other:
        other.enter_context(locked(tmp_path / ".votes.json.lock"))
        threading.Timer(0.1, other.close).start()
        vote_file.save(wait=60)
    assert len(read_votes(vote_file.path)) == 1


def test_only_the_unsaved_votes_are_rescued(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    vote_file = VoteFile(tmp_path / "lab.json")
    vote_file.cast(a_vote(judge="saved"))
    vote_file.unsaved.append(a_vote(judge="unsaved"))
    said = vote_file.rescue_unsaved()
    (rescued,) = tmp_path.glob("*/lab.json")
    assert str(rescued) in said and [vote.judge for vote in read_votes(rescued)] == ["unsaved"]


def test_a_folder_that_may_not_be_written_is_refused_before_anybody_votes(tmp_path, monkeypatch):
    monkeypatch.setattr(votes.os, "access", lambda path, mode: False)
    with pytest.raises(BadInput, match="may write in"):
        VoteFile(tmp_path / "votes.json")


def test_a_vote_with_a_wrong_value_is_refused_with_the_files_name(tmp_path):
    (file := tmp_path / "mine.json").write_text((FIXTURES / "votes-v2.json").read_text().replace("alone", "tired"))
    with pytest.raises(BadInput, match=r"mine\.json.*kept_apart"):
        read_votes(file)


def test_the_exports_have_every_field_and_the_columns_of_version_1_come_first():
    cast = read_votes(FIXTURES / "votes-v2.json")
    lines = as_csv(cast, {"neatbots": "9", "settings": {}, "seeds": []}).decode().splitlines()
    assert lines[0].startswith(
        "time,test,map,judge,judge_is,player,player_is,said,right,kept_apart,judge_digest,player_digest,clip_digest,"
    )
    assert lines[2].startswith(
        "2026-12-29T12:00:05+00:00,match,DM-Box,Ann,human,mine,bot,bot,1,alone,,1111111122222222,"
    )
    (liked, _), (bob, _) = add_up(cast)
    figures = {"votes": 1, "share": 1, "interval": pytest.approx([0.2065, 1], abs=1e-4)}
    assert liked.as_data() == {"name": "mine", "is": "bot", "digest": "1111111122222222"} | figures
    assert bob.as_data() == {"name": "Bob", "is": "human", "digest": None} | figures


def test_a_file_that_is_damaged_during_a_sitting_is_not_written_over(tmp_path):
    vote_file = VoteFile(tmp_path / "votes.json")
    vote_file.path.write_text('{"format": "neatbots votes", "ver')
    with pytest.raises(NeatbotsError, match="damaged"):
        vote_file.cast(a_vote())
    assert vote_file.path.read_text().endswith('"ver') and len(vote_file.unsaved) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="making a link takes a privilege there")
def test_a_vote_goes_through_a_link_to_the_shared_file_under_that_files_lock(tmp_path):
    (tmp_path / "lab").mkdir()
    (link := tmp_path / "votes.json").symlink_to("lab/all.json")
    vote_file = VoteFile(link)
    vote_file.cast(a_vote(judge="a"))
    VoteFile(tmp_path / "lab/all.json").cast(a_vote(judge="b"))
    vote_file.unsaved.append(a_vote(judge="c"))
    with locked(tmp_path / "lab/.all.json.lock"), pytest.raises(NeatbotsError):
        vote_file.save(wait=0)
    vote_file.save()
    assert link.is_symlink() and [vote.judge for vote in read_votes(tmp_path / "lab/all.json")] == ["a", "b", "c"]
    (tmp_path / "broken.json").symlink_to("unmounted/all.json")
    with pytest.raises(BadInput, match="unmounted"):
        VoteFile(tmp_path / "broken.json")


CAST_ELSEWHERE = """
from pathlib import Path
from neatbots.errors import NeatbotsError
from neatbots.recordings.people.votes import VoteFile, Vote
vote_file = VoteFile(Path("votes.json"))
vote_file.unsaved.append(Vote(test="clip", map="m", judge="there", player="p", player_is="bot", said="bot"))
try:
    vote_file.save(wait=0)
    print("saved", flush=True)
except NeatbotsError:
    print("waiting", flush=True)
    vote_file.save(wait=60)
"""


@pytest.mark.slow
def test_another_process_cannot_slip_a_vote_in_between_our_reading_and_our_writing(tmp_path, monkeypatch):
    write, others = votes.write_votes, []

    def write_after_the_other_has_tried(*arguments):
        others.append(subprocess.Popen([sys.executable, "-c", CAST_ELSEWHERE], cwd=tmp_path, stdout=subprocess.PIPE))
        others[0].stdout.readline()
        write(*arguments)

    monkeypatch.setattr(votes, "write_votes", write_after_the_other_has_tried)
    VoteFile(tmp_path / "votes.json").cast(a_vote(judge="here"))
    others[0].communicate(timeout=90)
    assert [vote.judge for vote in read_votes(tmp_path / "votes.json")] == ["here", "there"]


def test_a_file_of_version_1_keeps_every_vote_when_another_is_added(tmp_path):
    file = shutil.copy(FIXTURES / "votes-v1.json", tmp_path / "votes.json")
    old = json.loads(file.read_text())["votes"]
    VoteFile(file).cast(a_vote(player_digest="abcdef0123456789"))
    saved = json.loads(file.read_text())
    assert saved["version"] == 2 and len(saved["votes"]) == 4
    assert all(before.items() <= after.items() for before, after in zip(old, saved["votes"]))
    assert [row[0] for row in table_rows(add_up(read_votes(file))[0])] == ["Bob", "hunter", "hunter #abcdef01"]


def test_one_bot_under_two_names_is_one_player_and_a_person_with_a_bots_name_is_not():
    cast = [a_vote("old name", player_digest="aa"), a_vote("new name", player_digest="aa", said="human")]
    cast += [a_vote("new name", player_is="human")]
    assert table_rows(add_up(cast)[0]) == [
        ["new name", "bot", "50% (9% to 91%) of 2"],
        ["new name", "human", "0% (0% to 79%) of 1"],
    ]


def test_files_are_pooled_without_counting_a_copied_vote_twice(tmp_path):
    twin, other = a_vote(judge="twice in a second"), a_vote(judge="other")
    votes.write_votes(tmp_path / "a.json", [twin, twin])
    votes.write_votes(tmp_path / "b.json", [twin, twin, twin, other])
    assert read_pooled([tmp_path / "a.json", tmp_path / "b.json"]) == [twin, twin, twin, other]


def test_a_file_that_is_not_of_votes_is_refused_and_left_alone(tmp_path):
    (file := tmp_path / "votes.json").write_text('{"mine": 1}')
    with pytest.raises(BadInput, match="not a neatbots votes file"):
        VoteFile(file)
    assert file.read_text() == '{"mine": 1}'


def test_humanness_is_the_share_of_peoples_verdicts_that_said_human_with_wilsons_interval():
    cast = [a_vote(said="human")] * 3 + [a_vote()] * 7 + [a_vote(said="human", judge="ut2", judge_is="bot")]
    (player,), (ann, ut2) = add_up(cast)
    assert player.shown() == "30% (11% to 60%) of 10"
    assert (ann.share.mean, ut2.share.mean) == (0.7, 0)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=8), min_size=1, max_size=3))
def test_any_name_is_kept_in_the_file_and_stays_text_in_the_csv(tmp_path_factory, names):
    vote_file = VoteFile(tmp_path_factory.mktemp("votes") / "votes.json")
    for name in [*names, "=1+1"]:
        vote_file.cast(a_vote(judge=name))
    assert [vote.judge for vote in read_votes(vote_file.path)] == [*names, "=1+1"]
    cells = [row["judge"] for row in csv.DictReader(io.StringIO(as_csv(vote_file.votes).decode("utf-8-sig")))]
    assert cells[-1] == "'=1+1" and all(cell in (name, "'" + name) for cell, name in zip(cells, names))


def test_the_command_adds_up_and_exports_a_file_of_version_1(tmp_path):
    shutil.copy(FIXTURES / "votes-v1.json", tmp_path / "votes.json")
    told = json.loads(neatbots("votes", "--json", "--csv", "all.csv", cwd=tmp_path).stdout)
    assert [(one["name"], one["share"]) for one in told["players"]] == [("Bob", 1), ("hunter", 0.5)]
    assert [row["right"] for row in csv.DictReader((tmp_path / "all.csv").open(encoding="utf-8-sig"))] == [
        "1",
        "0",
        "1",
    ]


@pytest.mark.slow
def test_the_command_counts_only_fair_votes_of_version_2_and_exports_them_all(tmp_path):
    files = FIXTURES / "votes-v2.json", FIXTURES / "votes-v1.json"
    told = json.loads(neatbots("votes", *files, "--json", "--csv", "all.csv", cwd=tmp_path).stdout)
    assert (told["votes"], told["kept_apart"]) == (5, {"alone": 1})
    mine = [(one["digest"], one["votes"], one["share"]) for one in told["players"] if one["name"] == "mine"]
    assert mine == [("1111111122222222", 1, 1), ("3333333344444444", 1, 0)]
    rows = csv.DictReader((tmp_path / "all.csv").open(encoding="utf-8-sig"))
    assert [row["kept_apart"] for row in rows] == ["", "alone", "", "", "", ""]
    shown = neatbots("votes", files[0]).stdout
    assert "mine #11111111" in shown and "Not counted: 1 vote, since fewer than two" in shown
