"""Turns the vectors and genomes that a user brings into checked genomes and bots."""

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
    """The network that a configuration's genomes stand for.

    Attributes:
        layout: Its sensors and motors.
        hidden: The widths of the hidden layers of a vector's network, from `genetic.hidden`.
        vector_kind: What a vector holds: the weights of "layers", or the bits of a "table".
        recurrent: Whether the links of neat-python's genomes may form loops, from `neat.recurrent`.
        mode: The game that its bots are made for.
    """

    layout: Layout
    hidden: tuple[int, ...]
    vector_kind: str
    recurrent: bool
    mode: ModeName

    @classmethod
    def of(cls, config: Config) -> Self:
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
        """The number of weights in a vector. They go layer by layer, and each node has one for each of its sources."""
        return gene_count(self.vector_kind, len(self.inputs), len(self.outputs), self.hidden)

    def genome(self, given: Any, label: str = "the genome") -> Genome:
        """Return a vector, a genome as runs hold it or one of neat-python's as a checked genome, with no scores.

        Raises:
            BadInput: If it does not fit this network. The message calls it `label`.
        """
        try:
            if isinstance(given, neat.DefaultGenome):
                given = from_neat_python(given, len(self.outputs), self.recurrent)
            return self._from_data(given) if isinstance(given, Mapping) else self._from_vector(given)
        except ValueError as error:
            raise BadInput(f"{label} cannot be played: {error}") from None

    def bot(self, genome: Any, name: str = "bot") -> Bot:
        """Return the bot that plays by a vector or a genome."""
        return Bot(name, self.layout.describe(self.genome(genome)), {"neatbots": __version__}, self.mode)

    def save(self, genome: Any, file: str | os.PathLike[str]) -> Bot:
        """Write the bot that plays by a vector or a genome to a bot file, such as "best.json", and return it."""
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
