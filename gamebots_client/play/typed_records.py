"""Typed views of a percept, an order and a tally, whose fields an editor can complete and mypy can check.

Each class is a NumPy record over the same bytes as a row of the plain array. So `me["health"]` works as well as
`me.health`, and kernels accept the record as it is. The numbers in it are NumPy scalars, although they are annotated as
`int`, `float` and `bool`.
"""

import inspect
from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self, TypeAlias, TypeVar, get_args, overload

import numpy as np
from numpy.typing import NDArray

from gamebots_client.kernels.records import Array, Record
from gamebots_client.play import orders, percepts, tallies

WeaponName: TypeAlias = Literal[
    "shield_gun", "assault_rifle", "bio_rifle", "shock_rifle", "link_gun", "minigun", "flak_cannon", "rocket_launcher",
    "lightning_gun", "sniper_rifle", "redeemer", "ion_painter",
]  # fmt: skip
"""The name of a weapon.

Where a field holds a weapon's number, that is its position in this list, from 0 to 11, and `WEAPON_NAMES` gives the
name. A bot spawns with the first two. See docs/reference/weapons.md for what each weapon does.

For mypy, a list of names needs an annotation, as in `GUNS: list[WeaponName] = ["minigun", "link_gun"]`.
"""
PickupName: TypeAlias = Literal[
    WeaponName,
    "assault_ammo", "bio_ammo", "shock_ammo", "link_ammo", "minigun_ammo", "flak_ammo", "rocket_ammo", "lightning_ammo",
    "sniper_ammo", "health", "mini_health", "super_health", "shield", "super_shield", "udamage", "adrenaline",
]  # fmt: skip
"""The name of a kind of item: a weapon, an ammo pack, health, armor, double damage or adrenaline.

See docs/reference/weapons.md#pickups for what each one gives, and how soon it reappears.
"""
WEAPON_NAMES: tuple[WeaponName, ...] = get_args(WeaponName)
"""The name of each weapon, in the order of the weapons' numbers.

A percept holds a weapon as its number, while the methods of `ScriptedBot` take its name. This converts between them:

    holds_flak = WEAPON_NAMES[self.me.weapon] == "flak_cannon"
    flak_left = self.me.ammo[WEAPON_NAMES.index("flak_cannon"), 0]

The number -1 means no weapon, or an unknown one. Test for it first, since Python would take it for the last name.
"""

Floats: TypeAlias = NDArray[np.float64]
Row = TypeVar("Row", covariant=True)

MOST_SHOWN = 12  # A longer array of numbers is printed with its middle left out.
_ROW_TYPES: dict[np.dtype[Any], np.dtype[Any]] = {}  # Maps each plain dtype to the dtype whose rows are typed records.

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
    """Describe a field's type and shape, for `help`."""
    kind = f"records of {', '.join(field.base.names)}" if field.base.names else field.base.name
    return f"{kind}, in the shape {field.shape}" if field.shape else kind


class Rows(Protocol[Row]):
    """An array of records. Index it with a number for one record, or with a field's name for that field of them all."""

    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Rows[Row]": ...
    @overload
    def __getitem__(self, field: str, /) -> Array: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __len__(self) -> int: ...


class TypedRecord(_NumpyRecord):
    """The base class of the typed records.

    A subclass names its dtype with `of=` in its class line, and annotates every field, in the order in which the fields
    are printed. `counts=` maps each array of records to the field that says how many of its entries are valid.
    """

    _row_type: ClassVar[np.dtype[Any]]
    _counts: ClassVar[Mapping[str, str]]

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
    """Return a view of an array of percepts, orders or tallies, or of one row, whose rows are typed records."""
    return records.view(_ROW_TYPES[records.dtype])


