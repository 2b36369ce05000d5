"""A run's stats.csv. It is derived from the generations, and is trusted only while it matches its saved digest."""

import csv
import hashlib
import io
import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gamebots_client.documents.text import decode
from neatbots.errors import NeatbotsError
from neatbots.files.writing import DamagedFile, write_atomically
from neatbots.runs import generations
from neatbots.runs.generations import Stats

log = logging.getLogger(__name__)

COLUMNS = (
    *("generation", "best_fitness", "mean_fitness", "species", "best_links", "frags", "deaths", "shots", "accuracy"),
    *("game_seconds", "test_frag_ratio", "test_frags_per_death", "champion_generation", "late_ticks"),
    *("test_score_ratio", "test_win_rate"),
)
COUNTS = ("generation", "champion_generation", "species", "best_links")
SHORT_WAIT = 0.2  # A spreadsheet may hold the file for hours, so it is waited for only this many seconds.


class StatsFile:
    """Reads and writes a stats.csv, and the digest beside it that shows whether the file has been changed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._digest_file = path.with_name(".stats.sha256")
        self._warned = False
        self._keep_old = False

    def read(self, files: Mapping[int, Path]) -> list[Stats]:
        """Return a row for each generation, rebuilt from the generations' files wherever stats.csv is not trusted.

        Args:
            files: The file of each generation, by its number. Earlier generations may have been deleted, and their rows
                then come from stats.csv, which is the only place that still has them.
        """
        text = digest = b""
        with suppress(OSError):
            text = self._path.read_bytes()
            digest = self._digest_file.read_bytes()
        rows = _parse(text)
        intact = digest == _digest(text)
        # Rebuilding would lose for good any row that cannot be read and whose generation is gone.
        self._keep_old = bool(text) and not intact and len({*rows, *files}) < max(files, default=0)
        stats = {number: row for number, row in rows.items() if number < max(files, default=0)}
        for number, file in files.items():
            try:
                stats[number] = rows[number] if intact and number in rows else generations.read_stats(file)
            except DamagedFile as error:
                if number not in stats:
                    log.warning("%s; stats.csv has no row for it", error)
        return [_with_whole_counts(stats[number]) for number in sorted(stats)]

    def write(self, stats: list[Stats]) -> None:
        """Write the rows. If that fails, as it may while a spreadsheet has the file open, only warn, and only once."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        writer.writerows([f"{row[name]:.12g}" if name in row else "" for name in COLUMNS] for row in stats)
        data = text.getvalue().encode()
        try:
            write_atomically(self._path, data, keep_old=self._keep_old, lock_wait=SHORT_WAIT)
            self._keep_old = False
        except NeatbotsError:
            if not self._warned:
                log.warning("cannot write %s; is it open in a spreadsheet? It will catch up later", self._path)
            self._warned = True
            return
        with suppress(OSError):  # A missing digest does no harm: the file is then rebuilt at the next read.
            self._digest_file.write_bytes(_digest(data))


def _with_whole_counts(row: Stats) -> Stats:
    return {name: int(value) if name in COUNTS else value for name, value in row.items()}


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _parse(text: bytes) -> dict[int, Stats]:
    """Return the rows that are complete and finite, by their generations."""
    rows = {}
    with suppress(csv.Error):
        for cells in csv.DictReader(io.StringIO(decode(text), newline="")):
            with suppress(ValueError):
                row = {name: float(cells[name]) for name in COLUMNS if cells.get(name)}
                is_whole = not generations.missing_stats(row) and all(map(math.isfinite, row.values()))
                if is_whole and row["generation"] >= 1:
                    rows[int(row["generation"])] = row
    return rows
