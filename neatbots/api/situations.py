"""Puts a bot in a situation and lets it think, so that a test can assert on its order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field, SkipValidation

from gamebots_client.behaviours.recollection import SHOT_NAMES
from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.vectors import Vec, wrap
from gamebots_client.level.catalogue import BATCH_PERIOD, MAX_ARMOR, MAX_HEALTH, PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import NavItem, PointKind
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, RED, ModeName
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Trigger
from gamebots_client.play.percepts import CALL_SIGNALS, MAX_PLAYERS
from gamebots_client.play.typed_records import Order, Percept, PickupName, WeaponName, typed
from gamebots_client.scripting import Place, ScriptedBot, ScriptedPlayer
from gamebots_sim.maps.loading import load_level
from gamebots_sim.posing import BOT, Actor, PosedGame, open_hall
from neatbots.api.arguments import BotLike, PathLike, Plugins, checked
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot

SAME_PLACE = 50.0  # Two places within this many UU count as one. An item lies 31 UU under its nav point.
Health = Annotated[int, Field(ge=1, le=MAX_HEALTH)]
Armor = Annotated[int, Field(ge=0, le=MAX_ARMOR)]
AnyPlace = SkipValidation[Place | None]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a bot ordered in one tick. Angles are in degrees to the right of where it faced, from -180 to 180."""

    is_firing: bool
    secondary: bool
    """Whether it fires the weapon's second mode."""
    target: Actor | None
    """The player that it shoots at, if it leaves the aiming to the server."""
    weapon: WeaponName
    """The weapon that it takes up, or else the one that it holds."""
    goal: Vec | None
    """The place that it is on its way to by `go_to`."""
    item: PickupName | None
    """The kind of item at its goal."""
    heading: float | None
    """The way that it runs now, which may be round a corner from its goal. None if it gave no order to run."""
    stops: bool
    turn: float | None
    """The way that it chose to look or aim. With None, it faces where it runs."""
    jumps: bool
    dodge: float | None
    """The way that it leaps."""
    signals: tuple[float, ...] | None
    """What it calls to its teammates."""
    log: list[str]
    percept: Percept = field(repr=False)
    """What it was told, as `self.me`."""
    order: Order = field(repr=False)
    """The whole order, as `self.order`."""

    def is_going_to(self, place: Place) -> bool:
        """Whether its `goal` is this place, player, item or nav point."""
        return self.goal is not None and math.dist(self.goal, _point(place)) <= SAME_PLACE

    def __repr__(self) -> str:
        """Only what it does is shown, so that a failed assertion is easy to read."""
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.repr}
        if self.target is not None:
            values["target"] = self.target.id
        shown = [
            f"{name}={value!r}" for name, value in values.items() if value is not False and value not in (None, [])
        ]
        return f"Decision({', '.join(shown)})"


