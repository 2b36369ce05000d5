"""Finds a run's first and last Pareto fronts, by testing both generations' parents under the same conditions."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any

from evolution import pareto
from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from neatbots.arenas.arena import Arena
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.plurals import count_of
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.evaluators import score_in_matches
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule


@dataclass(frozen=True, repr=False)
class Front:
    """The Pareto front of one generation's parents: those that no other parent beats on every objective.

    Attributes:
        generation: The generation's number.
        genomes: The genomes on the front, with their `scores` from the new matches. The fittest is first.
        indicators: The front's `hypervolume` (higher is better), `epsilon_additive` and `epsilon_multiplicative` (lower
            is better).
    """

    generation: int
    genomes: list[Genome]
    indicators: pareto.Indicators

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each genome, with its `id` and its scores."""
        return [{"id": genome["id"], **genome["scores"]} for genome in self.genomes]

    def __repr__(self) -> str:
        return f"<Front of {count_of(len(self.genomes), 'genome')} in generation {self.generation}, {self.indicators}>"


def front_of(genomes: list[Genome], weights: dict[str, float]) -> list[Genome]:
    """Return the genomes that no other dominates, with the fittest first."""
    kept = compress(genomes, pareto.on_front(_objectives(genomes, weights)))
    return sorted(kept, key=lambda genome: -genome["scores"]["fitness"])


def _objectives(genomes: list[Genome], weights: dict[str, float]) -> pareto.Points:
    return pareto.objectives_of([genome["scores"] for genome in genomes], weights)


def _evolved_generations(run: RunFolder, config: Config) -> list[int]:
    numbers = [number for number in run.generation_numbers() if not config.is_refined_at(number)]
    if not numbers:
        raise BadInput(f"{run.path} has not finished a generation of evolution yet")
    return numbers


def last_conditions(run: RunFolder, map_name: str | None, matches: int, seconds: float | None) -> Config:
    """Return the last generation's settings, with each genome alone among the fixed opponents and on new seeds."""
    config = run.read_config()
    config = config.at_generation(_evolved_generations(run, config)[-1])
    opponents = [name for name in config.session.opponents if name != ARCHIVE]
    changes = {
        "genomes": 1,
        "matches": matches,
        "duels": 0,
        "seconds": seconds or config.session.seconds,
        "other_maps": [],
        "opponents": opponents or [config.validation.against] * config.validation.opponents,
    }
    session = config.session.model_copy(update=changes)
    seed = derive_seed(config.seed, "front")
    return config.model_copy(update={"seed": seed, "map": map_name or config.map, "session": session})


def retest(
    run: RunFolder, config: Config, arena: Arena, on_generation: Callable[[], None] = lambda: None
) -> tuple[Front, Front]:
    """Test the parents of the first and the last generation again. `config` is from `last_conditions`."""
    evolved = _evolved_generations(run, config)
    numbers = evolved[0], evolved[-1]
    schedule = Schedule(config, 1, {config.map: arena.find_map(config.map)}, OpponentPool.of(config.session.opponents))
    fronts = []
    for number in numbers:
        parents = run.read_generation(number).parents()
        scores = score_in_matches(parents, schedule, arena).scores
        fronts.append(front_of([genome | {"scores": own} for genome, own in zip(parents, scores)], config.fitness))
        on_generation()
    indicators = pareto.indicators([_objectives(front, config.fitness) for front in fronts])
    first, last = map(Front, numbers, fronts, indicators)
    return first, last


def genome_as_bot(run: RunFolder, config: Config, genome_id: int, name: str) -> Bot:
    """Return one genome of the last generation that was evolved, which is the generation of the last front."""
    saved = run.read_generation(_evolved_generations(run, config)[-1])
    for genome in saved.genomes:
        if genome["id"] == genome_id:
            return Bot(name, saved.layout.describe(genome), {"run": run.name, "generation": saved.generation})
    raise BadInput(f"generation {saved.generation} has no genome {genome_id}; leave out `pick=` to list the front")
