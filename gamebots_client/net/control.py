"""A connection to a server's control port, which changes maps, adds native bots, restarts matches and reads scores."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gamebots_client.errors import TimedOut
from gamebots_client.net.connection import Connection
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.fields import Vector
from gamebots_client.world.level_info import LevelInfo

# A level's clock is a 32-bit float, which loses precision as it grows. Up to this many game seconds, it still measures
# a tick of the server to within 1%.
OLDEST_LEVEL = 2 * 3600.0


class ServerScores(NamedTuple):
    """The scores from one batch of the control port, which are all of the same moment.

    Attributes:
        time: The game seconds since the map was loaded.
        players: Each player's score and deaths, by the server's id for the player.
        teams: Each team's score. It is empty in a game without teams.
    """

    time: float = 0.0
    players: Mapping[str, messages.Score] = {}
    teams: Mapping[int, int] = {}


def distance_gone(line: messages.TraceResult | messages.RayResult) -> float:
    """Return how far a trace or a ray went in UU: up to what it hit, or else to its end."""
    return math.dist(line.start, line.hit_location if line.result else line.end)


class ControlConnection(Connection):
    """A connection to the control port, which manages the game and has no bot of its own."""

    greeting = messages.HelloControl
    port_field = "control_port"

    async def handshake(self) -> LevelInfo:
        """Do the handshake, and then switch off the stream of players' states that it starts."""
        info = await super().handshake()
        self.send(commands.EndPlayers())  # Otherwise every player's state comes ten times a second.
        return info

    async def list_maps(self) -> list[str]:
        """Return the names of the server's maps, spelt as `change_map` needs them."""
        listed = await self.collect(commands.GetMaps(), messages.MapListEnd, "the list of maps")
        return [entry.name for entry in listed if isinstance(entry, messages.MapName)]

    async def change_map(self, name: str) -> None:
        """Load a map, named exactly as `list_maps` gives it. This closes every connection, including this one."""
        self.send(commands.ChangeMap(map_name=name))
        await self.expect(messages.MapChange, f"confirmation of the change to {name}")
        self.abort()

    async def restart(self) -> None:
        """Restart the match on the same map, and wait until the restart has finished."""
        self.send(commands.ConfigureGame(restart=True))
        await self.expect(messages.GameRestart, "the end of the restart", lambda message: message.finished)

    async def add_native(self, name: str, skill: float, team: int = NO_TEAM) -> str:
        """Add a native bot, and return the server's id for it.

        The server may change the name, so the next player to join is taken for this bot. Nobody else should be joining
        meanwhile.
        """
        self.send(commands.AddBot(name=name, skill=skill, team=None if team == NO_TEAM else team))
        try:
            return (await self.expect(messages.Joined, "confirmation that the native bot joined")).id
        except TimedOut as late:
            raise TimedOut(f"{late} It may also be full") from None

    async def trace(self, lines: Mapping[str, tuple[Vector, Vector]], or_else: str) -> list[messages.TraceResult]:
        """Trace lines against the level, ignoring players, and return the results in the same order.

        Args:
            lines: The start and the end of each line, keyed by an id for it.
            or_else: The consequence to name in the error if the server does not answer, such as "no rays can be
                recorded".

        Raises:
            TimedOut: If the server does not answer every trace.
        """
        self.send(
            *[commands.Trace(id=name, start=start, end=end, trace_actors=False) for name, (start, end) in lines.items()]
        )
        heard = await self.collect(commands.Ping(), messages.Pong, "the answers to TRACE")
        answers = {line.id: line for line in heard if isinstance(line, messages.TraceResult)}
        if lines.keys() - answers.keys():
            raise TimedOut(f"{self.label} does not answer TRACE, so {or_else}")
        return [answers[name] for name in lines]

    async def read_scores(self) -> ServerScores:
        """Read the scores as they are at this moment.

        A bot's own copy may be out of date, since only every fifth of its batches has the scores.
        """
        # Once the PONG has come, no older batch can still be on its way.
        await self.collect(commands.Ping(), messages.Pong, "a PONG")
        batch = await self.collect(commands.StartPlayers(), messages.BatchEnd, "the scores")
        self.send(commands.EndPlayers())
        return ServerScores(
            time=next(line.time for line in batch if isinstance(line, messages.BatchEnd)),
            players={line.id: line for line in batch if isinstance(line, messages.Score)},
            teams={line.team: line.score for line in batch if isinstance(line, messages.TeamScore)},
        )

    async def read_clock(self) -> float:
        """Return the game seconds since the map was loaded."""
        return (await self.read_scores()).time
