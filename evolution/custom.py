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
    """What a run gives a user's `Optimiser` to work with, as its `task`.

    Attributes:
        size: The number of genomes that `ask` must return, which is `population.size`.
        length: The number of values in a genome's vector. It is 0 for NEAT genomes, which have no fixed length.
        rng: The random generator to draw from. It is seeded from the run's seed before each call of one of the
            optimiser's methods, so its state need not be saved.
        breeder: Creates and varies genomes in the same way as the built-in optimisers do.
    """

    size: int
    length: int
    rng: np.random.Generator
    breeder: Breeder


class Optimiser(BaseModel):
    """The base class for a search algorithm of your own.

    Declare a subclass with a `name`, and that name becomes a value of `population.optimiser`. The subclass's fields are
    its options. Write `ask` and `tell`, and keep whatever you need in other attributes:

    ```python
    import numpy as np

    from evolution import Optimiser


    class HillClimber(Optimiser, name="hill_climber"):
        step: float = 0.1

        def start(self):
            self.best = np.zeros(self.task.length)

        def ask(self):
            return self.task.rng.normal(self.best, self.step, (self.task.size, self.task.length))

        def tell(self, genomes, scores):
            self.best = genomes[scores["fitness"].argmax()]
    ```

    By default, a run resumes by creating a fresh object and replaying `ask` and `tell` for every generation so far.
    Write `state` and `restore` to save that time, and the disk space that all those scores take.

    Raises:
        ValueError: If a subclass is declared with the name of a built-in optimiser.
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
        """Return the `name` that the class was declared with, or else the name of the class itself."""
        return next((name for name, entry in OPTIMISERS.items() if entry is cls), cls.__name__)

    @classmethod
    def for_task(cls, task: SearchTask, options: Mapping[str, Any]) -> "Optimiser":
        """Create an optimiser that is ready for `start`. Training calls this for you.

        Args:
            task: What the optimiser is to work with.
            options: Values for its fields.

        Returns:
            The optimiser.

        Raises:
            ValueError: If an option is unknown or invalid.
        """
        optimiser = cls.model_validate(options)
        optimiser._task = task
        return optimiser

    @property
    def task(self) -> SearchTask:
        """The `size` of a generation, the `length` of a vector, a seeded `rng` and a `breeder`."""
        return self._task

    def start(self) -> None:
        """Set the search up. This optional method is called before any other, also when a run resumes."""

    def ask(self) -> Any:
        """Propose the next generation. Every subclass must write this method.

        Returns:
            `task.size` genomes: the rows of a 2-D array, or a list of vectors or of genomes as JSON data. Vectors are
            rounded to five decimals before they are played and saved.
        """
        raise NotImplementedError

    def tell(self, genomes: Any, scores: Mapping[str, NDArray[np.float64]]) -> None:
        """Learn from the scores of a generation. Every subclass must write this method.

        Args:
            genomes: What `ask` returned.
            scores: Arrays with a value for each genome, under "fitness" and under the name of each fitness term. A
                higher fitness is better.
        """
        raise NotImplementedError

    def state(self) -> Any:
        """Return all that is needed to continue the search. This optional method is called after each `tell`.

        Write both this method and `restore`, or neither.

        Returns:
            JSON data. It may contain NumPy arrays, which are saved as lists.
        """
        raise NotImplementedError

    def restore(self, state: Any) -> None:
        """Continue from a saved state. This optional method is called after `start`, when a run resumes.

        Args:
            state: What `state` returned, with lists in place of any arrays.
        """
        raise NotImplementedError

    def start_from(self, genomes: Any) -> None:
        """Begin from another run's genomes. This optional method is called after `start`, when a run branches.

        Without it, the optimiser cannot be used with `start_from=`.

        Args:
            genomes: The genomes, with the best first. Vectors come as the rows of an array, and NEAT genomes as a list.
        """
        raise NotImplementedError
