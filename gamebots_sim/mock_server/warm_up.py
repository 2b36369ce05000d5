"""Compiles the mock server's kernels ahead of time, so that no client waits for the compiler."""

import numpy as np

from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_sim import probes
from gamebots_sim.host.host import Host
from gamebots_sim.maps.loading import load_level
from gamebots_sim.state.rules import MAX_STEP


def compile_mock_kernels(map_name: str, natives: PlayerFactory) -> None:
    """Compile the kernels that the mock server calls, by calling each of them once in a throwaway match."""
    host = Host(load_level(map_name), 0, natives)
    member = host.join(Seat({"type": "native", "skill": 1}, native=True))
    assert member is not None
    game, rays = host.game, np.zeros(1, probes.PROBE)
    host.step(MAX_STEP)
    probes.survey(game, host.geometry, member.slot, np.zeros(1, probes.SURVEY)[0], rays, True)
    probes.probe_line(game, host.geometry, rays[0], member.slot)
    probes.grant(game, member.slot, 0)
    probes.pick_up(game, host.geometry, member.slot)
    probes.throw(game, host.geometry, member.slot)
    probes.execute(game, member.slot)
    probes.restart(game)
    host.leave(member)
