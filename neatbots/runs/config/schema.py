"""The schema of a whole configuration. Each preset overrides some of its defaults, and `reflex` overrides none."""

from bisect import bisect_left
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from evolution.fixed import gene_count
from evolution.genome import Closed
from evolution.registry import OPTIMISERS
from evolution.settings import GeneticSettings, NeatSettings
from gamebots_client.documents.problems import first_problem, suggest
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.modes import DEATHMATCH, MOST_ROLES, ROLE_NAME, ModeName
from gamebots_client.play.parts import PartSpec
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.maps import compact_generator
from neatbots.fitness import HUMANNESS
from neatbots.players.bot_files import check_roles
from neatbots.players.games import GAMES, Game
from neatbots.players.layout import Layout
from neatbots.runs.config.fields import GOALS, ConfigSection, Motors, Sensors
from neatbots.runs.config.open_links import closed_after, matching
from neatbots.runs.config.refinement import COMPACT, DRAWN_MAPS, GENERATED, Refinement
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
# Frags, damage and deaths decide in the end. The first generations hit nothing, so facing an enemy and exploring are
# rewarded too, which lets selection tell those genomes apart.
FITNESS = {
    "frags": 10.0,
    "damage_dealt": 0.1,
    "deaths": -4.0,
    "misses": -0.15,
    "facing_seconds": 1.5,
    "points_visited": 1.0,
    "wall_bumps": -0.5,
}
# The settings of NEAT that a stage may change. The others shape the population that is already there.
STAGED_NEAT_KEYS = [
    *["mutate_rate", "mutate_power", "proportional", "replace_rate", "weight_deviation"],
    *["add_link_rate", "delete_link_rate", "add_node_rate", "delete_node_rate"],
    *["crossover_rate", "blend_rate", "mixing", "link_cost"],
]


def _changed(section: BaseModel, changes: dict[str, Any]) -> BaseModel:
    return section.model_validate(section.model_dump() | changes) if changes else section


