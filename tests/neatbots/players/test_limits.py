"""A person's limits and the difficulty, on any bot."""

import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from twisted.internet.defer import Deferred

from gamebots_client.net.reconnecting_client import ReconnectingClient
from gamebots_client.play.match import Match
from gamebots_client.play.orders import Aim, Focus, Trigger, new_orders
from neatbots.api.bots import load_changed
from neatbots.arenas.simulator import play_batch
from neatbots.errors import BadInput
from neatbots.players.bot_files import save_bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.limiter import Limiter, limits_of
from neatbots.runs.bot_lookup import find_bot
from tests.support.rig import ROW, Served, a_percept, neatbots, show_enemy


def limiter_with(seed=0, **limits):
    limiter = Limiter(1)
    limiter.seat(0, {"limits": limits}, seed)
    return limiter


def facing_enemy(degrees=0, time=1.0, velocity=(0, 0, 0)):
    percepts = a_percept(time=time)
    show_enemy(percepts, (1000 * math.cos(math.radians(degrees)), 1000 * math.sin(math.radians(degrees)), 0), velocity)
    return percepts


def adjusted(name, *changes):
    return load_changed([name], *changes)[0]


@pytest.mark.parametrize(("degrees", "seen"), [(49, 1), (-49, 1), (51, 0), (-100, 0)])
def test_it_sees_only_within_its_field_of_view_and_the_true_percepts_are_untouched(degrees, seen):
    percepts = facing_enemy(degrees)
    assert limiter_with(fov=100).narrow(percepts, ROW)["player_count"] == seen
    assert percepts["player_count"] == 1


@pytest.mark.parametrize("reaction", [0.1, 0.25, 1.0])
def test_it_notices_an_enemy_after_its_reaction_time_on_average(reaction):
    def delay(seed):
        limiter = limiter_with(seed, reaction=reaction)
        return next(n / 4 for n in range(20) if limiter.narrow(facing_enemy(time=1 + n / 4), ROW)["player_count"])

    assert np.mean([delay(seed) for seed in range(400)]) == pytest.approx(reaction, abs=0.04)


def test_it_goes_on_believing_in_an_enemys_old_course_for_a_moment():
    limiter = limiter_with(reaction=0.25)
    for tick, speed in enumerate([400] * 4 + [-400]):
        enemy = limiter.narrow(facing_enemy(time=1 + tick / 4, velocity=(0, speed, 0)), ROW)[0].players[0]
    assert enemy.velocity[1] == pytest.approx(-400 + 800 / math.e) and enemy.location[1] > 0


def aims(limiter, degrees, enemy=True):
    """Returns where it aims in 2,000 ticks, when told to aim this far to the right."""
    found, point = [], (3000 * math.cos(math.radians(degrees)), 3000 * math.sin(math.radians(degrees)), 38)
    for tick in range(2000):
        orders = new_orders(1)
        orders["aim"], orders["aim_point"] = Aim.POINT, point
        limiter.narrow(facing_enemy(time=tick / 4) if enemy else a_percept(time=tick / 4), ROW)
        limiter.shake(orders, ROW)
        found.append(math.degrees(math.atan2(*orders["aim_point"][0, 1::-1])))
    return np.array(found)


def test_in_a_fight_its_aim_drifts_slowly_and_overshoots():
    drifting = aims(limiter_with(drift=2), 0)
    assert drifting.std() == pytest.approx(2, rel=0.1) and np.corrcoef(drifting[1:], drifting[:-1])[0, 1] > 0.5
    assert aims(limiter_with(overshoot=0.1), 40).mean() == pytest.approx(44, abs=0.3)
    assert aims(limiter_with(drift=2, overshoot=0.1), 40, enemy=False) == pytest.approx(40)


def test_with_its_own_aim_it_never_names_a_player_to_the_server():
    limiter, orders = limiter_with(own_aim=1), new_orders(1)
    orders["trigger"], orders["aim"], orders["focus"] = Trigger.PRIMARY, Aim.PLAYER, Focus.PLAYER
    limiter.narrow(facing_enemy(velocity=(0, 400, 0)), ROW)
    limiter.shake(orders, ROW)
    assert (orders["aim"], orders["focus"]) == (Aim.POINT, Focus.POINT)
    assert orders["aim_point"][0].tolist() == [1000, 50, 0]


def frags(bot, matches=6):
    seats = (bot.seat(), *[find_bot("hunter").seat()] * 3)
    return [result.tallies for result in play_batch([Match("DM-Cloister", n, 150, seats) for n in range(matches)])]


