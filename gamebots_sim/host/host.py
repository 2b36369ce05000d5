"""One match that players join and leave while it runs, in steps of any size. A `Clock` runs it in real time."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import BATCH_PERIOD, WEAPONS
from gamebots_client.play.calls import note_call
from gamebots_client.play.match import EXTERNAL, Conditions, Description, PlayerFactory, Seat
from gamebots_client.play.modes import DEATHMATCH, ModeName
from gamebots_client.play.orders import Movement, Trigger, new_orders
from gamebots_client.play.percepts import MAX_PLAYERS, Needs
from gamebots_sim import probes
from gamebots_sim.host.controls import Controls
from gamebots_sim.host.trail import Trail
from gamebots_sim.level import Level
from gamebots_sim.maps.linking import ReachTester
from gamebots_sim.modes.registry import begin_game
from gamebots_sim.simulation import Simulation
from gamebots_sim.snapshot import Kit, Snapshot, probe_ahead, take_kit, take_snapshot
from gamebots_sim.state.player_rules import HUMAN, PLAYER_RULES
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.stepping.setup import fill, seat_pawn, set_conditions


class Control(Enum):
    """Who steers a hosted player."""

    PLAYER = auto()  # The host asks the seat's own player for orders, four times in a game second.
    ORDERS = auto()  # The caller gives orders, as a GameBots connection does.
    COMMANDS = auto()  # The caller writes the pawn's Command.
    PERSON = auto()  # The caller gives keys and view angles to the player's `controls`. It has a person's rule values.


class _NoPlayer:
    """A stand-in for the Player of a host that was given no factory of players."""

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Do nothing, since no row is ever given to this player."""


@dataclass(eq=False)
class HostedPlayer:
    """A player in a hosted match.

    Attributes:
        slot: The player's index in the match. It is reused after the player leaves.
        id: The player's id in the protocol, which is unique in the match.
        name: The name that other players see.
        pawn: The player's PAWN record, which is a live view of the match's state.
        controls: The keys and mouse of the person who steers it, or None for a bot.
    """

    slot: int
    id: str
    name: str
    pawn: Record
    controls: Controls | None = None


