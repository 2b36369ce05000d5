"""What every environment shares: its configuration, and the match that each episode plays."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gamebots_client.play.match import EXTERNAL, Match
from gamebots_client.play.modes import ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.errors import BadInput
from neatbots.players.games import GAMES
from neatbots.rl.checks import is_whole_number
from neatbots.runs.config.schema import ARCHIVE
from neatbots.runs.paths import resolve_config
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule

# The preset used when there is no other and no file. It is fixed, because the version `v0` promises stable spaces.
SPACES_PRESET = "reflex"


class Episodes:
    """An environment's configuration, from which it draws the match of each episode."""

    def __init__(
        self,
        agents: int,
        config: str | Path | None,
        preset: str | None,
        settings: Mapping[str, Any] | None,
        mode: ModeName | None,
        step_limit: int | None = None,
    ) -> None:
        if not is_whole_number(agents):
            raise BadInput(f"agents should be a whole number, not {agents!r}")
        self._step_limit = step_limit
        usual = SPACES_PRESET if config is None else None
        if usual and mode in GAMES and GAMES[mode].has_flags:  # The usual sensors know nothing of flags.
            usual = GAMES[mode].preset
        self.config = resolve_config(config, preset, settings, usual, mode=mode)
        if self.config.game.has_own_enemies or self.config.roles:
            raise BadInput(
                "this environment plays deathmatch, team deathmatch and capture the flag, and its agents have no roles"
            )
        others = [*self.config.session.allies, *self.config.session.opponents]
        if not 1 <= agents <= MAX_PLAYERS - len(others) or ARCHIVE in others:
            raise BadInput(
                f"a match takes from one agent to {MAX_PLAYERS} players in all, and an environment cannot have the "
                "opponent archive"
            )
        self.agents = agents
        self.seats = agents + len(others)
        self.layout = self.config.layout()
        # Like other environments, it is unseeded unless the configuration or `reset` gives it a seed.
        self.first_seed = self.config.seed if self.config.seed or "seed" in (settings or {}) else None
        maps = {name: name or self.config.game.default_map for name in self.config.maps()}
        session = self.config.session.model_copy(update={"duels": 0})  # An episode always has all its seats.
        self._schedule = Schedule(self.config.model_copy(update={"session": session}), 1, maps, OpponentPool.of(others))
        self.maps = [maps[name] for name in self.config.round_maps()]
        # Only a match's seed and conditions change from one episode to the next.
        self._plans = [self._plan(number) for number in range(len(self.maps))]

    def _plan(self, map_number: int) -> Match:
        match = self._schedule.match([{"id": number} for number in range(self.agents)], map_number)
        seats = [replace(seat, player=EXTERNAL) for seat in match.seats[: self.agents]]
        return replace(match, seats=(*seats, *match.seats[self.agents :]))

    def draw(self, rng: np.random.Generator, map_number: int | None = None) -> tuple[Match, int]:
        """Return an episode's match, in which the agents have the first seats, and its number of steps."""
        run_seed = int(rng.integers(2**62))
        if map_number is None:
            map_number = int(rng.integers(len(self.maps)))
        plan = self._plans[map_number]
        seed, conditions = self._schedule.seed_and_conditions(run_seed, map_number)
        period = conditions.batch_period
        match = replace(plan, seed=seed, seconds=plan.seconds + 2 * period, conditions=conditions, cut_short=False)
        steps = int(plan.seconds / period)
        return match, min(steps, self._step_limit or steps)
