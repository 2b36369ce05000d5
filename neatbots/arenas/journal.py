"""Keeps the results of a generation's finished matches, so that a resumed run does not play them on a server again."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gamebots_client.play.match import Match, Result, Session
from gamebots_client.play.tallies import new_tallies
from neatbots.arenas.arena import Arena
from neatbots.errors import BadInput
from neatbots.storage.files import checking, read_json, write_json

FORMAT, VERSION = "neatbots results", 1


class Journal:
    """An arena that stands before another."""

    def __init__(self, arena: Arena, file: Path) -> None:
        self._arena, self._file, self.simulated = arena, file, arena.simulated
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
        keys = [_key(match) for match in matches]
        left = [number for number, key in enumerate(keys) if key not in self._results]
        yield from [(number, self._results[key]) for number, key in enumerate(keys) if key in self._results]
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


def _key(match: Match) -> str:
    """The seed stands for the run, the generation and the place in it; the names say who played."""
    return hashlib.sha256(repr((match.seed, match.map, [seat.name for seat in match.seats])).encode()).hexdigest()[:16]


def write_results(file: Path, results: dict[str, Result]) -> None:
    def as_data(result: Result) -> dict[str, object]:
        columns = {name: result.tallies[name].tolist() for name in result.tallies.dtype.names}
        return {"tallies": columns, "nav_points": result.nav_points, "late_ticks": int(result.late_ticks)}

    write_json(file, FORMAT, VERSION, {"matches": {key: as_data(result) for key, result in results.items()}})


def read_results(file: Path) -> dict[str, Result]:
    content, results = read_json(file, FORMAT, VERSION), {}
    with checking(file):
        for key, saved in content["matches"].items():
            tallies = new_tallies(len(saved["tallies"]["frags"]))
            for name, column in saved["tallies"].items():
                tallies[name] = column
            results[key] = Result(tallies, int(saved["nav_points"]), int(saved["late_ticks"]))
    return results
