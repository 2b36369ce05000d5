"""Plays matches in the simulator on the workers of a Dask cluster.

The workers need the same neatbots installed, but no shared files: maps and the user's own parts are sent to them.
"""

import functools
import hashlib
import logging
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import distributed

from gamebots_client.play.match import Match, Result
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import DEFAULT_MAP, load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from neatbots import __version__, plugins
from neatbots.arenas.batches import Balance, MatchGroup, MatchMaker
from neatbots.arenas.simulator import SimArena, play_batch
from neatbots.errors import NeatbotsError
from neatbots.runs.user_parts import UserParts

log = logging.getLogger(__name__)

CONNECT_SECONDS = 20
POLL_SECONDS = 1.0
PLAYING_CODE = ("gamebots_client", "gamebots_sim", "sensors", "motors", "evolution", "neatbots/players")


@functools.cache
def fingerprint() -> str:
    """Return the version and a hash of the code that plays matches, since two checkouts of one version can differ."""
    root = Path(__file__).parents[2]
    texts = sorted(file.read_text("utf-8") for folder in PLAYING_CODE for file in (root / folder).rglob("*.py"))
    return f"{__version__} ({hashlib.sha256(''.join(texts).encode()).hexdigest()[:8]})"


class WorkerAssets(distributed.WorkerPlugin):
    """A level and the user's parts, which the scheduler sends once to each worker, even one that joins later."""

    def __init__(self, level: Level) -> None:
        self._data = level_as_data(level)
        self._parts = UserParts.collect()

    @functools.cached_property
    def level(self) -> Level:
        """The level, rebuilt in the worker on first use. That also installs the user's parts there."""
        self._parts.install()
        return level_from_data(self._data)


def _play(matches: Sequence[Match], assets: str, ours: str) -> list[Result]:
    worker = distributed.get_worker()
    if fingerprint() != ours:
        raise NeatbotsError(
            f"the worker {worker.address} has neatbots {fingerprint()}, and this is {ours}; install the same there"
        )
    return play_batch(matches, worker.plugins[assets].level)


class ClusterArena(SimArena):
    """An arena that spreads whole matches over a Dask cluster, whose scheduler is at `address`.

    Dask itself replays the matches of a worker that is lost. A match that is started with `open` runs in this process.
    """

    def __init__(self, address: str, default_map: str = DEFAULT_MAP) -> None:
        super().__init__(1, default_map)
        self._address = address
        self._assets: dict[str, str] = {}  # For each map, the name under which the workers keep its assets.
        self._parts = plugins.all_parts()
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise NeatbotsError(
                f"cannot reach a Dask scheduler at {address} ({error}); start one with: dask scheduler"
            ) from None

    def _assets_for(self, map_name: str) -> str:
        if plugins.all_parts() != self._parts:  # A part has been defined since the assets were sent, as in a notebook.
            self._withdraw_assets()
            self._parts = plugins.all_parts()
        if map_name not in self._assets:
            self._assets[map_name] = f"neatbots-{uuid.uuid4()}"
            self._client.register_plugin(WorkerAssets(load_level(map_name)), name=self._assets[map_name])
        return self._assets[map_name]

    @property
    def has_helpers(self) -> bool:
        """Always true, since the cluster plays all the matches."""
        return True

    def _start(self, groups: Sequence[MatchGroup], make: MatchMaker, balance: Balance) -> Iterator[tuple[int, Result]]:
        """Send each batch to the cluster as soon as it is made, and return an iterator of the results."""
        waiting: dict[Any, Sequence[int]] = {}
        with self._explaining_failures():
            workers = len(self._client.nthreads())
            if not workers:
                log.warning("%s has no workers yet; start some with: dask worker %s", self._address, self._address)
            for batch in (batch for group in groups for batch in group.batches(max(workers, 1))):
                job = make(batch)
                future = self._client.submit(_play, job, self._assets_for(job[0].map), fingerprint(), pure=False)
                waiting[future] = batch
        return self._collect(waiting)

    def _collect(self, waiting: dict[Any, Sequence[int]]) -> Iterator[tuple[int, Result]]:
        with self._explaining_failures():
            while waiting:
                with suppress(TimeoutError):
                    for future in distributed.wait(list(waiting), POLL_SECONDS, "FIRST_COMPLETED").done:
                        yield from zip(waiting.pop(future), future.result())

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        """Raise NeatbotsError if the cluster fails in this block, or a worker lacks this version of neatbots."""
        try:
            yield
        except (ImportError, AttributeError) as error:
            raise NeatbotsError(
                f"a worker lacks this version of neatbots ({error}); install it on all of them"
            ) from None
        except (OSError, CancelledError, distributed.KilledWorker) as error:
            raise NeatbotsError(
                f"the cluster at {self._address} failed ({error}); run the same command again to carry on"
            ) from None

    def _withdraw_assets(self) -> None:
        while self._assets and self._client.status == "running":
            self._client.unregister_worker_plugin(self._assets.popitem()[1])

    def close(self) -> None:
        """Remove our maps and parts from the workers, and disconnect from the scheduler."""
        with suppress(OSError):
            self._withdraw_assets()
        self._client.close()
