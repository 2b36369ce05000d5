"""What saves the simulator work changes no answer: joined faces, open floor, and sight for all players at once."""

import numpy as np
import pytest

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.vectors import facing, length, vec
from gamebots_client.play.match import Match
from gamebots_sim.geometry.contact import floor_and_ceiling, nearest_wall
from gamebots_sim.geometry.faces import make_faces
from gamebots_sim.geometry.open_floor import is_on_open_floor
from gamebots_sim.maps.loading import load_level
from gamebots_sim.perception.sight import sees_player
from gamebots_sim.session import SimSession, UnwatchedSession
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot


@pytest.mark.parametrize(
    ("corner", "sides"),
    [
        ((100, 100, 0), [4]),
        ((70, 140, 0), [4]),
        ((100, 100, 0.01), [3, 3]),  # Bent.
        ((150, -20, 0), [3, 3]),  # Concave.
        ((20, 20, 0), [3, 3]),  # Folded back over the first.
    ],
)
def test_two_triangles_are_joined_only_into_a_flat_convex_quadrilateral(corner, sides):
    faces = make_faces(np.array([[(0, 0, 0), (100, 0, 0), (0, 100, 0)], [corner, (100, 0, 0), (0, 100, 0)]], float))
    assert faces["sides"].tolist() == sides
    assert faces["is_box"].any() == (corner == (100, 100, 0))


@kernel
def survey(geometry, places, found):
    for row in range(len(places)):
        x, y, z = vec(places[row])
        feet = floor_and_ceiling(geometry, (x, y, z), 1.0, z)[0]
        if feet > z - 100:
            floor, ceiling = floor_and_ceiling(geometry, (x, y, feet + 44), 25.0, feet + 35)
            wall = length(nearest_wall(geometry, (x, y, feet + 44), 25.0, feet + 35, feet + 35, feet + 87.95))
            found[row, 0] = is_on_open_floor(geometry, (x, y, feet))
            found[row, 1] = abs(floor - feet) < 0.01 and ceiling - floor >= 88 and wall == 25


@pytest.mark.parametrize("name", ["foundry", "caldera", "generated-3"])
def test_a_body_on_open_floor_would_find_that_floor_and_nothing_else(name):
    level = load_level(name)
    rng = np.random.default_rng(0)
    points = np.array([point.location for point in level.points])
    places = rng.choice(points, 30_000) + rng.uniform(-200, 200, (30_000, 3)) * (1, 1, 0)
    found, again = np.zeros((2, len(places), 2), bool)
    survey(level.geometry, places, found)
    is_open, is_free = found.T
    assert not (is_open & ~is_free).any()
    assert is_open.sum() > 0.7 * is_free.sum()
    level.geometry.scratch["patches"] = 0
    survey(level.geometry, places[::-1].copy(), again)
    assert (again[::-1] == found).all()


def matches(players):
    names = ["hunter", "native7", "reflex-champion", "ut2-champion"]
    seats = tuple(find_bot(names[slot % 4]).seat() for slot in range(players))
    return [Match("foundry", seed, 60, seats) for seed in range(2)]


@kernel
def seen_one_by_one(game, geometry, slot):
    pawn, seen = game.pawns[slot], 0
    for other in game.pawns[: game.pawn_count]:
        seen |= int(sees_player(game, geometry, pawn, facing(pawn.yaw, pawn.pitch), other)) << other.slot
    return seen


def test_sight_for_a_crowd_at_once_is_what_each_player_sees_alone():
    session = SimSession(load_level("foundry"), matches(32), CompositePlayer)
    sightings = 0
    for _ in range(20):
        percepts, rows = session.step()
        for row in rows:
            seen = percepts["players"]["id"][row, : percepts["player_count"][row]].tolist()
            alone = seen_one_by_one(session.games[row // 32].copy(), session.level.geometry, row % 32)
            assert sum(1 << slot for slot in seen) == alone
            sightings += len(seen)
    assert sightings > 1000


def test_a_match_that_nobody_watches_skips_nothing_that_matters():
    sessions = [kind(load_level("foundry"), matches(12), CompositePlayer) for kind in (SimSession, UnwatchedSession)]
    for session in sessions:
        session.advance(60)
    watched, unwatched = (session.roster.tallies for session in sessions)
    assert watched["frags"].sum() > 50
    assert np.array_equal(watched, unwatched)
