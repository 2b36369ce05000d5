"""The control connection: maps, native bots, scores and restarts."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gamebots_client.errors import TimedOut
from gamebots_client.net.connection import Connection
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.fields import Vector
from gamebots_client.world.level_info import LevelInfo

# A level's clock is a 32-bit float, which grows coarse. Up to this many game seconds, a tick is right within 1%.
OLDEST_LEVEL = 2 * 3600.0


class ServerScores(NamedTuple):
    """The scores of one batch, which are all of the same moment."""

    time: float = 0.0  # These game seconds have passed since the map was loaded.
    players: Mapping[str, messages.Score] = {}  # The keys are the players' ids.
    teams: Mapping[int, int] = {}  # This is empty in a game without teams.


def distance_gone(line: messages.TraceResult | messages.RayResult) -> float:
    """How far a trace or a ray went, up to what it hit or to its end."""
    return math.dist(line.start, line.hit_location if line.result else line.end)


class ControlConnection(Connection):
    greeting = messages.HelloControl
    port_field = "control_port"

    async def handshake(self) -> LevelInfo:
        info = await super().handshake()
        self.send(commands.EndPlayers())  # Without this it would get every player's state ten times a second.
        return info

    async def list_maps(self) -> list[str]:
        listed = await self.collect(commands.GetMaps(), messages.MapListEnd, "the list of maps")
        return [entry.name for entry in listed if isinstance(entry, messages.MapName)]

    async def change_map(self, name: str) -> None:
        """Load a map, named exactly as listed. This connection is then closed, as the server closes all."""
        self.send(commands.ChangeMap(map_name=name))
        await self.expect(messages.MapChange, f"word of the change to {name}")
        self.abort()

    async def restart(self) -> None:
        self.send(commands.ConfigureGame(restart=True))
        await self.expect(messages.GameRestart, "the end of the restart", lambda message: message.finished)

    async def add_native(self, name: str, skill: float, team: int = NO_TEAM) -> str:
        """Add a native bot, and return its id. Its name may change, so nobody else should be joining meanwhile."""
        self.send(commands.AddBot(name=name, skill=skill, team=None if team == NO_TEAM else team))
        try:
            return (await self.expect(messages.Joined, "word of the native bot that was added")).id
        except TimedOut as late:
            raise TimedOut(f"{late} It may also be full") from None

    async def trace(self, lines: Mapping[str, tuple[Vector, Vector]], or_else: str) -> list[messages.TraceResult]:
        """Trace against the level alone. `lines` has the ends by id, and `or_else` ends the error for no answer."""
        self.send(
            *[commands.Trace(id=name, start=start, end=end, trace_actors=False) for name, (start, end) in lines.items()]
        )
        heard = await self.collect(commands.Ping(), messages.Pong, "the answers to TRACE")
        answers = {line.id: line for line in heard if isinstance(line, messages.TraceResult)}
        if lines.keys() - answers.keys():
            raise TimedOut(f"{self.label} does not answer TRACE, so {or_else}")
        return [answers[name] for name in lines]

    async def read_scores(self) -> ServerScores:
        """Read the present scores. Only every fifth batch of a bot has them, so those are up to five batches old."""
        # After the answer, no older batch is still on its way.
        await self.collect(commands.Ping(), messages.Pong, "a PONG")
        batch = await self.collect(commands.StartPlayers(), messages.BatchEnd, "the scores")
        self.send(commands.EndPlayers())
        return ServerScores(
            time=next(line.time for line in batch if isinstance(line, messages.BatchEnd)),
            players={line.id: line for line in batch if isinstance(line, messages.Score)},
            teams={line.team: line.score for line in batch if isinstance(line, messages.TeamScore)},
        )

    async def read_clock(self) -> float:
        """Returns the game seconds since the map was loaded."""
        return (await self.read_scores()).time
