"""What the environments show of themselves: their spaces, the names of their signals, and their pictures."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_sim.session import SimSession
from neatbots.errors import BadInput
from neatbots.rl.agents import SIGNAL_LIMIT
from neatbots.rl.episodes import Episodes
from neatbots.rl.rendering import top_view_of
from neatbots.rl.whole_state import WholeState

METADATA = {"name": "deathmatch_v0", "render_modes": ["rgb_array"], "render_fps": 4}


def box(limit: float, size: int) -> Any:
    """Return a `Box` space of `size` floats, each from `-limit` to `limit`."""
    return gymnasium.spaces.Box(-limit, limit, (size,), np.float32)


class EnvironmentBase:
    """The part that the PettingZoo environment and the vector environment have in common."""

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise BadInput(f"render_mode should be 'rgb_array' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.episodes = episodes
        self.first_seed = episodes.first_seed
        self.observation_names, self.action_names = episodes.layout.names()

    @cached_property
    def _whole(self) -> WholeState:
        return WholeState(self.episodes)

    @property
    def state_names(self) -> list[str]:
        """The name of each column of `state`."""
        return self._whole.names

    def _state_box(self) -> Any:
        return box(SIGNAL_LIMIT, len(self.state_names))

    def _picture(self, session: SimSession, number: int) -> Array:
        return top_view_of(session.level).draw(session.snapshot(number), self.episodes.agents)
