"""The first two steps of training for a server: measuring it, and getting its level. The run's folder keeps both."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gamebots_client.net import reactor_thread
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps.game_folder import find_level_file, known_game
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.playability import unreachable_items
from gamebots_sim.state.rules import GRAVITY
from neatbots.arenas.doctor.checks import Doctor
from neatbots.arenas.doctor.measured_file import write_measured
from neatbots.arenas.doctor.measuring import FINEST_VISION
from neatbots.arenas.mapping import files
from neatbots.arenas.mapping.scanner import USUAL_RATE, read_outline, scan_to_file
from neatbots.arenas.server import ServerArena
from neatbots.arenas.simulator import precompiling
from neatbots.errors import BadInput, NeatbotsError
from neatbots.plurals import count_of
from neatbots.progress import progress_meter
from neatbots.runs.config.loading import read_plain_data
from neatbots.runs.run_folder import RunFolder

log = logging.getLogger(__name__)

FOLDER = "server"
SAME_PLACE = 1.0  # Two nav points within this many UU of each other are the same.
LEAST_SHARED = 0.9  # A level is the server's if it has this share of the server's nav points.


class ServerStudy:
    """What is known of the server that a run is trained for, as the files of the run's folder `server`.

    Attributes:
        matches: The folder for the results of the champion's matches on the server.
    """

    def __init__(self, run: RunFolder) -> None:
        self._run = run
        self._folder = run.path / FOLDER
        self._measured = self._folder / "measured.yaml"
        self.matches = self._folder / "matches"

    @property
    def level_name(self) -> str | None:
        """The server's name for the level on which it was measured, or None if it has not been."""
        if not self._measured.exists():
            return None
        name = read_plain_data(self._measured).get("map")
        if not isinstance(name, str):
            raise BadInput(f"{self._measured} names no map. Delete it to have the server measured again")
        return name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder, and keep other processes out of the run during this block."""
        if self._run.generation_numbers() and not self._measured.exists():
            raise BadInput(f"{self._run.path} holds a run that was not trained for a server; choose another `run=`")
        with self._run.locked():
            self._folder.mkdir(exist_ok=True)
            yield

    def measure(self, arena: ServerArena, level_name: str, progress: bool) -> None:
        """Check and measure the server as `doctor` does, unless that has been done.

        Raises:
            NeatbotsError: If bots cannot play on the server.
        """
        if self._measured.exists():
            log.info("Step 1 of 4: the server's measurements are in %s already.", self._measured)
            return
        log.info("Step 1 of 4: checking and measuring the server. That takes about a minute.")
        arena.go_to(level_name)
        with progress_meter("check", None, progress) as meter:
            doctor = Doctor(reactor_thread.get_reactor(), arena.address, lambda found: meter.advance())
            measured = reactor_thread.run(doctor.examine())
        faults = [f"{one.subject}: {one.seen}. {one.advice}" for one in doctor.findings if one.fatal]
        if faults or measured is None:
            raise NeatbotsError(f"bots cannot play on this server until this is fixed. {'; '.join(faults)}")
        if advised := [one.subject for one in doctor.findings if one.advice]:
            log.info("neatbots doctor has advice, which can wait, on these: %s.", ", ".join(advised))
        write_measured(self._measured, measured, map=level_name)

    def settings(self, level: Level) -> list[tuple[str, Any]]:
        """Return the measurements as settings, by their dotted keys."""
        data = read_plain_data(self._measured)
        sections = {name: data[name] for name in ("session", "variation") if isinstance(data.get(name), dict)}
        settings = {f"{name}.{key}": value for name, section in sections.items() for key, value in section.items()}
        if level.gravity != GRAVITY:  # The measured jump was higher because of the level, which the simulator has too.
            settings.pop("variation.jump_height", None)
        return list(settings.items())

    @property
    def order_delay(self) -> float:
        """The game seconds that an order took to reach the server. Training allows for a tick more than that."""
        longest = np.max(read_plain_data(self._measured).get("variation", {}).get("order_delay", 0.0))
        return max(float(longest) - FINEST_VISION, 0.0)

    def get_level(self, arena: ServerArena, level_name: str, given: str | None, progress: bool) -> Path:
        """Return the map file of the server's level, making it by the best means at hand unless it is there.

        Args:
            arena: The server.
            level_name: The server's name for the level.
            given: A file with the level that the user gave, or None.
            progress: Whether to show a scan's progress.
        """
        file = self._folder / f"{Path(level_name).name}.map"
        if file.exists():
            log.info("Step 2 of 4: the level is in %s already.", file)
            return file
        arena.go_to(level_name, lift_limits=True)
        log.info("Step 2 of 4: copying the level %s.", level_name)
        with precompiling():
            level = self._read_level(arena, given) if given else self._read_games_level(arena, level_name)
            if level:
                files.save_map(file, level)
            else:
                with progress_meter("trace", None, progress) as meter:
                    level = scan_to_file(arena.address, file, USUAL_RATE, meter)
        if not level.guesses:  # Otherwise, loading it says this with the guesses.
            log.info("It is %s.", level.method)
        if lost := len(unreachable_items(level)):
            log.info("Bots cannot reach %d of its %s.", lost, count_of(len(level.items), "item"))
        return file

    def _read_games_level(self, arena: ServerArena, level_name: str) -> Level | None:
        """Read the level from the game's folder. If that cannot be done, say why and return None."""
        if known_game() is None:
            log.info("It is scanned, since the game's folder is not known. With `game=FOLDER` it is read exactly.")
            return None
        file = find_level_file(level_name)
        try:
            if file is None:
                raise MapError(f"{known_game()} has no file of {level_name}")
            return self._read_level(arena, str(file))
        except MapError as error:
            log.warning("the level is scanned, which is less exact, because %s", error)
            return None

    def _read_level(self, arena: ServerArena, source: str) -> Level:
        """Load a level, and raise `MapError` unless it is the one that the server is on."""
        from scipy.spatial import KDTree

        level = load_level(source, fresh=True)
        served = reactor_thread.run(read_outline(reactor_thread.get_reactor(), arena.address)).level
        gaps = KDTree([point.location for point in level.points]).query([one.location for one in served.points])[0]
        if np.mean(gaps < SAME_PLACE) < LEAST_SHARED:
            raise MapError(f"{source} is not the server's {served.name}: its nav points are in other places")
        return level
