"""A test puts a bot in a situation, and reads its order."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import neatbots
from gamebots_client import EXTERNAL, Movement, PlayerError, ScriptedBot
from gamebots_client.play.percepts import PERCEPT
from neatbots import Situation
from neatbots.errors import BadInput
from tests.support.rig import RANGE


class Obliging(ScriptedBot, rays={"ahead": (0, 0, 5000)}):
    """It does what the test tells it to, and notes its events."""

    def __init__(self, act=lambda bot: None):
        self.act = act
        self.events = []

    def on_spawn(self):
        self.events.append("spawn")

    def on_hurt(self, damage):
        self.events.append(damage)

    def on_hit_wall(self):
        self.events.append("wall")

    def think(self):
        self.act(self)


def shoot(bot):
    if bot.enemy is not None:
        bot.shoot_at(bot.enemy)


def test_it_fires_at_the_nearest_enemy_in_view_and_not_at_one_behind_it():
    situation = Situation(Obliging(shoot))
    situation.add_enemy(distance=200, bearing=180)
    assert not situation.think().is_firing
    far, near = situation.add_enemy(distance=900), situation.add_enemy(distance=400, bearing=-30)
    decision = situation.think()
    assert (decision.is_firing, decision.target, decision.turn, decision.secondary) == (True, near, -30, False)
    near.location = situation.place(1000, 10)
    assert situation.think().target is far


def test_a_wall_of_the_map_hides_an_enemy():
    situation = Situation(Obliging(shoot), map="DM-Cloister", at=(-300, -260, 44), facing=0)
    enemy = situation.add_enemy(at=(300, -260, 44))
    assert situation.think().target is None
    enemy.location = (300, -550, 44)
    assert situation.think().target is enemy


def test_the_first_percept_is_that_of_a_match_in_the_same_place():
    real = neatbots.simulate(Obliging, against=EXTERNAL, map=RANGE).observe().percepts[0]
    situation = Situation(Obliging, map=RANGE, at=real.location, facing=np.degrees(real.yaw))
    situation.add_enemy(real.players[0].location)
    posed = situation.think().percept
    assert real.player_count == 1
    # A match has no shield in its first half minute.
    assert [name for name in PERCEPT.names if not np.array_equal(posed[name], real[name])] == ["item_back_at"]


def test_its_body_and_weapons_are_as_given_and_can_be_changed():
    situation = Situation(Obliging, health=30, armor=50, weapon="minigun", weapons=["flak_cannon"], facing=90)
    told = situation.think().percept
    assert (told.health, told.armor, told.ammo[told.weapon, 0]) == (30, 50, 150)
    assert situation.bot.has("flak_cannon") and not situation.bot.has("link_gun")
    assert situation.bot.ray("ahead") == pytest.approx(1500)
    situation.me.ammo["flak_cannon"] = 0
    situation.me.location = (0, 1000, 44)
    situation.give("health", "link_gun")
    assert situation.think().percept.health == 55
    assert situation.bot.has("link_gun") and not situation.bot.has("flak_cannon")
    assert situation.bot.ray("ahead") == pytest.approx(500)


def test_a_change_of_weapon_is_carried_out():
    situation = Situation(Obliging(lambda bot: bot.use("flak_cannon")))
    assert situation.think().weapon == "assault_rifle"
    situation.give("flak_cannon")
    first, second = situation.think(), situation.think()
    assert first.weapon == second.weapon == "flak_cannon"
    assert first.order.change_weapon and not second.order.change_weapon


def test_the_goal_is_the_end_of_the_way_and_not_its_next_step():
    situation = Situation(Obliging(lambda bot: bot.go_to(bot.items("shock_rifle")[0])), map="DM-Cloister")
    decision = situation.think()
    assert decision.item == "shock_rifle" and decision.is_going_to(situation.item("shock_rifle"))
    assert not decision.is_going_to(decision.order.first)


def test_a_later_order_to_run_takes_the_place_of_a_goal():
    decision = Situation(Obliging(lambda bot: (bot.go_to(bot.items("health")[0]), bot.strafe("left")))).think()
    assert (decision.goal, decision.item, decision.heading, decision.turn) == (None, None, -90, 0)


def test_leaps_turns_and_the_log_are_shown_and_nothing_else():
    def act(bot):
        bot.turn(170)
        bot.dodge("right")
        bot.jump()
        bot.log("hello", 1)

    assert repr(Situation(Obliging(act), facing=33).think()) == (
        "Decision(weapon='assault_rifle', stops=True, turn=170.0, jumps=True, dodge=90.0, log=['hello 1'])"
    )


def test_events_reach_their_methods_once_and_armor_takes_its_share():
    situation = Situation(Obliging, armor=100)
    situation.hurt(40)
    situation.hit_wall()
    situation.think()
    situation.think()
    assert (situation.me.health, situation.me.armor) == (90, 70)
    situation.give("minigun")
    situation.kill(situation.me)
    assert situation.think().percept.health == 100
    assert situation.bot.events == ["spawn", 10, "wall", "spawn"] and not situation.bot.has("minigun")


def test_an_enemy_is_remembered_until_it_dies():
    situation = Situation(Obliging)
    enemy = situation.add_enemy(distance=700, weapon="link_gun")
    situation.think()
    enemy.location = situation.place(700, 180)
    assert situation.think(after=3).percept.time == 3.25
    assert [(seen.time, seen.location[0], seen.weapon) for seen in situation.bot.last_seen()] == [
        (0.25, 700, "link_gun")
    ]
    situation.kill(enemy)
    situation.think()
    assert situation.bot.last_seen() == []


def test_gunfire_and_pickups_behind_it_are_heard():
    situation = Situation(Obliging)
    enemy = situation.add_enemy(distance=800, bearing=180, firing=True)
    situation.think()
    assert [(sound.distance, sound.pickup) for sound in situation.bot.sounds()] == [(800, "")]
    enemy.firing = False
    situation.take("minigun_ammo", by=enemy)
    situation.think()
    assert [sound.pickup for sound in situation.bot.sounds()] == ["minigun_ammo"]


def test_it_times_an_item_that_it_took():
    situation = Situation(Obliging)
    situation.take("super_shield")
    assert situation.think(after=10).percept.armor == 100
    assert situation.bot.back_in(situation.item("super_shield")) == 50
    with pytest.raises(BadInput, match="it is gone already"):
        situation.take("super_shield")


@pytest.mark.parametrize("kind", ["rocket", "flak_chunk"])
def test_a_shot_is_incoming_for_one_tick(kind):
    situation = Situation(Obliging)
    situation.add_shot(situation.add_enemy(distance=600), kind)
    situation.think()
    assert situation.bot.incoming().kind == kind
    situation.think()
    assert situation.bot.shots() == []


def test_a_teammate_is_no_target_and_its_call_is_heard():
    situation = Situation(Obliging(lambda bot: (shoot(bot), bot.call(0.5))), mode="team")
    situation.call(mate := situation.add_teammate(distance=300), 1, -1)
    decision = situation.think()
    assert (decision.is_firing, decision.signals) == (False, (0.5, 0, 0, 0))
    assert [(call.id, list(call.signals)) for call in situation.bot.calls()] == [(mate.id, [1, -1, 0, 0])]


def test_any_other_bot_can_be_put_in_a_situation():
    situation = Situation("hunter")
    enemy = situation.add_enemy()
    assert situation.think().target is enemy and situation.bot is None


def test_the_seed_decides_the_bots_random_numbers():
    logs = [Situation(Obliging(lambda bot: bot.log(bot.random.random())), seed=seed).think().log for seed in (1, 1, 2)]
    assert logs[0] == logs[1] != logs[2]


def test_the_bots_own_errors_and_impossible_orders_are_raised():
    with pytest.raises(ZeroDivisionError):
        Situation(Obliging(lambda bot: 1 / 0)).think()
    with pytest.raises(PlayerError, match="set movement to 4"):
        Situation(Obliging(lambda bot: setattr(bot.order, "movement", len(Movement)))).think()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda _: Situation(Obliging, weapon="minigunn"), "`weapon=` should be"),
        (lambda _: Situation(Obliging, health=0), "`health=` should be greater"),
        (lambda _: Situation(Obliging, at=(1, 2)), "a place is x, y and z"),
        (lambda _: Situation(Obliging, mode="gather"), "cannot be one of Defend and Gather"),
        (lambda _: Situation(Obliging, map="DM-Box").item("health"), "this map has no health"),
        (lambda situation: situation.add_enemy(distance=2000), "is outside the map"),
        (lambda situation: situation.add_enemy((0, 0, 44), bearing=3), "give either"),
        (lambda situation: situation.add_teammate(), "`mode=team`"),
        (lambda situation: situation.give("helth"), "did you mean 'health'"),
        (lambda situation: situation.hurt(100), "would kill the bot"),
        (lambda situation: situation.kill(Situation(Obliging).me), "not one of this situation's players"),
        (lambda situation: (setattr(situation.me, "weapon", "bfg"), situation.think()), "no weapon 'bfg'"),
        (lambda situation: (setattr(situation.me, "health", 0), situation.think()), "needs some health"),
        (lambda situation: [situation.add_enemy() for _ in range(32)], "at most 32 players"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(mistake, message):
    with pytest.raises(BadInput, match=message):
        mistake(Situation(Obliging))


def test_a_misspelt_field_cannot_be_set():
    with pytest.raises(AttributeError):
        Situation(Obliging).me.helth = 3


@pytest.mark.slow
def test_the_example_of_a_bots_suite_passes_outside_the_checkout(tmp_path):
    shutil.copy(Path(__file__).parents[3] / "examples" / "test_my_bot.py", tmp_path)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "8 passed" in done.stdout, done.stdout + done.stderr
