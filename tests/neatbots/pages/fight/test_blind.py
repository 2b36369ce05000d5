"""Blind matches: BotPrize's rules, and that nothing but a verdict tells who is who."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from twisted.internet.task import Clock

from gamebots_client.level.catalogue import LINK_GUN, PICKUP_TABLE
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.blind_host import BlindHost
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Control
from gamebots_sim.maps.loading import load_level
from gamebots_sim.state.effects import EffectKind
from gamebots_sim.state.game import EventKind
from neatbots.pages.fight.blind import BlindGame, BlindSettings
from neatbots.pages.fight.disguise import ALIASES, Disguise
from neatbots.pages.fight.hosted_game import MustWait
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.recordings.people.votes import VoteFile, read_votes
from neatbots.recordings.replays.frames import Camera
from neatbots.runs.bot_lookup import find_bot
from tests.gamebots_sim.host.test_people import NOTHING, STEP, Person
from tests.support.fighting import a_game, client_of
from tests.support.rig import RANGE


def a_judge_and_a_target(control):
    judge = Person(host=BlindHost(load_level(RANGE), 1, CompositePlayer))
    target = judge.host.join(Seat(EXTERNAL), control).pawn
    target.has_start, target.location = True, (-200, 0, 44)
    judge.hold(NOTHING, 2.1)
    judge.press(NOTHING, weapon=LINK_GUN)
    judge.hold(NOTHING, 1)
    return judge, target


@pytest.mark.parametrize(
    ("control", "key", "right"),
    [
        (Control.ORDERS, Key.FIRE, True),
        (Control.ORDERS, Key.ALT_FIRE, False),
        (Control.PERSON, Key.FIRE, False),
        (Control.PERSON, Key.ALT_FIRE, True),
    ],
)
def test_a_right_verdict_kills_its_target_for_10_points_and_a_wrong_one_the_judge(control, key, right):
    judge, target = a_judge_and_a_target(control)
    judge.hold(key, 0.1)
    assert (judge.pawn.alive, target.alive, judge.pawn.score, target.score) == (
        right,
        not right,
        10 if right else -10,
        0,
    )
    assert judge.host.game.drop_count == int(right)  # The target drops its rifle, but nobody drops a judging gun.


def test_a_second_verdict_on_one_player_does_nothing_and_the_gun_never_runs_out():
    judge, target = a_judge_and_a_target(Control.ORDERS)
    ammo = judge.pawn.arms.ammo[LINK_GUN, 0]
    judge.hold(Key.FIRE, 0.1)
    target.has_start = True
    judge.until(lambda: target.alive)
    judge.hold(Key.FIRE, 3), judge.hold(Key.ALT_FIRE, 3)
    assert judge.host.aimed_at(judge.member) == target.slot
    assert (judge.pawn.score, judge.pawn.deaths, target.deaths, target.health) == (10, 0, 1, 100)
    assert judge.pawn.arms.ammo[LINK_GUN, 0] == ammo


def test_other_weapons_do_40_percent_and_an_empty_one_does_not_give_way_to_the_judging_gun():
    judge, target = a_judge_and_a_target(Control.ORDERS)
    judge.arm("shock_rifle")
    judge.pawn.arms.ammo[judge.pawn.arms.weapon] = (1, 0)
    judge.hold(Key.FIRE, 0.1), judge.hold(NOTHING, 2)
    assert target.health == 100 - 18 and judge.pawn.arms.weapon == 1


def test_onlookers_are_not_shown_which_verdict_was_fired():
    def shown(key):
        judge, _ = a_judge_and_a_target(Control.ORDERS)
        judge.aim, camera = (1.0, 0.0), Camera()
        camera.take(judge.host.snapshot(), judge.host.members)
        judge.hold(key, 2.5)
        Disguise().apply(frame := camera.take(judge.host.snapshot(), judge.host.members))
        assert (frame.effects["kind"] == EffectKind.SHOT).sum() == 3
        return frame

    primary, alternate = shown(Key.FIRE), shown(Key.ALT_FIRE)
    assert np.array_equal(primary.effects, alternate.effects)
    assert np.array_equal(primary.poses, alternate.poses)


def test_a_persons_shot_starts_where_its_body_is_and_not_where_its_page_showed_it():
    judge, _ = a_judge_and_a_target(Control.ORDERS)
    judge.hold(Key.RIGHT, 0.5)
    before, past = judge.host.snapshot().effect_count, judge.host.time - 0.2
    judge.press(Key.RIGHT | Key.FIRE, others_at=past, self_at=past)
    shot, beam = judge.host.snapshot().effects_since(before)
    assert beam["kind"] == EffectKind.BEAM and beam["place"].tolist() == shot["place"].tolist()


def test_people_and_every_kind_of_bot_have_the_same_rules_and_kit():
    host = BlindHost(load_level("DM-Foundry"), 1, CompositePlayer)
    bots = [find_bot(name).seat() for name in ("hunter", "native1", "coach", "duel-champion")]
    pawns = [host.join(Seat(EXTERNAL), Control.PERSON).pawn, *[host.join(seat, Control.PLAYER).pawn for seat in bots]]
    host.step(STEP, False), host.step(STEP, False)
    names = [name for name in pawns[0].rules.dtype.names if name not in ("yaw_rate", "pitch_rate")]
    assert len({str([[pawn.rules[name] for name in names], pawn.health, pawn.arms.owned]) for pawn in pawns}) == 1
    assert not pawns[0].rules.fire_to_respawn and pawns[1].rules.safe_landing == 1200
    links = PICKUP_TABLE["weapon"][[item.pickup for item in host.level.items]] == LINK_GUN
    assert links.any() and not host.snapshot().items[links].any()


def test_a_bot_that_is_told_to_stop_slides_as_a_person_does():
    host = BlindHost(load_level(RANGE), 1, CompositePlayer)
    person, bot = Person(host=host), host.join(Seat(EXTERNAL), Control.ORDERS)
    person.hold(NOTHING, 0.5)
    person.pawn.velocity = bot.pawn.velocity = (440, 0, 0)
    host.order_of(bot)["movement"] = 1
    host.obey(bot)
    person.hold(NOTHING, 0.05)
    assert bot.pawn.velocity[0] == person.pawn.velocity[0] > 100


def test_bots_do_not_decide_on_a_beat():
    host, times = BlindHost(load_level(RANGE), 1, CompositePlayer), []
    host.join(find_bot("hunter").seat(), Control.PLAYER)
    host._simulation.roster.listeners.append(lambda percepts, orders, rows: times.append(round(host.time / STEP)))
    for _ in range(3000):
        host.step(STEP)
    assert len(set(np.diff(times))) >= 5 and len(times) == pytest.approx(200, abs=12)


def test_a_smooth_turn_and_a_turn_in_jerks_are_shown_alike():
    def shown(yaw_at):
        person, disguise, yaws = Person(), Disguise(), []
        camera = Camera()
        for step in range(120):
            person.aim = (yaw_at(step), 0.0)
            person.press(NOTHING)
            disguise.apply(frame := camera.take(person.host.snapshot(), person.host.members))
            yaws.append(frame.poses["yaw"][0])
        return yaws

    assert shown(lambda step: step / 60) == pytest.approx(shown(lambda step: math.ceil(step / 15) / 4), abs=1e-6)
    assert np.abs(np.diff(shown(lambda step: 3.0 * (step > 20)))).max() <= math.radians(332) / 60


def a_blind_game(tmp_path, bots=("hunter",) * 3, seed=0, seconds=60, people=1, level="DM-Cloister"):
    settings = FightSettings(load_level(level), tuple(find_bot(name).seat() for name in bots), seconds, seed=seed)
    blind, clock = BlindSettings(VoteFile(tmp_path / "votes.json"), bots, people), Clock()
    local_game = BlindGame(clock, settings, None, lambda host: None, pytest.fail, blind)
    local_game.clock.start()
    return local_game, clock


def run(local_game, clock, seconds):
    local_game.attend(True)
    clock.pump([1 / 66] * round(66 * seconds))


def test_neither_a_slot_nor_an_alias_follows_from_who_joined_when(tmp_path):
    local_game, _ = a_blind_game(tmp_path)
    slots, aliases = Counter(), set()
    for number in range(60):
        local_game.add_person("Ann", "a"), local_game.add_person("Bob", f"b{number}")
        local_game.forget_person(f"b{number}")
        slots[local_game.seated("a").slot] += 1
        aliases.add(local_game.seated("a").name)
        assert len({member.name for member in local_game.host.members.values()} & {*ALIASES}) == 5
    assert len(slots) == 5 and len(aliases) > 25


def test_a_match_waits_for_its_people_keeps_a_leaver_and_lets_a_latecomer_into_the_next(tmp_path):
    local_game, clock = a_blind_game(tmp_path, people=2, seconds=32)
    local_game.add_person("Ann", "a")
    run(local_game, clock, 1)
    assert (local_game.host.time, local_game.status().awaited) == (0, 1)
    local_game.remove_person(local_game.add_person("Ann", "b"))
    run(local_game, clock, 29)
    with pytest.raises(MustWait):
        local_game.add_person("Cat", "c")
    assert len(local_game.host.members) == 5 and local_game.unmasked() == []
    run(local_game, clock, 4)
    assert sorted(row["name"] for row in local_game.unmasked() if row["kind"] == "human") == ["Ann", "Ann 2"]
    local_game.rematch()
    assert local_game.seated("c") and len(local_game.host.members) == 6


@pytest.mark.slow
def test_ut2_judges_each_opponent_at_most_once_and_other_bots_never_do(tmp_path):
    local_game, clock = a_blind_game(tmp_path, ("ut2-champion", "reflex-champion", "hunter", "native7"), seconds=240)
    person = local_game.add_person("Ann", "a")
    person.controls.give(PersonInput())
    run(local_game, clock, 241)
    cast = read_votes(tmp_path / "votes.json")
    assert {vote.judge for vote in cast} == {"ut2-champion"}
    assert len({vote.player for vote in cast}) == len(cast) >= 2


def test_auto_eases_off_against_a_person_who_only_dies():
    bot, auto, clock = find_bot("hunter7").seat(), AutoDifficulty(), Clock()
    bot = Seat(bot.player | {"difficulty": "auto"})
    local_game = LocalGame(
        clock, FightSettings(load_level("DM-Box"), (bot,), 60, auto=auto), None, lambda host: None, pytest.fail
    )
    local_game.clock.start()
    local_game.host.set_rules(local_game.add_person("Ann", "a"), fire_to_respawn=False)
    hits = []
    local_game.host.listeners.append(lambda events: hits.extend(events["kind"] == EventKind.DAMAGE))
    run(local_game, clock, 55)
    limited = local_game.host._simulation.roster.player._limiter._states[0]
    assert any(hits) and auto() < 0.4 and limited.reaction == pytest.approx(1.2 * (1 - auto()), abs=0.02)


def test_a_page_keeps_its_body_when_another_joins_and_is_told_nothing_of_who_is_who(tmp_path):
    bots = [find_bot("hunter").seat(name="secret")] * 2
    with a_game(bots=bots, votes=tmp_path / "votes.json") as game, client_of(game.address) as ann:
        ann.play("Ann-secret")
        with client_of(game.address) as bob:
            bob.play("Bob-secret")
            heard = [ann.next("frame", lambda told: told["own"] and len(told["frame"]["names"]) == 4)]
            heard.append(ann.is_answered(5))
        heard += [json.loads(ann.socket.recv()) for _ in range(60)]
    assert "secret" not in json.dumps(heard) and "person" not in json.dumps(heard)
    assert len({tuple(told["frame"]["names"]) for told in heard if "frame" in told}) == 1