class Situation:
    """A bot, where a test has put it. It needs no server, and tells the bot only what a server would.

        situation = neatbots.Situation(MyBot, health=30, weapon="minigun")
        enemy = situation.add_enemy(distance=600, bearing=20)
        assert situation.think().target is enemy

    Nobody moves unless the test moves them, as by `enemy.location = (x, y, z)` or `situation.me.health = 10`. Of an
    order, only the change of weapon and the trigger are carried out. To see a bot play, use `simulate` or `evaluate`.

    Args:
        bot: A `ScriptedBot` class or object, or whatever else `load_bot` takes.
        map: Without one, the bot is in the middle of a bare hall 3,000 UU wide, at (0, 0, 47) and facing along x. One
            item of every kind lies in a ring 1,200 UU away.
        at: Three coordinates, a nav point or an item. The default is the map's first start.
        facing: Degrees from the x axis towards the y axis. The default is the way that the start faces.
        health: From 1 to 199.
        armor: From 0 to 150.
        weapon: The weapon in its hands.
        weapons: Others that it has, besides the Assault Rifle and the Shield Gun.
        mode: "team" lets it have teammates. It is then red.
        seed: This seeds the bot's `random`.
        plugins: Python files that define the bot or its parts.

    Attributes:
        me: The bot's body, whose fields can be set.
        graph: The map's nav graph, with its `points` and `items`.
        bot: The hand-written bot that thinks, for a test to read or set its attributes. It is None for any other.

    Raises:
        BadInput: If there is no such bot, or a place is outside the map.
    """

    @checked
    def __init__(
        self,
        bot: BotLike,
        *,
        map: PathLike | None = None,
        at: AnyPlace = None,
        facing: float | None = None,
        health: Health = 100,
        armor: Armor = 0,
        weapon: WeaponName = "assault_rifle",
        weapons: Sequence[WeaponName] = (),
        mode: ModeName = DEATHMATCH,
        seed: int = 0,
        plugins: Plugins = (),
    ) -> None:
        self._mode = MODES[mode]
        if self._mode.has_own_enemies:
            raise BadInput(f"a situation cannot be one of {self._mode.title}, whose enemies move by themselves")
        level = open_hall() if map is None else load_level(str(map), fresh=True)
        self.graph = level.graph
        self._bounds = level.triangles.min(axis=(0, 1)), level.triangles.max(axis=(0, 1))
        self._game = PosedGame(level, mode, seed, CompositePlayer)
        start = level.points_of(PointKind.START)[0]
        self.me = Actor(
            id=BOT,
            location=self._standing_at(level.points[start] if at is None else at),
            facing=math.degrees(level.yaws.get(start, 0.0)) if facing is None else facing,
            health=health,
            armor=armor,
            weapon=weapon,
        )
        self._game.add(self.me, find_bot(bot).seat(team=RED))
        self.give(*[name for name in weapons if name != weapon])
        self._has_thought = False
        self._trip: tuple[Vec, Vec] | None = None  # This is the goal of the bot's last `go_to`, and its first step.
        self.bot: Any = self._hand_written_bot()

    def _hand_written_bot(self) -> ScriptedBot | None:
        """An order holds only the next steps of a way, so the bot's `go_to` is made to note where the way leads."""
        composite = self._game.roster.player
        assert isinstance(composite, CompositePlayer)
        player = composite.player_of(BOT)
        if not isinstance(player, ScriptedPlayer):
            return None
        bot = player.bots[BOT]
        go_to = bot.go_to

        def noting_go_to(place: Place, *args: Any, **kwargs: Any) -> bool:
            is_going = go_to(place, *args, **kwargs)
            if is_going:
                self._trip = _point(place), _point(bot.order.first)
            return is_going

        vars(bot)["go_to"] = noting_go_to
        return bot

    @checked
    def add_enemy(
        self,
        at: AnyPlace = None,
        *,
        distance: Annotated[float, Field(gt=0)] | None = None,
        bearing: float | None = None,
        weapon: WeaponName = "assault_rifle",
        firing: bool = False,
    ) -> Actor:
        """Add an opponent who faces the bot, and return it. The bot sees it only if it is ahead, and not hidden.

        Args:
            at: Its place, if not by `distance` and `bearing`.
            distance: From the bot, in UU. The default is 500.
            bearing: Degrees to the bot's right. The default is straight ahead.
            weapon: The weapon in its hands.
            firing: Whether it is firing, which the bot sees and hears but is not hurt by.
        """
        enemy = self._add(BLUE, at, distance, bearing)
        enemy.weapon = weapon
        enemy.firing = firing
        return enemy

    @checked
    def add_teammate(
        self,
        at: AnyPlace = None,
        *,
        distance: Annotated[float, Field(gt=0)] | None = None,
        bearing: float | None = None,
    ) -> Actor:
        """Add a teammate, placed as by `add_enemy`, and return it."""
        if not self._mode.has_teams:
            raise BadInput("a teammate needs a situation with `mode=team`")
        return self._add(RED, at, distance, bearing)

    def _add(self, team: int, at: Place | None, distance: float | None, bearing: float | None) -> Actor:
        if len(self._game.actors) == MAX_PLAYERS:
            raise BadInput(f"a game has at most {MAX_PLAYERS} players")
        if at is None:
            at = self.place(distance or 500.0, bearing or 0.0)
        elif distance is not None or bearing is not None:
            raise BadInput("give either `at=`, or `distance=` and `bearing=`")
        location = self._standing_at(at)
        x, y, _ = np.subtract(self.me.location, location)
        actor = Actor(id=len(self._game.actors), location=location, facing=math.degrees(math.atan2(y, x)))
        self._game.add(actor, Seat(EXTERNAL, team=team))
        return actor

    def place(self, distance: float, bearing: float = 0.0) -> Vec:
        """Return the place at this distance from the bot and at its height, this many degrees to its right."""
        x, y, z = _point(self.me.location)
        angle = math.radians(self.me.facing + bearing)
        return round(x + distance * math.cos(angle), 2), round(y + distance * math.sin(angle), 2), z

    def item(self, name: PickupName) -> NavItem:
        """Return the map's item of this kind that is nearest to the bot in a straight line."""
        kind = _number_of("pickup", name, PICKUP_NAMES)
        items = [item for item in self.graph.items if item.pickup == kind]
        if not items:
            raise BadInput(f"this map has no {name}")
        return min(items, key=lambda item: math.dist(item.location, self.me.location))

    def give(self, *names: PickupName) -> None:
        """Give the bot weapons, ammo or other pickups, which do not come from the map."""
        for name in names:
            self._game.give(self._checked(self.me), _number_of("pickup", name, PICKUP_NAMES))

    def take(self, item: NavItem | PickupName, by: Actor | None = None) -> None:
        """Have an item of the map picked up, by the bot unless `by` is given. The bot knows only what it perceives."""
        item = self.item(item) if isinstance(item, str) else item
        if not self._game.take(self._checked(by or self.me), self.graph.items.index(item)):
            raise BadInput(f"{item.id} is not taken: it is gone already, or of no use to that player")

    @checked
    def hurt(self, damage: Annotated[int, Field(ge=1)]) -> None:
        """Hit the bot. Its armor takes its share, and `on_hurt` is called with the rest when it next thinks.

        No bot is told of a hit in the tick in which it spawns. So if it has yet to think, it does that first.
        """
        if not self._has_thought:
            self.think()
        if not self._game.hurt(self._checked(self.me), damage):
            raise BadInput(f"{damage} damage would kill the bot; for that, call kill(situation.me)")

    def kill(self, player: Actor) -> None:
        """Have a player die. If that is `me`, it begins a new life in the same place, with the starting weapons."""
        self._game.kill(self._checked(player))
        if player is self.me:
            self._has_thought = False

    def hit_wall(self) -> None:
        """Have the bot told that it ran into a wall."""
        self._game.hit_wall()

    def add_shot(self, by: Actor, kind: str = "rocket") -> None:
        """Have a projectile, of a `kind` as in `shots()`, leave a player towards the bot. It lasts for one `think`."""
        self._game.shoot(self._checked(by), _number_of("projectile", kind, SHOT_NAMES))

    def call(self, teammate: Actor, *signals: float) -> None:
        """Have a teammate call up to four numbers from -1 to 1."""
        if len(signals) > CALL_SIGNALS:
            raise BadInput(f"a call has at most {CALL_SIGNALS} signals, not {len(signals)}")
        self._game.call(self._checked(teammate), signals)

    @checked
    def think(self, after: Annotated[float, Field(gt=0)] = BATCH_PERIOD) -> Decision:
        """Let `after` game seconds pass, have the bot decide once, and return what it ordered.

        An error in the bot's own code is raised as it is, so a debugger stops there.
        """
        for actor in self._game.actors:
            self._checked(actor)
        self._trip = None
        percept, order = self._game.decide(after)
        self._has_thought = True
        return self._decision(typed(percept), typed(order))

    def _decision(self, percept: Percept, order: Order) -> Decision:
        def bearing_of(place: Place) -> float:
            x, y, _ = np.subtract(_point(place), percept.location)
            return _degrees(math.atan2(y, x) - percept.yaw)

        is_firing = self.me.firing
        target = None
        if is_firing and order.aim == Aim.PLAYER:
            target = next((actor for actor in self._game.actors if actor.id == order.aim_player), None)
        heading = None
        goal = None
        if order.movement == Movement.FORWARD:
            heading = 0.0
        elif order.movement == Movement.TO:
            heading = bearing_of(order.first)
            if self._trip and self._trip[1] == _point(order.first):  # No later order took the place of that one.
                goal = self._trip[0]
        turn = None
        if is_firing and order.aim != Aim.KEEP:
            turn = bearing_of(order.aim_point)
        elif order.focus == Focus.POINT:
            turn = bearing_of(order.focus_point)
        return Decision(
            is_firing=is_firing,
            secondary=bool(order.trigger == Trigger.SECONDARY),
            target=target,
            weapon=self.me.weapon,
            goal=goal,
            item=self._item_at(goal) if goal else None,
            heading=heading,
            stops=bool(order.movement == Movement.STOP),
            turn=turn,
            jumps=bool(order.jump != Leap.NONE),
            dodge=None if order.dodge == Leap.NONE else _degrees(order.dodge_angle),
            signals=tuple(float(signal) for signal in order.call_signals) if order.call else None,
            log=self._game.roster.take_log(BOT),
            percept=percept,
            order=order,
        )

    def _item_at(self, place: Vec) -> PickupName | None:
        nearest = min(self.graph.items, key=lambda item: math.dist(item.location, place), default=None)
        if nearest is None or math.dist(nearest.location, place) > SAME_PLACE:
            return None
        return cast(PickupName, PICKUP_NAMES[nearest.pickup])

    def _standing_at(self, place: Place) -> Vec:
        """A player at an item stands at the item's nav point."""
        point = _point(self.graph.points[place.point] if isinstance(place, NavItem) else place)
        low, high = self._bounds
        if not ((low <= point) & (point <= high)).all():
            raise BadInput(f"{point} is outside the map, which reaches from {_point(low)} to {_point(high)}")
        return point

    def _checked(self, actor: Actor) -> Actor:
        """Check the fields that a test may have set, since the game trusts them."""
        if actor not in self._game.actors:
            raise BadInput(f"{actor!r:.60} is not one of this situation's players")
        actor.location = self._standing_at(actor.location)
        actor.velocity = _point(actor.velocity)
        for name in (actor.weapon, *actor.ammo):
            _number_of("weapon", name, WEAPON_NAMES)
        if actor.health < 1 or min([actor.armor, *actor.ammo.values()]) < 0 or not math.isfinite(actor.facing):
            raise BadInput(f"a player needs some health, a finite facing, and no less than no armor or ammo: {actor}")
        return actor


def _point(place: Place) -> Vec:
    coordinates = getattr(place, "location", place)
    try:
        x, y, z = map(float, coordinates)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise BadInput(f"a place is x, y and z, or has a location, and {place!r:.60} is neither") from None
    return x, y, z


def _degrees(angle: float) -> float:
    """The wire rounds a facing to a two-hundredth of a degree, so finer digits would only spoil comparisons."""
    return round(math.degrees(wrap(angle)), 1) + 0.0  # Adding zero turns -0.0 into 0.0.


def _number_of(what: str, name: str, known: Sequence[str]) -> int:
    if name not in known:
        raise BadInput(f"there is no {what} {name!r}; {suggest(str(name), list(known))}")
    return known.index(name)
