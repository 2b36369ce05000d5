"""Reads the game, the players and the nav graph from a server's handshake."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import (
    AMMO_LIMITS,
    ASSAULT_RIFLE,
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    pickup_of,
    weapon_of,
)
from gamebots_client.level.navgraph import NavGraph, NavItem, NavLink, NavPoint, PointKind
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.protocol import messages

# Bits of a link's Flags.
REACH_WALK, REACH_FLY, REACH_SWIM, REACH_JUMP, REACH_DOOR = 1, 2, 4, 8, 16
REACH_SPECIAL, REACH_LADDER, REACH_PROSCRIBED = 32, 64, 128
REACH_IMPOSSIBLE = REACH_FLY | REACH_LADDER | REACH_PROSCRIBED
HIGHEST_NEEDED_JUMP = 680.0  # UU/s upwards. A link that needs more is for a weapon's push, or a translocator.

KIND_FLAGS = {
    "inv_spot": PointKind.ITEM,
    "player_start": PointKind.START,
    "lift_center": PointKind.LIFT_CENTRE,
    "lift_exit": PointKind.LIFT_EXIT,
    "jump_pad": PointKind.JUMP_PAD,
    "teleporter": PointKind.TELEPORTER,
    "jump_spot": PointKind.JUMP_SPOT,
}
BASE_NAMES = {RED: "redflagbase", BLUE: "blueflagbase"}


def base_team_of(point_id: str) -> int | None:
    """Return the team whose flag base a nav point is, or None. Only its id says so, in any case and with any number."""
    return next((team for team, name in BASE_NAMES.items() if name in point_id.rpartition(".")[2].lower()), None)


class LevelInfo:
    """What a handshake says about the game and the level.

    A server's ini file can switch off any part of the handshake, so each of these may be empty.

    Attributes:
        game: The game's type, level and limits.
        ammo_limits: The most ammo of each weapon, as the server gives it or else from the catalogue.
        players: The players that were already in the game.
    """

    def __init__(self, handshake: Iterable[messages.Message]) -> None:
        self.game = messages.GameInfo()
        self.ammo_limits: Array = AMMO_LIMITS.copy()
        self.players: list[messages.PlayerInView] = []
        self._points: list[messages.NavPointInfo] = []
        self._links: list[tuple[int, messages.NavLinkInfo]] = []
        self._items: list[messages.Item] = []
        for message in handshake:
            match message:
                case messages.NavLinkInfo() if self._points:
                    self._links.append((len(self._points) - 1, message))
                case messages.NavPointInfo():
                    self._points.append(message)
                case messages.Item() if not message.dropped and pickup_of(message.type) >= 0:
                    self._items.append(message)
                case messages.ItemClass():
                    note_limits(self.ammo_limits, message)
                case messages.PlayerInView():
                    self.players.append(message)
                case messages.GameInfo():
                    self.game = message

    @cached_property
    def graph(self) -> NavGraph:
        """The level's nav graph, without the links that a bot cannot use, such as those that need flight.

        Raises:
            ProtocolError: If the handshake has no nav points, or too many points or items.
        """
        if not self._points:
            return NavGraph([], [], [])
        points = [NavPoint(point.id, _kind_of(point), point.location) for point in self._points]
        number = {point.id: index for index, point in enumerate(points)}
        places = np.array([point.location for point in points])
        bases = self._flag_bases(places)
        for base in bases.values():  # A server lists a base as a jump spot, though it is reached on foot.
            points[base] = points[base]._replace(kind=PointKind.PATH)
        links = [
            NavLink(start, number[link.id], _needs_jump(link, to_base=number[link.id] in bases.values()))
            for start, link in self._links
            if link.id in number and _is_usable(link)
        ]
        items = []
        for item in self._items:
            spot = number.get(item.nav_point_id)
            if spot is None:
                spot = int(np.linalg.norm(places - item.location, axis=1).argmin())
            items.append(NavItem(item.id, pickup_of(item.type), item.location, spot))
        return NavGraph(points, links, items, bases)

    def _flag_bases(self, places: Array) -> dict[int, int]:
        """Return the nav point of each team's base: the one at the place that NFO gives, or else the one so named."""
        teams = [base_team_of(point.id) for point in self._points]
        bases = {team: point for point, team in enumerate(teams) if team is not None}
        for team, field in ((RED, "red_base_location"), (BLUE, "blue_base_location")):
            if self.game.has(field):
                bases[team] = int(np.linalg.norm(places - getattr(self.game, field), axis=1).argmin())
        return bases

    @property
    def start_teams(self) -> dict[int, int]:
        """The team of each player start that is not red's, by its index among the graph's points."""
        starts = [(number, point.team_number) for number, point in enumerate(self._points) if point.player_start]
        return {number: team for number, team in starts if RED < team <= NO_TEAM}


def suits_a_bot(flags: int, radius: float, half_height: float, needed_jump: float) -> bool:
    """Return whether a remote bot might take a link, going by what the level says of it.

    Args:
        flags: The link's flags.
        radius: The radius of the largest body that fits along it, in UU.
        half_height: Half of that body's height.
        needed_jump: The upward speed of the jump that it needs, in UU/s.
    """
    # The size on the link of a lift, a pad or a teleporter was not measured.
    fits = bool(flags & REACH_SPECIAL) or (radius >= BODY_RADIUS and half_height >= BODY_HALF_HEIGHT)
    return fits and not flags & REACH_IMPOSSIBLE and needed_jump <= HIGHEST_NEEDED_JUMP


def _needs_jump(link: messages.NavLinkInfo, *, to_base: bool) -> bool:
    """Return whether a link needs a jump. Any link to a flag base has a jump's attributes, so its flags decide."""
    return bool(link.flags & REACH_JUMP) or (link.has("needed_jump") and not to_base)


def _is_usable(link: messages.NavLinkInfo) -> bool:
    radius = link.collision_r if link.has("collision_r") else BODY_RADIUS
    half_height = link.collision_h if link.has("collision_h") else BODY_HALF_HEIGHT
    return suits_a_bot(link.flags, radius, half_height, link.needed_jump[2]) and not link.only_translocator


def note_limits(limits: Array, item_class: messages.ItemClass) -> None:
    """Update a table of ammo limits from an ITC message, if that describes a known weapon."""
    weapon = weapon_of(item_class.inventory_type)
    if weapon >= 0 and item_class.pri_max_amount > 0:
        limits[weapon, 0] = item_class.pri_max_amount
    if weapon == ASSAULT_RIFLE and item_class.sec_max_amount > 0:
        limits[weapon, 1] = item_class.sec_max_amount


def _kind_of(point: messages.NavPointInfo) -> PointKind:
    return next((kind for flag, kind in KIND_FLAGS.items() if getattr(point, flag)), PointKind.PATH)
