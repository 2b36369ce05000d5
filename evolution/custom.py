"""The base class of the optimisers that users write."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from evolution.breeders import Breeder
from evolution.fixed import LAYERS
from evolution.registry import BUILT_IN_NAMES, OPTIMISERS


class SearchTask(NamedTuple):
    """What a run gives its optimiser to work with."""

    size: int  # `ask` returns this many genomes.
    length: int  # A vector has this many numbers. It is 0 for NEAT genomes, which grow.
    rng: np.random.Generator  # It is seeded afresh from the run's seed before each call, so it needs no saving.
    breeder: Breeder  # This makes and varies genomes as the built-in optimisers do.


class Optimiser(BaseModel):
    """A search of your own. Giving a subclass a `name` makes that a value of `population.optimiser`.

    Its fields are its options. Write `ask` and `tell`, and keep what you like in other attributes:

        class HillClimber(Optimiser, name="hill_climber"):
            step: float = 0.1

            def start(self):
                self.best = np.zeros(self.task.length)

            def ask(self):
                return self.task.rng.normal(self.best, self.step, (self.task.size, self.task.length))

            def tell(self, genomes, scores):
                self.best = genomes[scores["fitness"].argmax()]

    A run resumes by asking and telling a new object the scores of every generation so far. Write `state` and `restore`
    to save that time, and the room that the scores take.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True, validate_default=True)

    genomes: ClassVar[tuple[str, ...]] = (LAYERS,)
    """The values of `population.genome` that it can evolve: "layers", "table" or "neat"."""

    _task: SearchTask

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__()
        if name in BUILT_IN_NAMES:
            raise ValueError(f"{name!r} is the name of a built-in optimiser; choose another")
        if name:
            OPTIMISERS[name] = cls

    def __setattr__(self, name: str, value: Any) -> None:
        """Allow any attribute, as an ordinary object does. Pydantic allows only fields."""
        object.__setattr__(self, name, value)

    @classmethod
    def registered_name(cls) -> str:
        """Return the name under which it is registered, or else that of its class."""
        return next((name for name, entry in OPTIMISERS.items() if entry is cls), cls.__name__)

    @classmethod
    def for_task(cls, task: SearchTask, options: Mapping[str, Any]) -> "Optimiser":
        """Make one that is ready for `start`."""
        optimiser = cls.model_validate(options)
        optimiser._task = task
        return optimiser

    @property
    def task(self) -> SearchTask:
        """The `size` of a generation, the `length` of a vector, a seeded `rng` and a `breeder`."""
        return self._task

    def start(self) -> None:
        """Set the search up. This is called first, also when a run resumes."""

    def ask(self) -> Any:
        """Return `task.size` genomes to be played: the rows of an array, or a list of vectors or of genomes as data."""
        raise NotImplementedError

    def tell(self, genomes: Any, scores: Mapping[str, NDArray[np.float64]]) -> None:
        """Learn from a generation.

        Args:
            genomes: What `ask` returned.
            scores: An array with a value for each genome, for "fitness" and for each of its terms. A higher fitness is
                better.
        """
        raise NotImplementedError

    def state(self) -> Any:
        """Optional: after `tell`, return all that is needed to go on, as JSON data. NumPy's arrays become lists."""
        raise NotImplementedError

    def restore(self, state: Any) -> None:
        """Optional: after `start`, go on from what `state` returned."""
        raise NotImplementedError

    def start_from(self, genomes: Any) -> None:
        """Optional: after `start`, take up another run's genomes, the best first. Vectors are the rows of an array."""
        raise NotImplementedError
