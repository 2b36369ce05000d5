"""The base class of sensors and motors: named parts with options, as configurations and bot files list them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph

PartSpec: TypeAlias = str | dict[str, dict[str, Any]]  # A name, or a mapping from one name to its options.
SEEDED_FIELD = "rng_state"


def name_in(spec: PartSpec) -> str:
    """Return the name of the part that a configuration lists, without its options."""
    return spec if isinstance(spec, str) else next(iter(spec))


class Part(BaseModel):
    """The base class of sensors and motors. A subclass's fields are its options.

    A subclass that is declared with a `name` is registered in its family's `catalogue`, so that configurations can list
    it.

    A built-in part's docstring is also its entry in the manual. It has the sections `Signals:`, with a line `name
    (range): meaning` for each signal, `Attributes:` for its options, and `Origin:`. If a script or a fitted model helps
    the network, `Scripted:` or `Fitted:` says how. Capitals in a signal's name, as in `holding.WEAPON`, stand for a
    family of signals.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, validate_default=True)
    family: ClassVar[str]
    catalogue: ClassVar[dict[str, Any]]
    _listed_as: ClassVar[str]

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__()
        cls._listed_as = name or cls.__name__
        if name:
            cls.catalogue[name] = cls

    @classmethod
    def is_built_in(cls) -> bool:
        """Return whether the part comes with neatbots.

        A user's part reads a copy of the percepts, and what it writes is checked. Built-in parts skip that cost.
        """
        return cls.__module__.partition(".")[0] in ("sensors", "motors")

    @classmethod
    def registered_name(cls) -> str:
        """Return the `name` that the class was declared with, or else the name of the class itself."""
        return cls._listed_as

    @classmethod
    def label(cls) -> str:
        """Return what messages call the part, such as "the sensor 'target'"."""
        return f"the {cls.family} {cls.registered_name()!r}"

    @classmethod
    def named(cls, spec: PartSpec) -> Self:
        """Create the part that a configuration lists.

        Args:
            spec: A name, or a mapping from one name to its options, such as `{"fire": {"threshold": 0.1}}`.

        Returns:
            The part, with defaults for the options that were left out.

        Raises:
            ValueError: If there is no such part, or an option is unknown or invalid.
        """
        if not isinstance(spec, str) and len(spec) != 1:
            raise ValueError(f"each {cls.family} is a name, or one name with its options; indent the options under it")
        name = name_in(spec)
        if name not in cls.catalogue:
            raise ValueError(f"there is no {cls.family} {name!r}; {suggest(name, list(cls.catalogue))}")
        try:
            part: Self = cls.catalogue[name].model_validate({} if isinstance(spec, str) else spec[name])
        except ValidationError as error:
            problem = error.errors()[0]
            option = ".".join(map(str, problem["loc"]))
            known = list(cls.catalogue[name].model_fields)
            reason = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "extra_forbidden":
                reason = f"no such option; {suggest(option, known)}" if known else "it takes no options"
            where = f", option {option!r}" if option else ""
            raise ValueError(f"{cls.family} {name!r}{where}: {reason}") from None
        return part

    @classmethod
    def spell_out(cls, spec: PartSpec) -> PartSpec:
        """Write out a part with all of its options, including those that have their default.

        Args:
            spec: A name, or a mapping from one name to its options.

        Returns:
            A mapping from the name to every option, or just the name if the part has no options.

        Raises:
            ValueError: If there is no such part, or an option is unknown or invalid.
        """
        options = cls.named(spec).model_dump(mode="json")
        return {name_in(spec): options} if options else name_in(spec)

    def signals(self) -> list[str]:
        """Return the names of the part's signals, in order. Every subclass must write this method.

        Saved networks are matched to their inputs and outputs by these names, so a name must keep its meaning for good.

        Returns:
            A list of names, none of which another of the bot's sensors (or motors) may have too.
        """
        raise NotImplementedError


class Workspace:
    """What the parts of one player work with: the level's nav graph, and memory for each of the player's bots.

    Args:
        graph: The level's nav graph.
        size: The number of rows, which is the most bots that the player can control.

    Attributes:
        nav: The nav graph, as arrays that kernels can read.
        size: The number of rows.
        shared: Values that one part leaves, by name, for a later part to use.
    """

    def __init__(self, graph: NavGraph, size: int) -> None:
        self.nav = graph.arrays
        self.size = size
        self.shared: dict[str, Any] = {}
        self._memories: list[Array] = []  # Each memory, viewed as a row of bytes for each bot.
        self._seeds: list[tuple[int, Array]] = []  # The index of each memory that has a seed, and that field.

    def _keep(self, memory: Array) -> Array:
        if SEEDED_FIELD in (memory.dtype.names or ()):
            self._seeds.append((len(self._memories), memory[SEEDED_FIELD]))
        self._memories.append(memory.reshape(len(memory), math.prod(memory.shape[1:])).view(np.uint8))
        return memory

    def memory(self, dtype: Any, *shape: int) -> Array:
        """Allocate an array in which a part can remember things between ticks, with a row for each bot.

        A bot's row is zeroed when the bot takes its seat in a match, but not when it respawns.

        Args:
            dtype: The NumPy type of an element. If it has a field called `rng_state`, that is seeded instead of zeroed.
            *shape: The shape of one bot's row. Leave it out for a single element.

        Returns:
            An array of the shape `(size, *shape)`.
        """
        return self._keep(np.zeros((self.size, *shape), dtype))

    def signal_table(self, names: list[str]) -> Array:
        """Allocate a table of signals, which is zeroed as `memory` is.

        Args:
            names: The names of the signals.

        Returns:
            An array indexed as `[row, signal]`, with one spare row and one spare column. The padding gives every block
            of its columns the same memory layout, so that Numba compiles each kernel only once.
        """
        return self._keep(np.zeros((self.size + 1, len(names) + 1)))

    def reset(self, row: int, seed: int) -> None:
        """Clear one bot's memory, as it takes its seat in a match.

        Args:
            row: The bot's row.
            seed: The seed from which each of its `rng_state` fields is set.
        """
        for memory in self._memories:
            memory[row].fill(0)
        for number, seeds in self._seeds:
            seeds[row] = seed ^ number


def signal_names(parts: Sequence[Part]) -> list[str]:
    """Return the names of all these parts' signals, in order. Raise ValueError if a name occurs twice."""
    for part in parts:
        if isinstance(part.signals(), str):
            raise ValueError(f"the method `signals` of {part.label()} must return a list of names")
    names = [name for part in parts for name in part.signals()]
    repeated = sorted(name for name, count in Counter(names).items() if count > 1)
    if repeated:
        raise ValueError(f"the signal {repeated[0]!r} is listed twice")
    return names
