"""The mock server's settings, which stand for a real server's launch URL and ini file."""

from dataclasses import dataclass, field, replace
from typing import Any

from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName


@dataclass(frozen=True)
class MockSettings:
    """The maps, ports, limits and timing of a `MockServer`.

    The defaults suit tests: a match has no limits, and a map change is quick. An engine tick is one step of the
    server's game. A batch is the group of messages that tells a bot what it perceives, four times in a game second.

    Attributes:
        maps: The maps that the server can play, each as `load_level` takes it. The server starts on the first, and goes
            on to the next when a match ends.
        host: The address to listen on. The default accepts only clients on this machine.
        port: The port for bots. The next two ports are for control connections and observers. With 0, any three free
            ports are taken.
        max_bots: The most connections that the bot port accepts at once.
        password: The password that clients must give. An empty string means that none is needed.
        seed: The seed of the game's random choices, such as spawns and aim errors.
        speed: How many times faster than a real server the whole clock runs. Unlike the SETGAMESPEED command, this
            keeps four batches to the game second.
        lockstep: Whether the game runs on as soon as every bot that was sent a batch has answered with a PING. It waits
            at most one real second for an answer.
        on_demand: Whether the game stands still while no client is in it. It then runs in lockstep for as long as every
            bot answers its batches with a PING, and otherwise in real time.
        in_phase: Whether all bots get their batches at the same moment, as they do in a `SimSession`. On a real server
            each bot has its own rhythm.
        order_delay: The game seconds for which a bot's motor commands and PINGs are held back, to imitate lag. The
            delay is rounded up to whole engine ticks.
        tick: The length of an engine tick, in game seconds at game speed 1.
        shift_ports: Whether to take the next port when one is busy, as a real server silently does. Otherwise a busy
            port is an error.
        omit_blocks: The blocks to leave out of the handshake, to test how a client copes. Each is one of `MUT`, `ITC`,
            `NAV`, `MOV`, `INV`, `PLR` and `NFO`.
        goal_score: The score that ends a match. Zero means no limit.
        time_limit: The length of a match, in real minutes at `speed` 1. Zero means no limit.
        weapon_stay: Whether an ordinary weapon stays where it is when it is picked up.
        cheats: Whether a bot may use ADDINV, CHATTR and PAUSE, and make itself invulnerable.
        bot_port_only: Whether to leave the control and observer ports closed.
        travel_pause: The real seconds for which the old level runs on after a map change is announced.
        load_time: The real seconds for which the ports then stay closed, as if the new level were loading.
        end_pause: The real seconds between the end of a match and the change to the next map. This and the two times
            before it are divided by `speed`.
        drawing_port: With `bot_port_only`, whether to open a control port that can neither change the game nor reveal
            where players are. Pogamut's bots connect to it to draw debug lines.
        drops_shots: Whether a weapon fires at most once in an engine tick, as on a real server. Fast weapons then lose
            shots when ticks are long.
        mode: The game: `"deathmatch"`, `"team"` or `"ctf"`. Capture the flag needs `maps` that have flags.
        friendly_fire: The share of its damage that a shot does to a teammate, from 0 to 1.
        translocator: Whether each spawn reports a translocator as a third weapon. No remote bot can use one.
    """

    maps: tuple[str, ...] = ("DM-Foundry",)
    host: str = "127.0.0.1"
    port: int = 3000
    max_bots: int = 31
    password: str = field(default="", repr=False)
    seed: int = 0
    speed: float = 1.0
    lockstep: bool = False
    on_demand: bool = False
    in_phase: bool = False
    order_delay: float = 0.0
    tick: float = 0.05
    shift_ports: bool = False
    omit_blocks: tuple[str, ...] = ()
    goal_score: int = 0
    time_limit: int = 0
    weapon_stay: bool = False
    cheats: bool = True
    bot_port_only: bool = False
    travel_pause: float = 0.1
    load_time: float = 0.2
    end_pause: float = 3.0
    drawing_port: bool = False
    drops_shots: bool = False
    mode: ModeName = DEATHMATCH
    friendly_fire: float = 0.0
    translocator: bool = False


# The limits and timing of a real deathmatch server with its default installation.
STOCK: dict[str, Any] = {
    "tick": 0.044,
    "drops_shots": True,
    "shift_ports": True,
    "max_bots": 15,
    "goal_score": MODES[DEATHMATCH].stock_limits[0],
    "time_limit": MODES[DEATHMATCH].stock_limits[1],
    "travel_pause": 4.0,
    "load_time": 5.0,
    "end_pause": 34.0,
}


def as_stock(settings: MockSettings) -> MockSettings:
    """Return a copy of the settings with the limits and timing of a real server's default installation."""
    mode = MODES[settings.mode]
    goal_score, time_limit = mode.stock_limits
    of_game: dict[str, Any] = {"goal_score": goal_score, "time_limit": time_limit, "translocator": mode.has_flags}
    return replace(settings, **STOCK | of_game)