class SeenPlayer(TypedRecord, of=percepts.SEEN_PLAYER):
    """An opponent or a teammate that the bot can see. This is the type of `ScriptedBot.enemy`.

    A player's health, armor and ammo are not visible. The record is overwritten in each tick, so copy what you want to
    keep, as in `tuple(enemy.location)`.
    """

    id: int
    """A small number that identifies the player for as long as it stays in the match. Orders name a target by it."""
    location: Floats
    """The centre of the player's body, as x, y and z in UU."""
    velocity: Floats
    """The player's velocity, as x, y and z in UU per game second."""
    weapon: int
    """The number of the weapon that the player holds, as an index into `WEAPON_NAMES`, or -1 if it is unknown."""
    firing: int
    """0 if the player is not firing, 1 for primary fire and 2 for secondary fire."""
    crouched: bool
    """Whether the player is crouching."""
    yaw: float
    """The direction in which the player faces, in radians from -π to π, measured from the X axis towards the Y axis."""
    pitch: float
    """How far the player looks above the horizontal, in radians. It is negative when the player looks down."""


class Sighting(TypedRecord, of=percepts.SIGHTING):
    """A projectile or a dropped weapon that the bot sees, or a noise that it hears."""

    kind: int
    """The number of the projectile's or the pickup's kind, or -1 if it is unknown.

    For a noise, this is the pickup that somebody took, or -1 for any other noise.
    """
    distance: float
    """The distance from the bot, in UU."""
    location: Floats
    """The position, as x, y and z in UU."""
    velocity: Floats
    """A projectile's velocity, in UU per game second. It is zero for a dropped weapon or a noise."""


class Sightings(TypedRecord, of=percepts.SIGHTINGS, counts={"nearest": "count"}):
    """A list of up to 16 sightings, the nearest first."""

    count: int
    """The number of sightings."""
    nearest: Rows[Sighting]
    """The sightings. Only the first `count` entries are valid."""


class TeamCall(TypedRecord, of=percepts.CALL):
    """The latest call from one teammate. `ScriptedBot.calls` returns these."""

    id: int
    """The caller's number, the same as `SeenPlayer.id`."""
    time: float
    """The time of the listener's last tick before the call arrived, in game seconds."""
    location: Floats
    """Where the caller said that it was, as x, y and z in whole UU."""
    signals: Floats
    """The four numbers that the caller sent, each from -1 to 1 in steps of one ninth."""


class ResourceSite(TypedRecord, of=percepts.RESOURCE):
    """A place where collectors gather energy, in the game Defend and Gather."""

    location: Floats
    """The position, as x, y and z in UU."""
    left: int
    """The units of energy that remain there."""


class Flag(TypedRecord, of=percepts.FLAG):
    """What a bot knows of one team's flag, in capture the flag. `ScriptedBot.own_flag` and `enemy_flag` return these.

    The state is always known. Where the flag is, and who holds it, are learned only by seeing it.
    """

    state: int
    """Whether the flag is at home, held or dropped, as a `FlagState`."""
    location: Floats
    """Where the flag is, or was last seen, as x, y and z in UU. It is the flag's base unless `located` is true."""
    located: bool
    """Whether `location` is known: the flag is at home, or the bot has seen it since its state last changed."""
    visible: bool
    """Whether the flag is in view in this tick. A flag is seen in a narrower cone than a player is."""
    seen_at: float
    """The `time` at which the bot last saw the flag."""
    held_by_me: bool
    """Whether this bot carries the flag."""
    holder: int
    """The `id` of the other player who was last seen carrying the flag, or -1 if the bot knows of none."""
    base_location: Floats
    """Where the flag stands while it is at home, as x, y and z in UU."""
    base_point: int
    """The index in `graph.points` of the flag's base."""


class News(TypedRecord, of=percepts.NEWS):
    """What has happened since the bot's last tick."""

    hurt: bool
    """Whether the bot was hurt."""
    damage_taken: int
    """The health that the bot lost."""
    hit_enemy: bool
    """Whether the bot hurt or killed an opponent."""
    fired: bool
    """Whether the bot spent ammo."""
    hit_wall: bool
    """Whether the bot ran into a wall."""
    deaths: int
    """A bit mask of the other players that died: bit `id` is set for each."""


