"""Deathmatch as PettingZoo and Gymnasium environments.

Each environment plays a configuration's map, opponents and match length. An observation is the signals of the
configuration's sensors, and an action is the signals of its motors, from -1 to 1. The reward is the change in the
configuration's fitness over one tick, which is about a quarter of a game second.

Death does not end an episode. It is reported as `info["died"]`, and the agent respawns. While the agent is dead, its
observation stays the same and its action does nothing. An episode is truncated when its match ends, and is never
terminated.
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
    """A PettingZoo parallel environment: several agents in one match, with the configuration's opponents.

    The environment can be copied or pickled in mid-match. The copy replays the match up to that point, so a late copy
    costs more.

    Args:
        agents: The number of agents. With the opponents and allies, a match has room for 32 players.
        config: A YAML configuration file, which supplies the sensors, motors, fitness, maps, opponents and match
            length. None uses the preset alone.
        preset: The preset that the configuration starts from. With neither a preset nor a file it is "reflex", so that
            the default spaces of `v0` stay fixed.
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 120}`. They override the file
            and the preset. A "seed" here, or one other than 0 in the file, seeds the first `reset`.
        render_mode: "rgb_array" to have `render` draw the match from above, or None for no pictures.
        mode: The game: "deathmatch", or "team" or "ctf", in which the agents and `session.allies` form one team. None
            means the configuration's game.
        max_cycles: The number of steps after which an episode is truncated, if its match has not ended by then. None
            means no limit.

    Attributes:
        possible_agents: The agents' names: "bot_0", "bot_1" and so on.
        agents: The agents of the current episode. It is empty before `reset`, and once the match has ended.
        observation_spaces: Each agent's observation space, by its name.
        action_spaces: Each agent's action space, by its name.
        np_random: The random generator from which each episode's match is drawn.
        metadata: The environment's name, its render modes and its frames a second, as PettingZoo expects them.
        observation_names: The name of the sensor signal in each column of an observation.
        action_names: The name of the motor signal in each column of an action.

    Raises:
        BadInput: If the configuration is wrong, has roles or plays Defend and Gather, or an argument is out of range.
    """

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
        self._actions: list[Array] = []  # The motor signals of each step so far, from which a copy replays the match.

    def __getstate__(self) -> dict[str, Any]:
        """Leave the session out of a copy, which replays the match instead.

        The session's arrays are views of one another, and copying them would break those links.
        """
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
        """Return the space of an agent's observations.

        Args:
            agent: The agent's name. All agents have equal spaces.

        Returns:
            A `Box` from -5 to 5, with a column for each of `observation_names`.
        """
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """Return the space of an agent's actions.

        Args:
            agent: The agent's name. All agents have equal spaces.

        Returns:
            A `Box` from -1 to 1, with a column for each of `action_names`.
        """
        return self.action_spaces[agent]

    @cached_property
    def state_space(self) -> Any:
        """The space of `state`: a `Box` with a column for each of `state_names`."""
        return self._state_box()

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Array], dict[str, Any]]:
        """Start a new match.

        Args:
            seed: The random seed of this episode and of those that follow. None continues the current random sequence.
            options: Ignored. PettingZoo's interface requires it.

        Returns:
            The observations and the infos, each as a dictionary by agent.

        Raises:
            BadInput: If the seed is not a whole number of 0 or more.
        """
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
        """Play one tick.

        Args:
            actions: An action for every agent, by its name, or an empty dictionary if they all idle. Numbers outside
                the range from -1 to 1 are clipped.

        Returns:
            The observations, rewards, terminations, truncations and infos, each as a dictionary by agent. An info has
            the agent's `frags` and `deaths` so far, and whether it `died` in this tick.

        Raises:
            BadInput: If an agent is missing or unknown, or an action has the wrong shape or a NaN. The match is left as
                it was.
            RuntimeError: If the match is over or has not begun.
        """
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
        """Return the whole match as one vector, for a centralised critic.

        The state has every player's position, motion, health, weapons and score, eight projectiles, the items' timers
        and the lifts. No bot could know this much, so keep it from the policy.

        Returns:
            A value for each of `state_names`.

        Raises:
            RuntimeError: If the match has not begun.
        """
        if self._seated is None:
            raise RuntimeError("the match has not begun; call reset")
        return self._whole.of(self._seated.session)[0]

    def render(self) -> Array | None:
        """Draw the match from above.

        Returns:
            An RGB image of 512 by 512 pixels. It is None without `render_mode="rgb_array"`, and before the first
            `reset`.
        """
        return self._picture(self._seated.session, 0) if self.render_mode and self._seated else None


class single_env(gymnasium.Env):
    """A Gymnasium environment: one agent against the configuration's opponents.

    The environment can be copied or pickled in mid-match. The copy replays the match up to that point, so a late copy
    costs more.

    Args:
        config: A YAML configuration file, which supplies the sensors, motors, fitness, maps, opponents and match
            length. None uses the preset alone.
        preset: The preset that the configuration starts from. With neither a preset nor a file it is "reflex", so that
            the default spaces of `v0` stay fixed.
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 120}`. They override the file
            and the preset. A "seed" here, or one other than 0 in the file, seeds the first `reset`.
        render_mode: "rgb_array" to have `render` draw the match from above, or None for no pictures.
        mode: The game: "deathmatch", or "team" or "ctf", in which the agents and `session.allies` form one team. None
            means the configuration's game.
        max_episode_steps: The number of steps after which an episode is truncated, if its match has not ended by then.
            None means no limit.

    Attributes:
        observation_space: A `Box` from -5 to 5, with a column for each sensor signal.
        action_space: A `Box` from -1 to 1, with a column for each motor signal.
        metadata: The environment's name, its render modes and its frames a second, as Gymnasium expects them.
        observation_names: The name of the sensor signal in each column of an observation.
        action_names: The name of the motor signal in each column of an action.

    Raises:
        BadInput: If the configuration is wrong, has roles or plays Defend and Gather, or an argument is out of range.
    """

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
        """Start a new match.

        Args:
            seed: The random seed of this episode and of those that follow. None continues the current random sequence.
            options: Ignored. Gymnasium's interface requires it.

        Returns:
            The first observation, and the info.

        Raises:
            BadInput: If the seed is not a whole number of 0 or more.
        """
        super().reset(seed=self._first_seed if seed is None else as_seed(seed))
        self._first_seed = None
        return tuple(part[self._agent] for part in self._game.reset(int(self.np_random.integers(2**62))))

    def step(self, action: Any) -> tuple[Any, ...]:
        """Play one tick.

        Args:
            action: A number for each of `action_names`. Numbers outside the range from -1 to 1 are clipped.

        Returns:
            The observation, the reward, whether the episode terminated (always False), whether it was truncated, and
            the info. The info has the agent's `frags` and `deaths` so far, and whether it `died` in this tick.

        Raises:
            BadInput: If the action has the wrong shape or a NaN. The match is left as it was.
            RuntimeError: If the match is over or has not begun.
        """
        return tuple(part[self._agent] for part in self._game.step({self._agent: action}))

    @property
    def state_names(self) -> list[str]:
        """The name of each column of `state`."""
        return self._game.state_names

    @property
    def state_space(self) -> Any:
        """The space of `state`: a `Box` with a column for each of `state_names`."""
        return self._game.state_space

    def state(self) -> Array:
        """Return the whole match as one vector, for a centralised critic.

        The state has every player's position, motion, health, weapons and score, eight projectiles, the items' timers
        and the lifts. No bot could know this much, so keep it from the policy.

        Returns:
            A value for each of `state_names`.

        Raises:
            RuntimeError: If the match has not begun.
        """
        return self._game.state()

    def render(self) -> Array | None:
        """Draw the match from above.

        Returns:
            An RGB image of 512 by 512 pixels. It is None without `render_mode="rgb_array"`, and before the first
            `reset`.
        """
        return self._game.render()
