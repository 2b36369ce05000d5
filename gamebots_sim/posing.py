"""A game with no physics, for testing one decision of a bot. `neatbots.Situation` is built on it.

The caller places the players and makes things happen to them, and the bot is told what it would perceive.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, sub, unit, vec
from gamebots_client.level.catalogue import FULL_HEALTH, PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.calls import packed_signals
from gamebots_client.play.flags import FlagState
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.modes import ModeName
from gamebots_client.play.orders import Trigger, new_orders
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY
from gamebots_client.play.typed_records import WeaponName
from gamebots_sim import probes
from gamebots_sim.level import Level
from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.modes.registry import begin_game
from gamebots_sim.simulation import Simulation
from gamebots_sim.state.flags import send_home
from gamebots_sim.state.game import NO_MODE, EventKind, eye, log
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.stepping.pickups import give_whole
from gamebots_sim.stepping.setup import seat_pawn
from gamebots_sim.stepping.spawning import spawn
from gamebots_sim.weapons.damage import absorb, hurt
from gamebots_sim.weapons.projectiles import launch
from gamebots_sim.weapons.tables import PRIMARY, DamageType

BOT = 0  # The slot of the bot under test.
HALL_REACH = 1500  # UU from the middle of the hall to its walls.
ITEM_REACH = 1200  # UU from the middle of the hall to its ring of items.


@dataclass(kw_only=True, slots=True, eq=False)
class Actor:
    """A player in a `Situation`. Set its fields to change what the bot under test perceives next.

    Attributes:
        id: The number by which the bot knows this player.
        location: The centre of the player's body, in UU. For a standing player that is 44 UU above the floor.
        facing: The direction that the player faces, in degrees from the x axis towards the y axis. A larger angle is a
            turn to the right.
        velocity: The player's velocity, in UU per game second. The player does not move by itself.
        health: The player's health points.
        armor: The player's armor points.
        weapon: The weapon in the player's hands. A player that does not own this weapon is given it, loaded.
        ammo: The rounds left, by weapon. A weapon that is not listed has the ammo that it came with.
        firing: Whether the player is holding the primary trigger.
        crouched: Whether the player is crouching.
    """

    id: int
    location: Vec
    facing: float = 0.0
    velocity: Vec = ZERO
    health: int = FULL_HEALTH
    armor: int = 0
    weapon: WeaponName = "assault_rifle"
    ammo: dict[WeaponName, int] = field(default_factory=dict)
    firing: bool = False
    crouched: bool = False


@functools.cache
def open_hall() -> Level:
    """Return one bare room, with a start in its middle and one item of every kind in a ring around that."""
    angles = np.linspace(0, math.tau, len(PICKUP_NAMES), endpoint=False)
    spots = [[[round(ITEM_REACH * math.cos(angle)), round(ITEM_REACH * math.sin(angle)), 0]] for angle in angles]
    walls = [-HALL_REACH, HALL_REACH]
    plan = {
        "version": 1,
        "name": "DM-Hall",
        "rooms": {"hall": {"x": walls, "y": walls, "z": [0, 600]}},
        "starts": [[0, 0, 0, 0]],
        "items": dict(zip(PICKUP_NAMES, spots)),
    }
    return build_level(Blueprint.model_validate(plan))


class PosedGame:
    """A game whose players are placed by the caller, and in which only the bot in slot 0 makes decisions.

    Events go through the simulator's own rules and event log, so the bot learns of them just as it would in a match.
    Those rules are the inner functions of kernels, which run here as plain Python.
    """

    def __init__(self, level: Level, mode: ModeName, seed: int, players: PlayerFactory) -> None:
        self.actors: list[Actor] = []
        self._simulation = Simulation(level, [seed], MAX_PLAYERS, players, watched=False)
        self.roster = self._simulation.roster
        self._seed = seed
        self._game = self._simulation.games[0]
        self._game.items["back_at"] = 0.0  # Even the items that appear late in a match are there.
        self._rules = begin_game(self._game, level, mode)

    def add(self, actor: Actor, seat: Seat) -> None:
        """Seat and spawn the next player. Its id must be the next free slot, and the first player is the bot."""
        pawn = seat_pawn(self._game, actor.id, seat)
        self._rules.admit(self._game, self._simulation.level, pawn, seat)
        self.actors.append(actor)
        self._spawn(pawn)
        if actor.id == BOT:
            self._simulation.seat_player(BOT, seat.player, self._seed)

    def _spawn(self, pawn: Record) -> None:
        pawn.has_start = True
        pawn.location = math.inf  # Out of everybody's way, so that the spawn is never blocked. It is placed later.
        with np.errstate(invalid="ignore"):
            spawn(self._game, self._simulation.geometry, pawn)
        pawn.protected_until = 0.0

    def _posed(self, actor: Actor) -> Record:
        """Copy an actor's fields into its pawn, and return the pawn."""
        pawn = self._game.pawns[actor.id]
        pawn.location = actor.location
        pawn.velocity = actor.velocity
        pawn.yaw = math.radians(actor.facing)
        pawn.health = actor.health
        pawn.armor = actor.armor
        pawn.crouched = actor.crouched
        pawn.arms.trigger = PRIMARY if actor.firing else NO_MODE
        pawn.arms.weapon = WEAPON_NAMES.index(actor.weapon)
        for name in (actor.weapon, *actor.ammo):
            if not pawn.arms.owned[WEAPON_NAMES.index(name)]:
                give_whole(self._game, pawn, EventKind.GRANT, WEAPON_NAMES.index(name))
        for name, rounds in actor.ammo.items():
            self._set_ammo(pawn, WEAPON_NAMES.index(name), rounds)
        return pawn

    def _set_ammo(self, pawn: Record, weapon: int, rounds: int) -> None:
        """Set a weapon's ammo, and log that the weapon was put away, so that the bot learns the amount.

        A server reports the ammo of a weapon that is not in hand only at the moment when it is put away.
        """
        pawn.arms.ammo[weapon, 0] = rounds
        event = log(self._game, EventKind.WEAPON_AWAY, pawn)
        event.what = weapon
        event.amount, event.second_amount = pawn.arms.ammo[weapon]

    def _read_back(self, actor: Actor) -> None:
        pawn = self._game.pawns[actor.id]
        actor.health = int(pawn.health)
        actor.armor = int(pawn.armor)
        for name in actor.ammo:
            actor.ammo[name] = int(pawn.arms.ammo[WEAPON_NAMES.index(name), 0])

    def give(self, actor: Actor, pickup: int) -> None:
        """Give a player one pickup, which is an index in `PICKUP_NAMES`, and update the actor's fields."""
        give_whole(self._game, self._posed(actor), EventKind.GRANT, pickup)
        self._read_back(actor)

    def take(self, actor: Actor, item: int) -> bool:
        """Have a player pick up one of the level's items without moving, and return whether the item was taken."""
        pawn = self._posed(actor)
        back_at = self._game.items[item].back_at
        pawn.location = self._game.items[item].spot
        self._game.time += MOMENT  # The bot hears only what comes after its last percept.
        probes.pick_up(self._game, self._simulation.geometry, actor.id)
        self._read_back(actor)
        return bool(self._game.items[item].back_at != back_at)

    def hurt(self, actor: Actor, damage: int) -> bool:
        """Damage a player unless that would kill it, and return whether the damage was done."""
        pawn = self._posed(actor)
        if absorb(pawn.copy(), damage) >= pawn.health:
            return False
        hurt(self._game, pawn, NOBODY, DamageType.Crushed.value, damage, ZERO, 0.0)
        self._read_back(actor)
        return True

    def kill(self, actor: Actor) -> None:
        """Kill a player. The bot respawns at once with the starting weapons, and any other player stays dead."""
        pawn = self._posed(actor)
        if pawn.alive:
            probes.execute(self._game, actor.id)
        if actor.id == BOT:
            self._spawn(pawn)
            actor.weapon = "assault_rifle"
            actor.firing = False
            actor.ammo.clear()
            self._read_back(actor)

    def place_flag(self, team: int, state: FlagState, carrier: Actor | None = None, place: Vec = ZERO) -> None:
        """Send a team's flag home, and then, if `state` says so, give it to a carrier or lay it down at a place."""
        flag = self._game.contest.team_flags[team]
        send_home(self._game, flag)
        flag.state = state
        if carrier:
            flag.holder = carrier.id
        elif state == FlagState.DROPPED:
            flag.location = place

    def team_of(self, actor: Actor) -> int:
        """Return a player's team."""
        return int(self._game.pawns[actor.id].team)

    def hit_wall(self) -> None:
        """Tell the bot that it has run into a wall."""
        log(self._game, EventKind.WALL, self._game.pawns[BOT])

    def call(self, actor: Actor, signals: Sequence[float]) -> None:
        """Have a player send a team call with these signals, which its teammates receive."""
        order = new_orders(1)[0]
        order.call_signals[: len(signals)] = signals
        log(self._game, EventKind.CALL, self._posed(actor)).amount = packed_signals(order)

    def shoot(self, actor: Actor, projectile: int) -> None:
        """Launch a projectile from a player's eye towards the bot. It is removed after the bot's next decision."""
        start = eye(self._posed(actor))
        with np.errstate(over="ignore"):  # The game's random numbers wrap around.
            launch(self._game, projectile, actor.id, start, unit(sub(vec(self.actors[BOT].location), start)))

    def decide(self, seconds: float) -> tuple[Record, Record]:
        """Let some game seconds pass and have the bot decide. Return copies of its percept and of its order."""
        self._game.time += seconds
        for actor in self.actors:
            pawn = self._posed(actor)
            if actor.firing:
                pawn.arms.fired_at = self._game.time
        for flag in self._game.contest.team_flags:
            if flag.state == FlagState.HELD:
                flag.location = self.actors[flag.holder].location
        self._simulation.report_events()
        rows = self._simulation.open_tick(np.arange(MAX_PLAYERS) == BOT)
        percept = self.roster.percepts[BOT].copy()
        self.roster.close_tick(rows)
        order = self.roster.orders[BOT].copy()
        self._game.projectile_count = 0
        self._obey(order)
        return percept, order

    def _obey(self, order: Record) -> None:
        """Carry out the parts of an order that need no movement."""
        bot = self.actors[BOT]
        if order.trigger != Trigger.KEEP:
            bot.firing = bool(order.trigger != Trigger.RELEASE)
        if order.change_weapon and order.weapon in np.flatnonzero(self._game.pawns[BOT].arms.owned):
            bot.weapon = cast(WeaponName, WEAPON_NAMES[order.weapon])