_COUNTS = {f"{one}s": f"{one}_count" for one in ("player", "teammate", "call", "resource")}


class Percept(TypedRecord, of=percepts.PERCEPT, counts=_COUNTS):
    """Everything that a bot knows in one tick. This is the type of `ScriptedBot.me`.

    A percept holds only what a GameBots2004 server would tell that bot, in the simulator too. Lengths are in Unreal
    units (UU), with Z pointing up. Angles are in radians, and times are in game seconds.

    It is a NumPy record, so `me["health"]` works as well as `me.health`, and its numbers are NumPy scalars. It is
    overwritten in each tick, so copy what you want to keep, as in `tuple(me.location)`. Sensors receive the same fields
    as an array with a row for each bot.
    """

    time: float
    """The game seconds since the map was loaded."""
    health: int
    """The bot's health. It is normally 100 at a spawn, and pickups can raise it to 199."""
    armor: int
    """The bot's armor, from 0 to 150. Armor absorbs part of the damage that the bot takes."""
    weapon: int
    """The number of the weapon that the bot holds, as an index into `WEAPON_NAMES`, or -1 if it holds none."""
    location: Floats
    """The centre of the bot's body, as x, y and z in UU."""
    velocity: Floats
    """The bot's velocity, as x, y and z in UU per game second. Running speed is 440."""
    yaw: float
    """The direction in which the bot faces, in radians from -π to π. It is 0 along X, and grows to the right."""
    pitch: float
    """How far the bot looks above the horizontal, in radians. It is negative when the bot looks down."""
    player_count: int
    """The number of opponents in view."""
    players: Rows[SeenPlayer]
    """The opponents in view, as `me.players[: me.player_count]`. The later entries are not valid."""
    news: News
    """What has happened since the bot's last tick, such as being hurt or hitting a wall."""
    life: int
    """The number of times that the bot has spawned. A change shows that it has begun another life."""
    alive: bool
    """Whether the bot is alive. This is always true in `think`."""
    crouched: bool
    """Whether the bot is crouching."""
    walking: bool
    """Whether the bot is set to walk and not to run."""
    in_water: bool
    """Whether the bot is swimming."""
    volume_damage: int
    """The damage in each game second of the volume that the bot is in, such as lava. A negative number heals."""
    shooting: bool
    """Whether the bot's trigger is held, in either fire mode."""
    alt_firing: bool
    """Whether the bot is using secondary fire."""
    nav_point: int
    """The index in `graph.points` of the nav point nearest the bot."""
    small_armor: int
    """The part of `armor` that came from the small `shield` pack, from 0 to 50."""
    adrenaline: int
    """The adrenaline that the bot has collected."""
    udamage_until: float
    """The `time` at which the bot's double damage ends. The bot has double damage while this is in the future."""
    owned: NDArray[np.uint8]
    """For each weapon's number, 1 if the bot owns that weapon and 0 if not."""
    ammo: NDArray[np.int32]
    """The bot's ammo, indexed as `ammo[weapon, pool]`.

    Pool 0 is a weapon's ordinary ammo. Only the Assault Rifle uses pool 1, for its grenades.
    """
    ammo_limit: NDArray[np.int32]
    """The most ammo that the bot can carry, indexed like `ammo`."""
    projectiles: Sightings
    """The nearest projectiles in view. `ScriptedBot.shots` returns them in a friendlier form."""
    drops: Sightings
    """The nearest dropped weapons in view."""
    noises: Sightings
    """The nearest noises heard since the last tick. `ScriptedBot.sounds` returns them in a friendlier form."""
    rays: Floats
    """The distance in UU to the level along each of the bot's rays, or the ray's length if it hits nothing."""
    item_back_at: Floats
    """For each of `graph.items`, the `time` from which the bot believes that the item is there."""
    team: int
    """The bot's team: 0 for red, 1 for blue, or 255 in a game without teams."""
    team_scores: NDArray[np.int32]
    """The red and the blue team's scores. They are updated only in every fifth tick, as a server reports them."""
    teammate_count: int
    """The number of teammates in view."""
    teammates: Rows[SeenPlayer]
    """The teammates in view, as `me.teammates[: me.teammate_count]`. The later entries are not valid."""
    call_count: int
    """The number of valid entries in `calls`."""
    calls: Rows[TeamCall]
    """The latest call from each teammate, however old. `ScriptedBot.calls` returns only the recent ones."""
    team_flags: Rows[Flag]
    """The red and the blue team's flags, in capture the flag. In other games their `state` is `FlagState.ABSENT`."""
    role: int
    """The bot's role in Defend and Gather: 1 collector, 2 protector, 3 patroller or 4 hunter. Otherwise it is 0."""
    energy: int
    """The units of energy that the team holds, in Defend and Gather."""
    resource_count: int
    """The number of valid entries in `resources`."""
    resources: Rows[ResourceSite]
    """The level's resource sites, in Defend and Gather."""


