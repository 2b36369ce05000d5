"""Caches finished matches on disk, so that a resumed generation does not replay them on a slow server."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from evolution.schemas import Count, Number, Whole
from gamebots_client.play.match import Match, Result, Session
from gamebots_client.play.tallies import TALLY, new_tallies
from neatbots.arenas.arena import Arena
from neatbots.files.result_cache import ResultCache, key_of

FORMAT, VERSION = "neatbots results", 2  # Version 1 was one file with every result, and is not read.

TALLY_NAMES = TALLY.names or ()
_TallyValue = Annotated[Number, Field(gt=-(2**31), lt=2**31)]


class _SavedResult(BaseModel):
    tallies: dict[str, list[_TallyValue] | list[list[_TallyValue]]]
    nav_points: Annotated[Count, Field(ge=1)]
    late_ticks: Count
    teams: tuple[Count, ...]
    winner: Count | None
    ending: str
    team_scores: tuple[Whole, ...]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        blank = new_tallies(len(self.tallies.get("frags", ())))
        shapes = {name: np.shape(column) for name, column in self.tallies.items()}
        if shapes != {name: blank[name].shape for name in TALLY_NAMES}:
            raise ValueError("its tallies do not have every column for every seat")
        return self

    @classmethod
    def of(cls, result: Result) -> Self:
        tallies = {name: result.tallies[name].tolist() for name in TALLY_NAMES}
        return cls.model_validate(vars(result) | {"tallies": tallies, "late_ticks": int(result.late_ticks)})

    def result(self) -> Result:
        tallies = new_tallies(len(self.tallies["frags"]))
        for name, column in self.tallies.items():
            tallies[name] = column
        return Result(tallies, **self.model_dump(exclude={"tallies"}))


class CachingArena:
    """Wraps an arena, and plays in it only those matches whose results are not already saved in `folder`."""

    def __init__(self, arena: Arena, folder: Path) -> None:
        self._arena = arena
        self._cache = ResultCache(folder, FORMAT, VERSION, _SavedResult)
        self.simulated = arena.simulated
        self.context = ""  # Set by the caller to whatever else determines a result: digests of the code and the maps.

    def find_map(self, name: str | None) -> str:
        """Return the wrapped arena's name for a map."""
        return self._arena.find_map(name)

    def open(self, match: Match) -> Session:
        """Start a match in the wrapped arena. A session is never cached."""
        return self._arena.open(match)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        """Yield the cached results first, and then play the other matches, saving each result as it arrives."""
        keys = [key_of(self.context, asdict(match)) for match in matches]
        missing = []
        for number, match in enumerate(matches):
            saved = self._cache.get(keys[number])
            if saved and len(saved.tallies["frags"]) == len(match.seats):
                yield number, saved.result()
            else:
                missing.append(number)
        if missing:
            for place, result in self._arena.play([matches[number] for number in missing]):
                self._cache.put(keys[missing[place]], _SavedResult.of(result))
                yield missing[place], result

    def health(self) -> list[dict[str, Any]]:
        """Return the state of the wrapped arena's servers."""
        return self._arena.health()

    def clear(self) -> None:
        """Delete every cached result."""
        self._cache.clear()

    def close(self) -> None:
        """Close the wrapped arena. The cached results stay on disk."""
        self._arena.close()
