import pytest

from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Match, Seat
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession, UnwatchedSession
from motors import Motor
from neatbots.players.composite import CompositePlayer
from neatbots.training.optimisers import make_optimiser
from sensors import Sensor
from tests.support.configs import load_config

THREE = {"terrain_rays": {"yaws": [-90, 0, 90], "pitches": [0], "length": 300}}


class Peek(Sensor):
    def signals(self):
        return ["peek"]

    def reader(self, bank):
        return lambda percepts, rows, out: None


class Twitch(Motor):
    def signals(self):
        return ["twitch"]

    def driver(self, bank):
        return None


@pytest.mark.parametrize(
    ("sensors", "motor", "linked", "unread"),
    [
        ([THREE], "fire", [1], (0, 2)),
        ([THREE], "fire", [], (0, 1, 2)),
        ([THREE, "walls_near"], "fire", [5], (1,)),
        ([{"smoothed": {"of": THREE}}, THREE], "fire", [0, 4], (2,)),
        ([{"terrain_areas": {"yaws": [0, 90], "pitches": [0]}}], "fire", [1], (0, 1, 2)),
        ([THREE, "peek"], "fire", [1], ()),
        ([THREE, {"smoothed": {"of": "peek"}}], "fire", [1], ()),
        ([THREE], "twitch", [1], ()),
    ],
)
def test_a_ray_is_unread_only_if_nothing_can_depend_on_it(monkeypatch, sensors, motor, linked, unread):
    monkeypatch.setitem(Sensor.catalogue, "peek", Peek)
    monkeypatch.setitem(Motor.catalogue, "twitch", Twitch)
    nodes = [[key, 0.0, "clamped", "sum"] for key in range(len(Motor.named(motor).signals()))]
    genome = {"kind": "neat", "recurrent": False, "nodes": nodes, "links": [[-1 - one, 0, 1.0, 1] for one in linked]}
    description = {"type": "network", "sensors": sensors, "motors": [motor], "genome": genome}
    assert CompositePlayer(NavGraph.empty(), 1).seat(0, description, 0).unread_rays == unread


def test_leaving_unread_rays_out_changes_no_match_and_a_viewer_gets_them_all():
    config = load_config(None, "thesis", [])
    seats = tuple(Seat(config.layout().describe(genome)) for genome in make_optimiser(config).ask())
    watched, unwatched = (
        kind(load_level("foundry"), [Match("DM-Foundry", 1, 20.0, seats)], CompositePlayer)
        for kind in (SimSession, UnwatchedSession)
    )
    for session in (watched, unwatched):
        session.advance(20.0)
    assert watched.result().tallies.tolist() == unwatched.result().tallies.tolist()
    assert (watched.percepts["location"] == unwatched.percepts["location"]).all()
    assert (watched.percepts["rays"][:, :27] > 0).all()
    assert 0.1 < (unwatched.percepts["rays"][:, :27] == 0).mean() < 0.6
