"""Many matches of one agent each, as a Gymnasium vector environment. One call of each kernel serves them all."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match
from gamebots_client.play.modes import ModeName
from neatbots.errors import BadInput
from neatbots.rl.agents import SIGNAL_LIMIT, Agents
from neatbots.rl.checks import as_seeds, as_signals, as_step_limit, is_whole_number
from neatbots.rl.episodes import Episodes
from neatbots.rl.spaces import METADATA, EnvironmentBase, box

MOST_ENVIRONMENTS = 4096

Seeds = int | Sequence[int | None] | Array | None


class vector_env(EnvironmentBase, VectorEnv):
    """With one map, it gives what `SyncVectorEnv` would of as many `single_env`s, and it is many times faster.

    A session has one level, so with several maps there is one for each, and an environment stays on its map.
    """

    metadata: dict[str, Any] = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        config: str | Path | None = None,
        preset: str | None = None,
        settings: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        mode: ModeName | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        if not (is_whole_number(num_envs) and 1 <= num_envs <= MOST_ENVIRONMENTS):
            raise BadInput(f"a vector environment has from 1 to {MOST_ENVIRONMENTS} environments, not {num_envs!r}")
        step_limit = as_step_limit(max_episode_steps, "max_episode_steps")
        super().__init__(Episodes(1, config, preset, settings, mode, step_limit), render_mode)
        self.num_envs = int(num_envs)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = box(SIGNAL_LIMIT, len(self.observation_names))
        self.single_action_space = box(1.0, len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # Environment n is match n // stride of session n % stride.
        self._stride = min(len(self.episodes.maps), self.num_envs)
        self._sessions: list[Agents] = []
        self._rng = [seeding.np_random()[0] for _ in range(self.num_envs)]
        self._drawn: dict[int, tuple[Match, int]] = {}
        self._steps_left = np.zeros(self.num_envs, int)
        self._everyone = np.ones(self.num_envs, bool)
        self._fitness = np.zeros(self.num_envs)
        self._deaths = np.zeros(self.num_envs, int)

    def __getstate__(self) -> dict[str, Any]:
        """A session's arrays are views of one another, which a copy would part without a word."""
        if self._sessions:
            raise TypeError("a vector environment can be copied or pickled only before its first reset")
        return self.__dict__

    @cached_property
    def single_state_space(self) -> Any:
        return self._state_box()

    @cached_property
    def state_space(self) -> Any:
        return batch_space(self.single_state_space, self.num_envs)

    def _draw(self, number: int) -> Match:
        """Every environment's next episode is drawn at once, since Python is much quicker at work that it repeats."""
        if number not in self._drawn:
            for other in range(self.num_envs):
                if other not in self._drawn:
                    rng = np.random.default_rng(int(self._rng[other].integers(2**62)))
                    self._drawn[other] = self.episodes.draw(rng, other % self._stride)
        match, self._steps_left[number] = self._drawn.pop(number)
        return match

    def _seed(self, seed: Seeds, chosen: Array) -> None:
        """Seed the chosen environments. In the first reset, one that is given no seed takes the configuration's."""
        given = as_seeds(seed, self.num_envs)
        configured = as_seeds(self.first_seed, self.num_envs)
        seeds = [default if own is None else own for own, default in zip(given, configured)]
        self.first_seed = None
        super().reset(seed=seeds[0])
        for number, own in enumerate(seeds):
            if own is not None and chosen[number]:
                self._rng[number] = seeding.np_random(own)[0]
                self._drawn.pop(number, None)

    def reset(self, *, seed: Seeds = None, options: Mapping[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Environment n gets `seed + n`, or `seed[n]` from a sequence. The option `reset_mask` resets only some."""
        chosen = np.asarray((options or {}).get("reset_mask", self._everyone))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool or not (self._sessions or chosen.all()):
            raise BadInput(f"reset_mask is {self.num_envs} booleans, and the first reset is of every environment")
        self._seed(seed, chosen)
        if self._sessions:
            self._restart(chosen, catch_up=True)
        else:
            matches = [self._draw(number) for number in range(self.num_envs)]
            self._sessions = [Agents(self.episodes, matches[first :: self._stride]) for first in range(self._stride)]
        return self._observations(), self._rewards_and_infos(chosen, chosen)[1]

    def _restart(self, chosen: Array, catch_up: bool) -> None:
        numbers = np.flatnonzero(chosen).tolist()
        for number in numbers:
            self._sessions[number % self._stride].restart(number // self._stride, self._draw(number))
        if catch_up:
            for first in {number % self._stride for number in numbers}:
                self._sessions[first].catch_up()

    def _joined(self, parts: Sequence[Array]) -> Array:
        if len(parts) == 1:
            return parts[0]
        whole = np.zeros((self.num_envs, *parts[0].shape[1:]), parts[0].dtype)
        for first, part in enumerate(parts):
            whole[first :: self._stride] = part
        return whole

    def _observations(self) -> Array:
        return self._joined([agents.observations() for agents in self._sessions])

    def _rewards_and_infos(self, new: Array, told: Array) -> tuple[Array, dict[str, Any]]:
        """Returns the rewards since the last call, which are none in a `new` match, and the infos of those `told`."""
        fitness, frags, deaths = map(self._joined, zip(*[agents.totals() for agents in self._sessions]))
        rewards = np.where(new, 0.0, fitness - self._fitness)
        died = (deaths > self._deaths) & ~new
        self._fitness = fitness
        self._deaths = deaths.copy()
        infos = {"frags": frags, "deaths": deaths, "died": died}
        return rewards, infos | {f"_{name}": told.copy() for name in infos}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        signals = as_signals(actions, self.action_space.shape, "the actions")
        ended = self._steps_left <= 0
        if not self._sessions or (self.autoreset_mode is AutoresetMode.DISABLED and ended.any()):
            raise RuntimeError("a match is over, or has not begun; call reset")
        self._steps_left -= 1
        if ended.any():
            self._restart(ended, catch_up=False)
        for first, agents in enumerate(self._sessions):
            agents.step(signals[first :: self._stride])
        observations = self._observations()
        truncations = self._steps_left <= 0
        rewards, infos = self._rewards_and_infos(ended, self._everyone)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and truncations.any():
            observations, infos = self._autoreset(observations, infos, truncations)
        return observations, rewards, np.zeros(self.num_envs, bool), truncations, infos

    def _autoreset(self, last: Array, infos: dict[str, Any], ended: Array) -> tuple[Array, dict[str, Any]]:
        """What the ended matches last gave moves to `final_obs` and `final_info`."""
        final = np.full(self.num_envs, None, object)
        for number in np.flatnonzero(ended):
            final[number] = last[number]
        self._restart(ended, catch_up=True)
        now = self._rewards_and_infos(ended, self._everyone)[1] | {"died": infos["died"] & ~ended}
        final_info = {name: np.where(ended, column, np.zeros_like(column)) for name, column in infos.items()}
        finals = {"final_obs": final, "final_info": final_info}
        return self._observations(), now | finals | {f"_{name}": ended.copy() for name in finals}

    def state(self) -> Array:
        """The whole of each match, for a centralised critic. `state_names` has its columns."""
        if not self._sessions:
            raise RuntimeError("the matches have not begun; call reset")
        return self._joined([self._whole.of(agents.session) for agents in self._sessions])

    def render(self) -> tuple[Array, ...] | None:
        """With `render_mode="rgb_array"`, returns each match as seen from above."""
        if self.render_mode is None or not self._sessions:
            return None
        places = (divmod(number, self._stride) for number in range(self.num_envs))
        return tuple(self._picture(self._sessions[first].session, match) for match, first in places)
