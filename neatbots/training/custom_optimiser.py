"""Runs a user's optimiser in training: seeds it, checks what it returns, and saves and rebuilds it."""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from evolution.custom import Optimiser, SearchTask
from evolution.genome import DECIMALS, KIND
from evolution.optimiser import Genome, Scores
from evolution.randomness import own_randomness
from evolution.registry import Search
from gamebots_client.kernels.rng import derive_seed
from neatbots.errors import BadInput
from neatbots.training.genome_shape import GenomeShape

USE_OUR_RNG = "Take all its randomness from self.task.rng"


class CustomOptimiser:
    """An adapter that makes a user's `Optimiser` a `GenomeOptimiser`, and saves the genomes and scores for it."""

    def __init__(
        self, name: str, kind: type[Optimiser], options: Mapping[str, Any], search: Search, shape: GenomeShape
    ) -> None:
        self.generation = 0
        self._name = name
        self._kind = kind
        self._options = options
        self._search = search
        self._shape = shape
        self._check_methods()
        # Stages close no signals here. When a resumed run replays its history, the breeder would see the latest stage
        # instead of each generation's own.
        breeder = replace(search, closed=None).breeder()
        length = 0 if search.genome == KIND else shape.length
        self._task = SearchTask(search.size, length, np.random.default_rng(search.seed), breeder)
        self._optimiser = kind.for_task(self._task, deepcopy(options))
        self._call("start", self._optimiser.start)
        self._asked: Any = None  # What the user's `ask` returned, which is handed back to its `tell`.
        self._genomes: list[Genome] = []
        self._history: dict[str, list[Any]] = {"ancestors": [], "scores": []}
        self._state: dict[str, Any] = {}

    def _writes(self, method: str) -> bool:
        return getattr(self._kind, method) is not getattr(Optimiser, method)

    def _check_methods(self) -> None:
        for method in ("ask", "tell"):
            if not self._writes(method):
                raise self._refusal(f"has no method {method}")
        if self._writes("state") != self._writes("restore"):
            raise self._refusal("must have both of the methods state and restore, or neither")

    def _refusal(self, reason: str) -> BadInput:
        return BadInput(f"the optimiser {self._name!r} {reason}")

    def _call(self, step: str, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call one of the user's methods, after seeding `task.rng` and the global generators that libraries use."""
        seed = derive_seed(self._search.seed, self.generation, step)
        self._task.rng.bit_generator.state = np.random.PCG64(seed).state
        with own_randomness(seed):
            callers_state = np.random.get_state()
            np.random.seed(derive_seed(seed, "global") % 2**32)
            try:
                return method(*arguments)
            finally:
                np.random.set_state(callers_state)

    def start_from(self, genomes: Sequence[Genome]) -> None:
        """Hand another run's genomes to the user's `start_from`. Raise BadInput if there is no such method."""
        if not self._writes("start_from"):
            raise self._refusal("has no method start_from, so it cannot take `start_from=`")
        ancestors = [self._shape.genome(genome) for genome in genomes]
        self._history["ancestors"] = ancestors
        given = np.array([genome["genes"] for genome in ancestors]) if self._task.length else deepcopy(ancestors)
        self._call("start_from", self._optimiser.start_from, given)

    def ask(self) -> list[Genome]:
        """Return the user's next genomes, validated and numbered. Raise BadInput if they are invalid."""
        if not self._genomes:
            self._asked = self._call("ask", self._optimiser.ask)
            self._genomes = self._checked(self._asked)
        return list(self._genomes)

    def _checked(self, asked: Any) -> list[Genome]:
        size = self._task.size
        if not isinstance(asked, list | tuple) and np.ndim(asked) != 2:
            raise self._refusal(f"must return a list of genomes or a 2-D array from ask, not {asked!r:.60}")
        if len(asked) != size:
            raise self._refusal(f"returned {len(asked)} genomes from ask, and population.size is {size}")
        genomes = []
        for index, given in enumerate(asked):
            genome = self._shape.genome(given, f"genome {index} from the optimiser {self._name!r}")
            if genome["kind"] != self._search.genome:
                wanted = self._search.genome
                raise self._refusal(f"returned a {genome['kind']} genome from ask, and population.genome is {wanted}")
            if "genes" in genome:  # Rounding keeps the generation files small.
                genome["genes"] = [round(gene, DECIMALS) for gene in genome["genes"]]
            else:  # Copy it, since the user's code may go on to change its lists.
                genome = self._as_json(genome, "returned a genome")
            genomes.append(genome | {"id": self.generation * size + index + 1})
        return genomes

    def tell(self, scores: Sequence[Scores], weights: Mapping[str, float] | None = None) -> None:
        """Pass the scores to the user's `tell`, and build the state to save. The first call also tests resuming."""
        scored: list[Genome] = [
            genome | {"scores": dict(score)} for genome, score in zip(self._genomes, scores, strict=True)
        ]
        self._tell_columns({name: [score[name] for score in scores] for name in scores[0]})
        if self._writes("state"):
            custom = {"state": self._as_json(self._call("state", self._optimiser.state), "has a state")}
        else:
            custom = {"history": {name: list(part) for name, part in self._history.items()}}
        next_ids = {"genome": scored[-1]["id"] + 1}
        self._state = dict(kind=self._name, generation=self.generation, next=next_ids, genomes=scored, custom=custom)
        if self.generation == 1:
            self._check_resuming()

    def _tell_columns(self, columns: Mapping[str, list[float]]) -> None:
        arrays = {name: np.array(column, float) for name, column in columns.items()}
        self._call("tell", self._optimiser.tell, self._asked, arrays)
        self._history["scores"].append(columns)
        self._genomes = []
        self.generation += 1

    def _as_json(self, value: Any, what: str) -> Any:
        try:
            return json.loads(json.dumps(value, default=_numpy_as_json, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise self._refusal(
                f"{what} that is not JSON data: {error}. Use finite numbers, text, lists, dictionaries and arrays"
            ) from None

    def _check_resuming(self) -> None:
        """Raise BadInput if a resumed run would diverge, so that the user finds out early and not after hours."""
        genomes = self.ask()
        resumed = CustomOptimiser(self._name, self._kind, self._options, self._search, self._shape)
        resumed.restore(self._state)
        if resumed.ask() != genomes:
            also = ", and have state and restore cover all that tell changes" if self._writes("state") else ""
            raise self._refusal(f"would ask for other genomes if the run were resumed. {USE_OUR_RNG}{also}")

    def state(self) -> dict[str, Any]:
        """Return the state that the last `tell` built, with the user's own state or else the history of scores."""
        return self._state

    def restore(self, state: dict[str, Any]) -> None:
        """Continue from a saved state, through the user's `restore` or else by replaying the history of scores."""
        custom = state["custom"]
        if "history" in custom:
            self._replay(custom["history"], state["genomes"])
        elif self._writes("restore"):
            self.generation = state["generation"]
            self._genomes = []
            self._call("restore", self._optimiser.restore, deepcopy(custom["state"]))
        else:
            raise self._refusal("saved a state of its own in this run, and now has no method restore")

    def _replay(self, history: Mapping[str, Any], saved: Sequence[Genome]) -> None:
        if history["ancestors"]:
            self.start_from(history["ancestors"])
        for columns in history["scores"]:
            genomes = self.ask()
            self._tell_columns(columns)
        if genomes != [self._shape.genome(genome) for genome in saved]:
            raise self._refusal(
                f"cannot be resumed: told the same scores again, it asked for other genomes. {USE_OUR_RNG}. If its "
                "code, its libraries or the machine have changed, begin a new run with `start_from=`"
            )


def _numpy_as_json(value: object) -> Any:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"it holds an object of the type {type(value).__name__}")
    return value.tolist()
