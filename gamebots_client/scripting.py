"""Bots written by hand, in plain Python. The same class plays on a server and in the simulator."""

import copy
import inspect
import math
import random
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Protocol, TypeAlias

import numpy as np

from gamebots_client.behaviours import pathing, recollection, threats
from gamebots_client.documents.problems import unknown
from gamebots_client.errors import PlayerError
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, vec, wrap
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import Nav, NavGraph, NavItem, nearest_point
from gamebots_client.net.address import Address
from gamebots_client.play import orders
from gamebots_client.play.calls import is_fresh
from gamebots_client.play.guards import ScratchCopy
from gamebots_client.play.match import Description, Seat
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import CALL_SIGNALS, MAX_RAYS, NOBODY, Needs, Ray, is_loaded, nearest_player
from gamebots_client.play.roster import Roster
from gamebots_client.play.typed_records import (
    Floats,
    Order,
    Percept,
    PickupName,
    SeenPlayer,
    Tally,
    TeamCall,
    WeaponName,
    typed,
)


class Located(Protocol):
    """Anything that has a location, such as an item, a nav point, a player or a sound."""

    @property
    def location(self) -> Sequence[float] | Floats: ...


Place: TypeAlias = Located | Sequence[float] | Floats
Direction: TypeAlias = Literal["forward", "right", "back", "left"]

DIRECTIONS = {"forward": 0.0, "right": 90.0, "back": 180.0, "left": -90.0}
STRIDE = 300.0  # A step aims at a point this many UU away, which is further than a bot runs in one tick.
FAR_AWAY = 3000.0
LOG_LINES, LOG_WIDTH = 10, 200  # A tick keeps this many lines of a bot's log, of this many characters.


