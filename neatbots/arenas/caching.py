"""Keeps the results of a generation's finished matches, so that a resumed run does not play them on a server again."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from evolution.schemas import Count, Number
from gamebots_client.documents.problems import one_of
from gamebots_client.play.match import Match, Result, Session
from gamebots_client.play.tallies import TALLY, new_tallies
from neatbots.arenas.arena import Arena
from neatbots.errors import BadInput
from neatbots.files.writing import read_json, validated, write_json

FORMAT, VERSION = "neatbots results", 1


class CachingArena:
    """An arena that stands before another."""

    def __init__(self, arena: Arena, file: Path) -> None:
        self._arena, self._file, self.simulated = arena, file, arena.simulated
        self.context = ""  # This stands for what decides a match but is not in it: the code, and the maps' content.
        try:
            self._results = read_results(file) if file.exists() else {}
        except BadInput as error:
            logging.getLogger(__name__).warning("%s; its matches are played again", error)
            self._results = {}

    def find_map(self, name: str | None) -> str:
        return self._arena.find_map(name)

    def open(self, match: Match) -> Session:
        return self._arena.open(match)

    def play(self, matches: Sequence[Match]) -> Iterator[tuple[int, Result]]:
        keys = [_key(match, self.context) for match in matches]
        for key, match in zip(keys, matches):
            if key in self._results and len(self._results[key].tallies) != len(match.seats):
                del self._results[key]
        left = [number for number, key in enumerate(keys) if key not in self._results]
        kept = [(number, self._results[key]) for number, key in enumerate(keys) if key in self._results]
        for number, result in kept:
            teams = matches[number].teams
            yield number, result.with_teams(teams, result.totals_by_team(teams)) if teams else result
        for place, result in self._arena.play([matches[number] for number in left]) if left else ():
            self._results[keys[left[place]]] = result
            write_results(self._file, self._results)
            yield left[place], result

    def health(self) -> list[dict[str, Any]]:
        return self._arena.health()

    def clear(self) -> None:
        self._results = {}
        with suppress(OSError):
            self._file.unlink()

    def close(self) -> None:
        self._arena.close()


def _key(match: Match, context: str) -> str:
    """Everything in the match counts: its map, seed, length and conditions, and each seat with its whole player."""
    return hashlib.sha256(json.dumps([context, asdict(match)], sort_keys=True, default=repr).encode()).hexdigest()[:32]


Tally = Annotated[Number, Field(gt=-(2**31), lt=2**31)]


class _Saved(BaseModel):
    """A tally that the file lacks, as one of release 0.1.0 does, counts as zero."""

    tallies: dict[Annotated[str, one_of("tally", TALLY.names)], list[Tally] | list[list[Tally]]]
    nav_points: Annotated[Count, Field(ge=1)]
    late_ticks: Count

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        blank = new_tallies(len(self.tallies.get("frags", ())))
        if not len(blank) or any(np.shape(column) != blank[name].shape for name, column in self.tallies.items()):
            raise ValueError("its tallies do not have every column for every seat")
        return self


class _JournalFile(BaseModel):
    matches: dict[str, _Saved]


def write_results(file: Path, results: dict[str, Result]) -> None:
    def as_data(result: Result) -> dict[str, object]:
        columns = {name: result.tallies[name].tolist() for name in result.tallies.dtype.names}
        return {"tallies": columns, "nav_points": result.nav_points, "late_ticks": int(result.late_ticks)}

    write_json(file, FORMAT, VERSION, {"matches": {key: as_data(result) for key, result in results.items()}})


def read_results(file: Path) -> dict[str, Result]:
    results = {}
    for key, saved in validated(file, _JournalFile, read_json(file, FORMAT, VERSION)).matches.items():
        tallies = new_tallies(len(saved.tallies["frags"]))
        for name, column in saved.tallies.items():
            tallies[name] = column
        results[key] = Result(tallies, saved.nav_points, saved.late_ticks)
    return results
