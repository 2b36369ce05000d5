"""A run's trade-offs: its first and last parents, tested again under the same conditions and compared as fronts."""

from dataclasses import dataclass

from evolution import pareto
from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from neatbots.arenas.arena import Arena
from neatbots.errors import BadInput
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.evaluators import score_in_matches
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule


@dataclass(frozen=True)
class Front:
    generation: int
    genomes: list[Genome]  # No other genome of their generation dominates these. They have their new scores.
    indicators: pareto.Indicators


def front_of(genomes: list[Genome], weights: dict[str, float]) -> list[Genome]:
    """The fittest first."""
    kept = pareto.on_front(pareto.objectives_of([genome["scores"] for genome in genomes], weights))
    return sorted((one for one, on in zip(genomes, kept) if on), key=lambda genome: -genome["scores"]["fitness"])


def _evolved(run: RunFolder, config: Config) -> list[int]:
    return [number for number in run.generation_numbers() if not config.is_refined_at(number)]


def last_conditions(run: RunFolder, map_name: str | None, matches: int, seconds: float | None) -> Config:
    """Returns the last generation's settings, with each genome alone among the fixed opponents and on new seeds."""
    config = run.read_config()
    numbers = _evolved(run, config)
    if not numbers:
        raise BadInput(f"{run.path} has not finished a generation of evolution yet")
    config = config.at_generation(numbers[-1])
    opponents = [name for name in config.session.opponents if name != ARCHIVE]
    changes = {"genomes": 1, "matches": matches, "seconds": seconds or config.session.seconds, "other_maps": []}
    changes["opponents"] = opponents or [config.validation.against] * config.validation.opponents
    return config.model_copy(
        update={
            "seed": derive_seed(config.seed, "front"),
            "map": map_name or config.map,
            "session": config.session.model_copy(update=changes),
        }
    )


def retest(run: RunFolder, config: Config, arena: Arena) -> tuple[Front, Front]:
    """`config` is from `last_conditions`."""
    numbers = _evolved(run, config)
    opponents = OpponentPool.of(config.session.opponents)
    schedule, tested = Schedule(config, 1, {config.map: arena.find_map(config.map)}, opponents), []
    for number in (numbers[0], numbers[-1]):
        parents = run.read_generation(number).parents()
        scores = score_in_matches(parents, schedule, arena).scores
        tested.append(front_of([genome | {"scores": one} for genome, one in zip(parents, scores)], config.fitness))
    points = [pareto.objectives_of([genome["scores"] for genome in front], config.fitness) for front in tested]
    first, last = map(Front, (numbers[0], numbers[-1]), tested, pareto.indicators(points))
    return first, last