@pytest.mark.parametrize("name", ["hunter", "reflex-champion"])
def test_difficulty_1_is_the_bot_as_it_is_and_less_is_weaker_but_still_plays(name):
    assert np.array_equal(frags(adjusted(name, "1"), 1), frags(find_bot(name), 1))
    weak, middling, full = (np.array(frags(adjusted(name, level)))[:, 0] for level in ("0", "0.5", "1"))
    assert 0 < weak["frags"].sum() < middling["frags"].sum() < full["frags"].sum()
    assert weak["distance"].sum() > 0.7 * full["distance"].sum()


def test_difficulty_lowers_the_servers_skill_only_where_the_server_aims():
    skills = {
        name: adjusted(name, "0.5").seat().skill for name in ("hunter", "native7", "ut2-champion", "reflex-champion")
    }
    assert skills == {"hunter": 3, "native7": 4, "ut2-champion": 3, "reflex-champion": 7}
    assert adjusted("hunter", "0").seat().skill == 1  # A server takes 0 for 7.


def test_a_bot_file_keeps_limits_and_says_that_it_needs_a_newer_reader(tmp_path):
    save_bot(file := tmp_path / "bot.json", adjusted("hunter", "0.5", "person,fov=90"))
    content, again = json.loads(file.read_text()), find_bot(str(file))
    assert (content["version"], again.seat().skill, limits_of(again.player).fov) == (2, 3, 90)
    content["player"]["limits"]["fov"] = -1
    file.write_text(json.dumps(content))
    with pytest.raises(BadInput, match=r"bot\.json.*fov"):
        find_bot(str(file))


def test_limits_on_the_command_line_replace_those_among_a_bots_motors():
    bot = find_bot("reflex-champion")
    bot = replace(bot, player=bot.player | {"motors": [*bot.player["motors"], {"limits": {"drift": 3}}]})
    assert [limits_of(adjusted(bot, None, one).player).drift for one in (None, "none")] == [3, 0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (["1.5"], "from 0 to 1"),
        (["nan"], "from 0 to 1"),
        (["0,5"], "from 0 to 1"),
        (["auto"], "in fight and play"),
        ([None, "human"], "person, none"),
        ([None, "fow=90"], "no such option.*fov"),
        ([None, "drift=x"], "drift.*number"),
        ([None, None, ["."]], r"only UT\^2"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(changes, cause):
    with pytest.raises(BadInput, match=cause):
        adjusted("hunter", *changes)


@pytest.mark.parametrize("even", [0.1, 0.35, 0.9])
def test_auto_moves_slowly_to_where_the_score_stays_close(even):
    """The bot's share of the points is one half at the difficulty `even`."""
    auto, rng, scores, levels = AutoDifficulty(), np.random.default_rng(0), [0, 0], []
    for second in range(1200):
        if rng.random() < 0.08:
            scores[int(rng.random() > 1 / (1 + math.exp(6 * (even - auto()))))] += 1
        auto.note(second, scores[:1], scores[1:])
        levels.append(auto())
    assert 0.43 < scores[0] / sum(scores) < 0.57 and np.mean(levels[400:]) == pytest.approx(even, abs=0.15)
    assert np.abs(np.diff(levels)).max() < 0.0201


def test_auto_waits_for_somebody_to_play_and_keeps_its_estimate_for_the_next_match():
    auto = AutoDifficulty()
    auto.note(100, [9], [])
    assert auto() == 0.5
    for second in range(100, 200):
        auto.note(second, [(second - 100) // 20], [0])
    for second in range(100):
        auto.note(second, [0], [0])
    assert auto() == pytest.approx(0.5 - 4 * 0.05)


@pytest.mark.slow
def test_eval_and_watch_take_a_difficulty(tmp_path):
    told = json.loads(neatbots("eval", "hunter", "--difficulty", 0, "--matches", 3, "--json", "--workers", 1).stdout)
    assert told["frag_ratio"] < 0.35 and told["trial"]["difficulty"] == 0
    neatbots("watch", "hunter", "--difficulty", 0.3, "--seconds", 5, "--save", tmp_path / "it")
    refused = neatbots("watch", tmp_path / "it.replay.json.gz", "--difficulty", 0.3, expect=2)
    assert "not a replay" in refused.stderr


@pytest.mark.slow
def test_on_a_server_auto_reads_the_scores_and_eases_off_against_a_weak_player():
    served, auto = Served(maps=("DM-Cloister",)), AutoDifficulty()
    (bot,) = load_changed(["hunter7"], "auto", live=True)
    weak = ReconnectingClient(served.network, served.address, [find_bot("random").seat()], CompositePlayer)
    own = ReconnectingClient(
        served.network, served.address, [bot.seat()], partial(CompositePlayer, auto=auto), auto.note
    )
    Deferred.fromCoroutine(weak.play())
    served.network.run(own.play(150))
    assert own.tallies["frags"][0] > 0 and auto() < 0.4
