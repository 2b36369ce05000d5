"""What a real server's launch URL and ini would set."""

from dataclasses import dataclass, field
from typing import Any

__all__ = ["MockSettings"]


@dataclass(frozen=True)
class MockSettings:
    maps: tuple[str, ...] = ("DM-Foundry",)  # it starts on the first
    host: str = "127.0.0.1"
    port: int = 3000  # for bots; control and observer are the next two. With 0, any free ones
    max_bots: int = 31
    password: str = field(default="", repr=False)
    seed: int = 0
    speed: float = 1.0  # of the whole clock, which keeps four batches to the game second
    lockstep: bool = False  # run on as soon as every bot that was sent a batch has sent a PING
    in_phase: bool = False  # send all bots their batches together, as in process; a real server does not
    order_delay: float = 0.0  # game seconds, rounded up to whole ticks, for which a bot's motor commands are held
    tick: float = 0.05  # game seconds between two ticks of the engine, at game speed 1
    shift_ports: bool = False  # take the next port when one is busy, as a real server does without a word
    omit_blocks: tuple[str, ...] = ()  # of a handshake, by their words: MUT, ITC, NAV, MOV, INV, PLR or NFO
    goal_score: int = 0  # 0 is no limit
    time_limit: int = 0  # real minutes
    weapon_stay: bool = False
    cheats: bool = True  # ADDINV, CHATTR, Invulnerable and PAUSE from a bot
    bot_port_only: bool = False
    # Real seconds: the old level runs on after a map change, the new one loads, and an ended match is shown.
    travel_pause: float = 0.1
    load_time: float = 0.2
    end_pause: float = 3.0


# A server as it is installed.
STOCK: dict[str, Any] = {
    "tick": 0.044,
    "shift_ports": True,
    "max_bots": 15,
    "goal_score": 25,
    "time_limit": 120,
    "travel_pause": 4.0,
    "load_time": 5.0,
    "end_pause": 34.0,
}
