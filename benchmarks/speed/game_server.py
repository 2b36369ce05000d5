"""Whether the server of the browser game keeps up with eight people and eight bots. The people are scripts."""

import asyncio
import json
import random
import time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from benchmarks.speed.served_fight import served_fight
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_sim.host.controls import Key

PEOPLE = 8
BOTS = 8
INPUTS_PER_SECOND = 60
KEYS = (Key.FORWARD, Key.LEFT, Key.RIGHT, Key.JUMP, Key.FIRE, Key.FIRE)  # Fire is listed twice, to come up more often.
KEY_CHANCE = 0.1  # The chance that an input presses or releases a key.
DRAWING_DELAY = 0.03  # A page draws the other players about this many game seconds in the past.
JOIN_TIMEOUT = 30.0


class SeenFrame(NamedTuple):
    """A frame from the server: when it arrived, its game time, and the view number that an input must repeat."""

    arrived: float
    game_time: float
    view: int


class ScriptedPerson:
    """Speaks the page's protocol, and runs, turns and fires at random.

    Attributes:
        waits: For each input, the seconds until a frame that shows it had arrived.
    """

    def __init__(self, seed: int) -> None:
        self.waits: list[float] = []
        self._rng = random.Random(seed)
        self._frames: list[SeenFrame] = []
        self._unanswered: dict[int, float] = {}  # When each input was sent, by its number.
        self._has_joined = asyncio.Event()

    @property
    def pace(self) -> float:
        """How fast the game ran while this person played, where 1 is real time."""
        first, last = self._frames[0], self._frames[-1]
        return (last.game_time - first.game_time) / (last.arrived - first.arrived) / TIME_DILATION

    async def play(self, address: str, seconds: int) -> None:
        """Join the game whose page is at `address`, and send inputs for so many real seconds."""
        from websockets.asyncio.client import connect

        async with connect(f"ws{address.removeprefix('http')}socket", proxy=None) as socket:
            listener = asyncio.create_task(self._listen(socket))
            for kind in ("hello", "play"):
                await socket.send(json.dumps({"type": kind}))
            await asyncio.wait_for(self._has_joined.wait(), JOIN_TIMEOUT)
            await self._send_inputs(socket, seconds)
        await listener

    async def _listen(self, socket: Any) -> None:
        async for text in socket:
            message = json.loads(text)
            if own := message.get("own"):
                now = time.perf_counter()
                self._frames.append(SeenFrame(now, message["frame"]["time"], own["view"]))
                self._has_joined.set()
                for number in [number for number in self._unanswered if number <= own["answered"]]:
                    self.waits.append(now - self._unanswered.pop(number))

    async def _send_inputs(self, socket: Any, seconds: int) -> None:
        keys = 0
        yaw = 0.0
        began = time.perf_counter()
        for number in range(1, seconds * INPUTS_PER_SECOND + 1):
            if self._rng.random() < KEY_CHANCE:
                keys ^= self._rng.choice(KEYS)
            yaw += self._rng.gauss(0, 0.05)
            shown = self._frames[-1]
            message = {
                "type": "input",
                "number": number,
                "keys": int(keys),
                "weapon": -1,
                "yaw": yaw,
                "pitch": 0,
                "view": shown.view,
                "others_at": shown.game_time - DRAWING_DELAY,
                "self_at": shown.game_time,
            }
            self._unanswered[number] = time.perf_counter()
            await socket.send(json.dumps(message))
            await asyncio.sleep(began + number / INPUTS_PER_SECOND - time.perf_counter())


def measure(setup: Setup) -> Figures:
    """Have the scripted people play copies of the default bot on DM-Foundry."""
    seconds = setup.size(30, 1)
    people = [ScriptedPerson(seed) for seed in range(PEOPLE)]

    async def play_all(address: str) -> None:
        await asyncio.gather(*[person.play(address, seconds) for person in people])

    with served_fight(trained(setup, "default").folder, BOTS, "DM-Foundry") as fight:
        fight.process.cpu_percent()  # The next call gives the use since this one.
        asyncio.run(play_all(fight.address))
        share_of_core = fight.process.cpu_percent() / 100
    waits_ms = 1000 * np.concatenate([person.waits for person in people])
    return {
        "seconds": seconds,
        "pace": min(person.pace for person in people),
        "share_of_core": share_of_core,
        "inputs": len(waits_ms),
        "median_ms": np.median(waits_ms),
        "percentile_99_ms": np.quantile(waits_ms, 0.99),
        "longest_ms": waits_ms.max(),
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the server's load and the inputs' waits."""
    rows = [
        ["The game's pace, where 1 is real time", f"{figures['pace']:.3f}"],
        ["The server's use of one core", f"{figures['share_of_core']:.0%}"],
        ["Inputs answered", f"{figures['inputs']:,}"],
        ["Median wait for an answer", f"{figures['median_ms']:.0f} ms"],
        ["99% were answered within", f"{figures['percentile_99_ms']:.0f} ms"],
        ["Longest wait", f"{figures['longest_ms']:.0f} ms"],
    ]
    return {"load": Table([f"{PEOPLE} scripted people and {BOTS} bots, for {figures['seconds']} s", "Measured"], rows)}


BENCHMARK = Benchmark(
    summary="The load on the server of `neatbots fight`, and how soon it answers eight scripted people's inputs.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
