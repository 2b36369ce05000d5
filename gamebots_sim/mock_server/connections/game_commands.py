"""The commands that bot and control connections both have."""

from typing import Any

import numpy as np

from gamebots_client.kernels.vectors import ZERO, Vec, from_rotator_units
from gamebots_client.level.catalogue import MAX_HEALTH
from gamebots_client.play.modes import MODES
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command
from gamebots_client.protocol.fields import Rotator
from gamebots_sim import probes
from gamebots_sim.host.host import HostedPlayer
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.serialise import batches, handshake
from gamebots_sim.state.rules import MAX_ADRENALINE


def _ends(command: commands.Trace | commands.FastTrace, probe: Any) -> dict[str, Any]:
    return {"id": command.id, "start": probe["start"], "end": probe["end"], "result": probe["hit"]}


def change_attributes(member: HostedPlayer, command: commands.ChangeAttribute) -> None:
    """Set a living player's health and adrenaline. A value that is missing or out of range is ignored."""
    for name, most in (("health", MAX_HEALTH), ("adrenaline", MAX_ADRENALINE)):
        if member.pawn["alive"] and 1 <= getattr(command, name) <= most:
            member.pawn[name] = getattr(command, name)


class GameCommandConnection(MockConnection):
    """The base class of bot and control connections, with their commands for traces, chat and the level's lists."""

    def origin(self) -> tuple[Vec, int] | None:
        """Return where a trace starts if it gives no `From`, and the slot that it ignores. None if there is no body."""
        return None

    def respawn(self, member: HostedPlayer, location: Vec, rotation: Rotator) -> None:
        """Kill a player and spawn it again. A location of (0, 0, 0) lets the game choose a player start."""
        probes.execute(self.host.game, member.slot)
        member.pawn["respawn_at"] = 0.0
        if any(location):
            member.pawn["has_start"] = True
            member.pawn["location"], member.pawn["yaw"] = location, from_rotator_units(rotation[1])

    def on_getnavs(self, _: Command) -> None:
        """List the nav points and their links."""
        self.send(*handshake.nav_points(self.host))

    def on_getinvs(self, _: Command) -> None:
        """List the level's items."""
        self.send(*handshake.items(self.host))

    def on_trace(self, command: commands.Trace) -> None:
        """Answer TRACE with what a line hits first, where it hits, and the normal there."""
        if (probe := self._probe(command, command.trace_actors)) is not None:
            place, normal = (probe["location"], probe["normal"]) if probe["hit"] else (ZERO, ZERO)
            hit_id = batches.hit_id(self.host, probe["hit"], int(probe["slot"]))
            ends = _ends(command, probe)
            self.send(messages.TraceResult(**ends, hit_id=hit_id, hit_location=place, hit_normal=normal))

    def on_ftrace(self, command: commands.FastTrace) -> None:
        """Answer FTRACE with whether the level blocks a line."""
        if (probe := self._probe(command, False)) is not None:
            self.send(messages.FastTraceResult(**_ends(command, probe)))

    def _probe(self, command: commands.Trace | commands.FastTrace, actors: bool) -> Any:
        own = self.origin()
        if not command.has("end") or not (command.has("start") or own):
            return None
        probe = np.zeros(1, probes.PROBE)[0]
        probe["start"] = own[0] if own and not command.has("start") else command.start
        probe["end"] = command.end
        probe["actors"] = actors
        probes.probe_line(self.host.game, self.host.geometry, probe, own[1] if own else -1)
        return probe

    def on_rec(self, _: Command) -> None:
        """Acknowledge a request to record a demo. Nothing is recorded."""
        self.send("RECSTART")  # A real server sends this whether or not it records.

    def on_stoprec(self, _: Command) -> None:
        """Acknowledge a request to stop recording a demo."""
        self.send("RECEND")

    def on_sendctrlmsg(self, command: commands.SendControlMessage) -> None:
        """Forward a control message to one bot or to all bots, and to every control connection."""
        names = [name for name in command.fields if command.has(name) and name not in ("send_all", "bot_id")]
        kept = commands.SendControlMessage(**{name: getattr(command, name) for name in names})
        message = messages.ControlMessage.from_raw(kept.raw)
        listeners = self.server.bots() if command.send_all else [self.server.connection_of(command.bot_id)]
        for connection in (*listeners, *self.server.controls()):
            if connection:
                connection.send(message)

    def say(self, command: commands.Say, speaker: str, name: str) -> None:
        """Deliver a chat message to the bot that it names, or else to all other bots, or else to a team.

        A team message goes to the team that it names, whichever team the speaker is on. `speaker` is the sender's id,
        which is empty for a control connection.
        """
        sender = {"id": speaker, "name": name, "control_server": not speaker}
        others = [connection for connection in self.server.bots() if connection is not self]
        if listener := self.server.connection_of(command.id):
            listener.send(messages.PrivateChat(**sender, text=f"Private:{command.text}"))
        elif command.to_all:
            for connection in others:
                connection.send(messages.Chat(**sender, text=command.text))
        elif MODES[self.host.mode].has_teams:
            for connection in others:
                if connection.team == command.team_index:
                    connection.send(messages.PrivateChat(**sender, text=command.text))
