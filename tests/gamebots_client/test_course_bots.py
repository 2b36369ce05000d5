"""What a hand-written bot remembers, hears, measures and does."""

import math

import numpy as np
import pytest

from gamebots_client import Leap, Match, PlayerError, ScriptedBot, Seat, Tally, new_orders
from gamebots_client.behaviours.recollection import SHOT_NAMES
from gamebots_client.level.catalogue import PICKUP_NAMES, PROJECTILE_CLASSES
from gamebots_client.play import event_handlers
from gamebots_sim import SimSession, load_level
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.arenas.running_mock import running_mock
from tests.support.rig import RANGE, a_percept, show_enemy, show_shot

ROCKET = PROJECTILE_CLASSES.index("XWeapons.RocketProj")


class Still(ScriptedBot):
    def think(self):
        pass


def told(percepts, bot=None, map_name="DM-Cloister"):
    bot = bot or Still(load_level(map_name).graph, 0)
    bot.decide(percepts[0], new_orders(1)[0])
    return bot


def played(kind, seconds, map_name=RANGE):
    session = SimSession(load_level(map_name), [Match(map_name, 1, seconds, (Seat({}),))], kind.player)
    session.advance(seconds)
    return session


def test_a_player_is_remembered_where_it_was_last_seen_until_it_dies():
    show_enemy(first := a_percept(), (100, 200, 0), (5, 0, 0))
    bot = told(a_percept(time=9.0), told(first))
    first["players"]["location"] = 0
    (seen,) = bot.last_seen()
    assert bot.enemy is None and (seen.id, seen.time, seen.location, seen.velocity) == (
        0,
        1.0,
        (100, 200, 0),
        (5, 0, 0),
    )
    (last := a_percept(time=10.0))["news"]["deaths"] = 1
    assert told(last, bot).last_seen() == []


@pytest.mark.parametrize(("held", "name", "changes"), [(5, "minigun", True), (-1, "", False)])
def test_a_bot_can_ask_for_whatever_it_saw_in_an_enemys_hands(held, name, changes):
    show_enemy(percepts := a_percept(owned=1, ammo=10), (100, 200, 0))
    percepts["players"]["weapon"] = held
    bot = told(percepts)
    (seen,) = bot.last_seen()
    bot.use(seen.weapon)
    assert (seen.weapon, bot.order.change_weapon) == (name, changes)


def test_playing_on_a_server_returns_a_typed_tally():
    with running_mock(MockSettings((RANGE,), port=0, on_demand=True)) as server:
        tally = Still.play(server.address, seconds=2)
    assert isinstance(tally, Tally) and tally.seconds == tally["seconds"] > 1
    assert repr(tally).startswith("Tally(score=0, frags=0, ")


def test_sounds_come_nearest_first_and_say_what_was_taken():
    percepts = a_percept()
    for kind, x in ((-1, 900.0), (PICKUP_NAMES.index("shield"), 300.0)):
        event_handlers.note_sighting(percepts[0], percepts[0].noises, kind, (x, 0.0, 0.0), (0.0, 0.0, 0.0))
    assert [(sound.distance, sound.pickup) for sound in told(percepts).sounds()] == [(300, "shield"), (900, "")]


def test_only_a_shot_that_is_coming_at_it_is_incoming():
    show_shot(percepts := a_percept(), ROCKET, (300.0, 0.0, 0.0), (1350.0, 0.0, 0.0))
    assert told(percepts).incoming() is None and len(told(percepts).shots()) == 1
    show_shot(percepts, ROCKET, (900.0, 0.0, 0.0), (-1350.0, 0.0, 0.0))
    assert told(percepts).incoming()[:2] == ("rocket", (900, 0, 0)) and len(SHOT_NAMES) == len(PROJECTILE_CLASSES)


def test_an_item_that_was_taken_has_a_timer_and_is_listed_only_among_the_spots():
    bot = told(percepts := a_percept(time=10.0))
    item = bot.items("health")[0]
    percepts["item_back_at"][0, bot.graph.items.index(item)] = 37.5
    assert bot.back_in(item) == 27.5 and item not in bot.items("health") and item == bot.item_spots("health")[0]
    assert bot.back_in(bot.items("health")[0]) == 0


def test_distances_bearings_and_path_lengths():
    bot = told(a_percept(yaw=math.pi / 2))
    assert bot.distance_to((3, 4, 0)) == 5 and bot.bearing_to((-100, 0, 0)) == pytest.approx(90)
    item = bot.items()[-1]
    way = [bot.graph.points[point].location for point in bot.graph.path(0, item.point)]
    assert bot.path_length(item) == bot.path_length(way[-1]) >= sum(map(math.dist, way, way[1:])) - 1 > 1000


def test_rays_measure_the_level_and_are_inherited():
    class Feeler(Still, rays={"down": (0, -90, 500), "short": (0, 0, 10)}):
        pass

    class Child(Feeler):
        def think(self):
            readings.append((self.ray("down"), self.ray("short")))

    readings = []
    played(Child, 2)
    assert readings[-1] == (pytest.approx(44, abs=1), 10)
    with pytest.raises(PlayerError, match="there is no ray 'up'; choose from down, short"):
        told(a_percept(), Feeler(load_level(RANGE).graph, 0)).ray("up")
    with pytest.raises(PlayerError, match="the ray 'a' should be degrees right, degrees up and a length"):
        type("Wrong", (Still,), {}, rays={"a": (0, 100)})


@pytest.mark.parametrize(("direction", "degrees"), [("right", 90), ("left", -90), (135, 135)])
def test_strafing_moves_that_way_and_keeps_the_facing(direction, degrees):
    class Strafer(ScriptedBot):
        def think(self):
            poses.append((self.me.yaw, complex(*self.me.velocity[:2])))
            self.strafe(direction)

    poses = []
    played(Strafer, 1)
    yaw, velocity = poses[-1]
    assert np.exp(1j * yaw) == pytest.approx(np.exp(1j * poses[0][0]), abs=0.1)
    assert velocity / np.exp(1j * yaw) == pytest.approx(440 * np.exp(1j * math.radians(degrees)), abs=45)


def test_dodging_and_jumping_are_ordered():
    bot = told(a_percept())
    bot.dodge("left", double=True)
    bot.jump()
    assert (bot.order.dodge, bot.order.dodge_angle, bot.order.jump) == (
        Leap.DOUBLE,
        pytest.approx(-math.pi / 2),
        Leap.SINGLE,
    )


def test_a_released_bot_may_have_attributes_with_the_names_of_the_newer_methods():
    class Older(ScriptedBot):
        rays = log = last_seen = sounds = item_spots = face = stop = path_length = "its own"

        def think(self):
            self.turn(10)
            self.go_to(self.items()[-1])

    assert played(Older, 3, "DM-Cloister").result().tallies["distance"][0] > 300
