"""Builds, from an observer's messages, the percepts that a bot would have had in the observed player's place.

An observer is told less than a bot: it sees players only in a narrow cone, and hears sounds without their distance. The
control port reports where every player is, which makes up for both.
"""

import math
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import ZERO, Vec, along, dot, facing, from_rotator_units, length, offset, raised
from gamebots_client.level import catalogue
from gamebots_client.level.catalogue import NO_WEAPON, pickup_of, weapon_of
from gamebots_client.play import event_handlers
from gamebots_client.play.behaviour_stats import clear_news
from gamebots_client.play.flags import note_bases
from gamebots_client.play.percepts import MAX_PLAYERS, new_percepts
from gamebots_client.play.tallies import new_tallies
from gamebots_client.protocol import messages
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import WorldView, write_seen

# A sound whose source cannot be found is taken to be this many UU away.
ASSUMED_DISTANCE = catalogue.HEARING_RANGE / 2
HUMAN = "ObservedPlayer"  # The id of a human player contains this.
MOST_SOURCES = 256  # The most sources of sound that are remembered.


# The players outside the observer's cone that a bot would see unless a wall is in the way, each with its number.
PlayersAside = list[tuple[int, messages.PlayerInView]]


class ObservedBatch(NamedTuple):
    """What the observed player perceived in one batch.

    Attributes:
        percepts: A percepts array with one row.
        aside: The players to add with `add_player`, if a trace shows that nothing blocks the line of sight.
    """

    percepts: Array
    aside: PlayersAside


class ObservedView:
    """Combines the messages of an observer and of a control connection into one player's percepts."""

    def __init__(self, info: LevelInfo) -> None:
        self._percepts = new_percepts(1)
        self._percepts["ammo_limit"] = info.ammo_limits
        note_bases(self._percepts, info.graph)
        self._view = WorldView(info.graph, self._percepts[0], new_tallies(1)[0])
        self._items = {item.id: item.location for item in info.graph.items}
        self._players: dict[str, messages.PlayerInView] = {}
        self._arriving: dict[str, messages.PlayerInView] = {}
        self._inventory: list[messages.Inventory] = []
        self._sounds: dict[str, messages.Noise] = {}
        self._heard_at: dict[str, float] = {}
        self._has_self = self._absent = False

    def take_control(self, message: messages.Message) -> None:
        """Process a message from the control port, keeping the living players' positions and teams.

        A living player is recognised by its weapon, which the control port leaves out for a dead one.
        """
        if isinstance(message, messages.PlayerInView) and message.has("weapon") and len(self._arriving) < MAX_PLAYERS:
            self._arriving[message.id] = message
        elif isinstance(message, messages.BatchEnd):
            self._players, self._arriving = self._arriving, {}
            self._view.teams = {player.id: player.team for player in self._players.values()}

    def take(self, message: messages.Message) -> ObservedBatch | None:
        """Process a message from the observer port.

        Returns:
            The batch, if this message ends one and the player is neither dead nor spectating. Otherwise None.
        """
        view = self._view
        if isinstance(message, messages.Noise):
            if len(self._sounds) < MOST_SOURCES:
                self._sounds[message.source] = message
            return None
        if isinstance(message, messages.Self):
            if not message.has("health"):  # Only a spectator has none.
                return None
            view.bot_id = message.bot_id
            self._has_self = True
        elif isinstance(message, messages.Inventory):
            self._inventory.append(message)
        elif isinstance(message, messages.PickedUp) and len(self._heard_at) < MOST_SOURCES:
            self._heard_at[message.id] = float(self._percepts["time"][0])  # The player's own pickup is not a noise.
        elif isinstance(message, messages.Spawned):
            self._absent = False
        elif isinstance(message, messages.BatchEnd):
            return self._end_batch(message)
        view.take(message)
        return None

    def _end_batch(self, end: messages.BatchEnd) -> ObservedBatch | None:
        percept = self._percepts[0]
        present = self._has_self
        if present:
            if self._absent:  # The player has respawned, although no SPW said so.
                percept["life"] += 1
            self._take_inventory()
        self._view.take(end)
        sounds, self._sounds = self._sounds, {}
        self._inventory = []
        self._has_self = self._view.fresh = False
        self._absent = not present
        if not present:
            return None
        self._hear(sounds)
        batch = ObservedBatch(self._percepts.copy(), self._players_aside())
        clear_news(percept.news)
        return batch

    def _take_inventory(self) -> None:
        """Replace the weapons and ammo with the exact counts that an observer is told.

        Counting from events would not do, since an observer may join in the middle of a life.
        """
        percept = self._percepts[0]
        percept["owned"], percept["ammo"] = False, 0
        for item in self._inventory:
            if (weapon := weapon_of(item.type)) != NO_WEAPON:
                self._view.weapon_ids[weapon] = item.id
                percept["owned"][weapon] = True
                counts = (item.current_ammo, item.current_alt_ammo)
                percept["ammo"][weapon] = np.minimum(counts, percept["ammo_limit"][weapon])

    def _hear(self, sounds: dict[str, messages.Noise]) -> None:
        percept = self._percepts[0]
        now = float(percept["time"])
        self._heard_at = {name: at for name, at in self._heard_at.items() if at + catalogue.NOISE_INTERVAL > now + 1e-6}
        for source, sound in sounds.items():
            ignored = source in (self._view.bot_id, *self._heard_at) or self._view.is_teammate(source)
            place = None if ignored else self._place_of(sound)
            if place is not None and math.dist(place, percept.location) > event_handlers.OWN_NOISE_DISTANCE:
                self._heard_at[source] = now
                event_handlers.note_sighting(percept, percept.noises, pickup_of(sound.type), place, ZERO)

    def _place_of(self, sound: messages.Noise) -> Vec | None:
        if sound.source in self._players:
            return self._players[sound.source].location
        if sound.source in self._items:
            return self._items[sound.source]
        if HUMAN in self._view.bot_id and not isinstance(sound, messages.PickupNoise):
            return None  # For a human, the direction is given from the world's origin, and so is useless.
        pitch, yaw = map(from_rotator_units, sound.rotation[:2])
        return along(self._percepts["location"][0], facing(yaw, pitch), ASSUMED_DISTANCE)

    def _players_aside(self) -> PlayersAside:
        percept = self._percepts[0]
        shown = percept.players["id"][: percept.player_count]
        view = facing(percept.yaw, percept.pitch)
        aside = []
        for player in self._players.values():
            if player.id == self._view.bot_id or self._view.is_teammate(player.id):
                continue
            line = offset(percept.location, player.location)
            distance = length(line)
            if distance < catalogue.PLAYER_SIGHT_RANGE and dot(line, view) >= catalogue.PLAYER_SIGHT_COSINE * distance:
                number = self._view.player_number(player.id)
                if number not in shown:
                    aside.append((number, player))
        return aside


def eye_of_player(player: messages.PlayerInView) -> Vec:
    """Return the position of a standing player's eyes."""
    return raised(player.location, catalogue.EYE_HEIGHT)


def add_player(percepts: Array, number: int, player: messages.PlayerInView) -> None:
    """Add a player to those in view in a one-row percepts array.

    The control port does not say whether a player fires or crouches, so it appears to do neither.
    """
    percept = percepts[0]
    if percept.player_count < MAX_PLAYERS:
        write_seen(percept.players[percept.player_count], number, player)
        percept.player_count += 1
