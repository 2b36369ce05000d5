"""A hand-written bot's percept, order and tally: the same bytes, with fields that editors and mypy know.

Each class is a NumPy record, so `me["health"]` works as `me.health` does, and kernels take it as it is. Its numbers are
NumPy's, which stand in for `int`, `float` and `bool`.
"""

import inspect
from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from gamebots_client.kernels.records import Array, Record
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play import orders, percepts, tallies

WeaponName: TypeAlias = Literal[
    "shield_gun", "assault_rifle", "bio_rifle", "shock_rifle", "link_gun", "minigun", "flak_cannon", "rocket_launcher",
    "lightning_gun", "sniper_rifle", "redeemer", "ion_painter",
]  # fmt: skip
PickupName: TypeAlias = Literal[
    WeaponName,
    "assault_ammo", "bio_ammo", "shock_ammo", "link_ammo", "minigun_ammo", "flak_ammo", "rocket_ammo", "lightning_ammo",
    "sniper_ammo", "health", "mini_health", "super_health", "shield", "super_shield", "udamage", "adrenaline",
]  # fmt: skip

Floats: TypeAlias = NDArray[np.float64]
Row = TypeVar("Row", covariant=True)

MOST_SHOWN = 12  # A longer array of numbers is printed with its middle left out.
_ROW_TYPES: dict[np.dtype[Any], np.dtype[Any]] = {}  # Each plain row type has one here that makes typed records.

if TYPE_CHECKING:
    # NumPy's stubs would offer a hundred methods among the fields, and allow any attribute.
    class _NumpyRecord:
        dtype: np.dtype[Any]

        def __getitem__(self, field: str | int) -> Any: ...
        def __setitem__(self, field: str | int, value: Any) -> None: ...
        def copy(self) -> Self: ...

else:
    _NumpyRecord = np.void


def _describe(field: np.dtype[Any]) -> str:
    """Say what a field holds, for `help`."""
    kind = f"records of {', '.join(field.base.names)}" if field.base.names else field.base.name
    return f"{kind}, in the shape {field.shape}" if field.shape else kind


class Rows(Protocol[Row]):
    """An array of records. A field's name gives that field of them all."""

    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Rows[Row]": ...
    @overload
    def __getitem__(self, field: str, /) -> Array: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __len__(self) -> int: ...


class TypedRecord(_NumpyRecord):
    """A subclass annotates the fields of a row type, in the order in which they are printed."""

    _row_type: ClassVar[np.dtype[Any]]
    _counts: ClassVar[Mapping[str, str]]  # For each array of records, this names the field that says how many count.

    def __init_subclass__(cls, of: np.dtype[Any], counts: Mapping[str, str] | None = None) -> None:
        fields: Any = of.fields
        formats = [np.dtype((_ROW_TYPES.get(kind.base, kind.base), kind.shape)) for kind, _ in fields.values()]
        offsets = [offset for _, offset in fields.values()]
        layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": of.itemsize}
        cls._row_type = _ROW_TYPES[of] = np.dtype((cls, np.dtype(layout)))
        cls._counts = counts or {}
        for name in fields:
            setattr(cls, name, property(itemgetter(name), doc=_describe(of[name])))

    if not TYPE_CHECKING:  # A type checker would take this to allow any name.

        def __setattr__(self, name: str, value: object) -> None:
            if name not in self.dtype.fields:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            self[name] = value

    def __dir__(self) -> list[str]:
        return list(inspect.get_annotations(type(self)))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={self._shown(name)}" for name in self.__dir__())
        return f"{type(self).__name__}({fields})"

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        return format(repr(self), spec)

    def _shown(self, name: str) -> str:
        value = self[name]
        if name in self._counts:
            return repr(list(value[: self[self._counts[name]]]))
        if name == "weapon" and 0 <= value < len(WEAPON_NAMES):
            return f"{value} ({WEAPON_NAMES[value]})"
        return _as_text(value)


