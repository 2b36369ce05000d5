"""Compiles the mock server's kernels ahead of time, so that no client waits for the compiler."""

import numpy as np

from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_sim.game.rules import MAX_STEP
from gamebots_sim.maps.loading import load_level
from gamebots_sim.mock_server import probes
from gamebots_sim.mock_server.world import World


def rehearse(map_name: str, natives: PlayerFactory) -> None:
    world = World(load_level(map_name), 0, natives)
    member = world.join(Seat({"type": "native", "skill": 1}, native=True))
    assert member is not None
    game, rays = world.game, np.zeros(1, probes.PROBE)
    world.step(MAX_STEP)
    world.take_events()
    world.play_natives()
    probes.survey(game, world.geometry, member.slot, np.zeros(1, probes.SURVEY)[0], rays, True)
    probes.probe_line(game, world.geometry, rays[0], member.slot)
    probes.grant(game, member.slot, 0)
    probes.pick_up(game, world.geometry, member.slot)
    probes.throw(game, world.geometry, member.slot)
    probes.execute(game, member.slot)
    probes.restart(game)
    world.leave(member)
