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
    """A Gymnasium vector environment: many matches at once, each with one agent.

    With one map, it gives the same results as a `SyncVectorEnv` of as many `single_env`s, but is much faster,
    because all the matches are played in one session. With several maps, each environment stays on one of them. Matches
    end at different steps, since each has its own tick length. A fitness term of a whole team, or one of your own, is
    computed match by match and slows it down.

    Args:
        num_envs: The number of matches, from 1 to 4,096.
        config: A YAML configuration file, which supplies the sensors, motors, fitness, maps, opponents and match
            length. None uses the preset alone.
        preset: The preset that the configuration starts from. With neither a preset nor a file it is "reflex", so that
            the default spaces of `v0` stay fixed.
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 120}`. They override the file
            and the preset. A "seed" here, or one other than 0 in the file, seeds the first `reset`.
        render_mode: "rgb_array" to have `render` draw the match from above, or None for no pictures.
        mode: The game: "deathmatch", or "team" or "ctf", in which the agents and `session.allies` form one team. None
            means the configuration's game.
        autoreset_mode: When a match that has ended starts again, as a Gymnasium `AutoresetMode` or its value:
            "NextStep", "SameStep", or "Disabled" to leave that to `reset`.
        max_episode_steps: The number of steps after which an episode is truncated, if its match has not ended by then.
            None means no limit.

    Attributes:
        single_observation_space: The space of one match's observations: a `Box` from -5 to 5.
        single_action_space: The space of one match's actions: a `Box` from -1 to 1.
        observation_space: The space of a batch of observations, with a row for each match.
        action_space: The space of a batch of actions, with a row for each match.
        metadata: The environment's name, its render modes, its frames a second and its `autoreset_mode`.
        observation_names: The name of the sensor signal in each column of an observation.
        action_names: The name of the motor signal in each column of an action.

    Raises:
        BadInput: If the configuration is wrong, has roles or plays Defend and Gather, or an argument is out of range.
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
        # A session has one level, so there is one for each map. Environment n is match n // stride of session n %
        # stride.
        self._stride = min(len(self.episodes.maps), self.num_envs)
        self._sessions: list[Agents] = []
        self._rng = [seeding.np_random()[0] for _ in range(self.num_envs)]
        self._drawn: dict[int, tuple[Match, int]] = {}
        self._steps_left = np.zeros(self.num_envs, int)
        self._everyone = np.ones(self.num_envs, bool)
        self._fitness = np.zeros(self.num_envs)
        self._deaths = np.zeros(self.num_envs, int)

    def __getstate__(self) -> dict[str, Any]:
        """Refuse a copy after the first reset, since copying would silently unlink the session's array views."""
        if self._sessions:
            raise TypeError("a vector environment can be copied or pickled only before its first reset")
        return self.__dict__

    @cached_property
    def single_state_space(self) -> Any:
        """The space of one match's row of `state`: a `Box` with a column for each of `state_names`."""
        return self._state_box()

    @cached_property
    def state_space(self) -> Any:
        """The space of `state`, with a row for each match."""
        return batch_space(self.single_state_space, self.num_envs)

    def _draw(self, number: int) -> Match:
        """Return an environment's next match. All are drawn in one batch, which is quicker than one at a time."""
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
        """Start new matches in all the environments, or in some of them.

        Args:
            seed: One seed, with which environment n gets `seed + n`, or a list or array with a seed for each
                environment. None continues the current random sequences.
            options: Its key "reset_mask" may hold a boolean for each environment, to reset only those that are True.
                The first reset must include them all.

        Returns:
            The observations, with a row for each environment, and the infos.

        Raises:
            BadInput: If the seeds or the mask are wrong.
        """
        chosen = np.asarray((options or {}).get("reset_mask", self._everyone))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool or not (self._sessions or chosen.all()):
            raise BadInput(
                f"reset_mask should be {self.num_envs} booleans, and the first reset must include every environment"
            )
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
        """Return the rewards since the last call, which are 0 in a `new` match, and the infos of the `told` matches."""
        fitness, frags, deaths = map(self._joined, zip(*[agents.totals() for agents in self._sessions]))
        rewards = np.where(new, 0.0, fitness - self._fitness)
        died = (deaths > self._deaths) & ~new
        self._fitness = fitness
        self._deaths = deaths.copy()
        infos = {"frags": frags, "deaths": deaths, "died": died}
        return rewards, infos | {f"_{name}": told.copy() for name in infos}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one tick of every match.

        Args:
            actions: A row for each environment, with a number for each of `action_names`. Numbers outside the range
                from -1 to 1 are clipped.

        Returns:
            The observations, rewards, terminations (always False), truncations and infos. The infos have the arrays
            `frags`, `deaths` and `died`. With "SameStep", the last values of a match that ended are in `final_obs` and
            `final_info`.

        Raises:
            BadInput: If the actions have the wrong shape or a NaN. The matches are left as they were.
            RuntimeError: If the matches have not begun, or one is over while `autoreset_mode` is "Disabled".
        """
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
        """Restart the ended matches within this step, and move their last values to `final_obs` and `final_info`."""
        final = np.full(self.num_envs, None, object)
        for number in np.flatnonzero(ended):
            final[number] = last[number]
        self._restart(ended, catch_up=True)
        now = self._rewards_and_infos(ended, self._everyone)[1] | {"died": infos["died"] & ~ended}
        final_info = {name: np.where(ended, column, np.zeros_like(column)) for name, column in infos.items()}
        finals = {"final_obs": final, "final_info": final_info}
        return self._observations(), now | finals | {f"_{name}": ended.copy() for name in finals}

    def state(self) -> Array:
        """Return the whole of each match as a vector, for a centralised critic.

        The state has every player's position, motion, health, weapons and score, eight projectiles, the items' timers
        and the lifts. No bot could know this much, so keep it from the policy.

        Returns:
            A row for each environment, with a value for each of `state_names`.

        Raises:
            RuntimeError: If the matches have not begun.
        """
        if not self._sessions:
            raise RuntimeError("the matches have not begun; call reset")
        return self._joined([self._whole.of(agents.session) for agents in self._sessions])

    def render(self) -> tuple[Array, ...] | None:
        """Draw each match from above.

        Returns:
            An RGB image of 512 by 512 pixels for each environment. It is None without `render_mode="rgb_array"`, and
            before the first `reset`.
        """
        if self.render_mode is None or not self._sessions:
            return None
        places = (divmod(number, self._stride) for number in range(self.num_envs))
        return tuple(self._picture(self._sessions[first].session, match) for match, first in places)