class ScriptedBot:
    """A bot written by hand. Subclass it and write `think`, which is called four times a game second.

    The class line may give a `name`, by which commands and configurations find the bot, and `rays`. Each ray is its
    degrees to the right, its degrees upward and its length, as in `rays={"ahead": (0, 0, 400)}`.

    A subclass may have a constructor with arguments of its own. An object that is made with them never plays itself:
    each seat of each match gets a copy, which has the attributes below.
    """

    catalogue: ClassVar[dict[str, type["ScriptedBot"]]] = {}
    name: str = "bot"
    me: Percept
    """What it knows now: its health, armor, location, yaw, the players in view and so on."""
    order: Order
    """The order of this tick, for what the methods do not cover."""
    graph: NavGraph
    """The level's nav graph, with its `points` and `items`."""
    random: random.Random
    """Random numbers that are seeded by the match."""

    # Python mangles names with two underscores, so they cannot clash with those of a subclass.
    __rays: ClassVar[Mapping[str, Ray]] = {}
    _original: ClassVar["ScriptedBot | None"] = None  # A class from `class_of_copies` has the object here.

    def __init_subclass__(cls, name: str = "", rays: Mapping[str, tuple[float, float, float]] | None = None) -> None:
        if rays is not None:
            cls.__rays = _checked_rays(rays)
        if name:
            cls.name = name.lower()
            cls.catalogue[cls.name] = cls

    def __init__(self, graph: NavGraph | None = None, seed: int = 0) -> None:
        if graph is None:
            return
        self.graph = graph
        self.random = random.Random(seed)
        self.__route = np.zeros(1, pathing.ROUTE)[0]
        self.__request = np.zeros(1, orders.WEAPON_REQUEST)[0]
        self.__life = 0
        self.__seen: dict[int, recollection.LastSeen] = {}
        self.__logged: list[str] = []

    def think(self) -> None:
        """Decide what to do for the next quarter of a second, and return."""
        raise NotImplementedError

    def on_spawn(self) -> None:
        """It has begun a new life."""

    def on_hurt(self, damage: int) -> None:
        """It lost this much health since it last thought."""

    def on_hit_wall(self) -> None:
        """It ran into a wall since it last thought."""

    @property
    def enemy(self) -> SeenPlayer | None:
        """The nearest opponent in view."""
        index = nearest_player(self.me)
        return None if index == NOBODY else self.me.players[index]

    # The rest are methods, since a property would stop a bot from having an attribute of the same name. For the same
    # reason they seldom call one another.
    def last_seen(self) -> list[recollection.LastSeen]:
        """Each opponent as it was when last in view, the latest first. One that has died since is left out."""
        return sorted(self.__seen.values(), key=lambda seen: -seen.time)

    def sounds(self) -> list[recollection.Sound]:
        """What it has heard since it last thought, the nearest first."""
        return recollection.sounds_of(self.me)

    def shots(self) -> list[recollection.Shot]:
        """The projectiles in view, its own among them."""
        return [recollection.shot_of(self.me, index) for index in range(self.me.projectiles.count)]

    def incoming(self) -> recollection.Shot | None:
        """The projectile in view that will be the first to hit it, or to burst near it, within two seconds."""
        index = _incoming_shot(self.me)
        return None if index == threats.NO_SHOT else recollection.shot_of(self.me, index)

    def ray(self, name: str) -> float:
        """The distance to the level along one of the class's `rays`, or that ray's length if it meets nothing."""
        return float(self.me.rays[self.__number_of("ray", name, list(self.__rays))])

    def distance_to(self, place: Place) -> float:
        """The straight distance to a place, which is three coordinates or anything that has a `location`."""
        return math.dist(self.me.location, self.__point(place))

    def bearing_to(self, place: Place) -> float:
        """The degrees by which it would turn to the right to face this place, from -180 to 180."""
        x, y, _ = np.subtract(self.__point(place), self.me.location)
        return math.degrees(wrap(math.atan2(y, x) - self.me.yaw))

    def path_length(self, place: Place) -> float:
        """The length of the way that `go_to` would take, between the nearest nav points. Infinite if there is none."""
        start = self.__nav_point()
        end = place.point if isinstance(place, NavItem) else _nearest(self.graph.arrays, self.__point(place), start)
        return float(self.graph.arrays.trips["distance"][start, end])

    def item_spots(self, *names: PickupName) -> list[NavItem]:
        """As `items`, but with those too that it believes to be gone."""
        kinds = [self.__number_of("pickup", name, PICKUP_NAMES) for name in names or PICKUP_NAMES]
        lengths = self.graph.arrays.trips["distance"][self.me.nav_point]
        found = [item for item in self.graph.items if item.pickup in kinds and lengths[item.point] < math.inf]
        return sorted(found, key=lambda item: lengths[item.point])

    def back_in(self, item: NavItem) -> float:
        """The seconds until it expects an item back that it took or saw gone, or zero if it believes it is there."""
        return max(float(self.me.item_back_at[self.graph.items.index(item)] - self.me.time), 0.0)

    def teammates(self) -> list[SeenPlayer]:
        """The teammates in view."""
        return list(self.me.teammates[: self.me.teammate_count])

    def calls(self) -> list[TeamCall]:
        """What each teammate has just said by `call`: its `id`, its `location` and its `signals`."""
        return [call for call in self.me.calls[: self.me.call_count] if is_fresh(self.me, call)]

    def call(self, *signals: float) -> None:
        """Tell its teammates where it is, and up to four numbers from -1 to 1."""
        if len(signals) > CALL_SIGNALS:
            raise PlayerError(f"the bot {self.name!r} calls with {len(signals)} signals; the limit is {CALL_SIGNALS}")
        self.order.call = True
        self.order.call_place = self.me.location
        self.order.call_signals = (*signals, *[0.0] * (CALL_SIGNALS - len(signals)))

    def __number_of(self, what: str, name: str, known: Sequence[str]) -> int:
        if name not in known:
            raise PlayerError(f"the bot {self.name!r} asks for a {what}, but {unknown(what, name, known)}")
        return known.index(name)

    def has(self, weapon: WeaponName | Literal[""]) -> bool:
        """Whether it owns this weapon, with ammo. It never has the unknown one, whose name in `last_seen` is empty."""
        return weapon != "" and bool(is_loaded(self.me, self.__number_of("weapon", weapon, WEAPON_NAMES)))

    def items(self, *names: PickupName) -> list[NavItem]:
        """The items of these kinds, or of any, that it can reach and believes to be there, nearest first."""
        there = {item for item, here in zip(self.graph.items, self.me.item_back_at <= self.me.time) if here}
        return [item for item in ScriptedBot.item_spots(self, *names) if item in there]

    def __point(self, place: Place) -> Vec:
        try:
            x, y, z = vec(getattr(place, "location", place))
            return float(x), float(y), float(z)
        except (TypeError, ValueError, IndexError):
            raise PlayerError(
                f"the bot {self.name!r} gave {place!r:.60} for a place, which is x, y and z, or has a location"
            ) from None

    def __nav_point(self) -> int:
        if not 0 <= self.me.nav_point < len(self.graph.points):
            raise PlayerError(f"the bot {self.name!r} set its nav_point to {self.me.nav_point}, which the map lacks")
        return int(self.me.nav_point)

    def __degrees(self, direction: Direction | float) -> float:
        if isinstance(direction, str):
            self.__number_of("direction", direction, list(DIRECTIONS))
            return DIRECTIONS[direction]
        return direction

    def __ahead(self, degrees: float, distance: float) -> Vec:
        yaw = self.me.yaw + math.radians(degrees)
        x, y, z = self.me.location
        return x + distance * math.cos(yaw), y + distance * math.sin(yaw), z

    def go_to(self, place: Place) -> bool:
        """Follow the nav graph for this tick. False once it has arrived, or cannot get there."""
        goal = self.__point(self.graph.points[place.point] if isinstance(place, NavItem) else place)
        self.__nav_point()
        return _travel(self.graph.arrays, self.__route, self.me, self.order, goal)

    def turn(self, degrees: Direction | float) -> None:
        """Stop, and turn this far to the right, or to a direction as for `strafe`."""
        self.order.movement = orders.Movement.STOP
        orders.face(self.order, self.__ahead(self.__degrees(degrees), FAR_AWAY))

    def stop(self) -> None:
        """Stand still. With no new order, a bot runs on to where it was last sent."""
        self.order.movement = orders.Movement.STOP

    def face(self, place: Place) -> None:
        """Look at this place, wherever it runs in this tick. Call it after `go_to`."""
        orders.face(self.order, self.__point(place))

    def strafe(self, direction: Direction | float) -> None:
        """Run "left", "right", "forward", "back", or this many degrees to the right, without turning that way."""
        point = self.__ahead(self.__degrees(direction), STRIDE)
        orders.run_to(self.order, point, point)
        if self.order.focus == orders.Focus.KEEP:
            orders.face(self.order, self.__ahead(0.0, FAR_AWAY))

    def dodge(self, direction: Direction | float, *, double: bool = False) -> None:
        """Leap in a direction as for `strafe`. It works only from the ground, and not straight after another."""
        self.order.dodge = orders.Leap.DOUBLE if double else orders.Leap.SINGLE
        self.order.dodge_angle = wrap(math.radians(self.__degrees(direction)))

    def jump(self, *, double: bool = False) -> None:
        """Jump, and with `double` jump again at the top."""
        self.order.jump = orders.Leap.DOUBLE if double else orders.Leap.SINGLE

    def shoot_at(self, player: SeenPlayer, *, secondary: bool = False) -> None:
        """Shoot for this tick. The server does the aiming."""
        if player is None:
            raise PlayerError(f"the bot {self.name!r} shoots at None; test `self.enemy is not None` first")
        order = self.order
        order.trigger = orders.Trigger.SECONDARY if secondary else orders.Trigger.PRIMARY
        order.aim = orders.Aim.PLAYER
        order.aim_player = player.id
        order.aim_point = player.location

    def use(self, weapon: WeaponName | Literal[""]) -> None:
        """Take up a weapon, if it has it."""
        if self.has(weapon):
            orders.ask_for_weapon(self.__request, self.me, self.order, WEAPON_NAMES.index(weapon))

    def log(self, *values: object) -> None:
        """Write a line, as `print` would, which a replay shows at this moment."""
        if len(self.__logged) < LOG_LINES:
            self.__logged.append(" ".join(" ".join(map(str, values)).splitlines())[:LOG_WIDTH])

    def _take_log_lines(self) -> list[str]:
        lines = self.__logged
        self.__logged = []
        return lines

    @classmethod
    def _percept_needs(cls) -> Needs:
        return Needs(tuple(cls.__rays.values()), items=True, projectiles=True, noises=True)

    def decide(self, percept: Record, order: Record) -> None:
        """Take a percept, call the events' methods and then `think`, which writes the order."""
        # An editor infers the attributes' types from these two variables.
        me: Percept = percept if isinstance(percept, Percept) else typed(percept)
        own_order: Order = order if isinstance(order, Order) else typed(order)
        self.me = me
        self.order = own_order
        self.order.trigger = orders.Trigger.RELEASE
        recollection.remember(self.__seen, me)
        if me.life != self.__life:
            self.__life = me.life
            self.on_spawn()
        elif me.news.hurt:
            self.on_hurt(int(me.news.damage_taken))
        if me.news.hit_wall:
            self.on_hit_wall()
        self.think()

    @classmethod
    def player(cls, graph: NavGraph, size: int, description: Description | None = None) -> "ScriptedPlayer":
        """Make the Player that a session or a client asks for orders, with a bot of this class in each row."""
        return ScriptedPlayer(cls, graph)

    @classmethod
    def play(cls, server: str | Address = "127.0.0.1", seconds: float = math.inf, team: int = NO_TEAM) -> Tally:
        """Join a server, HOST[:PORT] or an Address, for this many game seconds or until Ctrl-C. Returns what it did."""
        from gamebots_client.net import reactor_thread
        from gamebots_client.net.passwords import with_password
        from gamebots_client.net.reconnecting_client import ReconnectingClient

        address = with_password(Address.parse(server))
        compile_kernels()  # The game would not wait for the compiler.
        seats = [Seat({}, cls.name, team=team)]
        client = ReconnectingClient(reactor_thread.get_reactor(), address, seats, cls.player)
        try:
            reactor_thread.run(client.play(seconds))
        except KeyboardInterrupt:
            pass
        finally:
            reactor_thread.run(client.leave())
        return typed(client.tallies)[0]