class Config(ConfigSection):
    """Everything that decides a training run, with a field for each key of a configuration file."""

    version: Literal[1] = 1
    """The version of the configuration's format."""
    seed: int = Field(default=0, ge=0)
    """The seed from which all of the run's randomness is derived."""
    generations: int = Field(default=120, ge=1, le=999_999)
    """The total number of generations to reach. Raise it to continue a finished run."""
    mode: ModeName = DEATHMATCH
    """The game to play: deathmatch, team deathmatch, Defend and Gather, or capture the flag.

    See docs/reference/games.md.
    """
    map: str | None = None
    """The level to train on, as a built-in name or a path.

    If it is not set, a server plays the level that it is on. The simulator plays DM-Foundry, or CTF-Outpost in capture
    the flag, or the four levels of Defend and Gather in turn.
    """
    generated_levels: int = Field(default=0, ge=0, le=24)
    """How many generated levels to train on as well, when `map` is not set.

    In the simulator, two thirds of training's matches are then played on these levels, which take turns.
    """
    sensors: Sensors = Field(default=SENSORS, min_length=1)
    """The sensors, whose signals are the network's inputs. Each is a name, or a name with its options.

    The key `sensors+` adds to the preset's list. See docs/reference/sensors.md.
    """
    motors: Motors = Field(default=MOTORS, min_length=1)
    """The motors, which turn the network's outputs into actions. Each is a name, or a name with its options.

    The key `motors+` adds to the preset's list. See docs/reference/motors.md.
    """
    fitness: Weights = FITNESS
    """The weight of each fitness term. A genome's fitness is the weighted sum of its terms.

    The key `fitness+` adds to the preset's terms. See docs/reference/fitness-terms.md.
    """
    roles: dict[Annotated[str, Field(pattern=ROLE_NAME)], RoleSettings] = Field(default={}, max_length=MOST_ROLES)
    """The roles, by name. Each role evolves in a population of its own.

    In a game with teams, a genome plays beside the champions of the other roles. In deathmatch, it plays against their
    best genomes.
    """
    population: PopulationSettings = PopulationSettings()
    """The size of the population, and the optimiser that evolves it."""
    session: SessionSettings = SessionSettings()
    """The matches in which the genomes are scored."""
    neat: NeatSettings = NeatSettings()
    """The settings of NEAT: the first genomes, mutation, crossover, selection and species.

    In place of its keys, `neat` may give the path of a neat-python configuration file.
    """
    genetic: GeneticSettings = GeneticSettings()
    """The settings of the plain genetic algorithm `ga`, and of the genomes `table` and `layers`."""
    variation: Variation = Variation()
    """How much the simulator's timing and physics vary between training matches.

    Each simulated match draws each value from its range, so that bots do not come to depend on our guesses about the
    real game. A single number fixes the value.
    """
    validation: Validation = Validation()
    """The champion's test, in which the best few genomes and the champion play fixed opponents.

    The test decides which genome is the run's champion. See docs/explanation/neat.md.
    """
    humanness: HumannessSettings = HumannessSettings()
    """The matches in which a bot plays alone in the simulator, to be judged on how human it looks.

    They are played only if the fitness, or the reward of refinement, has the term `humanness`.
    """
    stages: list[Stage] = []
    """The stages of the run, which are played in order from the first generation.

    Each stage changes some settings for a number of generations. After the last stage, the rest of the configuration
    applies as it stands.
    """
    refinement: Refinement = Refinement()
    """Refinement, in which gradients (PPO) take over from evolution and go on training the champion.

    It needs the extra `refine`, and runs only in the simulator. See docs/explanation/refinement.md.
    """

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        self._check_mode()
        for one in self.populations():
            one.layout().check()
            one._check_search()
        self._check_signals()
        for one in self.populations():
            one._check_stages()
        if self.refinement.after is not None and not (self.refinement.match_kinds() and self.refinement.opponents):
            raise ValueError(
                "refinement has no matches to play; name some refinement.opponents, and set refinement.duels.batches "
                "or refinement.crowds.batches above 0"
            )
        for number, stage in enumerate(self.stages, 1):
            self._check_stage_keys(number, "session", stage.session, list(SessionSettings.model_fields))
            self._check_stage_keys(number, "neat", stage.neat, STAGED_NEAT_KEYS)
        for session in [phase.session for phase in self.phases()]:
            if session.allies and not self.game.has_rival_teams:
                raise ValueError(
                    "session.allies are for a game of two teams; set mode to team or ctf, or leave the allies out"
                )
            players = self._players_in(session)
            if players > MAX_PLAYERS and not self.game.has_own_enemies:
                raise ValueError(f"a match would have {players} players, and the game takes at most {MAX_PLAYERS}")
            if session.duels and (self.game.has_teams or self.population.kind.continuous):
                raise ValueError("session.duels are for deathmatch in generations; set session.duels to 0")
            if ARCHIVE in session.other_players() and not self.neat.archive_size:
                raise ValueError("to play against the archive, set neat.archive_size")
        return self

    def _check_stage_keys(self, number: int, section: str, changes: dict[str, Any], known: list[str]) -> None:
        if unknown := sorted(changes.keys() - known):
            raise ValueError(f"stage {number} has no key {section}.{unknown[0]}; {suggest(unknown[0], known)}")
        try:
            _changed(getattr(self, section), changes)
        except ValidationError as error:
            raise ValueError(f"stage {number} has {section}.{first_problem(error)}") from None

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
        layouts = [one.layout().names() for one in self.populations()]
        inputs = [name for names in layouts for name in names.inputs]
        outputs = [name for names in layouts for name in names.outputs]
        for number, stage in enumerate(self.stages, 1):
            for family, patterns, signals in (
                ("sensor or motor", stage.signals, inputs + outputs),
                ("motor", [*stage.links, *stage.settled], outputs),
                ("sensor", stage.link_sources(), inputs),
            ):
                for pattern in patterns:
                    if not matching(signals, [pattern]):
                        hint = suggest(pattern, list(dict.fromkeys(signals)))
                        raise ValueError(f"no {family} has the signal {pattern!r} in stage {number}; {hint}")

    def _check_stages(self) -> None:
        inputs, outputs = self.layout().names()
        closed = self.closed_at(1)
        if len(closed.inputs) == len(inputs) or len(closed.outputs) == len(outputs):
            raise ValueError("the first stage's signals must include at least one sensor signal and one motor signal")
        for number, end in enumerate(accumulate(stage.generations for stage in self.stages), 1):
            if len(self.closed_at(end).outputs) == len(outputs):
                raise ValueError(f"stage {number} has settled every motor signal, so nothing is left to evolve")

    def closed_at(self, generation: int) -> Closed:
        """Return the signals and links that no stage has brought in by this generation."""
        reached = self.stages_begun(generation)
        if not reached or not any(stage.patterns() for stage in self.stages):
            return Closed()
        return closed_after(reached, self.layout().names())

    def stages_begun(self, generation: int) -> list[Stage]:
        """Return the stages up to and including this generation's, or none if it comes after the last stage."""
        ends = list(accumulate(stage.generations for stage in self.stages))
        place = bisect_left(ends, generation)
        return self.stages[: place + 1] if place < len(ends) else []

    def generated_maps(self, least: int = 0, kind: str = GENERATED) -> list[str]:
        """Return the names of the run's generated or compact levels, which its seed decides, and at least `least`."""
        numbers = [derive_seed(self.seed, "level", place) % 10**6 for place in range(max(self.generated_levels, least))]
        name = compact_generator.NAME if kind == COMPACT else self.game.generated_name
        return [name.format(FIRST_TRAINING_LEVEL + number) for number in numbers]

    @property
    def judges_humanness(self) -> bool:
        """Whether any fitness of the run, or the reward of its refinement, has the term `humanness`."""
        if self.refinement.after is not None and HUMANNESS in self.refinement.reward:
            return True
        return any(HUMANNESS in phase.fitness for population in self.populations() for phase in population.phases())

    def map_alone(self, turn: int) -> str:
        """Return the map on which bots play alone to be judged, in the generation or update numbered `turn`."""
        rounds, place = divmod(turn, len(self.humanness.maps))
        name = self.humanness.maps[place]
        if name not in DRAWN_MAPS:
            return name
        levels = self.generated_maps(least=1, kind=name)
        return levels[rounds % len(levels)]

    @property
    def game(self) -> Game:
        """The game that `mode` names."""
        return GAMES[self.mode]

    @property
    def test_map(self) -> str | None:
        """The map of the champion's test, or None for the game's usual one."""
        return self.validation.map or self.map

    @property
    def duel_map(self) -> str:
        """The map of the genomes' duels."""
        return self.map or self.session.duel_map

    def layout(self) -> Layout:
        """Return the sensors and motors of the run's networks."""
        return Layout(self.sensors, self.motors)

    def genomes_per_match(self, session: SessionSettings) -> int:
        """Return how many genomes share a deathmatch. Under real-time NEAT, the whole population does."""
        return self.population.size if self.population.kind.continuous else min(session.genomes, self.population.size)

    def populations(self) -> list[Self]:
        """Return a configuration for each role's population, or just this one if there are no roles.

        The first population is the one whose champion is the run's.
        """
        return [self._for_role(name, number) for number, name in enumerate(self.roles)] or [self]

    def _for_role(self, name: str, number: int) -> Self:
        own = {key: value for key, value in self.roles[name] if value is not None and key != "copies"}
        seed = derive_seed(self.seed, "role", name) if number else self.seed
        return self.model_copy(update=own | {"seed": seed, "roles": {name: self.roles[name]} | self.roles})

    @property
    def role(self) -> str:
        """The role of a configuration that `populations` returned. It is empty if the run has no roles."""
        return next(iter(self.roles), "")

    @property
    def team_size(self) -> int:
        """The size of the champion's team in its test. The other team is as large."""
        return min(sum(role.copies for role in self.roles.values()) or self.session.team_size, MAX_PLAYERS // 2)

    def round_maps(self) -> list[str | None]:
        """Return the maps that a genome's matches take in turn. None stands for the usual map."""
        return [*self.game.maps(self.map), *self.session.other_maps]

    def played_maps(self) -> list[str | None]:
        """Return the maps of all of a generation's matches, including any duels."""
        return [*self.round_maps(), *([self.duel_map] if self.session.duels else [])]

    def test_maps(self) -> list[str | None]:
        """Return the maps that the matches of the champion's test take in turn."""
        return self.game.maps(self.test_map)

    def _staged(self, stage: Stage) -> Self:
        sections = {"session": _changed(self.session, stage.session), "neat": _changed(self.neat, stage.neat)}
        return self.model_copy(
            update={"map": stage.map or self.map, "fitness": stage.fitness or self.fitness} | sections
        )

    def is_refined_at(self, generation: int) -> bool:
        """Return whether this generation is trained by gradients, and not by evolution."""
        return self.refinement.after is not None and generation > self.refinement.after

    def at_generation(self, generation: int) -> Self:
        """Return the configuration as it applies in a generation, counted from 1, with its stage's changes."""
        if self.is_refined_at(generation):
            return self.model_copy(update={"fitness": self.refinement.reward})
        reached = self.stages_begun(generation)
        return self._staged(reached[-1]) if reached else self

    def phases(self) -> list[Self]:
        """Return this configuration, followed by the one that applies in each stage."""
        return [self, *map(self._staged, self.stages)]

    def maps(self) -> list[str | None]:
        """Return every map that the run trains or tests on. None stands for the usual map."""
        played = [name for phase in self.phases() for name in phase.played_maps()]
        if self.refinement.after is not None and self.map is None:
            played += [
                name for one in self.refinement.match_kinds().values() for name in one.maps if name not in DRAWN_MAPS
            ]
        if self.validation.every:
            played += self.test_maps()
        return list(dict.fromkeys(played))
