"""`ScriptedBot`, the base class of hand-written bots. The same bot plays on a server and in the simulator."""

import copy
import inspect
import math
import random
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Protocol, TypeAlias

import numpy as np

from gamebots_client.behaviours import pathing, recollection, threats
from gamebots_client.behaviours.flag_goals import is_in_reach, step_onto
from gamebots_client.documents.problems import unknown
from gamebots_client.errors import PlayerError
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, vec, wrap
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import Nav, NavGraph, NavItem, NavPoint, nearest_point
from gamebots_client.net.address import Address
from gamebots_client.play import orders
from gamebots_client.play.calls import is_fresh
from gamebots_client.play.flags import has_flags, is_carrier
from gamebots_client.play.guards import ScratchCopy
from gamebots_client.play.match import Description, Seat
from gamebots_client.play.modes import MOST_ROLES, NO_TEAM, ROLE_NAME, roles_in_turn
from gamebots_client.play.percepts import (
    CALL_SIGNALS,
    MAX_PLAYERS,
    MAX_RAYS,
    NOBODY,
    Needs,
    Ray,
    is_loaded,
    nearest_player,
)
from gamebots_client.play.roster import Roster
from gamebots_client.play.typed_records import (
    Flag,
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
    def location(self) -> Sequence[float] | Floats:
        """The position as x, y and z, in Unreal units (UU)."""


Place: TypeAlias = Located | Sequence[float] | Floats
"""A position: x, y and z in Unreal units (UU), or anything with a `location`, such as an item, a player or a sound."""
Direction: TypeAlias = Literal["forward", "right", "back", "left"]
"""A direction relative to where the bot faces: `"forward"`, `"right"`, `"back"` or `"left"`."""

DIRECTIONS = {"forward": 0.0, "right": 90.0, "back": 180.0, "left": -90.0}
STRIDE = 300.0  # `strafe` runs to a point this many UU away, which is further than a bot runs in one tick.
FAR_AWAY = 3000.0  # To face a direction, the bot looks at a point this many UU away.
LOG_LINES, LOG_WIDTH = 10, 200  # The most lines that a bot may log in one tick, and the most characters in each.


class ScriptedBot:
    """The base class of a bot that you write by hand: subclass it and override `think`.

    `think` is called once a tick, which is four times a game second, while the bot is alive. It reads what the bot
    knows from `me`, `enemy` and methods such as `items`, and acts by calling methods such as `go_to` and `shoot_at`.
    Those methods return at once: they only fill in this tick's `order`, which is sent when `think` returns.

    ```python
    from gamebots_client import ScriptedBot


    class Chaser(ScriptedBot, name="chaser", rays={"ahead": (0, 0, 400)}):
        def think(self) -> None:
            if self.enemy is not None:
                self.go_to(self.enemy)
                self.shoot_at(self.enemy)
            elif self.ray("ahead") < 200:
                self.turn(90)
            else:
                self.strafe("forward")
    ```

    Lengths are in Unreal units (UU), and a bot runs 440 UU in a game second. The methods take and return angles in
    degrees, positive to the right, whereas the angles in `me` are in radians. A place is three coordinates, or anything
    with a `location`, such as an item, a nav point, a player or a sound. The bot plays at skill 7, at which the server
    adds the least error to its shots.

    The class line takes three optional keywords:

    - `name` registers the bot, in lower case, so that commands and configurations can refer to it.
    - `rays` declares up to 64 rays that measure the distance to walls and floors, for `ray` to read. It maps each ray's
      name to its degrees to the right, its degrees upward and its length in UU.
    - `roles` makes the class a whole team. It maps each role's name to the number of players who take it, as in
      `roles={"defender": 1, "attacker": 3}`. Each player finds its own in `role`.

    A subclass may have its own constructor. If you pass the class to a function of `neatbots`, it is constructed with
    no arguments, or with `(graph, seed)` if its constructor takes those, which it must then pass on to
    `super().__init__`. Either way, the constructor may use `self.graph` and `self.random`. If you pass an object, that
    object never plays: each seat of each match gets a deep copy of it, which has `graph` and `random` from `on_spawn`
    onwards.

    Args:
        graph: The level's nav graph. The match supplies it. None makes an object that only serves to be copied.
        seed: The seed of `random`. The match supplies it.

    Raises:
        PlayerError: When a subclass is defined, if its `rays` or `roles` are malformed, or there are too many.
    """

    catalogue: ClassVar[dict[str, type["ScriptedBot"]]] = {}
    """Every subclass that gave a `name` in its class line, by that name."""
    name: str = "bot"
    """The bot's name in commands, results and error messages."""
    role: str = ""
    """Which of the class line's `roles` this player has, from `on_spawn` onwards. It is empty if there are none.

    A team's seats fill each role once, then the roles' remaining places, and start again if seats are left. A bot that
    plays alone has the first role.
    """
    me: Percept
    """What the bot knows in this tick: its health, armor, location, yaw, the players in view and so on.

    `print(self.me)` shows every field. The record is overwritten in each tick, so copy what you want to keep, as in
    `tuple(self.me.location)`.
    """
    order: Order
    """This tick's order, which the action methods fill in.

    Set its fields yourself for what the methods do not cover: crouching, walking and aiming at a point. For example,
    `self.order.crouch = Switch.ON`.
    """
    graph: NavGraph
    """The level's nav graph, with its nav `points` and its `items`."""
    random: random.Random
    """A `random.Random` that is seeded by the match. Use it for random choices, so that a match can be repeated."""

    # Python mangles names with two underscores, so they cannot clash with those of a subclass.
    __rays: ClassVar[Mapping[str, Ray]] = {}
    _roles: ClassVar[Mapping[str, int]] = {}
    _original: ClassVar["ScriptedBot | None"] = None  # The object to copy, in a class made by `class_of_copies`.

    def __init_subclass__(
        cls,
        name: str = "",
        rays: Mapping[str, tuple[float, float, float]] | None = None,
        roles: Mapping[str, int] | None = None,
    ) -> None:
        if roles is not None:
            cls._roles = _checked_roles(roles)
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
        """Decide what to do for the next quarter of a game second. Every bot must override this method.

        It is called once a tick while the bot is alive. It must return promptly, so do not loop or sleep in it to wait
        for something: keep the state in attributes, and look again in the next tick.

        Raises:
            NotImplementedError: If the subclass does not override it.
        """
        raise NotImplementedError

    def on_spawn(self) -> None:
        """React to the start of a life. Override it to reset what the bot remembers.

        It is called just before the first `think` of each life, including the first life.
        """

    def on_hurt(self, damage: int) -> None:
        """React to being hurt. It is called just before `think`, except in the first tick of a life.

        Args:
            damage: The health that the bot has lost since it last thought.
        """

    def on_hit_wall(self) -> None:
        """React to having run into a wall since the last tick. It is called just before `think`."""

    @property
    def enemy(self) -> SeenPlayer | None:
        """The nearest opponent in view, or None if there is none.

        It has an `id`, a `location`, a `velocity`, `firing` and the other fields of `SeenPlayer`. The record is
        overwritten in each tick, so copy what you want to keep, as in `tuple(self.enemy.location)`.
        """
        index = nearest_player(self.me)
        return None if index == NOBODY else self.me.players[index]

    # The rest are methods, since a property would stop a subclass from having an attribute of the same name. They
    # seldom call one another, so that such an attribute breaks only the method that it hides.
    def last_seen(self) -> list[recollection.LastSeen]:
        """Return each opponent as it was when the bot last saw it.

        An opponent that has died since is forgotten, because it will spawn somewhere else.

        ```python
        if self.enemy is None and self.last_seen():
            self.go_to(self.last_seen()[0])
        ```

        Returns:
            A `LastSeen` for each opponent, the most recently seen first. Each has `id`, `time`, `location`, `velocity`
            and `weapon`. Opponents that are in view are included.
        """
        return sorted(self.__seen.values(), key=lambda seen: -seen.time)

    def sounds(self) -> list[recollection.Sound]:
        """Return what the bot has heard since it last thought, such as gunfire or an item being taken.

        Returns:
            Up to 16 `Sound`s, the nearest first. Each has a `location`, a `distance`, and the name of the `pickup` if
            somebody took one.
        """
        return recollection.sounds_of(self.me)

    def shots(self) -> list[recollection.Shot]:
        """Return the projectiles in view, including the bot's own.

        Returns:
            Up to 16 `Shot`s, the nearest first. Each has a `kind`, a `location`, a `velocity` and a `distance`.
        """
        return [recollection.shot_of(self.me, index) for index in range(self.me.projectiles.count)]

    def incoming(self) -> recollection.Shot | None:
        """Return the projectile in view that threatens the bot soonest.

        ```python
        if self.incoming() is not None:
            self.dodge("left")
        ```

        Returns:
            The `Shot` that will be the first to hit the bot, or to explode near it, within two game seconds, if the bot
            stays where it is. None if there is no such projectile.
        """
        index = _incoming_shot(self.me)
        return None if index == threats.NO_SHOT else recollection.shot_of(self.me, index)

    def ray(self, name: str) -> float:
        """Return the distance to the level's walls and floors along one of the bot's rays.

        Rays start at the centre of the bot's body, turn with it, and pass through players.

        Args:
            name: A key of the `rays` that the class line declares, as in `rays={"ahead": (0, 0, 400)}`.

        Returns:
            The distance in UU, or the ray's full length if it hits nothing.

        Raises:
            PlayerError: If the class declares no such ray.
        """
        return float(self.me.rays[self.__number_of("ray", name, list(self.__rays))])

    def distance_to(self, place: Place) -> float:
        """Return the straight-line distance to a place, ignoring walls.

        Args:
            place: Three coordinates, or anything with a `location`.

        Returns:
            The distance in UU.

        Raises:
            PlayerError: If `place` is not a place, as when it is None.
        """
        return math.dist(self.me.location, self.__point(place))

    def bearing_to(self, place: Place) -> float:
        """Return how far the bot would have to turn to face a place.

        Args:
            place: Three coordinates, or anything with a `location`.

        Returns:
            Degrees from -180 to 180. Zero is straight ahead, and positive is to the right.

        Raises:
            PlayerError: If `place` is not a place.
        """
        x, y, _ = np.subtract(self.__point(place), self.me.location)
        return math.degrees(wrap(math.atan2(y, x) - self.me.yaw))

    def path_length(self, place: Place) -> float:
        """Return the length of the route that `go_to` would take to a place.

        The route runs along the nav graph, from the nav point nearest the bot to the one nearest the place. Each jump
        on it counts as an extra 300 UU, because jumps can fail.

        Args:
            place: Three coordinates, or anything with a `location`.

        Returns:
            The length in UU, or `math.inf` if there is no route.

        Raises:
            PlayerError: If `place` is not a place.
        """
        start = self.__nav_point()
        end = place.point if isinstance(place, NavItem) else _nearest(self.graph.arrays, self.__point(place), start)
        return float(self.graph.arrays.trips["distance"][start, end])

    def item_spots(self, *names: PickupName) -> list[NavItem]:
        """Return the items that the bot can reach, including those that it believes have been taken.

        Use it with `back_in` to arrive just as an item reappears. `items` returns only those believed to be there.

        Args:
            *names: The kinds of item to list, from `PickupName`. With none, every kind is listed.

        Returns:
            The `NavItem`s, the nearest by path first.

        Raises:
            PlayerError: If a name is not that of a pickup.
        """
        kinds = [self.__number_of("pickup", name, PICKUP_NAMES) for name in names or PICKUP_NAMES]
        lengths = self.graph.arrays.trips["distance"][self.me.nav_point]
        found = [item for item in self.graph.items if item.pickup in kinds and lengths[item.point] < math.inf]
        return sorted(found, key=lambda item: lengths[item.point])

    def back_in(self, item: NavItem) -> float:
        """Return how long the bot expects to wait until an item reappears.

        The server does not reveal its timers. The bot counts the item's respawn time from when it took the item, or
        from when it saw the item's spot empty.

        Args:
            item: An item from `item_spots`, `items` or `graph.items`.

        Returns:
            The time in game seconds, or zero if the bot believes that the item is there.

        Raises:
            ValueError: If `item` is not one of this level's items.
        """
        return max(float(self.me.item_back_at[self.graph.items.index(item)] - self.me.time), 0.0)

    def teammates(self) -> list[SeenPlayer]:
        """Return the teammates in view.

        Returns:
            A `SeenPlayer` for each, up to 16. The list is empty in a game without teams.
        """
        return list(self.me.teammates[: self.me.teammate_count])

    def calls(self) -> list[TeamCall]:
        """Return what the bot's teammates have just told it with `call`, whether or not they are in view.

        Returns:
            The latest `TeamCall` of each teammate that has called in the last 1.5 game seconds. Each has the caller's
            `id`, the `time`, the caller's `location` and four `signals`.
        """
        return [call for call in self.me.calls[: self.me.call_count] if is_fresh(self.me, call)]

    def call(self, *signals: float) -> None:
        """Tell the bot's teammates where it is, along with up to four numbers whose meaning is yours to choose.

        The call travels as team chat, and teammates read it with `calls`. It does nothing in a game without teams.

        Args:
            *signals: Up to four numbers from -1 to 1. Each is clipped to that range and rounded to the nearest ninth.
                Those left out are sent as 0.

        Raises:
            PlayerError: If there are more than four signals.
        """
        if len(signals) > CALL_SIGNALS:
            raise PlayerError(f"the bot {self.name!r} calls with {len(signals)} signals; the limit is {CALL_SIGNALS}")
        self.order.call = True
        self.order.call_place = self.me.location
        self.order.call_signals = (*signals, *[0.0] * (CALL_SIGNALS - len(signals)))

    def own_flag(self) -> Flag:
        """Return what the bot knows of the flag that its team defends, in capture the flag.

        ```python
        if self.own_flag().state == FlagState.DROPPED and self.own_flag().located:
            self.go_to(self.own_flag())
        ```

        Returns:
            The `Flag`. Its `state` is always known, and its `location` only if `located` is true.

        Raises:
            PlayerError: If the game has no flags.
        """
        return self.me.team_flags[self.__flag_team()]

    def enemy_flag(self) -> Flag:
        """Return what the bot knows of the flag that its team must take, in capture the flag.

        Returns:
            The `Flag`. While it is held, the bot or one of its teammates has it.

        Raises:
            PlayerError: If the game has no flags.
        """
        return self.me.team_flags[1 - self.__flag_team()]

    def own_base(self) -> NavPoint:
        """Return the place where the bot's own flag stands while it is at home. A carrier scores by touching it there.

        Returns:
            The base's `NavPoint`, which `go_to` takes.

        Raises:
            PlayerError: If the game has no flags.
        """
        return self.graph.points[self.me.team_flags[self.__flag_team()].base_point]

    def enemy_base(self) -> NavPoint:
        """Return the place where the enemy's flag stands while it is at home.

        Returns:
            The base's `NavPoint`, which `go_to` takes.

        Raises:
            PlayerError: If the game has no flags.
        """
        return self.graph.points[self.me.team_flags[1 - self.__flag_team()].base_point]

    def has_flag(self) -> bool:
        """Return whether this bot carries the enemy's flag.

        Returns:
            True while it does. It is always False in a game without flags.
        """
        return bool(is_carrier(self.me))

    def __flag_team(self) -> int:
        if not has_flags(self.me):
            raise PlayerError(f"the bot {self.name!r} asks for a flag, and this game has none; play it with `mode=ctf`")
        return int(self.me.team)

    def __number_of(self, what: str, name: str, known: Sequence[str]) -> int:
        if name not in known:
            raise PlayerError(f"the bot {self.name!r} asks for a {what}, but {unknown(what, name, known)}")
        return known.index(name)

    def has(self, weapon: WeaponName | Literal[""]) -> bool:
        """Return whether the bot owns a weapon and has ammo for it.

        Args:
            weapon: A `WeaponName`, such as `"minigun"`. The empty name, which `last_seen` gives for an unknown weapon,
                is accepted too, and the bot never has that weapon.

        Returns:
            True if the bot owns the weapon and has ammo for its primary fire.

        Raises:
            PlayerError: If there is no weapon of that name.
        """
        return weapon != "" and bool(is_loaded(self.me, self.__number_of("weapon", weapon, WEAPON_NAMES)))

    def items(self, *names: PickupName) -> list[NavItem]:
        """Return the items that the bot can reach and believes to be there.

        The bot believes that an item is there unless it has recently taken it or seen its spot empty.

        ```python
        if self.me.health < 50 and (packs := self.items("health", "super_health")):
            self.go_to(packs[0])
        ```

        Args:
            *names: The kinds of item to list, from `PickupName`. With none, every kind is listed.

        Returns:
            The `NavItem`s, the nearest by path first. The list may be empty.

        Raises:
            PlayerError: If a name is not that of a pickup.
        """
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
        """Run towards a place along the nav graph, for this tick. Call it in every tick until the bot arrives.

        The bot follows the shortest route to the nav point nearest the place, and uses jumps, lifts, jump pads and
        teleporters on the way. It looks where it runs, unless you also call `face` or `shoot_at`. Given a flag, it
        leaves the route at the end and runs onto the flag, since a dropped one may lie anywhere.

        ```python
        if not self.go_to(self.goal):
            self.goal = self.random.choice(self.graph.points)
        ```

        Args:
            place: Three coordinates, or anything with a `location`. It may change from tick to tick.

        Returns:
            True while the bot is on its way. False once it has arrived, or if there is no route or it is stuck.

        Raises:
            PlayerError: If `place` is not a place.
        """
        goal = self.__point(self.graph.points[place.point] if isinstance(place, NavItem) else place)
        self.__nav_point()
        travel = _fetch if isinstance(place, Flag) else _travel
        return travel(self.graph.arrays, self.__route, self.me, self.order, goal)

    def turn(self, degrees: Direction | float) -> None:
        """Stop running, and turn on the spot.

        A bot turns about 82 degrees in a tick at most, so a larger turn takes more than one tick.

        Args:
            degrees: How far to turn from the present facing, in degrees to the right. A negative number turns left.
                `"left"`, `"right"`, `"back"` and `"forward"` are accepted too.

        Raises:
            PlayerError: If there is no direction of that name.
        """
        self.order.movement = orders.Movement.STOP
        orders.face(self.order, self.__ahead(self.__degrees(degrees), FAR_AWAY))

    def stop(self) -> None:
        """Stand still. Without this or another movement order, a bot runs on to where it was last sent."""
        self.order.movement = orders.Movement.STOP

    def face(self, place: Place) -> None:
        """Look at a place, whichever way the bot runs in this tick. Call it after `go_to`.

        Args:
            place: Three coordinates, or anything with a `location`.

        Raises:
            PlayerError: If `place` is not a place.
        """
        orders.face(self.order, self.__point(place))

    def strafe(self, direction: Direction | float) -> None:
        """Run in a direction without turning to face it.

        The bot runs straight towards a point 300 UU away, and does not look out for walls or ledges.

        Args:
            direction: `"left"`, `"right"`, `"forward"`, `"back"`, or degrees to the right of where the bot faces.

        Raises:
            PlayerError: If there is no direction of that name.
        """
        point = self.__ahead(self.__degrees(direction), STRIDE)
        orders.run_to(self.order, point, point)
        if self.order.focus == orders.Focus.KEEP:
            orders.face(self.order, self.__ahead(0.0, FAR_AWAY))

    def dodge(self, direction: Direction | float, *, double: bool = False) -> None:
        """Make a dodge, which is a quick, low leap in a direction.

        A bot can dodge once in a game second. An order that comes sooner is ignored.

        Args:
            direction: `"left"`, `"right"`, `"forward"`, `"back"`, or degrees to the right of where the bot faces.
            double: Whether to leap a second time in mid-air, which carries the bot further.

        Raises:
            PlayerError: If there is no direction of that name.
        """
        self.order.dodge = orders.Leap.DOUBLE if double else orders.Leap.SINGLE
        self.order.dodge_angle = wrap(math.radians(self.__degrees(direction)))

    def jump(self, *, double: bool = False) -> None:
        """Jump, if the bot is on the ground.

        Args:
            double: Whether to jump again near the top, which takes the bot higher.
        """
        self.order.jump = orders.Leap.DOUBLE if double else orders.Leap.SINGLE

    def shoot_at(self, player: SeenPlayer, *, secondary: bool = False) -> None:
        """Fire the current weapon at a player, for this tick. The server does the aiming.

        The bot also turns to face the player. The trigger is released in any tick in which you do not call this method,
        so call it in every tick to keep firing.

        ```python
        if self.enemy is not None:
            self.shoot_at(self.enemy)
        ```

        Args:
            player: A player in view, such as `self.enemy` or one of `self.me.players`.
            secondary: Whether to use the weapon's secondary fire in place of its primary fire.

        Raises:
            PlayerError: If `player` is None.
        """
        if player is None:
            raise PlayerError(f"the bot {self.name!r} shoots at None; test `self.enemy is not None` first")
        order = self.order
        order.trigger = orders.Trigger.SECONDARY if secondary else orders.Trigger.PRIMARY
        order.aim = orders.Aim.PLAYER
        order.aim_player = player.id
        order.aim_point = player.location

    def use(self, weapon: WeaponName | Literal[""]) -> None:
        """Switch to a weapon, if the bot owns it and has ammo for it. Otherwise do nothing.

        It is safe to call in every tick. Each request to the server interrupts fire, so none is sent while the bot
        already holds the weapon or is switching to it.

        Args:
            weapon: A `WeaponName`, such as `"flak_cannon"`. The empty name is accepted too, and does nothing.

        Raises:
            PlayerError: If there is no weapon of that name.
        """
        if self.has(weapon):
            orders.ask_for_weapon(self.__request, self.me, self.order, WEAPON_NAMES.index(weapon))

    def log(self, *values: object) -> None:
        """Write a line to the bot's log, which a replay shows at this moment of the match.

        A tick keeps at most 10 lines of 200 characters each. On a server the log goes nowhere.

        Args:
            *values: What to write. The values are joined with spaces, as by `print`.
        """
        if len(self.__logged) < LOG_LINES:
            self.__logged.append(" ".join(" ".join(map(str, values)).splitlines())[:LOG_WIDTH])

    def _take_log_lines(self) -> list[str]:
        lines = self.__logged
        self.__logged = []
        return lines

    @classmethod
    def _role_of_seat(cls, number: int) -> str:
        """Return the role of the team's seat with this number, or "" if the class has no roles."""
        roles = roles_in_turn(cls._roles) if cls._roles else [""]
        return roles[number % len(roles)]

    @classmethod
    def _percept_needs(cls) -> Needs:
        return Needs(tuple(cls.__rays.values()), items=True, projectiles=True, noises=True)

    def decide(self, percept: Record, order: Record) -> None:
        """Run one tick: store the percept, call the `on_...` methods that apply, and then call `think`.

        The match calls this method. A bot does not need to call it or to override it.

        Args:
            percept: The bot's row of the percepts array, which becomes `me`.
            order: The bot's row of the orders array, which becomes `order` and is filled in.
        """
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
        """Create a `Player` that runs a bot of this class in each of its rows.

        Sessions and clients call this method. A bot does not need to.

        Args:
            graph: The level's nav graph.
            size: The number of rows. It is unused, since a bot is created as each row is seated.
            description: Unused. It is accepted because other kinds of player are created with one.

        Returns:
            The player, with no row seated yet.
        """
        return ScriptedPlayer(cls, graph)

    @classmethod
    def play(
        cls, server: str | Address = "127.0.0.1", seconds: float = math.inf, team: int = NO_TEAM, role: str = ""
    ) -> Tally:
        """Join a server with one bot of this class, and play until the time is up or Ctrl-C is pressed.

        The bot joins again after a map change. If the server asks for a password, it is taken from the `Address`, from
        a server that `neatbots launch` is running, or from the environment variable `NEATBOTS_PASSWORD`.

        ```python
        if __name__ == "__main__":
            print(Chaser.play("127.0.0.1", seconds=60).frags)
        ```

        Args:
            server: The server, as `"HOST"`, `"HOST:PORT"` or an `Address`. It may be a real server or a mock one.
            seconds: How long to play, in game seconds. By default there is no limit.
            team: 0 for red or 1 for blue. By default the bot names no team, which makes it red in a team game.
            role: Which of the class's `roles` the bot has. By default it has the first.

        Returns:
            The `Tally` of what the bot did, summed over all the maps that it played on.

        Raises:
            ValueError: If `server` is not a valid address.
            GameBotsError: If the server cannot be reached, is full, or refuses the password.
            PlayerError: If the bot asks for something that the game does not have.
        """
        from gamebots_client.net import reactor_thread
        from gamebots_client.net.passwords import with_password
        from gamebots_client.net.reconnecting_client import ReconnectingClient

        address = with_password(Address.parse(server))
        compile_kernels()  # The game would not wait for the compiler.
        seats = [Seat({"role": role}, cls.name, team=team)]
        client = ReconnectingClient(reactor_thread.get_reactor(), address, seats, cls.player)
        try:
            reactor_thread.run(client.play(seconds))
        except KeyboardInterrupt:
            pass
        finally:
            reactor_thread.run(client.leave())
        return typed(client.tallies)[0]


class ScriptedPlayer:
    """A `Player` with one hand-written bot in each row.

    The bots work on scratch copies of the arrays, so that a bot that writes to its percept cannot corrupt the match.
    """

    def __init__(self, kind: type[ScriptedBot], graph: NavGraph) -> None:
        self.bots: dict[int, ScriptedBot] = {}
        self._kind = kind
        self._graph = graph
        self._percepts = ScratchCopy()
        self._orders = ScratchCopy()

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Create a bot in this row, and return the percepts that it needs."""
        self.bots[row] = bot = _new_bot(self._kind, self._graph, seed)
        if bot._roles:
            bot.role = description.get("role") or bot._role_of_seat(0)
            if bot.role not in bot._roles:
                raise PlayerError(f"the bot {bot.name!r} has no role {bot.role!r}; it has {', '.join(bot._roles)}")
        return bot._percept_needs()

    def take_log(self, row: int) -> list[str]:
        """Return the lines that this row's bot has logged since the last call, and clear them."""
        return self.bots[row]._take_log_lines()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Let the bot in each of `rows` think, and write its order into `orders`."""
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
    else:  # The base class is initialised first, so that the constructor can use `self.graph` and `self.random`.
        bot = kind.__new__(kind)
        ScriptedBot.__init__(bot, graph, seed)
        kind.__init__(bot)
    return bot


def _takes_graph(kind: type[ScriptedBot]) -> bool:
    """Return whether a class is constructed as `kind(graph, seed)` and not as `kind()`.

    Raises:
        PlayerError: If it can be constructed in neither way.
    """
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
    """Wrap a bot object in a class, whose `player` gives each seat a fresh copy of the object as it is at this call."""
    graph = getattr(bot, "graph", None)
    original = copy.deepcopy(bot, {id(graph): graph})
    for name in list(vars(original)):
        if name.startswith("_ScriptedBot__") or name in ("graph", "random", "me", "order"):
            delattr(original, name)
    attributes: dict[str, Any] = {
        "_original": original,
        "name": bot.name,
        "__module__": type(bot).__module__,
        "_roles": bot._roles,
    }
    return type(type(bot).__name__, (ScriptedBot,), attributes)


def _checked_rays(rays: Mapping[str, tuple[float, float, float]]) -> dict[str, Ray]:
    if not isinstance(rays, Mapping) or len(rays) > MAX_RAYS:
        raise PlayerError(f'a bot\'s rays must be a dict of up to {MAX_RAYS} entries such as {{"ahead": (0, 0, 400)}}')
    for name, ray in rays.items():
        if np.shape(ray) != (3,) or not np.isfinite(ray).all() or ray[2] <= 0:
            raise PlayerError(f"the ray {name!r} should be degrees right, degrees up and a length, not {ray!r:.60}")
    return {name: Ray(math.radians(yaw), math.radians(up), float(far)) for name, (yaw, up, far) in rays.items()}


def _checked_roles(roles: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(roles, Mapping) or len(roles) > MOST_ROLES:
        example = '{"defender": 1, "attacker": 3}'
        raise PlayerError(f"a bot's roles must be a dict of up to {MOST_ROLES} entries such as {example}")
    for role, copies in roles.items():
        if not (isinstance(role, str) and re.fullmatch(ROLE_NAME, role)):
            raise PlayerError(f"a role is a word of up to 16 letters and digits, not {role!r:.60}")
        if not (isinstance(copies, int) and 1 <= copies <= MAX_PLAYERS):
            raise PlayerError(f"the role {role!r} should have from 1 to {MAX_PLAYERS} players, not {copies!r:.60}")
    return dict(roles)


def compile_kernels() -> None:
    """Compile every kernel that a hand-written bot may call, or load it from the cache."""
    roster = Roster(NavGraph.empty(), 1, ScriptedBot.player)
    roster.decide(np.zeros(0, np.int64))
    nav = roster.graph.arrays
    percept = typed(roster.percepts)[0]
    for travel in (_travel, _fetch):
        travel(nav, np.zeros(1, pathing.ROUTE)[0], percept, typed(roster.orders)[0], ZERO)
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


@kernel
def _fetch(nav: Nav, route: Record, percept: Record, order: Record, place: Vec) -> bool:
    point = nearest_point(nav, place, percept.nav_point)
    if not is_in_reach(percept, point, place):
        return pathing.travel(nav, route, percept, point, order)
    route.active = False
    step_onto(percept, order, place)
    return bool(order.movement == orders.Movement.TO)