class ScriptedPlayer:
    """A Player with one hand-written bot in each row."""

    def __init__(self, kind: type[ScriptedBot], graph: NavGraph) -> None:
        self.bots: dict[int, ScriptedBot] = {}
        self._kind = kind
        self._graph = graph
        self._percepts = ScratchCopy()
        self._orders = ScratchCopy()

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        self.bots[row] = _new_bot(self._kind, self._graph, seed)
        return self.bots[row]._percept_needs()

    def take_log(self, row: int) -> list[str]:
        return self.bots[row]._take_log_lines()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        seen = typed(self._percepts.of(percepts, rows))
        given = typed(self._orders.of(orders, rows))
        for row in rows.tolist():
            self.bots[row].decide(seen[row], given[row])
        orders[rows] = given[rows]


def _new_bot(kind: type[ScriptedBot], graph: NavGraph, seed: int) -> ScriptedBot:
    if kind._original is not None:
        bot = copy.deepcopy(kind._original)
        ScriptedBot.__init__(bot, graph, seed)
    elif _takes_graph(kind):
        bot = kind(graph, seed)
        if not hasattr(bot, "_ScriptedBot__life"):
            raise PlayerError(
                f"the __init__ of {kind.__name__} must call super().__init__(graph, seed); or, if the arguments are "
                "its own, give them defaults"
            )
    else:  # Its constructor may still use `self.graph` and `self.random`.
        bot = kind.__new__(kind)
        ScriptedBot.__init__(bot, graph, seed)
        kind.__init__(bot)
    return bot


