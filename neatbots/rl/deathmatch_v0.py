"""Deathmatch for PettingZoo and Gymnasium, with a configuration's sensors, motors, fitness, map and opponents.

An observation is the sensors' signals, an action the motors', and a reward the change in fitness over one tick.
Death is an event in `info`: the agent respawns, and only the match's end truncates it.
With `mode="team"` the agents and the session's allies are one team, and its opponents the other.
"""

from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from pettingzoo import ParallelEnv

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match
from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.loading import load_level
from neatbots.rl.agents import SIGNAL_LIMIT, Agents, RunningTotals
from neatbots.rl.checks import as_seed, as_step_limit, signals_by_agent
from neatbots.rl.episodes import Episodes
from neatbots.rl.policies import save_policy
from neatbots.rl.spaces import METADATA, EnvironmentBase, box
from neatbots.rl.vector import vector_env

__all__ = ["parallel_env", "save_policy", "single_env", "vector_env"]


class parallel_env(EnvironmentBase, ParallelEnv):
    """Several agents in one match, beside the configuration's opponents."""

    metadata: ClassVar[dict[str, Any]] = METADATA

    def __init__(
        self,
        agents: int = 3,
        config: str | Path | None = None,
        preset: str | None = None,
        settings: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        mode: ModeName | None = None,
        max_cycles: int | None = None,
    ) -> None:
        step_limit = as_step_limit(max_cycles, "max_cycles")
        super().__init__(Episodes(agents, config, preset, settings, mode, step_limit), render_mode)
        self.possible_agents = names = [f"bot_{number}" for number in range(agents)]
        self.agents: list[str] = []
        self.observation_spaces = {name: box(SIGNAL_LIMIT, len(self.observation_names)) for name in names}
        self.action_spaces = {name: box(1.0, len(self.action_names)) for name in names}
        self.np_random = np.random.default_rng(self.first_seed)  # SuperSuit's frame_skip looks for this name.
        self._seated: Agents | None = None
        self._match: Match | None = None
        self._actions: list[Array] = []  # These are the motors' signals in each step of the match so far.

    def __getstate__(self) -> dict[str, Any]:
        """The session's arrays are views of one another, which a copy would part. So a copy plays the match again."""
        return self.__dict__ | {"_seated": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._actions = list(self._actions)
        self.np_random = deepcopy(self.np_random)
        if self._match is not None:
            self._seated = Agents(self.episodes, [self._match])
            for signals in self._actions:
                self._seated.step(signals)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @cached_property
    def state_space(self) -> Any:
        return self._state_box()

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Array], dict[str, Any]]:
        if seed is not None:
            self.np_random = np.random.default_rng(as_seed(seed))
        self._match, self._steps_left = self.episodes.draw(self.np_random)
        self._actions = []
        if self._seated is None or self._seated.session.level is not load_level(self._match.map):
            self._seated = Agents(self.episodes, [self._match])
        else:
            self._seated.reset([self._match])
        self.agents = list(self.possible_agents)
        self._totals = self._seated.totals()
        return dict(zip(self.agents, self._seated.observations())), self._infos(self._totals)

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        """Play one tick. `actions` has an action for every agent, or is empty if they all idle."""
        if self._seated is None or (not self.agents and len(actions) > 0):
            raise RuntimeError("the match is over, or has not begun; call reset")
        if not self.agents:  # Wrappers such as SuperSuit's black_death take one step with nobody before they end.
            return {}, {}, {}, {}, {}
        self._actions.append(signals_by_agent(actions, self.agents, len(self.action_names)))
        self._seated.step(self._actions[-1])
        before = self._totals
        self._totals = self._seated.totals()
        self._steps_left -= 1
        observations = dict(zip(self.agents, self._seated.observations()))
        rewards = dict(zip(self.agents, (self._totals.fitness - before.fitness).tolist()))
        terminations = dict.fromkeys(self.agents, False)
        truncations = dict.fromkeys(self.agents, self._steps_left <= 0)
        infos = self._infos(before)
        if self._steps_left <= 0:
            self.agents = []
        return observations, rewards, terminations, truncations, infos

    def _infos(self, before: RunningTotals) -> dict[str, dict[str, Any]]:
        counts = zip(self._totals.frags.tolist(), self._totals.deaths.tolist(), before.deaths.tolist())
        return {
            agent: {"frags": frags, "deaths": deaths, "died": deaths > earlier}
            for agent, (frags, deaths, earlier) in zip(self.agents, counts)
        }

    def state(self) -> Array:
        """The whole match, for a centralised critic. `state_names` has its columns."""
        if self._seated is None:
            raise RuntimeError("the match has not begun; call reset")
        return self._whole.of(self._seated.session)[0]

    def render(self) -> Array | None:
        """With `render_mode="rgb_array"`, returns the match as seen from above."""
        return self._picture(self._seated.session, 0) if self.render_mode and self._seated else None


class single_env(gymnasium.Env):
    """One agent against the configuration's opponents."""

    metadata = parallel_env.metadata

    def __init__(
        self,
        config: str | Path | None = None,
        preset: str | None = None,
        settings: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        mode: ModeName | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        step_limit = as_step_limit(max_episode_steps, "max_episode_steps")
        self._game = parallel_env(1, config, preset, settings, render_mode, mode, step_limit)
        self.episodes = self._game.episodes
        self.render_mode = render_mode
        self._first_seed = self._game.first_seed
        (self._agent,) = self._game.possible_agents
        self.observation_names = self._game.observation_names
        self.action_names = self._game.action_names
        self.observation_space = self._game.observation_space(self._agent)
        self.action_space = self._game.action_space(self._agent)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Any, ...]:
        super().reset(seed=self._first_seed if seed is None else as_seed(seed))
        self._first_seed = None
        return tuple(part[self._agent] for part in self._game.reset(int(self.np_random.integers(2**62))))

    def step(self, action: Any) -> tuple[Any, ...]:
        return tuple(part[self._agent] for part in self._game.step({self._agent: action}))

    @property
    def state_names(self) -> list[str]:
        return self._game.state_names

    @property
    def state_space(self) -> Any:
        return self._game.state_space

    def state(self) -> Array:
        return self._game.state()

    def render(self) -> Array | None:
        return self._game.render()