def _as_text(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return str(round(float(value), 2) if isinstance(value, float) else value)
    if len(value) > MOST_SHOWN:
        return f"({_as_text(value[0])}, {_as_text(value[1])}, ... {len(value)} in all)"
    return f"({', '.join(map(_as_text, value))})"


def typed(records: Record) -> Any:
    """Return a view of percepts, orders or tallies, or of one of them, whose records are of the classes below."""
    return records.view(_ROW_TYPES[records.dtype])


class SeenPlayer(TypedRecord, of=percepts.SEEN_PLAYER):
    """An opponent or a teammate that is in view."""

    id: int
    """It stays the same for one player."""
    location: Floats
    velocity: Floats
    weapon: int
    """The number of the weapon that it holds, in the catalogue's `WEAPON_NAMES`."""
    firing: int
    """0 for not firing, 1 for the primary mode and 2 for the secondary."""
    crouched: bool
    yaw: float
    pitch: float


class Sighting(TypedRecord, of=percepts.SIGHTING):
    """A projectile, a dropped weapon or a noise."""

    kind: int
    """Its number in the catalogue. For a noise that is the pickup that somebody took, or -1."""
    distance: float
    location: Floats
    velocity: Floats


class Sightings(TypedRecord, of=percepts.SIGHTINGS, counts={"nearest": "count"}):
    count: int
    nearest: Rows[Sighting]
    """Only the first `count` mean anything."""


class TeamCall(TypedRecord, of=percepts.CALL):
    """What a teammate last said."""

    id: int
    time: float
    location: Floats
    signals: Floats


class ResourceSite(TypedRecord, of=percepts.RESOURCE):
    """A resource of Defend and Gather."""

    location: Floats
    left: int


class News(TypedRecord, of=percepts.NEWS):
    """What happened since the bot last thought."""

    hurt: bool
    damage_taken: int
    hit_enemy: bool
    fired: bool
    hit_wall: bool
    deaths: int
    """There is a bit for the id of each player that died."""


_COUNTS = {f"{one}s": f"{one}_count" for one in ("player", "teammate", "call", "resource")}


class Percept(TypedRecord, of=percepts.PERCEPT, counts=_COUNTS):
    """What a bot knows now. Lengths are in Unreal units, and angles in radians."""

    time: float
    """Game seconds since the map was loaded."""
    health: int
    armor: int
    weapon: int
    """The number of the weapon that it holds, in the catalogue's `WEAPON_NAMES`."""
    location: Floats
    velocity: Floats
    yaw: float
    pitch: float
    player_count: int
    players: Rows[SeenPlayer]
    """The opponents in view are the first `player_count`."""
    news: News
    life: int
    """It grows by one at each spawn."""
    alive: bool
    crouched: bool
    walking: bool
    shooting: bool
    alt_firing: bool
    nav_point: int
    """The number of the nearest of the graph's `points`."""
    small_armor: int
    """This part of the armor came from the small pack."""
    adrenaline: int
    udamage_until: float
    owned: NDArray[np.uint8]
    """1 for each weapon that it has, by the weapon's number."""
    ammo: NDArray[np.int32]
    """Two pools for each weapon. Only the Assault Rifle has a second, of grenades."""
    ammo_limit: NDArray[np.int32]
    projectiles: Sightings
    drops: Sightings
    noises: Sightings
    rays: Floats
    """The distance to the level along each of its rays, or the ray's length."""
    item_back_at: Floats
    """It believes each of the graph's `items` to be there from this time on."""
    team: int
    """0 for red, 1 for blue, or 255 for none."""
    team_scores: NDArray[np.int32]
    teammate_count: int
    teammates: Rows[SeenPlayer]
    """The teammates in view are the first `teammate_count`."""
    call_count: int
    calls: Rows[TeamCall]
    role: int
    """This field and the rest belong to Defend and Gather."""
    energy: int
    resource_count: int
    resources: Rows[ResourceSite]


Numbers: TypeAlias = Floats | tuple[float, ...] | list[float]  # It is read as an array, and may be set to any of these.


class Order(TypedRecord, of=orders.ORDER):
    """What a bot does in this tick, in the real server's terms. A field that is zero changes nothing."""

    movement: int
    """A `Movement`. With `Movement.TO` it runs to `first`, and then to `second`."""
    first: Numbers
    second: Numbers
    focus: int
    """A `Focus`, which says whether it looks at `focus_point` or at the player whose id is `focus_player`."""
    focus_point: Numbers
    focus_player: int
    trigger: int
    """A `Trigger`."""
    aim: int
    """An `Aim`, which says whether it shoots at `aim_point` or at the player whose id is `aim_player`."""
    aim_point: Numbers
    aim_player: int
    jump: int
    """A `Leap`."""
    jump_force: float
    """Zero means the server's default, as it does for the delay."""
    jump_delay: float
    dodge: int
    """A `Leap`."""
    dodge_angle: float
    """In radians to the right of its facing."""
    crouch: int
    """A `Switch`."""
    walk: int
    """A `Switch`."""
    change_weapon: bool
    weapon: int
    call: bool
    """Whether it tells its teammates `call_place` and `call_signals`."""
    call_place: Numbers
    call_signals: Numbers


class Tally(TypedRecord, of=tallies.TALLY):
    """What a bot did in a match, as its own messages show. `tallies.py` says how each field is counted."""

    score: int
    frags: int
    deaths: int
    suicides: int
    hits: int
    damage_dealt: int
    times_hurt: int
    damage_taken: int
    weapon_pickups: int
    ammo_pickups: int
    health_pickups: int
    armor_pickups: int
    other_pickups: int
    firing_ticks: int
    hitting_ticks: int
    wall_bumps: int
    bumps: int
    deaths_seen: int
    damage_since_frag: int
    health: int
    fight_health: int
    points_visited: int
    jumps: int
    dodges: int
    windows: int
    trapped_windows: int
    friendly_hits: int
    friendly_damage: int
    team_kills: int
    calls: int
    gathered: int
    spent: int
    shots: float
    needed_pickups: float
    seconds: float
    distance: float
    still_seconds: float
    spinning_seconds: float
    empty_seconds: float
    dry_firing_seconds: float
    contact_seconds: float
    facing_seconds: float
    inventory_seconds: float
    bored_seconds: float
    strafing_seconds: float
    fighting_seconds: float
    range_seconds: float
    mimicry_seconds: float
    company_seconds: float
    shield_gun_ticks: int
    assault_rifle_ticks: int
    bio_rifle_ticks: int
    shock_rifle_ticks: int
    link_gun_ticks: int
    minigun_ticks: int
    flak_cannon_ticks: int
    rocket_launcher_ticks: int
    lightning_gun_ticks: int
    sniper_rifle_ticks: int
    redeemer_ticks: int
    ion_painter_ticks: int
