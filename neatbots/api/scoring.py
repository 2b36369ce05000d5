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
from neatbots.plurals import count_of
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.stamps import stamp_call
from neatbots.training.genome_shape import GenomeShape
from neatbots.training.scoring import cached_config, partners_of, population_of, score_batch

Column = NDArray[np.float64]


class BatchScores(StampedResult, eq=False):
    """The result of `score`: the fitness and behaviour of a batch of genomes.

    Every array has one value for each genome, in the order in which the genomes were given.

    Attributes:
        fitness: The weighted sum of the fitness terms, as in training. Higher is better.
        terms: An array for each fitness term, before its weight is applied. It always includes "frags", "deaths",
            "shots" and "accuracy".
        behaviour: An array for each measure of how the genomes played. "distance" in Unreal units (UU), "pickups",
            "jumps", "dodges" and "wall_bumps" are means for one match. "still", "strafing", "spinning", "enemy_in_view"
            and "out_of_ammo" are shares of the time. "accuracy", and "use_minigun" and so on for each weapon, are
            shares of the ticks in which the bot fired. "fighting_range" is the mean UU to the nearest enemy while
            firing, or 0 if it never fired. "map_visited" is the share of the nav points that it reached in a match.
        game_seconds: The total length of all the matches that were played.
        provenance: The version, settings and seeds that produced the result.
    """

    fitness: Column
    terms: Mapping[str, Column]
    behaviour: Mapping[str, Column]
    game_seconds: float

    def __len__(self) -> int:
        return len(self.fitness)

    def __repr__(self) -> str:
        fitness = f"best {self.fitness.max():.4g}, mean {self.fitness.mean():.4g}"
        return f"<BatchScores: {count_of(len(self), 'genome')}, fitness {fitness}>"

    def descriptors(self, *names: str) -> Column:
        """Return chosen measures as one array, such as a quality-diversity search takes for its descriptors.

        Args:
            *names: The names of the measures: "fitness", or keys of `terms` or `behaviour`.

        Returns:
            An array with a row for each genome and a column for each name.

        Raises:
            BadInput: If there is no measure of one of these names.
        """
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
        """A row for each genome, with its index, fitness, terms and behaviour.

        Where a term and a measure of behaviour have the same name, the row has the term.
        """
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

    Use this to drive a search from your own loop. The same batch with the same seed gets the same scores, with any
    number of workers. As in training, genomes of the batch share matches unless `session.genomes` is 1. Each score is
    one noisy sample, and `session.matches` averages several.

    Args:
        genomes: The batch: a 2-D array with a vector of weights in each row, or a list. A list may mix vectors, genomes
            as runs store them, neat-python's genome objects, and bots or their names, such as "hunter" for a baseline.
            `genome_shape` gives the length of a vector.
        config: A YAML configuration file, or a run's folder to use that run's configuration. None uses the preset
            alone.
        preset: The preset that the configuration starts from. None means the one that the file names, or else
            "default".
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 60}`. They override the file
            and the preset.
        seed: The random seed of the matches. Change it in each round of a search, or the search will overfit those few
            matches. None means the configuration's seed.
        generation: Play the matches that this generation of a run would play, with its stage and its place in the
            rotation of maps. With None, no stage applies and the first map comes first.
        role: The role that the genomes play. Only a configuration with `roles` needs it.
        partners: The bot or run whose networks play the other roles. Only a configuration with `roles` needs it.
        workers: The number of processes that play matches, or None for one on each core. They are kept for the next
            call that asks for as many. With more than one, a script must keep its own code under
            `if __name__ == "__main__":`.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        Arrays of the genomes' fitness, fitness terms and behaviour, in the order of the batch.

    Raises:
        BadInput: If the configuration is wrong, the batch is empty, or a genome has the wrong size or a NaN. The
            message gives that genome's index.
        MapError: If the map cannot be found or read.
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
    """Describe the fixed network whose weights `score` takes as a vector, given the same configuration.

    The network has the configuration's sensors and motors, and the hidden layers in `genetic.hidden`.

    Args:
        config: A YAML configuration file, or a run's folder to use that run's configuration. None uses the preset
            alone.
        preset: The preset that the configuration starts from. None means the one that the file names, or else
            "default".
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 60}`. They override the file
            and the preset.
        role: The role whose network is described. Only a configuration with `roles` needs it.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The network's `inputs` and `outputs`, and the `length` of a vector of its weights. Its methods `bot(genome)` and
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
