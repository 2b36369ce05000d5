"""Rebuilds the level that a server is on, from its handshake and its answers to TRACE."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from twisted.internet.task import deferLater

from gamebots_client.errors import ConnectionLost
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import Address
from gamebots_client.net.bot import read_level_info
from gamebots_client.net.control import ControlConnection, distance_gone
from gamebots_client.protocol import messages
from gamebots_sim.level import Level
from gamebots_sim.maps.outline import Outline, outline_from_server
from gamebots_sim.maps.real_level import finish, guess_features
from neatbots.arenas.durations import in_words
from neatbots.arenas.mapping import files
from neatbots.arenas.mapping.files import Replies
from neatbots.arenas.mapping.lattice import Lattice, Probe
from neatbots.progress import Meter

log = logging.getLogger(__name__)

USUAL_RATE = 500  # Traces in a real second.
WINDOW = 50  # The traces that are requested at once. A server answers them all within one of its ticks.
SAVE_INTERVAL = 10.0  # The real seconds between saves of a scan's replies.


async def read_outline(reactor: Any, address: Address) -> Outline:
    """Read from a server's handshake the outline of its level, which has the nav graph and items but no geometry."""
    return outline_from_server(await read_level_info(reactor, address))


class Scanner:
    """Asks a server for the traces that a `Lattice` needs, and builds a level from the answers.

    Args:
        reactor: Twisted's reactor.
        address: The server.
        earlier: The replies of an interrupted scan, by level name. Those traces are not repeated.
        rate: The most traces to request per real second.
    """

    def __init__(self, reactor: Any, address: Address, earlier: dict[str, Replies], rate: float) -> None:
        self._reactor, self._address, self._earlier, self._rate = reactor, address, earlier, rate
        self.level_name = ""
        self.replies = Replies()
        self.on_progress: Callable[[int, int], None] = lambda done, expected: None

    async def scan(self) -> Level:
        """Scan the level that the server is on, and return it.

        Raises:
            GameBotsError: If the server cannot be reached, does not answer traces, or changes its map during the scan.
        """
        outline = await read_outline(self._reactor, self._address)
        level = outline.level
        self.level_name = level.name
        self.replies = dict(self._earlier.get(level.name, {}))
        lattice = Lattice(np.array([point.location for point in level.points]))
        async with await ControlConnection.open(self._reactor, self._address) as control:
            await control.handshake()
            changed = ConnectionLost(f"{self._address} changed its map during the scan")
            control.listeners.append(lambda line: control.abort(changed) if type(line) is messages.MapChange else None)
            waves = lattice.explore()
            wave = next(waves)
            sizes = [len(wave)]
            left = max(lattice.expected_traces(sizes) - len(self.replies), 0) / self._rate
            log.info(
                "Scanning %s. By its nav points that takes %s, and open country takes longer.",
                level.name,
                in_words(left),
            )
            with suppress(StopIteration):
                while True:
                    wave = waves.send(await self._trace(control, wave, lattice.expected_traces(sizes)))
                    sizes.append(len(wave))
        self.on_progress(len(self.replies), len(self.replies))
        log.info("The traces are done. Building the level from them, and trying its links.")
        level.method = f"scanned from a server, in {len(self.replies)} traces"
        level.triangles = lattice.triangles()
        level.guesses.append("its surfaces are right only to within 16 units, and it has no lava or water")
        guess_features(outline)
        return finish(outline, exact=False)

    async def _trace(self, control: ControlConnection, probes: list[Probe], expected: int) -> list[float]:
        keys = [" ".join(f"{part:.2f}" for part in (*probe.start, *probe.end)) for probe in probes]
        unknown = [number for number, key in enumerate(keys) if key not in self.replies]
        for first in range(0, len(unknown), WINDOW):
            window = unknown[first : first + WINDOW]
            began = self._reactor.seconds()
            lines = {f"t{number}": (probes[number].start, probes[number].end) for number in window}
            for number, answer in zip(window, await control.trace(lines, "it cannot be scanned")):
                self.replies[keys[number]] = round(distance_gone(answer), 2)
            self.on_progress(len(self.replies), max(expected, len(self.replies) + 1))
            await deferLater(self._reactor, max(began + len(window) / self._rate - self._reactor.seconds(), 0.0))
        return [self.replies[key] for key in keys]


def scan_to_file(address: Address, out: Path, rate: float, meter: Meter) -> Level:
    """Scan a server's level, write it to the map file `out`, and return it.

    Until the map is written, the replies are saved beside it, so that an interrupted scan can be resumed. `rate` is in
    traces per real second.
    """
    progress = out.with_name(out.name + ".scan.json")
    scanner = Scanner(reactor_thread.get_reactor(), address, files.read_replies(progress), rate)
    saved_at = time.monotonic()

    def save_replies() -> None:
        if scanner.replies:
            files.save_replies(progress, scanner.level_name, dict(scanner.replies))

    def on_progress(done: int, expected: int) -> None:
        nonlocal saved_at
        meter.is_rough = True
        meter.set_total(done, expected)
        meter.update(done)
        if time.monotonic() - saved_at > SAVE_INTERVAL:
            saved_at = time.monotonic()
            save_replies()

    scanner.on_progress = on_progress
    try:
        level = reactor_thread.run(scanner.scan())
    finally:
        save_replies()
    files.save_map(out, level)
    progress.unlink(missing_ok=True)
    return level
