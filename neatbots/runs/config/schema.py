"""The configuration as a whole. The presets are laid over its defaults, and `reflex` changes none of them."""

from bisect import bisect_left
from fnmatch import fnmatchcase
from itertools import accumulate
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from evolution.fixed import gene_count
from evolution.registry import OPTIMISERS
from evolution.settings import GeneticSettings, NeatSettings
from gamebots_client.documents.problems import first_problem, suggest
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.modes import DEATHMATCH, ModeName
from gamebots_client.play.parts import PartSpec
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.maps import generator
from neatbots.fitness import HUMANNESS
from neatbots.players.bot_files import MOST_ROLES, ROLE_NAME, check_roles
from neatbots.players.games import GAMES, Game
from neatbots.players.layout import Layout
from neatbots.runs.config.fields import GOALS, ConfigSection, Motors, Sensors
from neatbots.runs.config.refinement import GENERATED, Refinement
from neatbots.runs.config.sections import (
    HumannessSettings,
    PopulationSettings,
    RoleSettings,
    SessionSettings,
    Stage,
    Validation,
    Variation,
    Weights,
)

VERSION = 1

ARCHIVE = "archive"  # Among a session's opponents, this name stands for the best genome of an earlier generation.

FIRST_TRAINING_LEVEL = 1000  # Generated levels with lower numbers are kept for testing.

GUNS = ["assault_rifle", "shock_rifle", "link_gun", "minigun", "flak_cannon", "rocket_launcher", "lightning_gun"]
SENSORS: list[PartSpec] = ["constants", "target", {"way": {"to": GOALS}}, "condition"]
MOTORS: list[PartSpec] = [
    *["move", "turn", "pitch", "range"],
    {"fire": {"threshold": 0.1}},
    {"wishes": {"to": GOALS}},
    {"weapon_bids": {"weapons": GUNS, "loaded_only": True}},
]
# Frags, damage and deaths decide in the end. Facing and roaming give the first generations,
# which hit nothing, a slope to climb.
FITNESS = {
    "frags": 10.0,
    "damage_dealt": 0.1,
    "deaths": -4.0,
    "misses": -0.15,
    "facing_seconds": 1.5,
    "points_visited": 1.0,
    "wall_bumps": -0.5,
}


