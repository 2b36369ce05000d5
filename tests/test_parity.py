"""One sequence of orders, played in process and then through the mock server and the client."""

import random
from dataclasses import replace

import numpy as np
import pytest

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.net.bot_group import BotGroup
from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.orders import Leap
from gamebots_client.play.tallies import pickups
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from neatbots.players.layout import Layout
from neatbots.runs.config import refinement
from sensors import Sensor, SensorBank
from tests.support.configs import load_config
from tests.support.rig import Served
from tests.support.written_levels import write_works

SECONDS = 45
THESIS = load_config(preset="thesis")
# A ray's two ends are each printed to 0.005 UU per axis, and its direction to six decimals, which tells most at a
# glancing hit. Its signal is a share of 1000 UU. Every other signal comes from numbers that are equal at both ends.
RAY_TOLERANCE, OTHER_TOLERANCE = 2e-4, 1e-12
# A refined bot's sensors are read too, but for its own rays. A ledge's signal is a share of 210 UU.
READ = THESIS.layout().extended(Layout([*refinement.SENSORS[:-1], "teammates", "calls"], refinement.MOTORS))
LEDGE_TOLERANCE = 1e-3
FLAG_TEAMS = ("ctf-script", "ctf-example")


class Witness:
    """Reads the thesis's 151 signals of every row and a refined bot's, and the percepts that they leave out."""

    def __init__(self, graph, size):
        self.bank = SensorBank([Sensor.named(spec) for spec in READ.sensors], graph, size, READ.names().outputs)
        self.bank.need(projectiles=True, noises=True)
        self.signals, self.sightings, self.volumes = {}, {}, {}

    def watch(self, percepts, rows):
        self.bank.read(percepts, rows)
        for row in rows:
            key, percept = (row, percepts["time"][row]), percepts[row]
            self.signals[key] = self.bank.signals[row, :-1].copy()
            self.volumes[key] = bool(percept.in_water), int(percept.volume_damage)
            lists = (percept.projectiles, percept.drops, percept.noises)
            nearest = [seen.nearest[: seen.count] for seen in lists]
            self.sightings[key] = [[*zip(seen["kind"].tolist(), seen["location"].tolist())] for seen in nearest]


class Recorder(Witness):
    def __init__(self, graph, size):
        super().__init__(graph, size)
        self.players, self.orders, self.rng = CompositePlayer(graph, size), {}, random.Random(1)

    def seat(self, row, description, seed):
        self.players.seat(row, description, seed)
        return self.bank.needs

    def act(self, percepts, orders, rows):
        self.watch(percepts, rows)
        self.players.act(percepts, orders, rows)
        for row in rows:
            if self.rng.random() < 0.02:
                orders[row].dodge, orders[row].dodge_angle = Leap.DOUBLE, self.rng.randrange(-30, 30) / 10
            if self.rng.random() < 0.3:
                orders[row].call, orders[row].call_place = True, percepts[row].location
                orders[row].call_signals = [self.rng.uniform(-1, 1) for _ in range(4)]
            seen = percepts[row].players["id"][: percepts[row].player_count].tolist()
            self.orders[row, percepts["time"][row]] = orders[row : row + 1].copy(), seen


class Replayer(Witness):
    def __init__(self, graph, size, orders):
        super().__init__(graph, size)
        self.orders = orders

    def seat(self, row, description, seed):
        return self.bank.needs

    def act(self, percepts, orders, rows):
        self.watch(percepts, rows)
        for row in rows:
            orders[row : row + 1], seen = self.orders[row, percepts["time"][row]]
            for named in ("aim_player", "focus_player"):  # Each end numbers the players in its own way.
                if orders[named][row] in seen:
                    orders[named][row] = percepts[row].players["id"][seen.index(orders[named][row])]


