"""Whose votes a round of `judge` takes, and which of them count."""

import json

import pytest
from twisted.internet.task import Clock

from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.clip_judging import ClipJudging
from neatbots.recordings.people.clips import Clip
from neatbots.recordings.people.votes import Identity, VoteFile, read_votes
from tests.neatbots.recordings.people.test_clips import a_run

ANN, BOT = Identity("Ann", "human"), Identity("mine", "bot", "abc")


class Page:
    """Stands in for a page's socket, and keeps the last message of each type."""

    def __init__(self, judging):
        self.judging, self.last = judging, {}
        judging.opened(self)

    def send(self, text):
        message = json.loads(text)
        self.last[message["type"]] = message

    def notify(self, text):
        self.last["notice"] = {"text": text}

    def drop(self, reason):
        self.last["bye"] = reason

    def vote(self, said="bot", **more):
        ballot = {"type": "vote", "clip": self.last["clip"]["number"], "said": said} | more
        self.judging.heard(self, json.dumps(ballot))


def a_round(file, are_own=False, recorded=("Ann",), places=(0, 100), ended=lambda: None):
    clips = [Clip(who, a_run([0, 100, 200], y=y)[:, None]) for who, y in zip((ANN, BOT), places)]
    level, vote_file = load_level("DM-Box"), VoteFile(file)
    return ClipJudging(Clock(), level, clips, vote_file, ended, recorded_names=recorded, are_own=are_own)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared" / "votes.json"


def test_a_fair_round_is_saved_counted_and_answered_only_at_its_end(file):
    rounds = []
    page = Page(a_round(file, ended=lambda: rounds.append(read_votes(file))))
    page.vote("bot", name="Bob")
    assert "results" not in page.last and not rounds
    assert (page.last["clip"]["number"], page.last["clip"]["count"], len(page.last["clip"]["frames"])) == (1, 2, 3)
    page.vote("bot", name="Bob")
    page.judging.heard(page, json.dumps({"type": "vote", "clip": 2, "said": "bot"}))
    assert rounds == [read_votes(file)]
    assert [(vote.player_identity, vote.test, vote.map) for vote in rounds[0]] == [
        (ANN, "clip", "DM-Box"),
        (BOT, "clip", "DM-Box"),
    ]
    results = page.last["results"]
    assert results["answers"] == [["Ann", "human", "bot"], ["mine", "bot", "bot"]] and results["notes"] == []
    assert results["round"] == results["judges"] == [["Bob", "human", "50% (9% to 91%) of 2"]]
    assert [row[0] for row in results["players"]] == ["Ann", "mine"]


def test_a_second_click_on_one_clip_is_no_vote_and_a_malformed_message_drops_the_page(file):
    page = Page(a_round(file))
    page.vote(name="Bob")
    page.judging.heard(page, json.dumps({"type": "vote", "clip": 0, "said": "human"}))
    assert len(read_votes(file)) == 1 and "bye" not in page.last
    page.vote("maybe")
    assert len(read_votes(file)) == 1 and "bye" in page.last


@pytest.mark.parametrize("name", ["", "  ", "Player", "player 2", "\x1b\u202e"])
def test_no_vote_is_taken_without_a_name(file, name):
    page = Page(a_round(file))
    page.vote(name=name)
    assert "name" in page.last["notice"]["text"] and page.last["clip"]["number"] == 0 and not file.exists()


def test_the_judge_stays_the_same_when_the_page_is_opened_again(file):
    judging = a_round(file)
    first = Page(judging)
    first.vote(name="Bob")
    judging.closed(first)
    reloaded = Page(judging)
    assert reloaded.last["round"]["judge"] == "Bob"
    reloaded.vote(name="Player")
    assert [vote.judge for vote in read_votes(file)] == ["Bob", "Bob"]


@pytest.mark.parametrize(
    ("are_own", "ballot"), [(True, {"name": "Bob"}), (False, {"name": "ann"}), (False, {"name": "Bob", "played": True})]
)
def test_the_whole_of_a_round_on_ones_own_recordings_is_kept_apart(file, are_own, ballot):
    page = Page(a_round(file, are_own, recorded=("Cat", "Ann")))
    page.vote("human", **ballot)
    assert page.last["round"]["own"]
    page.vote("bot")
    assert [vote.kept_apart for vote in read_votes(file)] == ["own recordings"] * 2
    results = page.last["results"]
    assert results["players"] == results["judges"] == [] and "100%" in results["round"][0][2]
    assert results["notes"] == ["Not counted: 2 votes, since the recordings may be the judge's own."]


def test_the_page_is_told_if_a_recording_does_not_say_whose_it_is(file):
    assert Page(a_round(file, recorded=("Ann", "Player"))).last["round"]["anonymous"]
    assert not Page(a_round(file)).last["round"]["anonymous"]


def test_a_clip_whose_answer_this_judge_has_been_told_does_not_count_again(file):
    for name, places in (("Bob", (0, 100)), ("Cat", (0, 200)), ("Bob", (0, 200))):
        page = Page(a_round(file, places=places))
        page.vote(name=name)
        page.vote()
    assert [vote.kept_apart for vote in read_votes(file)] == [None] * 4 + ["seen before", None]


def test_a_vote_that_is_not_saved_is_not_shown_as_saved(file):
    page = Page(a_round(file))
    page.vote(name="Bob")
    file.parent.rename(file.parent.with_name("away"))
    file.parent.touch()
    page.vote()
    assert page.last["round"]["unsaved"] == 1
    assert page.last["results"]["judges"][0][2].endswith("of 1")
    file.parent.unlink()
    file.parent.with_name("away").rename(file.parent)
    page.judging.vote_file.save()
    page.judging.server.close = lambda: None  # It never listened.
    page.judging.close()
    assert page.last["round"]["unsaved"] == 0 and page.last["results"]["judges"][0][2].endswith("of 2")
    assert page.last["bye"] == "The server has stopped."
