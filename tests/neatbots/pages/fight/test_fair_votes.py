"""Which verdicts of a blind match count, and whom they are filed under."""

import pytest
from twisted.internet.task import Clock

from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.blind import BlindGame, BlindSettings
from neatbots.pages.fight.hosted_game import MustWait
from neatbots.pages.fight.match import FightSettings
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.people.votes import VoteFile, add_up, read_votes
from neatbots.runs.bot_lookup import find_bot
from tests.support.configs import load_config
from tests.support.fighting import a_game, client_of, in_reactor, shoot_verdict, wait_for


def a_blind_game(file, bot="random", copies=1, seed=0, seconds=0.1, people=1, saver=None, on_failure=pytest.fail):
    """A blind game that nobody has joined. The votes call its bots "mine"."""
    settings = FightSettings(load_level("DM-Box"), (find_bot(bot).seat(),) * copies, seconds, seed=seed)
    blind = BlindSettings(VoteFile(file), ("mine",) * copies, people)
    return BlindGame(Clock(), settings, saver, lambda host: None, on_failure, blind)


def a_match(file, *names, **options):
    """A match of a tenth of a second. Returns it, its people, and its one bot."""
    local_game = a_blind_game(file, **options)
    for name in names:
        local_game.add_person(name, name)
    (bot,) = [member for member in local_game.host.members.values() if not member.controls]
    return local_game, [local_game.seated(name) for name in names], bot


def results_of(local_game):
    local_game.attend(True)
    while local_game.status().phase != "over":
        local_game._tick()
    return {row["name"]: row for row in local_game.unmasked()}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "votes.json"


def test_one_person_alone_practises_and_the_votes_are_not_pooled_with_real_ones(file):
    local_game, (ann, _), bot = a_match(file, "Ann", "Bob")
    assert not local_game.status().practice
    shoot_verdict(local_game, ann, bot, "human")
    local_game, (ann,), bot = a_match(file, "Ann")
    assert local_game.status().practice
    shoot_verdict(local_game, ann, bot, "bot")
    assert local_game.public_news() == {"unmasked": [], "notes": [], "unsaved": 0}
    rows = results_of(local_game)
    assert [vote.kept_apart for vote in read_votes(file)] == [None, "alone"]
    assert rows["mine"]["humanness"].startswith("0%") and rows["mine"]["all_humanness"] == "100% (21% to 100%) of 1"
    assert rows["Ann"]["accuracy"].startswith("100%") and rows["Ann"]["all_accuracy"] == "0% (0% to 79%) of 1"
    assert local_game.public_news()["notes"] == ["Not counted: 1 vote, since fewer than two people were playing."]


def test_votes_stop_counting_when_the_second_person_leaves_and_count_again_on_their_return(file):
    local_game, (ann, bob), bot = a_match(file, "Ann", "Bob")
    local_game.forget_person("Bob")
    shoot_verdict(local_game, ann, bot, "bot")
    local_game.add_person("Bob", "Bob")
    shoot_verdict(local_game, ann, bob, "human")
    assert [vote.kept_apart for vote in read_votes(file)] == ["alone", None]


def test_somebody_who_waits_for_the_next_match_is_no_second_person(file):
    local_game, (ann,), bot = a_match(file, "Ann")
    shoot_verdict(local_game, bot, ann, "human")
    with pytest.raises(MustWait):
        local_game.add_person("Bob", "Bob")
    shoot_verdict(local_game, ann, bot, "bot")
    assert [vote.kept_apart for vote in read_votes(file)] == ["alone", "alone"]


def test_a_verdict_on_a_body_that_nobody_steers_does_not_count(file):
    local_game, (ann, bob, cat), bot = a_match(file, "Ann", "Bob", "Cat")
    local_game.note_away(["Cat"])
    for target in (cat, bob, bot):
        shoot_verdict(local_game, ann, target, "bot")
    assert [(vote.player, vote.kept_apart) for vote in read_votes(file)] == [
        ("Cat", "idle target"),
        ("Bob", None),
        ("mine", None),
    ]


def test_a_bot_that_was_retrained_under_its_old_name_is_another_player_and_another_judge(file):
    for content, said in (("random", "human"), ("hunter", "bot")):
        local_game, (ann, _), bot = a_match(file, "Ann", "Bob", bot=content)
        shoot_verdict(local_game, ann, bot, said)
        shoot_verdict(local_game, bot, ann, said)
    for side in add_up(read_votes(file)):
        assert [one.share.mean for one in side if one.name == "mine"] == [1, 0]
    assert results_of(local_game)["mine"]["all_humanness"] == "0% (0% to 79%) of 1"


