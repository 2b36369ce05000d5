"""What a real server's launch URL and ini would set."""

from dataclasses import dataclass, field, replace
from typing import Any

from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName


@dataclass(frozen=True)
class MockSettings:
    maps: tuple[str, ...] = ("DM-Foundry",)  # The server starts on the first map.
    host: str = "127.0.0.1"
    # This port is for bots, and the next two are for control and observers. With 0, any free ones are taken.
    port: int = 3000
    max_bots: int = 31
    password: str = field(default="", repr=False)
    seed: int = 0
    speed: float = 1.0  # This speeds up the whole clock, and keeps four batches to the game second.
    lockstep: bool = False  # The game runs on as soon as every bot that was sent a batch has sent a PING.
    # The game stands still while no client is in it. It is in lockstep while every bot answers its batches, and
    # otherwise in real time.
    on_demand: bool = False
    in_phase: bool = False  # All bots get their batches together, as in process. A real server does not do that.
    order_delay: float = 0.0  # A bot's motor commands are held for this many game seconds, rounded up to whole ticks.
    tick: float = 0.05  # The engine ticks once in this many game seconds, at game speed 1.
    shift_ports: bool = False  # The next port is taken when one is busy, as a real server does without a word.
    # A handshake leaves out these blocks, which are named by their words: MUT, ITC, NAV, MOV, INV, PLR or NFO.
    omit_blocks: tuple[str, ...] = ()
    goal_score: int = 0  # Zero means no limit.
    time_limit: int = 0  # This is in real minutes.
    weapon_stay: bool = False
    cheats: bool = True  # This allows ADDINV, CHATTR, Invulnerable and PAUSE from a bot.
    bot_port_only: bool = False
    # Real seconds: the old level runs on after a map change, the new one loads, and an ended match is shown.
    travel_pause: float = 0.1
    load_time: float = 0.2
    end_pause: float = 3.0
    drawing_port: bool = False  # With `bot_port_only`, a control port is opened too, which takes only debug drawing.
    drops_shots: bool = False  # A weapon fires at most once in an engine tick, as on a real server.
    mode: ModeName = DEATHMATCH
    friendly_fire: float = 0.0


# A server as it is installed.
STOCK: dict[str, Any] = {
    "tick": 0.044,
    "drops_shots": True,
    "shift_ports": True,
    "max_bots": 15,
    "goal_score": 25,
    "time_limit": 120,
    "travel_pause": 4.0,
    "load_time": 5.0,
    "end_pause": 34.0,
}


def as_stock(settings: MockSettings) -> MockSettings:
    """Return the settings with the limits and timing of a server as it is installed."""
    settings = replace(settings, **STOCK)
    return replace(settings, goal_score=60, time_limit=20) if MODES[settings.mode].has_teams else settings
