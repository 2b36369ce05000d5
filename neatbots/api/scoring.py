"""Scores genomes for a search that runs in the user's own loop."""

import os
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, SkipValidation

from gamebots_client.documents.problems import suggest
from gamebots_client.scripting import ScriptedBot
from neatbots.api.arguments import BotLike, PathLike, Plugins, Settings, Workers, checked
from neatbots.api.results import StampedResult
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.stamps import stamp_call
from neatbots.training.genome_shape import GenomeShape
from neatbots.training.scoring import cached_config, partners_of, population_of, score_batch

Column = NDArray[np.float64]


class BatchScores(StampedResult, eq=False):
    """What `score` found. Every array has a value for each genome, in the order in which they were given.

    Attributes:
        fitness: The weighted sum of the terms, as training has it. Higher is better.
        terms: Each term of the fitness before its weight, and always frags, deaths, shots and accuracy.
        behaviour: Measures of how each played, such as distance, fighting_range, still, strafing and map_visited.
            docs/optimisers.md lists them.
        game_seconds: The length of all the matches together.
    """

    fitness: Column
    terms: Mapping[str, Column]
    behaviour: Mapping[str, Column]
    game_seconds: float

    def __len__(self) -> int:
        return len(self.fitness)

    def __repr__(self) -> str:
        fitness = f"best {self.fitness.max():.4g}, mean {self.fitness.mean():.4g}"
        return f"<BatchScores: {len(self)} genomes, fitness {fitness}>"

    def descriptors(self, *names: str) -> Column:
        """Return these measures of behaviour or terms as the columns of one array, which has a row for each genome."""
        columns = self._columns()
        for name in names:
            if name not in columns:
                raise BadInput(f"there is no measure {name!r}; {suggest(name, list(columns))}")
        return np.column_stack([columns[name] for name in names])

    def _columns(self) -> dict[str, Column]:
        behaviour = {name: column for name, column in self.behaviour.items() if name not in self.terms}
        return {"fitness": self.fitness, **self.terms, **behaviour}

    @property
    def rows(self) -> list[dict[str, float]]:
        """A row for each genome, with its index, fitness, terms and behaviour. A name that is both is the term."""
        columns = {name: column.tolist() for name, column in self._columns().items()}
        return [{"genome": index, **dict(zip(columns, row))} for index, row in enumerate(zip(*columns.values()))]

    def as_data(self) -> dict[str, Any]:
        """Return the scores as JSON data."""
        return {"genomes": self.rows, "game_seconds": self.game_seconds}


@checked
def score(
    genomes: SkipValidation[Iterable[Any]],
    *,
    config: PathLike | None = None,
    preset: str | None = None,
    settings: Settings | None = None,
    seed: Annotated[int, Field(ge=0)] | None = None,
    generation: Annotated[int, Field(ge=1)] | None = None,
    role: str | None = None,
    partners: BotLike | None = None,
    workers: Workers | None = 1,
    plugins: Plugins = (),
) -> BatchScores:
    """Play a batch of genomes in the simulator as training would, and return their fitness and behaviour.

    The same batch with the same seed gets the same scores, however many workers there are. Genomes meet each other
    in their matches unless `session.genomes` is 1.

    Args:
        genomes: A 2-D array with a vector of weights in each row, or a list. A list may mix vectors, genomes as runs
            hold them, neat-python's genomes, and bots or their names. `genome_shape` gives a vector's length.
        config: A configuration file, or a run's folder for that run's configuration.
        preset: The preset that the configuration starts from.
        settings: Values by their dotted keys, such as `{"session.seconds": 20}`.
        seed: In place of the configuration's. Change it in each round of a search, or that will fit the same matches.
        generation: Play the matches that this generation of a run would, with its stage and its turn of the maps.
            Left out, no stage applies and the first map comes first.
        role: The role that the genomes play, if the configuration has roles.
        partners: The bot or run whose networks play the other roles.
        workers: The number of processes, or None for every core. They stay for the next call that has as many. With
            more than one, a script needs its `if __name__ == "__main__":`.
        plugins: Python files that define sensors, motors, fitness terms or bots.

    Raises:
        BadInput: If the configuration is wrong, or a genome does not fit it.
    """
    arguments = dict(locals())
    whole = cached_config(config, preset, settings)
    if seed is not None:
        whole = whole.model_copy(update={"seed": seed})
    own = population_of(whole, role)
    other_roles = partners_of(whole, role, None if partners is None else find_bot(partners))
    if generation is not None:
        own = own.at_generation(generation)
    candidates = _candidates(genomes)
    scores, behaviour, seconds = score_batch(candidates, own, generation or 1, other_roles, workers)
    provenance = stamp_call("score", arguments, [whole.seed], genomes=len(candidates))
    fitness = scores.pop("fitness")
    return BatchScores(fitness=fitness, terms=scores, behaviour=behaviour, game_seconds=seconds, provenance=provenance)


@checked
def genome_shape(
    *,
    config: PathLike | None = None,
    preset: str | None = None,
    settings: Settings | None = None,
    role: str | None = None,
    plugins: Plugins = (),
) -> GenomeShape:
    """Describe the network that `score` plays with the same arguments.

    Returns:
        Its `inputs`, its `outputs` and the `length` of a vector of its weights. Its methods `bot(genome)` and
        `save(genome, file)` turn a vector or a genome into a bot.

    Raises:
        BadInput: If the configuration is wrong.
    """
    return GenomeShape.of(population_of(cached_config(config, preset, settings), role))


def _candidates(genomes: Iterable[Any]) -> list[Any]:
    """Return the batch as a list, with every bot in it loaded."""
    is_batch = isinstance(genomes, Iterable) and not isinstance(genomes, str | Mapping)
    batch = list(genomes) if is_batch else []
    if not is_batch or (batch and np.isscalar(batch[0]) and not isinstance(batch[0], str)):
        raise BadInput("`genomes=` takes a list or a 2-D array; put a single genome, vector or bot in a list")
    if not batch:
        raise BadInput("`genomes=` is empty")
    return [find_bot(one) if isinstance(one, Bot | ScriptedBot | type | str | os.PathLike) else one for one in batch]
