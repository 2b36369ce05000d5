"""Puts a bot in a situation and lets it think, so that a test can assert on its order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field, SkipValidation

from gamebots_client.behaviours.recollection import SHOT_NAMES
from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.vectors import Vec, wrap
from gamebots_client.level.catalogue import BATCH_PERIOD, MAX_ARMOR, MAX_HEALTH, PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.level.navgraph import NavItem, PointKind
from gamebots_client.play.flags import FlagState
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
from neatbots.players.games import GAMES
from neatbots.runs.bot_lookup import find_bot

SAME_PLACE = 50.0  # Two places within this many UU count as one. An item lies 31 UU under its nav point.
Health = Annotated[int, Field(ge=1, le=MAX_HEALTH)]
Armor = Annotated[int, Field(ge=0, le=MAX_ARMOR)]
AnyPlace = SkipValidation[Place | None]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a bot ordered in one tick, as `Situation.think` returns it.

    Angles are in degrees to the right of the way that the bot was facing, from -180 to 180.

    Attributes:
        is_firing: Whether the bot's trigger is pulled after this order.
        secondary: Whether the order fires the weapon's secondary mode.
        target: The player that the bot shoots at, as `add_enemy` returned it. It is None if the bot is not firing, or
            aims at a point.
        weapon: The weapon that the bot switches to, or else the one that it already holds.
        goal: The coordinates of the place that the bot is travelling to with `go_to`, or None if it is not doing so.
        item: The kind of pickup at `goal`, such as "health", or None if there is none.
        heading: The direction in which the bot runs in this tick, or None if it gave no order to run. The route may
            lead round a corner, so this need not point at `goal`.
        stops: Whether the bot ordered a stop.
        turn: The direction in which the bot chose to look or aim. With None, it faces the way that it runs.
        jumps: Whether the bot ordered a jump or a double jump.
        dodge: The direction in which the bot dodges, or None if it does not.
        signals: The numbers that the bot calls to its teammates, or None if it makes no call.
        log: The lines that the bot wrote with `log` in this tick.
        percept: Everything that the bot was told, which it saw as `self.me`.
        order: The bot's whole order, which it saw as `self.order`.
    """

    is_firing: bool
    secondary: bool
    target: Actor | None
    weapon: WeaponName
    goal: Vec | None
    item: PickupName | None
    heading: float | None
    stops: bool
    turn: float | None
    jumps: bool
    dodge: float | None
    signals: tuple[float, ...] | None
    log: list[str]
    percept: Percept = field(repr=False)
    order: Order = field(repr=False)

    def is_going_to(self, place: Place) -> bool:
        """Return whether the bot is travelling to a given place with `go_to`.

        Args:
            place: Three coordinates, or anything with a `location`, such as a player, an item or a nav point.

        Returns:
            True if `goal` is within 50 Unreal units of the place.
        """
        return self.goal is not None and math.dist(self.goal, _point(place)) <= SAME_PLACE

    def __repr__(self) -> str:
        """Show only the fields that are set, so that a failed assertion is easy to read."""
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.repr}
        if self.target is not None:
            values["target"] = self.target.id
        shown = [
            f"{name}={value!r}" for name, value in values.items() if value is not False and value not in (None, [])
        ]
        return f"Decision({', '.join(shown)})"


