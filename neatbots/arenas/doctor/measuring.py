"""Makes one bot run, turn, jump and fire on a server, to measure the values that the simulator only assumes."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

from gamebots_client.kernels.vectors import along, facing, flat_length
from gamebots_client.level.catalogue import RUN_SPEED, TIME_DILATION, YAW_RATE
from gamebots_client.net.bot import BotConnection
from gamebots_client.net.control import distance_gone
from gamebots_client.play.match import Seat
from gamebots_client.play.percepts import Ray
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command

RAYS = tuple(Ray(math.tau * number / 27, 0.0, 1500.0) for number in range(27))
# The simulator's values, in UU per second, rotator units per second, UU, and Assault Rifle shots per second.
EXPECTED = {"run_speed": RUN_SPEED, "turn_rate": YAW_RATE, "jump_height": 60.8, "fire_rate": 1 / 0.16}
FINEST_VISION = 0.05  # The shortest time between batches that a bot can ask for, in game seconds.
TRIES = 3  # The best of this many tries counts, since a wall or another player can only lower a value.


class PoseSample(NamedTuple):
    """The measuring bot's own state and rays in one batch, with the batch's game time."""

    time: float
    me: messages.Self
    rays: list[messages.RayResult]


@dataclass(frozen=True)
class Measurements:
    """What the doctor measured of a server's game.

    Attributes:
        periods: The game seconds between successive batches, at the server's default rate.
        order_delay: The mean game seconds from a batch until the bot's answer reached the server.
        rays: How many of the bot's 27 rays the server answered.
        values: `run_speed` in UU per game second, `turn_rate` in rotator units per game second, `jump_height` in UU,
            and `fire_rate` in Assault Rifle shots per game second.
        tick: The game seconds in one frame of the server's engine. A value of 0.05 means that or less.
        game_speed: The game's speed, as a multiple of the normal speed.
        weapon_stay: Whether weapons stay in place when they are picked up.
    """

    periods: list[float]
    order_delay: float
    rays: int
    values: dict[str, float]
    tick: float
    game_speed: float
    weapon_stay: bool

    @property
    def mean_period(self) -> float:
        """The mean game seconds between batches."""
        return fmean(self.periods)

    def as_configuration(self) -> dict[str, Any]:
        """Return the training settings that make the simulator behave like this server.

        Returns:
            The sections `session` and `variation` of a configuration, with each value clipped to its valid range.
        """

        def within(value: float, low: float, high: float) -> float:
            return round(min(max(value, low), high), 3)

        variation: dict[str, Any] = {
            # An order also waits for the server's next tick.
            "order_delay": [0.0, within(self.order_delay + FINEST_VISION, 0, 0.25)],
            "batch_period": [within(pick(self.periods), 0.05, 2) for pick in (min, max)],
            "turn_rate": within(self.values["turn_rate"], 1000, 1e6),
        }
        for name in ("run_speed", "jump_height", "fire_rate"):
            variation[name] = within(self.values[name] / EXPECTED[name], 0.5, 1.5)
        return {"session": {"weapon_stay": self.weapon_stay}, "variation": variation}


class MeasuringBot:
    """A bot that takes measurements, over a connection that has done its handshake."""

    def __init__(self, connection: BotConnection) -> None:
        self._connection = connection
        self._lines: list[messages.Message] = []
        self._pinged_after: deque[float] = deque()
        self._time = 0.0
        self._delays: list[float] = []
        connection.listeners.append(self._hear)

    def _hear(self, message: messages.Message) -> None:
        self._lines.append(message)
        if isinstance(message, messages.Pong) and self._pinged_after:
            asked_at = self._pinged_after.popleft()
            if asked_at:
                self._delays.append(message.time - asked_at)

    async def _batch(self) -> PoseSample:
        while True:
            self._lines.clear()
            self._connection.send(commands.Ping())  # This ends the answer to the last batch, as in training.
            self._pinged_after.append(self._time)
            end = await self._connection.expect(messages.BatchEnd, "a batch")
            self._time = end.time
            if me := [line for line in self._lines if isinstance(line, messages.Self)]:
                rays = [line for line in self._lines if isinstance(line, messages.RayResult)]
                return PoseSample(end.time, me[-1], rays)

    async def _watch(
        self, seconds: float, answer: Callable[[PoseSample], Sequence[Command]] = lambda _: ()
    ) -> list[PoseSample]:
        samples = [await self._batch()]
        while samples[-1].time - samples[0].time < seconds:
            self._connection.send(*answer(samples[-1]))
            samples.append(await self._batch())
        return samples

    async def measure(self, weapon_stay: bool) -> Measurements:
        """Enter the game and take every measurement. `weapon_stay` is only copied into the result."""
        connection = self._connection
        await connection.enter(Seat({}, "neatbots doctor"), RAYS)
        connection.send(commands.Configure(invulnerable=True))
        calm = await self._watch(5)
        delay = fmean(self._delays or [0.0])
        connection.send(commands.Configure(vision_time=FINEST_VISION))
        await self._watch(0.5)
        began = connection.clock.seconds()
        fine = await self._watch(3)
        lasted = fine[-1].time - fine[0].time
        speed = lasted / TIME_DILATION / max(connection.clock.seconds() - began, 1e-6) * len(fine) / (len(fine) - 1)
        tests = {"run_speed": self._run, "turn_rate": self._turn, "jump_height": self._jump, "fire_rate": self._fire}
        values = {}
        for name, test in tests.items():
            values[name] = max([await test() for _ in range(TRIES)])
        gaps = [later.time - earlier.time for earlier, later in pairwise(fine)]
        tick = min(median(gaps), fmean(gaps))
        periods = [round(later.time - earlier.time, 2) for earlier, later in pairwise(calm)]
        return Measurements(periods, delay, len(calm[-1].rays), values, tick, speed, weapon_stay)

    async def _rest(self) -> PoseSample:
        self._connection.send(commands.Stop(), commands.StopShoot())
        return (await self._watch(0.8))[-1]

    async def _run(self) -> float:
        start = await self._rest()
        clearest = max(start.rays, key=distance_gone, default=None)
        self._connection.send(commands.Move(first_location=clearest.end) if clearest else commands.MoveForward())
        return max(flat_length(sample.me.velocity) for sample in await self._watch(0.8))

    async def _turn(self) -> float:
        def keep_turning(sample: PoseSample) -> list[Command]:
            ahead = facing(sample.me.rotation[1] * math.tau / 65536 + 2.5, 0.0)
            return [commands.TurnTo(location=along(sample.me.location, ahead, 3000.0))]

        await self._rest()
        samples = (await self._watch(2.5, keep_turning))[3:]
        turned = sum((later.me.rotation[1] - earlier.me.rotation[1]) % 65536 for earlier, later in pairwise(samples))
        return turned / (samples[-1].time - samples[0].time) if len(samples) > 1 else 0.0

    async def _jump(self) -> float:
        # The runs may have ended under a low ceiling, on a lift or in water. A player start is none of those.
        self._connection.send(commands.Respawn())
        start = await self._rest()
        self._connection.send(commands.Jump())
        return max(sample.me.location[2] for sample in await self._watch(0.8)) - start.me.location[2]

    async def _fire(self) -> float:
        """Measure the shots per game second, by firing at the ceiling and timing the first shot seen to the last."""
        start = await self._rest()
        shoot = commands.Shoot(location=along(start.me.location, (0.1, 0, 1), 3000.0))
        samples = await self._watch(4, lambda _: [shoot])
        shots = [later for earlier, later in pairwise(samples) if later.me.primary_ammo < earlier.me.primary_ammo]
        if len(shots) < 2:
            return 0.0
        return (shots[0].me.primary_ammo - shots[-1].me.primary_ammo) / (shots[-1].time - shots[0].time)