@pytest.mark.parametrize(
    ("map_name", "mode", "friendly_fire"),
    [
        ("DM-Cloister", "deathmatch", 0),
        pytest.param("DM-Caldera", "deathmatch", 0, marks=pytest.mark.slow),
        pytest.param("DM-Cloister", "team", 0, marks=pytest.mark.slow),
        ("DM-Caldera", "team", 1),
        ("DM-Works", "deathmatch", 0),
    ],
)
def test_the_same_orders_give_the_same_signals_and_tallies_at_both_ends(map_name, mode, friendly_fire, tmp_path):
    has_water = map_name == "DM-Works"
    if has_water:
        map_name = str(write_works(tmp_path))
    genomes = NeatOptimiser(THESIS.neat, 151, 22, 3, seed=1).ask()
    seats = (
        *[Seat({"type": "hunter"}, skill=5, loadout=("link_gun", "lightning_gun"))] * 4,
        *[Seat(THESIS.layout().describe(genome), loadout=("flak_cannon", "shield"), speed=1.2) for genome in genomes],
        Seat({"type": "random"}, loadout=("rocket_launcher",), health=150),
    )
    seats = tuple(replace(seat, team=number % 2) for number, seat in enumerate(seats))
    rules = {"weapon_stay": mode == "team", "friendly_fire": friendly_fire}
    local = SimSession(load_level(map_name), [Match(map_name, 7, SECONDS, seats, Conditions(**rules), mode)], Recorder)
    local.advance(SECONDS)
    recorder, tallies = local.roster.player, local.result().tallies

    served = Served(maps=(map_name,), seed=7, in_phase=True, mode=mode, **rules)
    group = BotGroup(served.network, served.address, lambda graph, size: Replayer(graph, size, recorder.orders))
    group.playing = True
    served.network.run(group.join(seats, 7))
    served.network.run(group.wait_until(SECONDS))
    replayer = group.roster.player

    assert tallies["frags"].sum() >= 10
    assert local.percepts["life"].max() >= 3
    assert pickups(tallies).sum() >= 10
    assert sum(order["change_weapon"][0] for order, _ in recorder.orders.values()) >= 10
    heard = np.abs([*recorder.signals.values()]).max(axis=0)[-12:]
    assert heard.all() if mode == "team" else not heard.any()
    assert (tallies["friendly_damage"].sum() > 0) == (friendly_fire > 0)
    assert replayer.signals.keys() == recorder.signals.keys()
    gaps = np.abs([replayer.signals[key] - signals for key, signals in recorder.signals.items()]).max(axis=0)
    is_ray = np.char.startswith(recorder.bank.names, "ray.")
    is_ledge = np.char.startswith(recorder.bank.names, "ledge.")
    assert (len(gaps), is_ray.sum(), is_ledge.sum()) == (229, 27, 4)
    assert gaps[is_ledge].max() < LEDGE_TOLERANCE
    assert gaps[is_ray].max() < RAY_TOLERANCE
    assert gaps[~is_ray & ~is_ledge].max() < OTHER_TOLERANCE
    assert replayer.volumes == recorder.volumes
    assert ((True, 0) in recorder.volumes.values()) == has_water
    assert replayer.sightings == recorder.sightings
    assert {kind >= 0 for _, _, noises in recorder.sightings.values() for kind, _ in noises} == {False, True}
    for name in tallies.dtype.names:
        assert group.roster.tallies[name].tolist() == tallies[name].tolist(), name


class FlagWitness:
    """Plays its own bots, and keeps what each knew of the flags, and the signals of the preset ctf's sensors."""

    def __init__(self, graph, size):
        layout = load_config(preset="ctf").layout()
        self.bank = SensorBank([Sensor.named(spec) for spec in layout.sensors], graph, size, layout.names().outputs)
        self.players, self.flags, self.signals = CompositePlayer(graph, size), {}, {}

    def seat(self, row, description, seed):
        self.players.seat(row, description, seed)
        return self.bank.needs

    def act(self, percepts, orders, rows):
        self.bank.read(percepts, rows)
        self.players.act(percepts, orders, rows)
        for row in rows:
            key, flags = (row, percepts["time"][row]), percepts["team_flags"][row]
            # Each end numbers the players in its own way, so only whether a holder is known is compared.
            known = [flags[name].tolist() for name in flags.dtype.names if name != "holder"]
            self.flags[key] = [*known, (flags["holder"] >= 0).tolist()]
            self.signals[key] = self.bank.signals[row, :-1].copy()


def test_a_flag_match_is_the_same_at_both_ends():
    """The bots decide for themselves at each end, so any difference in what they are told would grow."""
    seconds = 80
    seats = tuple(Seat({"type": name}, skill=5, team=team) for team, name in enumerate(FLAG_TEAMS) for _ in range(3))
    match = Match("CTF-Outpost", 7, seconds, seats, Conditions(weapon_stay=True), "ctf")
    local = SimSession(load_level(match.map), [match], FlagWitness)
    local.advance(seconds)
    result = local.result()

    served = Served(maps=(match.map,), seed=7, in_phase=True, mode="ctf", weapon_stay=True)
    group = BotGroup(served.network, served.address, FlagWitness)
    group.playing = True
    served.network.run(group.join(seats, 7))
    served.network.run(group.wait_until(seconds))

    here, there = local.roster.player, group.roster.player
    assert all(result.tallies[name].sum() > 0 for name in ("takes", "captures", "returns", "carrier_frags"))
    assert there.flags == here.flags
    assert np.abs([there.signals[key] - signals for key, signals in here.signals.items()]).max() < OTHER_TOLERANCE
    assert served.server.host.snapshot().game_status.team_scores == list(result.team_scores)
    for name in result.tallies.dtype.names:
        assert group.roster.tallies[name].tolist() == result.tallies[name].tolist(), name