class Situation:
    """A scene for unit-testing a bot: place it among other players, let it think once, and check its decision.

    A situation needs no server. The bot is told only what a server would tell it, so it does not see an enemy who is
    behind it or behind a wall. Distances are in Unreal units (UU).

    ```python
    situation = neatbots.Situation(MyBot, health=30, weapon="minigun")
    enemy = situation.add_enemy(distance=600, bearing=20)
    assert situation.think().target is enemy
    ```

    Nobody moves unless the test moves them. Of the bot's order, only the change of weapon and the trigger are carried
    out. To let a bot really play, use `simulate` or `evaluate`.

    `me`, and each player that `add_enemy` or `add_teammate` returns, has an `id` and these fields, which a test can set
    between decisions, as in `situation.me.health = 10`:

    - `location`: the coordinates of the middle of the body, which is 44 UU above the floor.
    - `facing`: the direction of view, in degrees from the x axis towards the y axis, which is to the right.
    - `velocity`: three components, in UU a second.
    - `health` and `armor`: in points. Health must be at least 1.
    - `weapon`: the name of the weapon in hand. A player who lacks it is given it, loaded.
    - `ammo`: rounds by weapon name, as in `ammo["minigun"] = 0`. A weapon that is not listed has the ammo that it came
      with.
    - `firing` and `crouched`: True or False.

    Args:
        bot: The bot to test: a `ScriptedBot` class or object, or anything else that `load_bot` accepts.
        map: The map: a built-in map's name, a map file, a blueprint, or the common stem of a level's exported files.
            With None, the bot stands at (0, 0, 47) in the middle of a bare hall 3,000 UU wide, facing along the x axis,
            and one item of every kind lies in a ring 1,200 UU away.
        at: Where the bot stands: three coordinates, a nav point or an item. None means the map's first start.
        facing: The way that the bot faces, in degrees from the x axis towards the y axis. None means the way that the
            first start faces.
        health: The bot's health, from 1 to 199.
        armor: The bot's armor, from 0 to 150.
        weapon: The name of the weapon in the bot's hands.
        weapons: The names of other weapons that the bot carries, besides the Assault Rifle and the Shield Gun.
        mode: The game: "deathmatch", or "team" or "ctf", in which the bot is red and can have teammates. In capture the
            flag, the map is CTF-Outpost unless another is given, and the first start is the red team's first.
        role: Which of the bot's roles is tested. None means its first.
        seed: The random seed of the bot's `random`.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Attributes:
        me: The bot's own player, with the fields listed above.
        graph: The map's nav graph, with its `points` and `items`.
        bot: The copy of the hand-written bot that does the thinking, so that a test can read or set its attributes. It
            is None for any other kind of bot.

    Raises:
        BadInput: If the bot cannot be loaded, `at` is outside the map, or an argument is out of range.
        MapError: If the map cannot be found or read.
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
        role: str | None = None,
        seed: int = 0,
        plugins: Plugins = (),
    ) -> None:
        self._mode = MODES[mode]
        if self._mode.has_own_enemies:
            raise BadInput(f"a situation cannot be one of {self._mode.title}, whose enemies move by themselves")
        if map is None and self._mode.has_flags:
            map = GAMES[mode].default_map
        level = open_hall() if map is None else load_level(str(map), fresh=True)
        self.graph = level.graph
        self._bounds = level.triangles.min(axis=(0, 1)), level.triangles.max(axis=(0, 1))
        self._game = PosedGame(level, mode, seed, CompositePlayer)
        start = (level.starts_of(RED) if self._mode.has_flags else level.points_of(PointKind.START))[0]
        self.me = Actor(
            id=BOT,
            location=self._standing_at(level.points[start] if at is None else at),
            facing=math.degrees(level.yaws.get(start, 0.0)) if facing is None else facing,
            health=health,
            armor=armor,
            weapon=weapon,
        )
        player = find_bot(bot)
        self._game.add(self.me, (player.in_role(role) if role else player).seat(team=RED))
        self.give(*[name for name in weapons if name != weapon])
        self._has_thought = False
        self._trip: tuple[Vec, Vec] | None = None  # The goal of the bot's last `go_to`, and its first step.
        self.bot: Any = self._hand_written_bot()

    def _hand_written_bot(self) -> ScriptedBot | None:
        """Return the hand-written bot, if it is one, with its `go_to` wrapped to record the goal.

        An order holds only the next steps of a route, so the goal cannot be read from the order.
        """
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
        """Add an opponent who faces the bot. The bot sees it only if it is ahead and not hidden.

        Args:
            at: Where the opponent stands: three coordinates, or anything with a `location`. With None, it is placed by
                `distance` and `bearing`.
            distance: How far from the bot it stands, in Unreal units. None means 500.
            bearing: Its direction from the bot, in degrees to the bot's right. None means straight ahead.
            weapon: The name of the weapon in its hands.
            firing: Whether it is firing. The bot sees and hears that, but is not hurt.

        Returns:
            The new player. Set its fields, such as `location` or `health`, to change the situation.

        Raises:
            BadInput: If the place is outside the map, `at` is combined with `distance` or `bearing`, or the game
                already has 32 players.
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
        """Add a teammate who faces the bot. The situation must be of a game with teams.

        Args:
            at: Where the teammate stands: three coordinates, or anything with a `location`. With None, it is placed by
                `distance` and `bearing`.
            distance: How far from the bot it stands, in Unreal units. None means 500.
            bearing: Its direction from the bot, in degrees to the bot's right. None means straight ahead.

        Returns:
            The new player. Set its fields, such as `location` or `health`, to change the situation.

        Raises:
            BadInput: If the game has no teams or already has 32 players, the place is outside the map, or `at` is
                combined with `distance` or `bearing`.
        """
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
        """Work out the coordinates of a place from its distance and direction from the bot.

        Args:
            distance: How far the place is from the bot, in Unreal units.
            bearing: The direction of the place, in degrees to the bot's right.

        Returns:
            The place's x, y and z. It is at the same height as the bot.
        """
        x, y, z = _point(self.me.location)
        angle = math.radians(self.me.facing + bearing)
        return round(x + distance * math.cos(angle), 2), round(y + distance * math.sin(angle), 2), z

    def item(self, name: PickupName) -> NavItem:
        """Find the map's nearest item of one kind, measured in a straight line from the bot.

        Args:
            name: The kind of pickup, such as "health" or "minigun".

        Returns:
            The item, which has a `location`.

        Raises:
            BadInput: If there is no such kind of pickup, or the map has none of it.
        """
        kind = _number_of("pickup", name, PICKUP_NAMES)
        items = [item for item in self.graph.items if item.pickup == kind]
        if not items:
            raise BadInput(f"this map has no {name}")
        return min(items, key=lambda item: math.dist(item.location, self.me.location))

    def give(self, *names: PickupName) -> None:
        """Give the bot weapons, ammo or other pickups, without taking any item from the map.

        Args:
            *names: The kinds of pickup, such as "flak_cannon", "flak_ammo" or "shield".

        Raises:
            BadInput: If there is no such kind of pickup.
        """
        for name in names:
            self._game.give(self._checked(self.me), _number_of("pickup", name, PICKUP_NAMES))

    def take(self, item: NavItem | PickupName, by: Actor | None = None) -> None:
        """Have a player pick up one of the map's items, without moving to it.

        If another player takes the item, the bot learns of that only from what it can see or hear.

        Args:
            item: An item of the map, or a kind of pickup, which means the one nearest to the bot.
            by: The player who takes it. None means the bot.

        Raises:
            BadInput: If the map has no such item, or the item is already gone or is of no use to that player.
        """
        item = self.item(item) if isinstance(item, str) else item
        if not self._game.take(self._checked(by or self.me), self.graph.items.index(item)):
            raise BadInput(f"{item.id} is not taken: it is gone already, or of no use to that player")

    @checked
    def hurt(self, damage: Annotated[int, Field(ge=1)]) -> None:
        """Damage the bot. Its armor absorbs a share, and its `on_hurt` is called with the rest when it next thinks.

        A server does not tell a bot of a hit in the tick in which it spawns. So if the bot has not thought yet in this
        life, it thinks once before it is hit.

        Args:
            damage: The points of damage before armor, at least 1.

        Raises:
            BadInput: If the damage would kill the bot. Use `kill` for that.
        """
        if not self._has_thought:
            self.think()
        if not self._game.hurt(self._checked(self.me), damage):
            raise BadInput(f"{damage} damage would kill the bot; for that, call kill(situation.me)")

    def kill(self, player: Actor) -> None:
        """Kill a player.

        Args:
            player: The player who dies. Another player stays dead. If it is `me`, the bot starts a new life in the same
                place, with the starting weapons.

        Raises:
            BadInput: If the player is not part of this situation.
        """
        self._game.kill(self._checked(player))
        if player is self.me:
            self._has_thought = False

    def give_flag(self, player: Actor) -> None:
        """Have a player carry the other team's flag. It drops the flag if it is killed.

        Args:
            player: `me` or a teammate, who carries the blue flag, or an enemy, who carries the red one.

        Raises:
            BadInput: If the game has no flags, or the player is not part of this situation.
        """
        self._require_flags()
        self._game.place_flag(1 - self._game.team_of(self._checked(player)), FlagState.HELD, carrier=player)

    @checked
    def drop_flag(self, whose: Literal["own", "enemy"], at: SkipValidation[Place]) -> None:
        """Lay a flag on the floor. The bot learns where it is only if it can see it.

        Args:
            whose: "own" for the bot's own flag, or "enemy" for the one that it must take.
            at: Where the flag lies: three coordinates, or anything with a `location`.

        Raises:
            BadInput: If the game has no flags, or the place is outside the map.
        """
        self._require_flags()
        self._game.place_flag(RED if whose == "own" else BLUE, FlagState.DROPPED, place=self._standing_at(at))

    @checked
    def return_flag(self, whose: Literal["own", "enemy"]) -> None:
        """Put a flag back on its base.

        Args:
            whose: "own" for the bot's own flag, or "enemy" for the one that it must take.

        Raises:
            BadInput: If the game has no flags.
        """
        self._require_flags()
        self._game.place_flag(RED if whose == "own" else BLUE, FlagState.HOME)

    def _require_flags(self) -> None:
        if not self._mode.has_flags:
            raise BadInput("a flag needs a situation with `mode=ctf`")

    def hit_wall(self) -> None:
        """Tell the bot that it ran into a wall, so that its `on_hit_wall` is called when it next thinks."""
        self._game.hit_wall()

    def add_shot(self, by: Actor, kind: str = "rocket") -> None:
        """Have a player fire a projectile at the bot. The projectile exists only for the next `think`.

        Args:
            by: The player who fires it.
            kind: The kind of projectile, named as in the `kind` that `ScriptedBot.shots` reports.

        Raises:
            BadInput: If there is no such kind of projectile, or the player is not part of this situation.
        """
        self._game.shoot(self._checked(by), _number_of("projectile", kind, SHOT_NAMES))

    def call(self, teammate: Actor, *signals: float) -> None:
        """Have a teammate send a call, which the bot finds in `calls()` when it next thinks.

        Args:
            teammate: The player who calls, as `add_teammate` returned it.
            *signals: Up to four numbers, each from -1 to 1.

        Raises:
            BadInput: If there are more than four signals, or the player is not part of this situation.
        """
        if len(signals) > CALL_SIGNALS:
            raise BadInput(f"a call has at most {CALL_SIGNALS} signals, not {len(signals)}")
        self._game.call(self._checked(teammate), signals)

    @checked
    def think(self, after: Annotated[float, Field(gt=0)] = BATCH_PERIOD) -> Decision:
        """Let some time pass, and have the bot make one decision.

        Args:
            after: The game seconds that pass before the bot decides. The default is one tick.

        Returns:
            What the bot ordered.

        Raises:
            BadInput: If the test has given a player an impossible value, such as a place outside the map.
            Exception: Any error in the bot's own code is raised unchanged, so that a debugger stops there.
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
            if self._trip and self._trip[1] == _point(order.first):  # No later order replaced the `go_to`.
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
        """Return where a player stands at this place, which for an item is its nav point. Refuse one off the map."""
        point = _point(self.graph.points[place.point] if isinstance(place, NavItem) else place)
        low, high = self._bounds
        if not ((low <= point) & (point <= high)).all():
            raise BadInput(f"{point} is outside the map, which reaches from {_point(low)} to {_point(high)}")
        return point

    def _checked(self, actor: Actor) -> Actor:
        """Validate the fields that a test may have set, because the game does not check them."""
        if actor not in self._game.actors:
            raise BadInput(f"{actor!r:.60} is not one of this situation's players")
        actor.location = self._standing_at(actor.location)
        actor.velocity = _point(actor.velocity)
        for name in (actor.weapon, *actor.ammo):
            _number_of("weapon", name, WEAPON_NAMES)
        if actor.health < 1 or min([actor.armor, *actor.ammo.values()]) < 0 or not math.isfinite(actor.facing):
            raise BadInput(f"a player needs some health, a finite facing, and armor and ammo of 0 or more: {actor}")
        return actor


def _point(place: Place) -> Vec:
    coordinates = getattr(place, "location", place)
    try:
        x, y, z = map(float, coordinates)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise BadInput(f"a place is x, y and z, or has a location, and {place!r:.60} is neither") from None
    return x, y, z


def _degrees(angle: float) -> float:
    """Convert radians to degrees from -180 to 180, rounded to one decimal.

    The protocol rounds a facing to a two-hundredth of a degree, so finer digits would only spoil comparisons.
    """
    return round(math.degrees(wrap(angle)), 1) + 0.0  # Adding zero turns -0.0 into 0.0.


def _number_of(what: str, name: str, known: Sequence[str]) -> int:
    if name not in known:
        raise BadInput(f"there is no {what} {name!r}; {suggest(str(name), list(known))}")
    return known.index(name)
