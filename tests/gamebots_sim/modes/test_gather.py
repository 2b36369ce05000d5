"""The rules and the levels of Defend and Gather."""

import pytest

import neatbots
from gamebots_client.play.match import EXTERNAL, Match, Seat
from gamebots_client.play.modes import BLUE, RED
from gamebots_client.play.orders import Leap, Movement, Trigger, new_orders
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.modes.gather import SCRIPT, enemy_seats
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer

RESOURCE = 950, 650


def staged(*players, seconds=120, **more):
    """Each player is a role and a place on level one. It stands still unless it has a description too."""
    seats = tuple(Seat(more[0] if more else EXTERNAL, role=role) for role, _, *more in players)
    session = SimSession(load_level("DG-1"), [Match("DG-1", 1, seconds, seats, mode="gather", **more)], CompositePlayer)
    for pawn, (_, place, *_) in zip(session.games[0].pawns, players):
        pawn.has_start, pawn.location = True, (*place, 44)
    return session, session.games[0]


def test_the_levels_have_the_papers_resources_patrollers_and_hunters():
    levels = [load_level(f"DG-{number}") for number in (1, 2, 3, 4)]
    found = [
        (len(one.resources), *map([s.role for s in enemy_seats(one)].count, ("patroller", "hunter"))) for one in levels
    ]
    assert found == [(2, 2, 0), (2, 2, 1), (3, 3, 1), (4, 6, 2)]
    assert enemy_seats(level_from_data(level_as_data(levels[3]))) == enemy_seats(levels[3])


def test_a_deathmatch_map_is_refused():
    with pytest.raises(MapError, match="DM-Box is not a level for Defend and Gather"):
        neatbots.evaluate("gather-script", map="DM-Box")


def test_only_a_collector_gathers_and_no_energy_is_spent_with_no_enemy_in_range():
    session, game = staged(("collector", RESOURCE), ("protector", (950, -650)), ("patroller", (650, -650)))
    session.advance(5)
    assert (game.contest.energy, session.result().tallies["gathered"].tolist()) == (20, [20, 0, 0])
    session.advance(115)
    result = session.result()
    assert (game.contest.energy, result.ending, result.winner) == (50, "time", None)


def test_a_protector_without_energy_does_no_harm_and_nobody_respawns():
    session, game = staged(("collector", (-1000, 0)), ("protector", (0, 0)), ("hunter", (100, 0)))
    session.advance(60)
    assert (game.pawns["alive"][:3].tolist(), game.pawns["health"][2], game.over) == ([True, False, True], 100, False)


def test_training_cuts_a_game_short_once_the_protector_is_dead():
    session, game = staged(("collector", (-1000, 0)), ("protector", (0, 0)), ("hunter", (100, 0)), cut_short=True)
    session.advance(60)
    assert game.time < 10 and (session.result().ending, session.result().winner) == ("time", None)


def test_the_game_is_lost_when_the_whole_team_is_dead_and_then_stands_still():
    session, game = staged(("collector", (0, 100)), ("protector", (0, -100)), ("hunter", (0, 0)))
    session.advance(120)
    assert (session.result().ending, session.result().winner, session.finished) == ("agents_killed", BLUE, True)
    assert game.time < 10


def test_the_game_is_won_when_every_enemy_is_dead():
    session, game = staged(("collector", RESOURCE), ("protector", (0, 0)), ("hunter", (60, 0)))
    game.contest.energy = 30
    session.advance(120)
    assert (session.result().ending, session.result().winner) == ("enemies_killed", RED)


def test_the_game_is_won_when_all_the_energy_is_gathered_and_spent():
    collectors = ("collector", RESOURCE), ("collector", (950, -650))
    session, _ = staged(*collectors, ("protector", (0, 0)), ("hunter", (200, 0)), ("hunter", (-1000, 0)))
    session.games[0].pawns["profile"]["health"][2:4] = 999
    session.advance(120)
    result = session.result()
    assert (result.ending, result.winner, result.tallies["spent"][2]) == ("energy_spent", RED, 100)


def test_sight_is_short_and_all_round():
    session, _ = staged(("collector", (500, 0)), ("patroller", (110, 0)), ("patroller", (910, 0)))
    percept = session.step().percepts[0]
    assert (percept.yaw, percept.player_count, percept.players[0].id) == (0, 1, 1)


def test_collectors_are_slightly_quicker_and_nobody_shoots_or_jumps():
    session, game = staged(("collector", (0, 700)), ("protector", (0, 800)), ("hunter", (-1000, -800)))
    orders = new_orders(3)
    orders["movement"][:2], orders["trigger"], orders["jump"] = Movement.FORWARD, Trigger.PRIMARY, Leap.SINGLE
    for _ in range(6):
        session.step(orders)
    collector, protector = game.pawns["velocity"][:2]
    assert 1 < collector[0] / protector[0] < 1.2 and collector[2] == session.result().tallies["shots"].sum() == 0


def test_a_patroller_keeps_to_its_route_until_it_sees_somebody():
    route = SCRIPT | {"route": ((200, 0, 0), (900, 0, 0))}
    session, game = staged(("collector", (-1000, 0)), ("patroller", (200, 0), route))
    places = []
    session.listen(lambda *_: places.append(game.pawns["location"][1].copy()))
    session.advance(40)
    assert max(x for x, _, _ in places) > 780 and min(x for x, _, _ in places[40:]) < 320
    assert max(abs(y) for _, y, _ in places) < 200
    game.pawns["location"][0] = game.pawns["location"][1] + (0, 380, 0)
    session.advance(10)
    assert session.result().ending == "agents_killed"


def test_random_agents_lose_and_the_script_finds_level_four_much_harder_than_level_one():
    assert neatbots.evaluate("random", mode="gather", matches=20)["win_rate"] == 0
    levels = neatbots.evaluate("gather-script", matches=40)["levels"]
    assert levels["DG-1"]["win_rate"] >= 0.8 and levels["DG-4"]["win_rate"] <= 0.4
