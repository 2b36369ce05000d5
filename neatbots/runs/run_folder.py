"""A run's folder: its configuration, generations, champion and statistics."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from gamebots_client.documents.text import decode
from neatbots.errors import BadInput
from neatbots.files.folders import LOCK_FILE, locked_folder
from neatbots.files.writing import PARTIAL, DamagedFile, keep_aside, write_atomically
from neatbots.players.bot_files import Bot, read_bot, save_bot
from neatbots.runs.config.loading import differences, dump_config, load_config, read_plain_data
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats, read_generation, write_generation
from neatbots.runs.provenance import read_provenance
from neatbots.runs.run_start import Start, read_start, server_map_of_champion
from neatbots.runs.stats_file import StatsFile

log = logging.getLogger(__name__)


MOST_LISTED = 5
WORKING_FILES = ("config.yaml", "provenance.json", "start.json", "status.json", "unfinished-matches")


def listed(found: list[str]) -> str:
    """Join the first few of some findings into a phrase for a message, and count the rest."""
    shown = "; ".join(found[:MOST_LISTED])
    return f"{shown}; and {len(found) - MOST_LISTED} more" if len(found) > MOST_LISTED else shown


class RunFolder:
    """Reads and writes the files of one run. Making this object touches nothing on disk.

    Attributes:
        path: The folder, as it was given.
        name: The folder's own name, with symbolic links resolved.
        config_file: The path of its config.yaml.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = Path(os.path.realpath(path)).name
        self.config_file = path / "config.yaml"
        self._champion_file = path / "champion.json"
        self._stats = StatsFile(path / "stats.csv")
        self._generations = path / "generations"

    def generation_file(self, number: int) -> Path:
        """Return the path of a generation's file, which need not exist."""
        return self._generations / f"{number:06}.json.gz"

    def generation_numbers(self) -> list[int]:
        """Return the numbers of the saved generations, in ascending order."""
        try:
            names = os.listdir(self._generations)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise BadInput(f"cannot read {self.path}: {error.strerror}") from None
        return sorted(int(name[:6]) for name in names if re.fullmatch(r"\d{6}\.json\.gz", name))

    def read_generation(self, number: int) -> Generation:
        """Read one generation.

        Raises:
            DamagedFile: If its file is damaged.
            BadInput: If the run has no such generation, or needs a plugin that is not loaded.
        """
        if not self.generation_file(number).exists():
            numbers = self.generation_numbers()
            has = f"it has {numbers[0]} to {numbers[-1]}" if numbers else "it is not a run, or has saved none yet"
            raise BadInput(f"{self.path} has no generation {number}; {has}")
        with self._naming_plugins():
            saved = read_generation(self.generation_file(number))
        if saved.generation != number:
            raise DamagedFile(f"{self.generation_file(number)} is damaged: it holds generation {saved.generation}")
        return saved

    @contextmanager
    def _naming_plugins(self) -> Iterator[None]:
        """Name the missing plugin, from the run's provenance, if reading a file fails for want of it."""
        try:
            yield
        except DamagedFile:
            raise
        except BadInput:
            if record := read_provenance(self.path):
                record.require_plugins(self.path)
            raise

    def champion(self) -> Bot:
        """Read the run's champion. Raise BadInput if there is none, or if it needs a plugin that is not loaded."""
        if not self._champion_file.exists():
            raise BadInput(f"{self.path} has no champion.json: it is not a run, or has not finished a generation")
        with self._naming_plugins():
            bot = read_bot(self._champion_file, self.name)
        return replace(bot, run=self.path) if self.has_settings() else bot

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other process from training in this folder, and clear away half-written files."""
        is_new = not self.path.exists()
        try:
            with locked_folder(self.path, "training", "run"):
                self._generations.mkdir(exist_ok=True)
                for leftover in [*self.path.glob(f"*.json{PARTIAL}"), *self._generations.glob(f"*.json.gz{PARTIAL}")]:
                    leftover.unlink()
                yield
        finally:
            if is_new and not self.config_file.exists():  # A run that failed to start must leave no empty folder.
                with suppress(OSError):
                    (self.path / LOCK_FILE).unlink(missing_ok=True)
                    self._generations.rmdir()
                    self.path.rmdir()

    def check_config(self, config: Config) -> None:
        """Raise BadInput unless this configuration continues the saved run.

        A run with no generations accepts any configuration, unless training would overwrite other files in its folder.
        """
        if not self.generation_numbers():
            taken = [name for name in WORKING_FILES if (self.path / name).exists()]
            if taken and not self._generations.is_dir():
                raise BadInput(f"{self.path} has a {taken[0]} but is not a run; choose another `run=`")
            results = [name for name in ("champion.json", "stats.csv") if (self.path / name).exists()]
            if results and not any(self._generations.glob("*.damaged*")):
                fix = "Choose another `run=`"
                if self._champion_file.exists():
                    fix += f", or start from its champion with `start_from={self._champion_file}` `run=NEW`"
                raise BadInput(
                    f"{self.path} has a {results[0]} but no generations to go on from, and training would overwrite "
                    f"it. Nothing was changed. {fix}"
                )
        elif not self.config_file.exists():
            raise BadInput(f"{self.config_file} is missing. Branch the run with `start_from={self.path}` `run=NEW`")
        elif found := differences(self.on_its_level(load_config(self.config_file)), config):
            raise self.conflict(found)

    def conflict(self, found: list[str]) -> BadInput:
        """Return the error for a configuration that differs from the saved run's in the ways that were `found`."""
        return BadInput(
            f"{self.path} holds a run with another configuration: {listed(found)}. Nothing was changed. Resume it with "
            f"just `run={self.path}`, start afresh with `run=NEW`, or branch it with "
            f"`start_from={self.path}` `run=NEW`"
        )

    def read_config(self) -> Config:
        """Read the run's configuration. A map or an opponent that has gone is replaced by the run's copy of it.

        Raises:
            BadInput: If the folder is not a run, or the run needs a plugin that is not loaded.
        """
        record = read_provenance(self.path) if self.generation_numbers() else None
        if record and not self.config_file.exists():
            return self.relocated(record.config(self.path))
        if not (self.config_file.is_file() and self._generations.is_dir()):
            raise BadInput(f"{self.path} is not a run folder")
        with self._naming_plugins():
            config = load_config(self.config_file)
        return self.relocated(config) if self.generation_numbers() else config

    def relocated(self, config: Config) -> Config:
        """Return the configuration on the run's level, and with the run's copies of the files that are gone."""
        record = read_provenance(self.path)
        return self.on_its_level(record.relocated(config, self.path) if record else config)

    def has_settings(self) -> bool:
        """Return whether this is a run, and not just a folder with a bot in it."""
        return (self.config_file.is_file() and self._generations.is_dir()) or (self.path / "provenance.json").is_file()

    def saved_settings(self) -> dict[str, Any]:
        """Return the configuration as plain data, unchecked, so that reading it needs none of the run's plugins."""
        record = read_provenance(self.path)
        return record.settings if record else read_plain_data(self.config_file)

    def start(self) -> Start:
        """Return the record of how the run began. The record is empty until a generation has been saved."""
        if not self.generation_numbers():
            return Start()
        start = read_start(self.path)
        if start is None and self.has_settings():
            return Start(server_map=server_map_of_champion(self.path, self.saved_settings()))
        return start or Start()

    def on_its_level(self, config: Config) -> Config:
        """Return the configuration with the level that a server chose for the run, if it names no map itself."""
        return config.model_copy(update={"map": self.start().server_map}) if config.map is None else config

    def write_config(self, config: Config) -> None:
        """Write config.yaml.

        We write no comments, so a file that has some was edited by the user. Such a file is left alone if it already
        holds this configuration, and is otherwise kept under a numbered name.
        """
        commented = self.config_file.is_file() and re.search(r"(^|\s)#", decode(self.config_file.read_bytes()))
        if not (commented and self._holds(config)):
            write_atomically(self.config_file, dump_config(config).encode(), keep_old=bool(commented))

    def _holds(self, config: Config) -> bool:
        try:
            return dump_config(self.on_its_level(load_config(self.config_file))) == dump_config(config)
        except BadInput:
            return False

    def newest_generation(self, *, repair: bool, quiet: bool = False) -> Generation | None:
        """Return the newest generation that is not damaged, or None if there is none.

        Args:
            repair: Whether to rename each damaged generation after it, so that training plays that one again.
            quiet: Whether to leave out the warning for each damaged generation.
        """
        for number in reversed(self.generation_numbers()):
            try:
                return self.read_generation(number)
            except DamagedFile as error:
                outcome = self._set_aside(number) if repair else "using the one before it"
                if not quiet:
                    log.warning("%s; %s", error, outcome)
        return None

    def _set_aside(self, number: int) -> str:
        file = self.generation_file(number)
        names = (file.with_name(f"{file.name}.damaged{copy or ''}") for copy in count())
        aside = next(name for name in names if not name.exists())
        file.rename(aside)
        return f"it is set aside as {aside.name}, and the one before it is used"

    def write_generation(self, saved: Generation) -> None:
        """Save a generation."""
        write_generation(self.generation_file(saved.generation), saved)

    def write_champion(self, bot: Bot) -> None:
        """Save a bot as the run's champion.json."""
        save_bot(self._champion_file, bot)

    def keep_champion(self) -> None:
        """Keep champion.json under a numbered name."""
        keep_aside(self._champion_file)

    def protect_champion(self, generation: int, seed: int) -> None:
        """Keep champion.json under a numbered name, unless resuming from this generation would write it again."""
        with suppress(BadInput):
            origin = read_bot(self._champion_file, self.name).origin
            if origin.get("seed") == seed and origin.get("generation") in range(generation + 1):
                return
        keep_aside(self._champion_file)

    def read_stats(self) -> list[Stats]:
        """Return a row for each generation. If stats.csv is not as we wrote it, the rows come from the generations."""
        return self._stats.read({number: self.generation_file(number) for number in self.generation_numbers()})

    def write_stats(self, stats: list[Stats]) -> None:
        """Write stats.csv, with a row for each generation."""
        self._stats.write(stats)
