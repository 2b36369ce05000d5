"""Named parts with options, as configurations and bot files list them. Sensors and motors are such parts."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph

PartSpec: TypeAlias = str | dict[str, dict[str, Any]]  # A part is given by a name, or by one name with its options.
SEEDED_FIELD = "rng_state"


def name_in(spec: PartSpec) -> str:
    return spec if isinstance(spec, str) else next(iter(spec))


class Part(BaseModel):
    """A subclass's fields are its options. Giving it a `name` lists it in its family's `catalogue`."""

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
        """What a user's part writes is checked, and what it reads is a copy. Our own parts are spared that cost."""
        return cls.__module__.partition(".")[0] in ("sensors", "motors")

    @classmethod
    def registered_name(cls) -> str:
        """Return the name that its class line gives it, or else that of its class."""
        return cls._listed_as

    @classmethod
    def label(cls) -> str:
        """Return what messages call it, such as "the sensor 'target'"."""
        return f"the {cls.family} {cls.registered_name()!r}"

    @classmethod
    def named(cls, spec: PartSpec) -> Self:
        """Make the part that a configuration lists. Raises ValueError for a wrong name or option."""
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
        """The same part, with its default options stated too."""
        options = cls.named(spec).model_dump(mode="json")
        return {name_in(spec): options} if options else name_in(spec)

    def signals(self) -> list[str]:
        """The names of its signals. Saved networks are matched to them, so a name keeps its meaning for good."""
        raise NotImplementedError


class Workspace:
    """The level, and the memory per row, of one player's parts."""

    def __init__(self, graph: NavGraph, size: int) -> None:
        self.nav = graph.arrays
        self.size = size
        self.shared: dict[str, Any] = {}  # A part leaves here, by name, what a later part may use.
        self._memories: list[Array] = []  # Each is seen as a row of bytes for each bot.
        self._seeds: list[tuple[int, Array]] = []  # Each is a memory's number and its seeded field.

    def _keep(self, memory: Array) -> Array:
        if SEEDED_FIELD in (memory.dtype.names or ()):
            self._seeds.append((len(self._memories), memory[SEEDED_FIELD]))
        self._memories.append(memory.reshape(len(memory), math.prod(memory.shape[1:])).view(np.uint8))
        return memory

    def memory(self, dtype: Any, *shape: int) -> Array:
        """An array with a row per bot. A row is zeroed when a player takes its seat, and its `rng_state` is seeded."""
        return self._keep(np.zeros((self.size, *shape), dtype))

    def signal_table(self, names: list[str]) -> Array:
        """Padded, so that every block of its columns has one memory layout and needs one compiled kernel."""
        return self._keep(np.zeros((self.size + 1, len(names) + 1)))

    def reset(self, row: int, seed: int) -> None:
        for memory in self._memories:
            memory[row].fill(0)
        for number, seeds in self._seeds:
            seeds[row] = seed ^ number


def signal_names(parts: Sequence[Part]) -> list[str]:
    for part in parts:
        if isinstance(part.signals(), str):
            raise ValueError(f"the method `signals` of {part.label()} must return a list of names")
    names = [name for part in parts for name in part.signals()]
    repeated = sorted(name for name, count in Counter(names).items() if count > 1)
    if repeated:
        raise ValueError(f"the signal {repeated[0]!r} is listed twice")
    return names