def _takes_graph(kind: type[ScriptedBot]) -> bool:
    """Whether a class is made as `kind(graph, seed)`. Raises PlayerError if it cannot be made as that or `kind()`."""
    if kind.__init__ is ScriptedBot.__init__:
        return True
    parameters = list(inspect.signature(kind.__init__).parameters.values())[1:]
    needed = [one for one in parameters if one.default is one.empty and one.kind is not one.VAR_KEYWORD]
    if any(one.name == "graph" or one.kind is one.VAR_POSITIONAL for one in parameters) or len(needed) == 2:
        return True
    if needed:
        raise PlayerError(
            f"the __init__ of {kind.__name__} needs {needed[0].name}; give that a default, or pass an object, as "
            f"{kind.__name__}({needed[0].name}=...)"
        )
    return False


def class_of_copies(bot: ScriptedBot) -> type[ScriptedBot]:
    """Return a class that stands for an object as it is now: its `player` puts a fresh copy of that in each seat."""
    graph = getattr(bot, "graph", None)
    original = copy.deepcopy(bot, {id(graph): graph})
    for name in list(vars(original)):
        if name.startswith("_ScriptedBot__") or name in ("graph", "random", "me", "order"):
            delattr(original, name)
    attributes: dict[str, Any] = {"_original": original, "name": bot.name, "__module__": type(bot).__module__}
    return type(type(bot).__name__, (ScriptedBot,), attributes)


def _checked_rays(rays: Mapping[str, tuple[float, float, float]]) -> dict[str, Ray]:
    if not isinstance(rays, Mapping) or len(rays) > MAX_RAYS:
        raise PlayerError(f'a bot\'s rays are up to {MAX_RAYS} entries such as {{"ahead": (0, 0, 400)}}')
    for name, ray in rays.items():
        if np.shape(ray) != (3,) or not np.isfinite(ray).all() or ray[2] <= 0:
            raise PlayerError(f"the ray {name!r} should be degrees right, degrees up and a length, not {ray!r:.60}")
    return {name: Ray(math.radians(yaw), math.radians(up), float(far)) for name, (yaw, up, far) in rays.items()}


def compile_kernels() -> None:
    """Have every kernel that a hand-written bot may call compiled, or loaded from the cache."""
    roster = Roster(NavGraph.empty(), 1, ScriptedBot.player)
    roster.decide(np.zeros(0, np.int64))
    nav = roster.graph.arrays
    percept = typed(roster.percepts)[0]
    _travel(nav, np.zeros(1, pathing.ROUTE)[0], percept, typed(roster.orders)[0], ZERO)
    _nearest(nav, ZERO, 0)
    _incoming_shot(percept)


@kernel
def _nearest(nav: Nav, place: Vec, guess: int) -> int:
    return nearest_point(nav, place, guess)


@kernel
def _incoming_shot(percept: Record) -> int:
    return threats.incoming_shot(percept)


@kernel
def _travel(nav: Nav, route: Record, percept: Record, order: Record, place: Vec) -> bool:
    return pathing.travel(nav, route, percept, nearest_point(nav, place, percept.nav_point), order)
