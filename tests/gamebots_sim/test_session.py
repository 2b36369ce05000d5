import numpy as np

from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.orders import run_to
from gamebots_client.play.percepts import Needs
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from tests.rig import RANGE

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
