"""`simulate` gives a session that is ready to step."""

import numpy as np
import pytest

import neatbots
from gamebots_client import EXTERNAL, Match, Movement, ScriptedBot, Seat, new_orders
from gamebots_sim import SimSession, load_level
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, Member
from neatbots.players.composite import CompositePlayer


class Still(ScriptedBot):
    def think(self):
        pass


def stepped(session):
    while not session.finished:
        orders = new_orders(len(session.percepts))
        orders["movement"][0] = Movement.FORWARD
        session.step(orders)
    return session.result().tallies


def test_players_and_a_match_give_what_a_session_made_by_hand_does():
    match = Match("DM-Cloister", 3, 10, (Seat(EXTERNAL), neatbots.load_bot("hunter").seat()))
    by_hand = stepped(SimSession(load_level(match.map), [match], CompositePlayer))
    assert by_hand["distance"].min() > 100
    assert np.array_equal(stepped(neatbots.simulate(match)), by_hand)
    assert np.array_equal(stepped(neatbots.simulate(EXTERNAL, "hunter", map="cloister", seed=3, seconds=10)), by_hand)


def test_the_rows_are_the_players_and_then_their_opponents():
    (match,) = neatbots.simulate([Still, EXTERNAL], against=["hunter", "hunter"]).matches
    assert [seat.name for seat in match.seats] == ["still", "external", "hunter 1", "hunter 2"]
    assert (match.map, match.seed, match.seconds, match.teams) == ("DM-Foundry", 0, 300, ())


def test_in_a_team_game_the_players_are_red_and_a_bot_with_roles_brings_its_members():
    members = (Member("lead", 1, {"type": "hunter"}), Member("wing", 2, {"type": "random"}))
    (match,) = neatbots.simulate(Bot("squad", members[0].player, {}, "team", members), [EXTERNAL, Still]).matches
    assert (match.mode, match.teams, match.conditions.weapon_stay) == ("team", (0, 0, 0, 1, 1), True)


def test_defend_and_gather_seats_its_own_roles_and_enemies():
    session = neatbots.simulate(EXTERNAL, mode="gather", seconds=1)
    assert [seat.player for seat in session.matches[0].seats].count(EXTERNAL) == 5
    assert stepped(session)["distance"][0] > 100


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        ([], {}, "at least one player"),
        (["hunter"] * 33, {}, "1 to 32 players, not 33"),
        ("huntr", {}, "there is no bot 'huntr'"),
        ({"type": "hunter"}, {}, "not as dict"),
        ("hunter", {"seconds": 0}, "`seconds=` should be"),
        ("hunter", {"mode": "gather", "against": "hunter"}, "`against=` is for"),
        (["hunter", "random"], {"mode": "gather"}, "one player takes all the roles"),
        (Match("DM-Box", 1, 10, (Seat(EXTERNAL),)), {"seed": 0}, "`seed=` is part of the Match"),
    ],
)
def test_what_makes_no_match_is_refused(players, options, message):
    with pytest.raises(BadInput, match=message):
        neatbots.simulate(players, **options)
