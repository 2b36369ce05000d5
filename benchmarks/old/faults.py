"""Trains for 200 short sessions over TCP on loopback, against a mock server that suffers 100 seeded faults.

python -m benchmarks.faults
"""

import gc
import logging
import random
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import psutil

from gamebots_client.net import reactor_thread
from gamebots_client.net.connection import Timeouts
from gamebots_client.play.match import Match, Result
from gamebots_client.protocol import commands
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from gamebots_sim.mock_server.warm_up import compile_mock_kernels
from neatbots.arenas.server import ServerArena
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.loading import load_config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.trainer import Trainer, load_opponents
from server_controller import ServerController

SPOILING = (
    "restart",
    "stall",
    "drop_bot",
    "kick_bot",
    "mute_bot",
    "end_match",
    "long_pause",
    "freeze_bots",
    "change_map",
)
HARMLESS = ("short_pause", "lag", "split_lines")
SESSIONS, FAULTS, PLAYERS, SECONDS = 200, 100, 4, 10
TIMEOUTS = Timeouts(reply=2.0, map_change=10.0, stall=1.0, farewell=0.2)


class FaultyServer(MockServer):
    """Each time that all players have joined, it takes the next entry of its plan and suffers that fault, if any."""

    def __init__(self, reactor: Any, plan: Sequence[str | None], players: int, **settings: Any) -> None:
        times = {"travel_pause": 0.01, "load_time": 0.02, "end_pause": 0.2}
        super().__init__(reactor, MockSettings(("DM-Cloister", "DM-Caldera"), **times, **settings), CompositePlayer)
        self.plan, self.suffered, self.spoiled = list(plan), Counter[str](), False
        self._players, self._rng = players, random.Random(0)
        self._first_bot: object = None
        self._fault: tuple[float, str] | None = None

    def _tick(self) -> None:
        super()._tick()
        bots = self.bots()
        if len(bots) == self._players and bots[0] is not self._first_bot:
            fault = self.plan.pop(0) if self.plan else None
            self._first_bot, self.spoiled = bots[0], False
            self._fault = (self.host.time + self._rng.uniform(1, 4), fault) if fault else None
        if self._fault and bots and self.host.time >= self._fault[0]:
            fault, self._fault = self._fault[1], None
            self.suffered[fault] += 1
            self.spoiled = fault in SPOILING
            getattr(self, f"suffer_{fault}")(self._rng.choice(bots))

    def suffer_restart(self, _: Any) -> None:
        self.stop()
        self._later(1.0, self._reopen, "DM-Caldera")

    def suffer_stall(self, _: Any) -> None:
        self.clock.stop()
        host = self.host

        def resume() -> None:
            if self.host is host and self._next_level is None:  # Otherwise a map change has started the clock again.
                self.clock.start()

        self.reactor.callLater(3 * TIMEOUTS.stall, resume)

    def suffer_drop_bot(self, bot: Any) -> None:
        bot.drop()

    def suffer_kick_bot(self, bot: Any) -> None:
        bot.on_quit(commands.Quit())

    def suffer_mute_bot(self, bot: Any) -> None:
        bot.tick = bot.send = lambda *_: None
        bot.owes_answer = False
        self.host.set_rules(bot.member, invulnerable=True)

    def suffer_end_match(self, bot: Any) -> None:
        self.ini["goal_score"] = 1000
        bot.member.pawn["score"] = 1000

    def suffer_long_pause(self, _: Any) -> None:
        self.pause(commands.Pause(pause_all=True))

    def suffer_short_pause(self, bot: Any) -> None:
        self.suffer_long_pause(bot)
        self.reactor.callLater(TIMEOUTS.stall / 4, self.pause, commands.Pause(pause_all=False))

    def suffer_freeze_bots(self, _: Any) -> None:
        self.pause(commands.Pause(pause_bots=True))

    def suffer_change_map(self, _: Any) -> None:
        self.change_map("DM-Caldera")

    def suffer_lag(self, bot: Any) -> None:
        """Its batches arrive four at a time."""
        flush, ticks = bot.flush, iter(range(10**9))

        def seldom() -> None:
            bot.owes_answer = False
            if next(ticks) % 20 == 0:
                flush()

        bot.flush = seldom

    def suffer_split_lines(self, bot: Any) -> None:
        write = bot.transport.write

        def in_pieces(data: bytes) -> None:
            cut = self._rng.randrange(len(data))
            write(self._rest + data[:cut])
            self._rest = data[cut:]
            self.reactor.callLater(0.001, lambda: (write(self._rest), setattr(self, "_rest", b"")))

        self._rest, bot.transport.write = b"", in_pieces


def main() -> None:
    logging.disable(logging.WARNING)
    rng = random.Random(0)
    plan: list[str | None] = [rng.choice(SPOILING + HARMLESS) for _ in range(FAULTS)]
    plan += [None] * (SESSIONS - sum(fault in HARMLESS for fault in plan))
    rng.shuffle(plan)
    server = FaultyServer(reactor_thread.get_reactor(), plan, PLAYERS, port=0, lockstep=True)
    compile_mock_kernels("DM-Cloister", CompositePlayer)
    scored: list[tuple[bool, float]] = []
    play = ServerController.play

    async def checked_play(controller: ServerController, match: Match) -> Result:
        result = await play(controller, match)
        scored.append((server.spoiled, float(result.tallies["seconds"].min())))
        return result

    async def start_late() -> None:
        server.start()
        server.stop()  # Its ports are now known, and it is not up yet when training begins.
        server.reactor.callLater(1.0, server.start)

    ServerController.play = checked_play  # type: ignore[method-assign, assignment]
    reactor_thread.run(start_late())
    session = {"seconds": SECONDS, "opponents": "hunter"}
    config = load_config(
        None, "reflex", {"population.size": 5 * (PLAYERS - 1), "session": session, "map": "DM-Cloister"}
    )
    process = psutil.Process()
    began = time.monotonic()
    arena = ServerArena([server.address], [], config.session, timeouts=TIMEOUTS)
    with tempfile.TemporaryDirectory() as run, closing(arena), RunFolder(Path(run)).locked():
        trainer = Trainer(config, RunFolder(Path(run)), arena, load_opponents(config))
        print("| Sessions scored | Faults so far | Memory, MB | Open sockets |\n|--:|--:|--:|--:|")
        while len(scored) < SESSIONS or any(server.plan):
            trainer.play_generation()
            if len(scored) % 40 == 0:
                gc.collect()
                usage = f"{process.memory_info().rss / 2**20:.0f} | {len(process.net_connections())}"
                print(f"| {len(scored)} | {server.suffered.total()} | {usage} |", flush=True)
    print(f"\n{len(trainer.stats)} generations in {time.monotonic() - began:.0f} s. Faults: {dict(server.suffered)}")
    print(f"Scored from a spoiled session: {sum(spoiled for spoiled, _ in scored)}.")
    print(f"Least time that a scored bot played: {min(seconds for _, seconds in scored):.2f} of {SECONDS} s.")


if __name__ == "__main__":
    main()
