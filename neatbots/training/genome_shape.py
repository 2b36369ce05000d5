"""Validates the vectors and genomes that a user supplies, and turns them into bots."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import neat
import numpy as np
from pydantic import TypeAdapter, ValidationError

from evolution.fixed import LAYERS, TABLE, gene_count
from evolution.genome import from_neat_python
from evolution.network import check_network
from evolution.optimiser import Genome
from evolution.rewiring import Names
from evolution.schemas import AnyGenome
from gamebots_client.documents.problems import first_problem
from gamebots_client.play.modes import ModeName
from neatbots import __version__
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, save_bot
from neatbots.players.layout import Layout
from neatbots.runs.config.schema import Config

_SAVED_GENOME: TypeAdapter[Any] = TypeAdapter(AnyGenome)


@dataclass(frozen=True, repr=False)
class GenomeShape:
    """The shape of the network that a configuration's genomes stand for.

    Get one from `genome_shape`. It tells an outside optimiser how long a vector must be, and turns a vector into a bot.

    Attributes:
        layout: The network's sensors and motors.
        hidden: The widths of the hidden layers of a vector's network, from `genetic.hidden`.
        vector_kind: What a vector holds: "layers" for weights, or "table" for the bits of a rule table.
        recurrent: Whether the links of neat-python's genomes may form loops, from `neat.recurrent`.
        mode: The game that the bots are made for.
    """

    layout: Layout
    hidden: tuple[int, ...]
    vector_kind: str
    recurrent: bool
    mode: ModeName

    @classmethod
    def of(cls, config: Config) -> Self:
        """Work out the shape of a configuration's genomes.

        Args:
            config: The configuration of one population.

        Returns:
            The shape.
        """
        kind = TABLE if config.population.genome == TABLE else LAYERS
        return cls(config.layout(), tuple(config.genetic.hidden), kind, config.neat.recurrent, config.mode)

    def __repr__(self) -> str:
        return f"<GenomeShape: {self._describe()}>"

    def _describe(self) -> str:
        between = f"hidden layers {list(self.hidden)}" if self.vector_kind == LAYERS else "a table"
        return f"{self.length} numbers, for {len(self.inputs)} inputs, {between} and {len(self.outputs)} outputs"

    @cached_property
    def _names(self) -> Names:
        return self.layout.names()

    @property
    def inputs(self) -> list[str]:
        """The names of the sensors' signals."""
        return list(self._names.inputs)

    @property
    def outputs(self) -> list[str]:
        """The names of the motors' signals."""
        return list(self._names.outputs)

    @cached_property
    def length(self) -> int:
        """The number of values in a vector. Weights are ordered by layer, then by node, then by source."""
        return gene_count(self.vector_kind, len(self.inputs), len(self.outputs), self.hidden)

    def genome(self, given: Any, label: str = "the genome") -> Genome:
        """Validate a vector or a genome, and return it in the form in which runs store genomes.

        Args:
            given: A vector of `length` numbers, a genome as JSON data, or one of neat-python's genome objects.
            label: What an error message calls it.

        Returns:
            The genome as JSON data, without any scores.

        Raises:
            BadInput: If it does not fit this network, or has a value that is not allowed, such as NaN.
        """
        try:
            if isinstance(given, neat.DefaultGenome):
                given = from_neat_python(given, len(self.outputs), self.recurrent)
            return self._from_data(given) if isinstance(given, Mapping) else self._from_vector(given)
        except ValueError as error:
            raise BadInput(f"{label} cannot be played: {error}") from None

    def bot(self, genome: Any, name: str = "bot") -> Bot:
        """Make a bot from a vector or a genome.

        Args:
            genome: Anything that the method `genome` accepts.
            name: The bot's name.

        Returns:
            A bot with this shape's sensors and motors.

        Raises:
            BadInput: If the genome does not fit this network.
        """
        return Bot(name, self.layout.describe(self.genome(genome)), {"neatbots": __version__}, self.mode)

    def save(self, genome: Any, file: str | os.PathLike[str]) -> Bot:
        """Make a bot from a vector or a genome, and write it to a bot file.

        Args:
            genome: Anything that the method `genome` accepts.
            file: The path to write, such as "best.json". A path that ends in `.gz` is compressed.

        Returns:
            The bot, named after the file.

        Raises:
            BadInput: If the genome does not fit this network.
            NeatbotsError: If the file cannot be written.
        """
        bot = self.bot(genome)
        save_bot(Path(file), bot)
        return replace(bot, name=Path(file).stem)

    def _from_data(self, data: Mapping[str, Any]) -> Genome:
        genome = {key: value for key, value in data.items() if key != "scores"}
        try:
            _SAVED_GENOME.validate_python(genome)
        except ValidationError as error:
            raise ValueError(str(first_problem(error))) from None
        check_network(genome, len(self._names.inputs), len(self._names.outputs))
        return genome

    def _from_vector(self, given: Any) -> Genome:
        try:
            vector = np.asarray(given).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise ValueError(f"it is neither a vector of numbers nor a genome, but {given!r:.60}") from None
        if vector.shape != (self.length,):
            size = f"{len(vector)} numbers" if vector.ndim == 1 else f"the shape {vector.shape}"
            raise ValueError(f"it has {size}, and a vector needs {self._describe()}")
        is_table = self.vector_kind == TABLE
        is_allowed = np.isin(vector, (0, 1)) if is_table else np.isfinite(vector)
        if not is_allowed.all():
            index = is_allowed.argmin()
            wanted = "0 or 1, as a table's bits are" if is_table else "finite"
            raise ValueError(f"its number at index {index} is {vector[index]}, and must be {wanted}")
        if is_table:
            return {"kind": TABLE, "id": 0, "genes": vector.astype(int).tolist()}
        return {"kind": LAYERS, "id": 0, "hidden": list(self.hidden), "genes": vector.tolist()}
