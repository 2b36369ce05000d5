"""An observer's connection to the mock server, which follows one remote bot.

As on a real server, an observer is shown less than the bot is, and some messages have other fields.
"""

import numpy as np

from gamebots_client.kernels.records import Record
from gamebots_client.level.catalogue import HEARING_RANGE, WEAPONS
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command
from gamebots_sim import probes
from gamebots_sim.host.host import HostedPlayer
from gamebots_sim.mock_server.connections.connection import MockConnection
from gamebots_sim.mock_server.connections.server_contract import Server
from gamebots_sim.mock_server.serialise import batches, handshake
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.weapons.handling import reported_ammo

PARTS = ("observe_game", "observe_self", "observe_sight", "observe_flags")


class MockObserverConnection(MockConnection):
    """A connection on the observer port."""

    greeting = messages.HelloObserver

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._followed: HostedPlayer | None = None
        self._period = 1.0
        self._slept = 0.0
        self._parts = set(PARTS)
        self._events = True
        self._heard_until = 0.0

    def follows(self, slot: int) -> bool:
        """Return whether this observer is to be sent the events of the player in this slot."""
        return self._events and self._followed is not None and self._followed.slot == slot

    def on_ready(self, _: Command) -> None:
        """Answer READY with the game's settings and the players."""
        self.send(*handshake.listed("HS", [self.server.game_info(), *handshake.players(self.host, long=True)]))
        self.subscribed = True

    def on_init(self, command: commands.Init) -> None:
        """Start following the player with this id or name. A native bot cannot be followed."""
        wanted = (command.id or command.name).lower()
        players = self.host.members.values()
        named = next((one for one in players if (one.id if command.id else one.name).lower() == wanted), None)
        self._followed = None if named is None or named.pawn["profile"]["native"] else named
        if self._followed is None:
            self.send("UNKNOWN PLAYER" if wanted and named is None else "ERROR")
        self._heard_until = self.host.time
        self._report({"observe_self"})

    def on_conf(self, command: commands.Configure) -> None:
        """Set how often batches are sent, which parts they have, and whether events are sent."""
        if command.update_time > 0:
            self._period = command.update_time
        for part in PARTS:
            switch = part if command.has(part) else "observe_all"
            if command.has(switch) and getattr(command, switch):
                self._parts.add(part)
            elif command.has(switch):
                self._parts.discard(part)
        if command.has("observe_events"):
            self._events = command.observe_events

    def on_self(self, _: Command) -> None:
        """Report the followed player's own state and weapons once."""
        self._report({"observe_self"})

    def on_see(self, _: Command) -> None:
        """Report what the followed player sees once."""
        self._report({"observe_sight"})

    def on_game(self, _: Command) -> None:
        """Report the game's settings once."""
        self._report({"observe_game"})

    def on_special(self, _: Command) -> None:
        """Report the flags once, as the followed player sees them, between SFLG and EFLG."""
        if self._followed is not None and self._followed.pawn["alive"]:
            self.send(*handshake.listed("FLG", batches.describe_flags(self.host, self._survey(self._followed))))

    def on_all(self, _: Command) -> None:
        """Report the game's settings, the followed player's state and what it sees, once."""
        self._report(set(PARTS))

    def on_disc(self, _: Command) -> None:
        """Stop following the player."""
        self._followed = None

    def tick(self, seconds: float) -> None:
        """Send new sounds, and a batch when one is due. If the followed player has left, send LOST CHILD."""
        if self._followed is not None and self._followed not in self.host.members.values():
            self._followed = None
            self.send("LOST CHILD")
        self._slept += seconds
        if self._followed is not None and self._events and self._followed.pawn["alive"]:
            self._report_sounds(self._followed)
        self._heard_until = self.host.time
        if self._slept + MOMENT >= self._period and self._followed is not None:
            self._slept = 0.0
            self.send(messages.BatchBegin(time=self.host.time))
            self._report(self._parts)
            self.send(messages.BatchEnd(time=self.host.time))

    def _report_sounds(self, member: HostedPlayer) -> None:
        """Send the sounds since the last engine tick. An observer gets each one at once, without its distance."""
        host, since = self.host, self._heard_until
        shooters = [one for one in host.members.values() if one is not member and one.pawn["arms"]["fired_at"] > since]
        noises = [batches.describe_gunfire(member, shooter) for shooter in shooters]
        sounds = [one for one in host.game["sounds"] if one["time"] > since]
        noises += [batches.describe_pickup_sound(host, member, sound) for sound in sounds]
        for noise in noises:
            if noise.distance <= HEARING_RANGE:
                del noise.raw["Distance"]
                self.send(noise)

    def _report(self, parts: set[str]) -> None:
        host, member = self.host, self._followed
        if member is not None and "observe_game" in parts:
            self.send(self.server.game_info())
        if member is None or not member.pawn["alive"]:
            return
        found = self._survey(member)
        arms = member.pawn["arms"]
        if "observe_self" in parts:
            self.send(batches.describe_self(host, member, found))
            for weapon in np.flatnonzero(arms["owned"]).tolist():
                primary, secondary = reported_ammo(arms, weapon)
                held = {"id": host.inventory_id(weapon), "type": WEAPONS[weapon].class_name}
                self.send(messages.Inventory(**held, current_ammo=primary, current_alt_ammo=secondary))
        if "observe_sight" in parts:
            self.send(*batches.surroundings(host, member, found, nav_points=True, observed=True))
        if "observe_flags" in parts:
            self.send(*batches.describe_flags(host, found))

    def _survey(self, member: HostedPlayer) -> Record:
        found = np.zeros(1, probes.SURVEY)[0]
        probes.survey(self.host.game, self.host.geometry, member.slot, found, np.zeros(0, probes.PROBE), False)
        return found
