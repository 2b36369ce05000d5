import numpy as np
import pytest

from gamebots_client.play.match import EXTERNAL, Conditions, Match, Seat
from gamebots_client.play.orders import new_orders, run_to
from gamebots_client.play.percepts import Needs
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot
from tests.support.rig import FIXTURES, RANGE

HUNTERS = (Seat({"type": "hunter"}, skill=5),) * 3


def play(*matches, steps=(60,)):
    session = SimSession(load_level("cloister"), matches, CompositePlayer)
    for seconds in steps:
        session.advance(seconds)
    return session


def test_a_match_is_the_same_alone_beside_others_and_in_pieces():
    match = Match("cloister", 5, 40, HUNTERS, Conditions(order_delay=0.03, batch_period=0.31))
    alone = play(match).result().tallies
    assert alone["frags"].sum() > 0
    assert np.array_equal(alone, play(Match("cloister", 6, 60, HUNTERS[:2]), match).result(1).tallies)
    assert np.array_equal(alone, play(match, steps=(0.1, 7, 13.3, 99)).result().tallies)
    assert not np.array_equal(alone, play(Match("cloister", 6, 40, HUNTERS, match.conditions)).result().tallies)


def test_only_score_and_deaths_are_known_of_a_native_bot():
    native = Seat({"type": "native", "skill": 7}, native=True)
    tally = play(Match("cloister", 1, 60, (native, *HUNTERS))).result().tallies[0]
    assert {name for name in tally.dtype.names if tally[name]} == {"score", "deaths"}


class Runner:
    def __init__(self, graph, size):
        pass

    def seat(self, row, description, seed):
        return Needs()

    def act(self, percepts, orders, rows):
        for row in rows:
            run_to(orders[row], (0.0, 0.0, 44.0), (0.0, 0.0, 44.0))


def test_a_delay_holds_orders_back_by_that_much():
    matches = [Match(RANGE, 1, 2, (Seat({}),), Conditions(order_delay=delay)) for delay in (0, 0.05)]
    session = SimSession(load_level(RANGE), matches, Runner)
    session.advance(2)
    prompt, late = abs(session.percepts["location"][:, 0])
    assert abs(late - prompt - 440 * 0.05) < 0.1


def test_a_bot_sees_a_player_up_to_107_degrees_to_the_side_and_not_through_a_wall():
    def sees(place, viewer=(0, 0, 44)):
        session = SimSession(load_level(RANGE), [Match(RANGE, 1, 1, (Seat({}),) * 2)], Runner)
        pawns = session.games[0]["pawns"]
        pawns["has_start"][:2], pawns["location"][:2] = True, [viewer, place]
        session.advance(0.25)
        return session.percepts["player_count"][0] == 1

    def around(degrees):
        return 500 * np.cos(np.radians(degrees)), -500 * np.sin(np.radians(degrees)), 44

    assert sees(around(106))
    assert not sees(around(109))
    assert not sees((200, 800, 44), (-200, 800, 44))


MIXED = (find_bot(str(FIXTURES / "run-v1")).seat(), find_bot("native5").seat(), find_bot("random").seat(), *HUNTERS)


def test_a_session_that_is_reset_plays_as_a_new_one_in_the_same_arrays():
    match, session = Match("cloister", 5, 40, MIXED), play(Match("cloister", 6, 40, MIXED[::-1]))
    percepts, games = session.percepts, session.games
    session.reset([match])
    session.advance(40)
    assert session.percepts is percepts and session.games is games
    assert np.array_equal(session.result().tallies, play(match).result().tallies)


def test_a_session_can_be_reset_to_another_level_and_size_and_keeps_its_listeners():
    session, heard = play(Match("cloister", 6, 1, HUNTERS)), []
    session.listen(lambda percepts, orders, rows: heard.append(len(rows)))
    session.reset([Match(RANGE, 1, 1, HUNTERS[:2])], load_level(RANGE))
    session.advance(1)
    assert (session.level.name, heard) == ("DM-Range", [2] * 4)


def test_stepping_and_advancing_play_the_same_match_in_any_mix():
    match = Match("cloister", 5, 30, MIXED, Conditions(order_delay=0.03, batch_period=0.31))
    session = play(match, steps=(5,))
    for _ in range(20):
        session.step()
    session.advance(5)
    while not session.finished:
        session.step()
    assert len(session.step().rows) == 0
    assert np.array_equal(session.result().tallies, play(match).result().tallies)


def test_observing_twice_plays_nothing_more():
    session = play(Match("cloister", 5, 30, HUNTERS), steps=())
    assert [session.observe().percepts["time"][0] for _ in range(2)] == [0.25, 0.25]


def test_an_external_seat_obeys_the_callers_orders_as_it_would_a_players():
    own, driven = (SimSession(load_level(RANGE), [Match(RANGE, 1, 2, (Seat(who),))], Runner) for who in ({}, EXTERNAL))
    own.advance(2)
    while not driven.finished:
        Runner(None, 1).act(None, orders := new_orders(1), driven.observe().rows)
        driven.step(orders)
    assert np.array_equal(driven.snapshot().poses, own.snapshot().poses)
    assert np.linalg.norm(driven.snapshot().poses["velocity"]) == pytest.approx(440)


def test_orders_for_too_few_seats_are_refused():
    with pytest.raises(ValueError, match=r"new_orders\(3\)"):
        play(Match("cloister", 5, 30, HUNTERS), steps=()).step(new_orders(1))


def test_snapshots_tell_every_kill_once_even_after_the_ring_has_gone_round():
    session, kills = play(Match("cloister", 5, 240, HUNTERS * 3), steps=()), []
    last = session.snapshot()
    while not session.finished:
        session.advance(5)
        before, last = last, session.snapshot()
        kills += last.kills_since(before)["victim"].tolist()
    assert len(kills) > len(last.kills)
    assert np.bincount(kills).tolist() == session.result().tallies["deaths"].tolist()