class Host:
    """One match that players join and leave while it runs. The caller moves it on with `step`.

    Args:
        level: The level to play on.
        seed: The seed of the match's random choices.
        players: The factory of the `Player` that decides for those who join with `Control.PLAYER`. With None, no such
            player can join.
        mode: The game.

    Attributes:
        members: The players who are in the match, by slot.
        game: The match's GAME record.
        rules: The module with the game's own rules.
        serials: Counters by kind of object, which make ids unique.
        listeners: Functions that are called with an array of the new events, whenever there are any.
    """

    def __init__(self, level: Level, seed: int, players: PlayerFactory | None, mode: ModeName = DEATHMATCH) -> None:
        self.level, self.geometry = level, level.geometry
        self.members: dict[int, HostedPlayer] = {}
        self._simulation = Simulation(level, [seed], MAX_PLAYERS, players or (lambda graph, size: _NoPlayer()))
        self.game: Record = self._simulation.games[0]
        self.mode, self.rules = mode, begin_game(self.game, level, mode)
        self.serials = Counter[str]()
        self.listeners: list[Callable[[Array], None]] = []
        self._has_players = players is not None
        self._next_decision_at = 0.0
        self._trail = Trail()
        self._played_rows = np.zeros(MAX_PLAYERS, bool)
        self._followers: dict[int, Callable[[Array], None]] = {}
        # The rows that need percepts: those that are played or followed.
        self._perceived_rows = np.zeros(MAX_PLAYERS, bool)
        self._orders = new_orders(MAX_PLAYERS)
        self._one_row = np.eye(MAX_PLAYERS, dtype=bool)

    @property
    def time(self) -> float:
        """The game seconds since the match began."""
        return float(self.game["time"])

    @cached_property
    def reach_tester(self) -> ReachTester:
        """The tester of where a body can go on this level, which is made when it is first needed."""
        return ReachTester(self.level)

    def set_conditions(self, conditions: Conditions) -> None:
        """Apply the conditions that hold for the whole match, such as weapon stay and friendly fire."""
        set_conditions(self.game, conditions)

    def object_id(self, name: str) -> str:
        """Return the protocol's id for an object of the level: the level's name, a dot, and the object's name."""
        return f"{self.level.name}.{name}"

    def inventory_id(self, weapon: int) -> str:
        """Return the protocol's id for a weapon in a player's inventory."""
        return self.object_id(WEAPONS[weapon].class_name.partition(".")[2])

    def id_of(self, slot: int) -> str:
        """Return the id of the player in a slot, or the protocol's "None" if the slot is empty."""
        return self.members[slot].id if slot in self.members else "None"

    def find(self, player_id: str) -> HostedPlayer | None:
        """Return the player with this id, or None."""
        return next((member for member in self.members.values() if member.id == player_id), None)

    def join(self, seat: Seat, control: Control | None = None) -> HostedPlayer | None:
        """Add a player in the lowest free slot. It spawns in the next step.

        Args:
            seat: The player's name, skill, team and so on.
            control: Who steers the player. With None, a native bot plays itself and any other waits for orders.

        Returns:
            The player. None if the match is full, or if the host would have to play it and has no factory of players.
        """
        control = control or (Control.PLAYER if seat.native else Control.ORDERS)
        slot = min(set(range(MAX_PLAYERS + 1)) - self.members.keys())
        if slot == MAX_PLAYERS or (control is Control.PLAYER and not self._has_players):
            return None
        if control is Control.PLAYER:
            self._simulation.roster.clear(slice(slot, slot + 1))
            seed = derive_seed(int(self.game["rng_state"]), self.serials["player"])
            self._simulation.seat_player(slot, seat.player, seed)
        self._played_rows[slot] = self._perceived_rows[slot] = control is Control.PLAYER
        pawn = seat_pawn(self.game, slot, seat)
        pawn["profile"]["takes_orders"] = control in (Control.PLAYER, Control.ORDERS)
        bot_kind = "GBxBot" if seat.native else "ObservedRemoteBot"
        player_id = self.object_id(f"{'GBxPlayer' if control is Control.PERSON else bot_kind}{self.serials['player']}")
        member = self.members[slot] = HostedPlayer(slot, player_id, seat.name, pawn)
        self.serials["player"] += 1
        if control is Control.PERSON:
            self.set_rules(member, **dict.fromkeys(PLAYER_RULES.names or (), 0) | HUMAN)
            member.controls = Controls(self.game, pawn, self._trail)
        self.rules.admit(self.game, self.level, pawn, seat)
        return member

    def hand_over(self, member: HostedPlayer, name: str) -> None:
        """Let a person take over the body of a bot that the host plays. It keeps its rule values, but turns freely."""
        self._set_played(member, played=False)
        self.set_rules(member, yaw_rate=HUMAN["yaw_rate"], pitch_rate=HUMAN["pitch_rate"])
        member.name, member.controls = name, Controls(self.game, member.pawn, self._trail)

    def take_back(self, member: HostedPlayer, seat: Seat) -> None:
        """Undo `hand_over`, by giving the body back to the seat's own bot."""
        self._followers.pop(member.slot, None)
        self._simulation.seat_player(member.slot, seat.player, derive_seed(int(self.game["rng_state"]), member.slot))
        self._set_played(member, played=True)
        member.name, member.controls = seat.name, None

    def _set_played(self, member: HostedPlayer, *, played: bool) -> None:
        self._played_rows[member.slot] = self._perceived_rows[member.slot] = played
        member.pawn["profile"]["takes_orders"] = played
        member.pawn["command"] = np.zeros((), member.pawn["command"].dtype)

    def follow(self, member: HostedPlayer, needs: Needs, listener: Callable[[Array], None]) -> None:
        """Call `listener` at each tick with the percepts that a bot would have in this player's place, as one row.

        That is how a person's play is recorded. Call this just after the player joins, since it clears the row.
        """
        self._simulation.roster.clear(slice(member.slot, member.slot + 1))
        self._simulation.seat_player(member.slot, EXTERNAL, 0)
        self._simulation.set_needs(member.slot, needs)
        self._followers[member.slot], self._perceived_rows[member.slot] = listener, True

    def leave(self, member: HostedPlayer) -> None:
        """Remove a player and its projectiles from the match, and free its slot."""
        probes.remove(self.game, member.slot)
        self._played_rows[member.slot] = self._perceived_rows[member.slot] = False
        self._followers.pop(member.slot, None)
        del self.members[member.slot]

    def pass_on_call(self, caller: HostedPlayer, place: Vec, packed: int) -> None:
        """Give a remote bot's call to those of its teammates that the host plays, or whose play is recorded."""
        for member in self.members.values():
            if self._perceived_rows[member.slot] and member.pawn["team"] == caller.pawn["team"]:
                note_call(self._simulation.roster.percepts[member.slot], caller.slot, place, packed)

    def order_of(self, member: HostedPlayer) -> Record:
        """Return the player's blank order, for the caller to fill in before it calls `obey`."""
        return self._orders[member.slot]

    def obey(self, member: HostedPlayer) -> None:
        """Carry out the order from `order_of` at once, and clear it."""
        self._simulation.obey(self._orders, self._one_row[member.slot])

    def set_rules(self, member: HostedPlayer, **values: object) -> None:
        """Change some of the player's rule values, by their names in PLAYER_RULES."""
        fill(member.pawn["rules"], values)

    def come_back(self, member: HostedPlayer, score: int, deaths: int) -> None:
        """Restore the score and deaths of a player who has rejoined. It waits to spawn as if it had died."""
        member.pawn["score"], member.pawn["deaths"] = score, deaths
        member.pawn["respawn_at"] = self.time + member.pawn["rules"]["respawn_delay"][0]

    def freeze(self) -> None:
        """Order every player to stop moving and firing, as when a server pauses its bots."""
        for member in self.members.values():
            order = self.order_of(member)
            order["movement"], order["trigger"] = Movement.STOP, Trigger.RELEASE
            self.obey(member)

    def step(self, seconds: float, ask_players: bool = True) -> None:
        """Play `seconds` game seconds, and pass the events to the listeners.

        The bots that the host plays then decide if their tick is due, unless `ask_players` is False.
        """
        people = [member.controls for member in self.members.values() if member.controls]
        for controls in people:
            controls.before_step()
        self._simulation.run(seconds)
        for controls in people:
            controls.after_step()
        if people:
            self._trail.note(self.game)
        self.deliver_events()
        if ask_players and self._perceived_rows.any() and (due := self._due_rows()).any():
            self._decide(due)

    def _due_rows(self) -> Array:
        is_time = self.time + MOMENT >= self._next_decision_at
        if is_time:
            self._next_decision_at = self.time + BATCH_PERIOD
        return self._perceived_rows & is_time

    def _decide(self, due: Array) -> None:
        roster, rows = self._simulation.roster, self._simulation.open_tick(due)
        for slot, listener in self._followers.items():
            if slot in rows:
                listener(roster.percepts[slot : slot + 1])
        roster.close_tick(rows)
        self._simulation.obey(roster.orders, self._played_rows & due)

    def deliver_events(self) -> None:
        """Pass the logged events to the listeners, and empty the log.

        `step` does this itself, so call it only after changing the match between two steps.
        """
        if not self.game["event_count"]:
            return
        events: Array = self.game["events"][: self.game["event_count"]].copy()
        if self._perceived_rows.any():
            self._simulation.report_events()
        self.game["event_count"] = 0
        for listener in self.listeners:
            listener(events)

    def snapshot(self, period: float = BATCH_PERIOD) -> Snapshot:
        """Copy what a spectator would see. Poses are by slot, and `firing` covers the last `period` game seconds."""
        return take_snapshot(self.game, self.geometry, period)

    def compile_snapshots(self) -> None:
        """Compile the kernel that a snapshot needs once somebody fires, so that no shot stalls the game."""
        probes.probe_line(self.game, self.geometry, np.zeros(1, probes.PROBE)[0], 0)

    def aimed_at(self, member: HostedPlayer) -> int:
        """Return the slot of the player in this player's crosshair, or NOBODY."""
        return int(probe_ahead(self.game, self.geometry, member.pawn, member.pawn["yaw"])["slot"])

    def kit_of(self, member: HostedPlayer) -> Kit:
        """Return a copy of the player's health, armor, weapons and ammo."""
        return take_kit(self.game, member.pawn)