Numbers: TypeAlias = Floats | tuple[float, ...] | list[float]  # Reads as an array, and accepts any of these.


class Order(TypedRecord, of=orders.ORDER):
    """What a bot does in one tick. This is the type of `ScriptedBot.order`.

    The fields mirror the commands of GameBots2004. Each tick starts with an order that changes nothing, so the bot
    carries on with what it was last told. The exception is a `ScriptedBot`'s trigger, which starts each tick released.

    This order crouches and shoots at a point:

    ```python
    self.order.crouch = Switch.ON
    self.order.trigger = Trigger.PRIMARY
    self.order.aim = Aim.POINT
    self.order.aim_point = (100, 200, 50)
    ```

    It is a NumPy record, so `order["crouch"]` works too. `new_orders` makes an array with the same fields. A value that
    no command could express, such as NaN in a point that is used, makes the match raise `PlayerError`.
    """

    movement: int
    """How to move, as a `Movement`. With `Movement.TO`, the bot runs to `first` and then to `second`."""
    first: Numbers
    """The point to run to with `Movement.TO`, as x, y and z in UU."""
    second: Numbers
    """The point to run on to after `first`. Set it equal to `first` to stop there."""
    focus: int
    """What to look at, as a `Focus`: `focus_point`, or the player whose id is `focus_player`."""
    focus_point: Numbers
    """The point to look at with `Focus.POINT`, as x, y and z in UU."""
    focus_player: int
    """The `id` of the player to look at with `Focus.PLAYER`."""
    trigger: int
    """Whether to fire, and in which mode, as a `Trigger`."""
    aim: int
    """What to shoot at, as an `Aim`: `aim_point`, or the player whose id is `aim_player`.

    It takes effect only if `trigger` is `Trigger.PRIMARY` or `Trigger.SECONDARY` in the same order.
    """
    aim_point: Numbers
    """The point to shoot at, as x, y and z in UU. With `Aim.PLAYER`, it is used if that player is out of sight."""
    aim_player: int
    """The `id` of the player to shoot at with `Aim.PLAYER`."""
    jump: int
    """Whether to jump, as a `Leap`."""
    jump_force: float
    """The upward speed of the jump in UU per game second, or zero for a full jump.

    A single jump has at most 340. A double jump has at most 755, of which all over 340 goes to its second half.
    """
    jump_delay: float
    """The game seconds between the two halves of a double jump, or zero for the default of 0.5."""
    dodge: int
    """Whether to dodge, as a `Leap`. A dodge is a quick, low leap in the direction of `dodge_angle`."""
    dodge_angle: float
    """The direction of the dodge, in radians to the right of where the bot faces."""
    crouch: int
    """Whether to crouch or to stand up, as a `Switch`."""
    walk: int
    """Whether to walk or to run, as a `Switch`. Walking is at 40% of running speed."""
    change_weapon: bool
    """Whether to switch to `weapon`. Each request interrupts fire, so do not repeat it in every tick."""
    weapon: int
    """The number of the weapon to switch to, as an index into `WEAPON_NAMES`."""
    call: bool
    """Whether to send `call_place` and `call_signals` to the bot's teammates."""
    call_place: Numbers
    """The place to tell the teammates, as x, y and z in UU."""
    call_signals: Numbers
    """The four numbers to tell the teammates, each from -1 to 1."""


