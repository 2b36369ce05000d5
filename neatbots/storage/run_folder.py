"""A run's folder: its configuration, generations, champion and statistics."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from neatbots.config.loading import differences, dump_config, load_config
from neatbots.config.schema import Config
from neatbots.errors import BadInput, NeatbotsError
from neatbots.storage.bot_files import Bot, read_bot, save_bot
from neatbots.storage.files import PARTIAL, Damaged, write_atomically
from neatbots.storage.generations import Generation, Stats, read_generation, write_generation

__all__ = ["RunFolder"]

log = logging.getLogger(__name__)

COLUMNS = (
    *("generation", "best_fitness", "mean_fitness", "species", "best_links", "frags", "deaths", "shots", "accuracy"),
    *("game_seconds", "test_frag_ratio", "test_frags_per_death", "champion_generation", "late_ticks"),
)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.resolve().name
        self.config_file = path / "config.yaml"
        self._champion_file, self._stats_file = path / "champion.json", path / "stats.csv"
        self._generations = path / "generations"
        self._warned_of_stats = False

    def generation_file(self, number: int) -> Path:
        return self._generations / f"{number:06}.json.gz"

    def generation_numbers(self) -> list[int]:
        names = [path.name for path in self._generations.glob("*.json.gz")]
        return sorted(int(name[:6]) for name in names if re.fullmatch(r"\d{6}\.json\.gz", name))

    def read_generation(self, number: int) -> Generation:
        if not self.generation_file(number).exists():
            numbers = self.generation_numbers()
            has = f"it has {numbers[0]} to {numbers[-1]}" if numbers else "it is not a run, or has saved none yet"
            raise BadInput(f"{self.path} has no generation {number}; {has}")
        return read_generation(self.generation_file(number))

    def champion(self) -> Bot:
        if not self._champion_file.exists():
            raise BadInput(f"{self.path} has no champion.json: it is not a run, or has not finished a generation")
        return read_bot(self._champion_file, self.name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The operating system drops the lock when the process ends, however it ends."""
        lock, is_new = filelock.FileLock(self.path / ".lock", timeout=0), not self.path.exists()
        try:
            self._generations.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise BadInput(f"another neatbots is training in {self.path}; stop it, or choose another --run") from None
        except OSError as error:
            raise BadInput(f"cannot use {self.path} as a run folder: {error.strerror}") from None
        try:
            for leftover in [*self.path.glob(f"*.json{PARTIAL}"), *self._generations.glob(f"*.json.gz{PARTIAL}")]:
                leftover.unlink()
            yield
        finally:
            lock.release()
            if is_new and not self.config_file.exists():  # It failed before it began, and leaves no empty run behind.
                with suppress(OSError):
                    (self.path / ".lock").unlink(missing_ok=True)
                    self._generations.rmdir()
                    self.path.rmdir()

    def check_config(self, config: Config) -> None:
        """Raises unless this configuration continues what is saved. A run that has saved nothing takes any."""
        if not self.generation_numbers():
            if self.config_file.exists() and not self._generations.is_dir():
                raise BadInput(f"{self.path} has a config.yaml but is not a run; choose another --run")
        elif not self.config_file.exists():
            raise BadInput(f"{self.config_file} is missing. Branch the run with --from {self.path} --run NEW")
        elif found := differences(load_config(self.config_file), config):
            listed = "; ".join(found[:5]) + (f"; and {len(found) - 5} more" if len(found) > 5 else "")
            raise BadInput(
                f"{self.path} holds a run with another configuration: {listed}. Nothing was changed. Resume it with "
                f"just --run {self.path}, start afresh with --run NEW, or branch it with --from {self.path} --run NEW"
            )

    def read_config(self) -> Config:
        if not (self.config_file.is_file() and self._generations.is_dir()):
            raise BadInput(f"{self.path} is not a run folder")
        return load_config(self.config_file)

    def write_config(self, config: Config) -> None:
        write_atomically(self.config_file, dump_config(config).encode())

    def newest_generation(self, *, repair: bool) -> Generation | None:
        """The newest that is whole. With `repair`, damaged ones after it are set aside."""
        for number in reversed(self.generation_numbers()):
            try:
                return self.read_generation(number)
            except Damaged as error:
                log.warning("%s; %s", error, self._set_aside(number) if repair else "using the one before it")
        return None

    def _set_aside(self, number: int) -> str:
        file, copy = self.generation_file(number), 0
        while (aside := file.with_name(f"{file.name}.damaged{copy or ''}")).exists():
            copy += 1
        file.rename(aside)
        return f"it is set aside as {aside.name}, and the one before it is used"

    def write_generation(self, saved: Generation) -> None:
        write_generation(self.generation_file(saved.generation), saved)

    def write_champion(self, bot: Bot) -> None:
        save_bot(self._champion_file, bot)

    def read_stats(self) -> list[Stats]:
        """A row per generation. What stats.csv lacks, or a spreadsheet has reworded, comes from the generations."""
        rows: dict[int, Stats] = {}
        try:
            with self._stats_file.open(encoding="utf-8", newline="") as file:
                for row in csv.DictReader(file):
                    rows[int(row["generation"])] = {name: float(row[name]) for name in COLUMNS if row[name]}
        except (OSError, ValueError, KeyError, TypeError, csv.Error):
            rows = {}
        stats = []
        for number in self.generation_numbers():
            try:
                stats.append(rows.get(number) or self.read_generation(number).stats)
            except Damaged as error:
                log.warning("%s; stats.csv has no row for it", error)
        return stats

    def write_stats(self, stats: list[Stats]) -> None:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        writer.writerows([f"{row[name]:.8g}" if name in row else "" for name in COLUMNS] for row in stats)
        try:
            write_atomically(self._stats_file, text.getvalue().encode())
        except NeatbotsError:
            if not self._warned_of_stats:
                log.warning("cannot write %s; is it open in a spreadsheet? It will catch up later", self._stats_file)
            self._warned_of_stats = True
