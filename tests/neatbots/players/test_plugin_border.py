"""Nothing that a user's code assigns can crash a kernel, bend a rule, or mislead a search in silence."""

import math

import numpy as np
import pytest

import neatbots
from gamebots_client import PlayerError, ScriptedBot
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Match, Seat
from gamebots_client.play.percepts import Ray, new_percepts
from motors import Motor
from neatbots.arenas.simulator import play_batch
from neatbots.errors import BadInput
from neatbots.fitness import TERMS, score
from neatbots.players.layout import Layout
from sensors import Sensor, SensorBank
from tests.support.parts import parts_restored
from tests.support.staged import a_result


@pytest.fixture(autouse=True)
def catalogues_restored():
    with parts_restored():
        yield


def play(player):
    return play_batch([Match("DM-Box", 1, 10, (Seat(player), Seat({"type": "hunter"})))])[0].tallies


def scripted(act):
    class Mine(ScriptedBot, name="mine"):
        think = act

    return {"type": "mine"}


def network(sensors=("constants",), motors=("move",)):
    layout = Layout(sensors, motors)
    nodes = [[key, 0.0, "identity", "sum"] for key in range(len(layout.names().outputs))]
    return layout.describe({"kind": "neat", "id": 1, "recurrent": False, "nodes": nodes, "links": [[-1, 0, 1.0, 1]]})


def sensor(read, ask=lambda bank: None):
    class Mine(Sensor, name="mine"):
        def signals(self):
            return ["mine.one"]

        def reader(self, bank):
            ask(bank)
            return read

    return network(sensors=["mine"])


def motor(drive, outfit=None):
    class Mine(Motor, name="mine"):
        def signals(self):
            return ["mine.one"]

        def driver(self, bank):
            return drive

        def outfit(self):
            return outfit or {}

    return network(motors=["mine"])


@pytest.mark.parametrize(
    "fields",
    [
        *[
            {name: value}
            for name in ("movement", "focus", "trigger", "aim", "jump", "dodge", "crouch", "walk")
            for value in (-1, 4)
        ],
        {"movement": 2, "first": (0, math.nan, 0)},
        {"movement": 2, "second": (math.inf, 0, 0)},
        {"focus": 1, "focus_point": (0, 0, 1e300)},
        {"aim": 1, "aim_point": (math.nan, 0, 0)},
        {"jump": 2, "jump_force": math.inf},
        {"jump": 2, "jump_delay": math.nan},
        {"dodge": 1, "dodge_angle": math.nan},
    ],
)
def test_an_order_that_no_command_could_say_is_refused_with_the_bot_and_the_field(fields):
    def think(bot):
        for name, value in fields.items():
            bot.order[name] = value

    with pytest.raises(PlayerError, match=f"the bot 'mine' set {list(fields)[-1]} to"):
        play(scripted(think))


@pytest.mark.parametrize("method", ["use", "has", "items"])
def test_an_unknown_weapon_is_named_with_the_choices(method):
    with pytest.raises(PlayerError, match=r"'mine' .* 'railgun'; choose from .*minigun"):
        play(scripted(lambda bot: getattr(bot, method)("railgun")))


def scribble(percepts, *_):
    for name in ("nav_point", "player_count", "weapon", "health"):
        percepts[name] = 2**30


def test_what_a_bot_a_sensor_or_a_motor_writes_into_percepts_reaches_nobody():
    assert np.array_equal(play(scripted(lambda bot: scribble(bot.me))), play(scripted(lambda bot: None)))
    assert np.array_equal(play(sensor(scribble)), play(sensor(lambda *_: None)))
    assert np.array_equal(play(motor(scribble)), play(motor(lambda *_: None)))


def test_the_nav_graph_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        play(scripted(lambda bot: bot.graph.arrays.trips.fill(0)))


def test_a_signal_that_is_no_number_counts_as_zero_with_one_warning(caplog):
    assert np.array_equal(play(sensor(lambda _, rows, out: out.fill(math.nan))), play(sensor(lambda *_: None)))
    assert caplog.text.count("the sensor 'mine' gave NaN or infinity as its signal 'mine.one'") == 1


@pytest.mark.parametrize("wrapper", ["smoothed", "decaying"])
def test_a_users_sensor_is_guarded_inside_a_copying_sensor_too(wrapper):
    def read(percepts, rows, out):
        percepts["health"] = 1
        out[rows, 0] = math.nan + count_shots(percepts)[rows]

    sensor(read)
    bank = SensorBank([Sensor.named({wrapper: {"of": "mine"}})], NavGraph.empty(), 1)
    percepts = new_percepts(1)
    bank.read(percepts, np.arange(1))
    assert (bank.signals[0, 0], percepts["health"][0], bank.needs.projectiles) == (0, 0, True)


def count_shots(percepts):
    return percepts["projectiles"]["count"]


def test_a_sensor_gets_the_percepts_that_it_reads_without_asking_for_them():
    def shots_seen(ask):
        seen = []
        player = sensor(lambda percepts, rows, out: seen.append(int(count_shots(percepts)[rows].sum())), ask)
        play_batch([Match("DM-Box", 1, 20, (Seat(player), Seat({"type": "hunter"}, loadout=("rocket_launcher",))))])
        return seen

    asked = shots_seen(lambda bank: bank.need(projectiles=True))
    assert any(asked) and shots_seen(lambda bank: None) == asked


def test_a_sensor_that_reads_rays_and_asks_for_none_is_warned_of(caplog):
    play(sensor(lambda percepts, rows, out: percepts["rays"]))
    assert "bank.need_rays(...)" in caplog.text


def test_a_ray_that_is_no_number_is_refused():
    with pytest.raises(ValueError, match="must be finite"):
        play(sensor(lambda *_: None, lambda bank: bank.need_rays([Ray(math.nan, 0, 100)])))


@pytest.mark.parametrize(("field", "value"), [("trigger", 9), ("turn", math.nan)])
def test_a_motors_impossible_intent_is_refused_with_the_motor_and_the_field(field, value):
    with pytest.raises(PlayerError, match=f"the motor 'mine' set {field}"):
        play(motor(lambda percepts, rows, signals, intents: intents[field].fill(value)))


def test_a_motor_cannot_outfit_its_bot_beyond_the_games_limits(tmp_path):
    motor(lambda *_: None, {"speed": 50})
    with pytest.raises(BadInput, match="the outfit of the motor 'mine' has speed"):
        neatbots.train(tmp_path, settings={"sensors": ["target"], "motors": ["mine"]})


def test_a_term_that_divides_by_zero_counts_as_the_worst_there_and_cannot_change_the_tallies(caplog):
    def ratio(result):
        ratios = result.tallies["frags"] / result.tallies["deaths"]
        result.tallies["frags"] = 99
        return ratios

    TERMS["ratio"] = ratio
    scores = score(a_result(frags=[6, 2, 0], deaths=[3, 0, 0]), {"ratio": 1, "frags": 10})
    assert scores["fitness"].tolist() == [62, 19.98, -0.02]
    assert "the fitness term 'ratio'" in caplog.text


@pytest.mark.parametrize("returned", [None, "high", [1, 2, 3]])
def test_a_term_that_does_not_give_a_number_for_each_seat_is_named(returned):
    TERMS["odd"] = lambda result: returned
    with pytest.raises(PlayerError, match="the fitness term 'odd'"):
        score(a_result(frags=[1, 2]), {"odd": 1})