class Tally(TypedRecord, of=tallies.TALLY):
    """Counts of what one bot did in a match. `ScriptedBot.play` returns one, and a `Result` has a row of them.

    Everything is counted from the bot's own percepts and orders, so a tally means the same on a server as in the
    simulator. Times are in game seconds, and cover only the time for which the bot was alive. On a server, only `score`
    and `deaths` are known for a native bot.
    """

    score: int
    """Frags, minus suicides and team kills. In capture the flag it also has the game's awards for flags."""
    frags: int
    """Opponents that the bot killed."""
    deaths: int
    """Times that the bot died, from any cause."""
    suicides: int
    """Deaths caused by the bot's own weapon or by the level."""
    hits: int
    """Times that the bot hurt an opponent."""
    damage_dealt: int
    """Health that opponents lost to the bot, after their armor. Damage beyond what a kill needed is included."""
    times_hurt: int
    """Times that the bot was hurt."""
    damage_taken: int
    """Health that the bot lost."""
    weapon_pickups: int
    """Weapons picked up."""
    ammo_pickups: int
    """Ammo packs picked up."""
    health_pickups: int
    """Health items picked up."""
    armor_pickups: int
    """Armor items picked up."""
    other_pickups: int
    """Double damage and adrenaline items picked up."""
    firing_ticks: int
    """Ticks in which the bot spent ammo, or hit somebody with the Shield Gun."""
    hitting_ticks: int
    """Firing ticks that led to a hit on an opponent. Accuracy is this divided by `firing_ticks`."""
    wall_bumps: int
    """Times that the bot ran into a wall."""
    bumps: int
    """Times that the bot bumped into another player. A server reports at most two a second."""
    deaths_seen: int
    """Deaths of other players, whoever killed them and whether or not they were in view."""
    damage_since_frag: int
    """Damage dealt since the bot's latest frag."""
    health: int
    """The bot's health in its latest tick."""
    fight_health: int
    """The bot's health when the match's first death happened, or 0 if that death was its own.

    Until somebody dies, it follows the bot's health.
    """
    points_visited: int
    """Different nav points that have at some time been the nearest to the bot."""
    jumps: int
    """Jumps ordered while the bot was neither rising nor falling."""
    dodges: int
    """Dodges ordered at least a second after the previous one, which is when a bot may dodge again."""
    windows: int
    """Completed periods of ten seconds. The match is cut into such windows to count `trapped_windows`."""
    trapped_windows: int
    """Windows throughout which the bot stayed within 300 UU of where it began the window."""
    friendly_hits: int
    """Times that the bot hurt a teammate. These are not included in `hits`."""
    friendly_damage: int
    """Health that teammates lost to the bot. This is not included in `damage_dealt`."""
    team_kills: int
    """Teammates that the bot killed. Each costs a point of `score`."""
    calls: int
    """Calls that the bot sent to its teammates."""
    gathered: int
    """Units of energy that the bot gathered, in Defend and Gather."""
    spent: int
    """Units of energy that the bot spent, in Defend and Gather."""
    takes: int
    """Times that the bot took the enemy's flag, at its base or where it was dropped."""
    captures: int
    """Times that the bot brought the enemy's flag home, and scored."""
    returns: int
    """Times that the bot's own dropped flag went home as the bot passed it."""
    carrier_frags: int
    """Opponents that the bot killed, and had last seen carrying its own flag."""
    team_takes: int
    """Times that the bot's team took the enemy's flag from its base."""
    team_captures: int
    """Captures by the bot's team. The bot learns of each up to five ticks late."""
    enemy_takes: int
    """Times that the enemy took the bot's own flag from its base."""
    enemy_captures: int
    """Captures by the enemy. The bot learns of each up to five ticks late."""
    recoveries: int
    """Times that the bot's own flag came home without having been captured."""
    shots: float
    """Shots fired. A server does not report shots, so they are inferred from the ammo spent."""
    needed_pickups: float
    """Pickups, each weighted from 0 to 1 by how much the bot lacked what it gave."""
    seconds: float
    """Seconds for which the bot was alive."""
    distance: float
    """Horizontal distance travelled, in UU."""
    still_seconds: float
    """Seconds spent moving slower than 40 UU a second."""
    spinning_seconds: float
    """Seconds spent turning one way at over 45 degrees a second, after a full turn without a pause."""
    jitter_seconds: float
    """Seconds spent reversing the direction of turning, or of running, in one tick after another."""
    empty_seconds: float
    """Seconds with no ammo for any weapon but the Shield Gun."""
    dry_firing_seconds: float
    """Seconds with the trigger held on a fire mode that had no ammo."""
    contact_seconds: float
    """Seconds with an opponent in view."""
    facing_seconds: float
    """Contact seconds, weighted by how squarely the bot faced the nearest opponent. Ten degrees off counts half."""
    inventory_seconds: float
    """Seconds, weighted from 0 to 1 by how full the bot's ammo was, averaged over all weapons but the Shield Gun."""
    bored_seconds: float
    """Seconds spent lingering within 300 UU of one place, after the first three seconds there."""
    strafing_seconds: float
    """Seconds spent moving more sideways than forwards or backwards."""
    fighting_seconds: float
    """Seconds with an opponent in view and the trigger held."""
    range_seconds: float
    """Fighting seconds, weighted by the distance in UU to the nearest opponent.

    Divide it by `fighting_seconds` to get the mean range at which the bot fought.
    """
    mimicry_seconds: float
    """Contact seconds, weighted from 0 to 1 by how closely the bot copied or mirrored the nearest opponent's run."""
    company_seconds: float
    """Seconds with a teammate in view."""
    carrying_seconds: float
    """Seconds spent carrying the enemy's flag."""
    flag_progress: float
    """How far the bot carried the enemy's flag towards home, where 1 is the route from base to base."""
    flag_away_seconds: float
    """Seconds for which the bot's own flag was away from its base."""
    enemy_flag_away_seconds: float
    """Seconds for which the enemy's flag was away from its base."""
    recovery_seconds: float
    """The part of `flag_away_seconds` that ended in one of the `recoveries`, and not in a capture."""
    escorted_seconds: float
    """Seconds spent carrying the enemy's flag with a teammate within 1,000 UU."""
    guarding_seconds: float
    """Seconds spent within 1,000 UU of the bot's own flag while it was at home."""
    unguarded_seconds: float
    """Seconds for which the bot's own flag was at home, and nobody of its team was within 1,000 UU of it."""
    shield_gun_ticks: int
    """Firing ticks with the Shield Gun."""
    assault_rifle_ticks: int
    """Firing ticks with the Assault Rifle."""
    bio_rifle_ticks: int
    """Firing ticks with the Bio Rifle."""
    shock_rifle_ticks: int
    """Firing ticks with the Shock Rifle."""
    link_gun_ticks: int
    """Firing ticks with the Link Gun."""
    minigun_ticks: int
    """Firing ticks with the Minigun."""
    flak_cannon_ticks: int
    """Firing ticks with the Flak Cannon."""
    rocket_launcher_ticks: int
    """Firing ticks with the Rocket Launcher."""
    lightning_gun_ticks: int
    """Firing ticks with the Lightning Gun."""
    sniper_rifle_ticks: int
    """Firing ticks with the Sniper Rifle."""
    redeemer_ticks: int
    """Firing ticks with the Redeemer."""
    ion_painter_ticks: int
    """Firing ticks with the Ion Painter."""