def test_the_results_count_a_vote_as_saved_only_once_it_is(file):
    local_game, (ann, _), bot = a_match(file, "Ann", "Bob")
    file.mkdir()
    shoot_verdict(local_game, ann, bot, "bot")
    assert results_of(local_game)["mine"]["all_humanness"] == "no votes" and local_game.public_news()["unsaved"] == 1
    file.rmdir()
    local_game.blind.vote_file.save()
    assert results_of(local_game)["mine"]["all_humanness"].endswith("of 1") and local_game.public_news()["unsaved"] == 0


@pytest.mark.slow
def test_a_page_needs_a_name_to_join_and_the_mouse_to_count_as_a_second_person(file):
    with a_game(bots=[find_bot("random").seat()], votes=file) as game, client_of(game.address) as ann:
        ann.say(type="hello")
        ann.say(type="play", name="Player")
        assert "name" in ann.next("notice")["text"] and len(game.names()) == 1
        ann.say(type="play", name="Ann")
        ann.next("frame", lambda message: message["own"])
        with client_of(game.address) as bob:
            bob.play("Bob").say(type="pause")
            wait_for(lambda: game.local_game._away)
            members = game.local_game.host.members.values()
            (bot,) = [member for member in members if not member.controls]
            (judge,) = [member for member in members if member.controls and member.slot != bob.slot]
            in_reactor(lambda: shoot_verdict(game.local_game, judge, bot, "bot"))
    assert [(vote.judge, vote.kept_apart) for vote in read_votes(file)] == [("Ann", "alone")]


def test_a_bots_verdict_is_filed_as_a_bots_and_leaves_humanness_alone(file):
    local_game, (ann, _), bot = a_match(file, "Ann", "Bob")
    shoot_verdict(local_game, bot, ann, "bot")
    rows = results_of(local_game)
    assert [vote.judge_is for vote in read_votes(file)] == ["bot"]
    assert rows["Ann"]["all_humanness"] == "no votes" and rows["mine"]["all_accuracy"].endswith("of 1")


def test_a_page_is_told_only_of_its_own_verdicts(file):
    local_game, (ann, bob), bot = a_match(file, "Ann", "Bob")
    shoot_verdict(local_game, ann, bot, "human")
    shoot_verdict(local_game, bob, ann, "human")
    assert local_game.private_news(ann) == {
        "verdicts": [[bot.slot, "human", False]],
        "aimed": local_game.host.aimed_at(ann),
    }


def test_a_match_says_that_it_is_blind_and_paused_while_it_waits(file):
    local_game = a_blind_game(file, people=2)
    assert local_game.add_person("Ann", "a").controls
    local_game.attend(True)
    assert local_game.status()._asdict().items() >= {"blind": True, "phase": "paused", "awaited": 1}.items()


def test_each_sitting_draws_other_aliases(file):
    def aliases(seed):
        return [member.name for member in a_blind_game(file, copies=3, seed=seed).host.members.values()]

    assert aliases(1) == aliases(1) != aliases(2)


def test_bots_are_told_how_many_game_seconds_they_have_to_judge_in(file):
    assert a_blind_game(file, seconds=100)._participants[0].seat.player["judging"] == pytest.approx(110)


def test_the_thirty_second_player_is_the_last_that_may_join(file):
    local_game = a_blind_game(file, copies=31)
    ann = local_game.add_person("Ann", "a")
    assert ann and local_game.add_person("Bob", "b") is None
    assert local_game.seated("a") is ann  # The match has not started again.


def test_somebody_who_comes_back_keeps_their_name_into_the_rematch(file):
    local_game, _, _ = a_match(file, "Ann", "Bob")
    local_game.forget_person("Bob")
    local_game.forget_person("somebody who only looked")
    local_game.add_person("Robert", "Bob")
    results_of(local_game)
    local_game.rematch()
    assert results_of(local_game).keys() == {"Ann", "Bob", "mine"}


def test_a_failure_in_a_blind_match_is_reported(file):
    failures = []
    local_game = a_blind_game(file, on_failure=failures.append)
    local_game.tick_listeners.append(lambda: 1 / 0)
    local_game._tick()
    assert [type(failure) for failure in failures] == [ZeroDivisionError]


def test_a_saved_blind_match_has_a_recording_of_each_person_under_their_own_name(file, tmp_path):
    saver = MatchSaver(tmp_path / "it", load_config(preset="imitation").layout())
    local_game, _, _ = a_match(file, "Ann", "Bob", seconds=4, saver=saver)
    results_of(local_game)
    recordings = [*map(load_recording, saver.save()[1:])]
    assert sorted(one.teacher for one in recordings) == ["Ann", "Bob"]
    assert {track.name for track in recordings[0].poses[0].tracks if track.kind == "person"} == {"Ann", "Bob"}