class Config(ConfigSection):
    version: Literal[1] = 1
    """Of this file's format."""
    seed: int = Field(default=0, ge=0)
    """All randomness derives from it."""
    generations: int = Field(default=120, ge=1, le=999_999)
    """The total to reach. It may be raised to go on with a run."""
    mode: ModeName = DEATHMATCH
    """The game: deathmatch, team or gather. See docs/teams.md."""
    map: str | None = None
    """Left out, it is DM-Foundry in the simulator, on a server the map that the server is on, and for gather the four
    levels in turn."""
    generated_levels: int = Field(default=0, ge=0, le=24)
    """With no `map`, two rounds in three in the simulator take this many generated levels in turn."""
    sensors: Sensors = Field(default=SENSORS, min_length=1)
    """What a network is told, by name or as a name with options. See docs/parts.md, as for the next two. The
    keys `sensors+`, `motors+` and `fitness+` add to the preset's."""
    motors: Motors = Field(default=MOTORS, min_length=1)
    """What its outputs do."""
    fitness: Weights = FITNESS
    """The weight of each term."""
    roles: dict[Annotated[str, Field(pattern=ROLE_NAME)], RoleSettings] = Field(default={}, max_length=MOST_ROLES)
    """A population for each role, each with its `copies` in a team, and any `sensors`, `motors` and `fitness` of its
    own. They play beside each other's champions, or in deathmatch against each other's best."""
    population: PopulationSettings = PopulationSettings()
    session: SessionSettings = SessionSettings()
    neat: NeatSettings = NeatSettings()
    """The search. This may instead be the path of a neat-python configuration file."""
    genetic: GeneticSettings = GeneticSettings()
    variation: Variation = Variation()
    validation: Validation = Validation()
    humanness: HumannessSettings = HumannessSettings()
    stages: list[Stage] = []
    """Played in order from the first generation. After the last, the configuration applies as it stands."""
    refinement: Refinement = Refinement()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        self._check_mode()
        for one in self.populations():
            one.layout().check()
            one._check_search()
        self._check_signals()
        for one in self.populations():
            one._check_first_stage()
        if self.refinement.after is not None and not (self.refinement.match_kinds() and self.refinement.opponents):
            raise ValueError("refinement needs some opponents, and some batches of duels or of crowds")
        for number, stage in enumerate(self.stages, 1):
            known = list(SessionSettings.model_fields)
            if unknown := sorted(stage.session.keys() - known):
                raise ValueError(f"stage {number} has no key session.{unknown[0]}; {suggest(unknown[0], known)}")
            try:
                self._staged(stage)
            except ValidationError as error:
                raise ValueError(f"stage {number} has session.{first_problem(error)}") from None
        for session in [phase.session for phase in self.phases()]:
            if session.allies and not self.game.has_rival_teams:
                raise ValueError("session.allies are for mode: team")
            players = self._players_in(session)
            if players > MAX_PLAYERS and not self.game.has_own_enemies:
                raise ValueError(f"a match would have {players} players, and the game takes {MAX_PLAYERS}")
            if ARCHIVE in (*session.opponents, *session.allies) and not self.neat.archive_size:
                raise ValueError("to play against the archive, set neat.archive_size")
        return self

    def _check_mode(self) -> None:
        check_roles(self.mode, list(self.roles))
        fixed = self.game.roles
        if fixed and any(role.copies != fixed[name] for name, role in self.roles.items()):
            copies = [f"{count} {'copy' if count == 1 else 'copies'} of the {name}" for name, count in fixed.items()]
            raise ValueError(f"{self.game.title} has {' and '.join(copies)}")
        if not (self.game.has_teams or self.roles):
            return
        if self.refinement.after is not None:
            raise ValueError("refinement is for one bot in deathmatch, so it takes no other mode and no roles")
        if self.population.kind.continuous:
            raise ValueError(f"{self.population.optimiser} plays one long deathmatch, so it takes no mode and no roles")

    def _players_in(self, session: SessionSettings) -> int:
        copies = [role.copies for role in self.roles.values()]
        if self.game.has_teams:
            return (sum(copies) or session.team_size) + len(session.allies) + len(session.opponents)
        rivals = max(copies) if len(copies) > 1 else 0
        return self.genomes_per_match(session) + rivals + len(session.opponents)

    def _check_search(self) -> None:
        rules = self.population
        if rules.genome not in rules.kind.genomes:
            able = " or ".join(sorted(name for name, kind in OPTIMISERS.items() if rules.genome in kind.genomes))
            evolves = " and ".join(rules.kind.genomes)
            raise ValueError(f"{rules.optimiser} evolves only {evolves} genomes; set population.optimiser to {able}")
        if self.neat.archive_size and self.neat.archive_rate and not rules.kind.breeds_with_archive:
            raise ValueError(f"{rules.optimiser} keeps no archive to breed with; set neat.archive_rate to 0")
        weights = [self.fitness, *[stage.fitness or {} for stage in self.stages]]
        if rules.kind.continuous and any(HUMANNESS in one for one in weights):
            raise ValueError(f"{rules.optimiser} plays one long match, so it cannot have {HUMANNESS} in its fitness")
        if rules.genome != "neat":
            inputs, outputs = self.layout().names()
            gene_count(rules.genome, len(inputs), len(outputs), self.genetic.hidden)

    def _check_signals(self) -> None:
        signals = [name for one in self.populations() for side in one.layout().names() for name in side]
        for number, stage in enumerate(self.stages, 1):
            for pattern in stage.signals:
                if not any(fnmatchcase(name, pattern) for name in signals):
                    hint = suggest(pattern, list(dict.fromkeys(signals)))
                    raise ValueError(f"no sensor or motor has the signal {pattern!r} in stage {number}; {hint}")

    def _check_first_stage(self) -> None:
        inputs, outputs = self.layout().names()
        closed = self.closed_at(1)
        if len(closed[0]) == len(inputs) or len(closed[1]) == len(outputs):
            raise ValueError("the first stage's signals must have at least one sensor's and one motor's")

    def closed_at(self, generation: int) -> tuple[set[int], set[int]]:
        """The places of the sensors' and of the motors' signals that have not come in by this generation."""
        reached = self._stages_up_to(generation)
        if not reached or not any(stage.signals for stage in self.stages):
            return set(), set()
        patterns = [pattern for stage in reached for pattern in stage.signals]
        inputs, outputs = (
            {place for place, name in enumerate(names) if not any(fnmatchcase(name, one) for one in patterns)}
            for names in self.layout().names()
        )
        return inputs, outputs

    def _stages_up_to(self, generation: int) -> list[Stage]:
        """Return this generation's stage, after those before it. A generation after the last stage has none."""
        ends = list(accumulate(stage.generations for stage in self.stages))
        place = bisect_left(ends, generation)
        return self.stages[: place + 1] if place < len(ends) else []

    def generated_maps(self, least: int = 0) -> list[str]:
        numbers = [derive_seed(self.seed, "level", place) % 10**6 for place in range(max(self.generated_levels, least))]
        return [generator.NAME.format(FIRST_TRAINING_LEVEL + number) for number in numbers]

    @property
    def judges_humanness(self) -> bool:
        if self.refinement.after is not None and HUMANNESS in self.refinement.reward:
            return True
        return any(HUMANNESS in phase.fitness for population in self.populations() for phase in population.phases())

    def map_alone(self, turn: int) -> str:
        """Where bots play alone to be judged, in the generation or the update with this number."""
        rounds, place = divmod(turn, len(self.humanness.maps))
        name = self.humanness.maps[place]
        levels = self.generated_maps(least=1)
        return levels[rounds % len(levels)] if name == GENERATED else name

    @property
    def game(self) -> Game:
        return GAMES[self.mode]

    @property
    def test_map(self) -> str | None:
        return self.validation.map or self.map

    def layout(self) -> Layout:
        return Layout(self.sensors, self.motors)

    def genomes_per_match(self, session: SessionSettings) -> int:
        return self.population.size if self.population.kind.continuous else min(session.genomes, self.population.size)

    def populations(self) -> list[Self]:
        """The configuration of each population of the run. The first is the one whose champion is the run's."""
        return [self._for_role(name, number) for number, name in enumerate(self.roles)] or [self]

    def _for_role(self, name: str, number: int) -> Self:
        own = {key: value for key, value in self.roles[name] if value is not None and key != "copies"}
        seed = derive_seed(self.seed, "role", name) if number else self.seed
        return self.model_copy(update=own | {"seed": seed, "roles": {name: self.roles[name]} | self.roles})

    @property
    def role(self) -> str:
        """In the configuration of a population, this is its role, if there are roles."""
        return next(iter(self.roles), "")

    @property
    def team_size(self) -> int:
        """The champion is tested in a team of this many, against as many opponents."""
        return min(sum(role.copies for role in self.roles.values()) or self.session.team_size, MAX_PLAYERS // 2)

    def round_maps(self) -> list[str | None]:
        """A genome's matches take these in turn."""
        return [*self.game.maps(self.map), *self.session.other_maps]

    def test_maps(self) -> list[str | None]:
        return self.game.maps(self.test_map)

    def _staged(self, stage: Stage) -> Self:
        session = SessionSettings.model_validate(self.session.model_dump() | stage.session)
        changes = {"map": stage.map or self.map, "session": session, "fitness": stage.fitness or self.fitness}
        return self.model_copy(update=changes)

    def is_refined_at(self, generation: int) -> bool:
        return self.refinement.after is not None and generation > self.refinement.after

    def at_generation(self, generation: int) -> Self:
        """Returns the configuration with the stage of this generation, counted from 1, applied."""
        if self.is_refined_at(generation):
            return self.model_copy(update={"fitness": self.refinement.reward})
        reached = self._stages_up_to(generation)
        return self._staged(reached[-1]) if reached else self

    def phases(self) -> list[Self]:
        return [self, *map(self._staged, self.stages)]

    def maps(self) -> list[str | None]:
        """Returns every map that training plays on."""
        played = [name for phase in self.phases() for name in phase.round_maps()]
        if self.refinement.after is not None and self.map is None:
            played += [name for one in self.refinement.match_kinds().values() for name in one.maps if name != GENERATED]
        if self.validation.every:
            played += self.test_maps()
        return list(dict.fromkeys(played))
