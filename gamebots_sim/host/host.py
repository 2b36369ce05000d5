"""One loaded level of the mock server: the match, who is in it, and its native bots."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.level.catalogue import BATCH_PERIOD, WEAPONS
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.orders import Movement, Trigger, new_orders
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_client.play.roster import Roster
from gamebots_sim.host import probes
from gamebots_sim.level import Level
from gamebots_sim.maps.linking import ReachTester
from gamebots_sim.perception.perceiving import SENSES, perceive, report_events
from gamebots_sim.session import set_senses
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.stepping.setup import new_games, seat_pawn
from gamebots_sim.stepping.step import obey_orders, run_games


@dataclass(eq=False)
class HostedPlayer:
    slot: int
    id: str
    name: str
    pawn: Record


class Host:
    def __init__(self, level: Level, seed: int, natives: PlayerFactory | None) -> None:
        self.level, self.members = level, dict[int, HostedPlayer]()
        self._games = new_games(level, [seed])
        self.game: Record = self._games[0]
        self.geometry = level.geometry
        self.serials = Counter[str]()
        self._natives = Roster(level.graph, MAX_PLAYERS, natives) if natives else None
        self._native_rows, self._senses = np.zeros(MAX_PLAYERS, bool), np.zeros(MAX_PLAYERS, SENSES)
        self._natives_decide_at = 0.0
        self._orders, self._one_row = new_orders(MAX_PLAYERS), np.eye(MAX_PLAYERS, dtype=bool)

    @property
    def time(self) -> float:
        return float(self.game["time"])

    @cached_property
    def reach_tester(self) -> ReachTester:
        return ReachTester(self.level)

    def object_id(self, name: str) -> str:
        return f"{self.level.name}.{name}"

    def inventory_id(self, weapon: int) -> str:
        return self.object_id(WEAPONS[weapon].class_name.partition(".")[2])

    def id_of(self, slot: int) -> str:
        return self.members[slot].id if slot in self.members else "None"

    def find(self, player_id: str) -> HostedPlayer | None:
        return next((member for member in self.members.values() if member.id == player_id), None)

    def join(self, seat: Seat) -> HostedPlayer | None:
        """None if there is no room, or no way to play a native bot."""
        slot = min(set(range(MAX_PLAYERS + 1)) - self.members.keys())
        if slot == MAX_PLAYERS or (seat.native and self._natives is None):
            return None
        number = self.serials["player"]
        self.serials["player"] += 1
        player_id = self.object_id(f"{'GBxBot' if seat.native else 'ObservedRemoteBot'}{number}")
        self.members[slot] = HostedPlayer(slot, player_id, seat.name, seat_pawn(self.game, slot, seat))
        if seat.native and self._natives:
            set_senses(self._senses[slot], self._natives.player.seat(slot, seat.player, int(self.game["rng_state"])))
        self._native_rows[slot] = seat.native
        return self.members[slot]

    def leave(self, member: HostedPlayer) -> None:
        probes.remove(self.game, member.slot)
        self._native_rows[member.slot] = False
        del self.members[member.slot]

    def order_of(self, member: HostedPlayer) -> Record:
        """A blank order, to be filled in and passed to `obey`."""
        return self._orders[member.slot]

    def obey(self, member: HostedPlayer) -> None:
        obey_orders(self._games, self.geometry, self._orders, self._one_row[member.slot])

    def freeze(self) -> None:
        for member in self.members.values():
            order = self.order_of(member)
            order["movement"], order["trigger"] = Movement.STOP, Trigger.RELEASE
            self.obey(member)

    def step(self, seconds: float) -> None:
        run_games(self._games, self.geometry, np.array([seconds]))

    def take_events(self) -> Array:
        events: Array = self.game["events"][: self.game["event_count"]].copy()
        if self._natives and self._native_rows.any():
            report_events(self._games, self._natives.percepts, self._natives.tallies)
        self.game["event_count"] = 0
        return events

    def play_natives(self) -> None:
        roster = self._natives
        if roster and self._native_rows.any() and self.time + MOMENT >= self._natives_decide_at:
            self._natives_decide_at = self.time + BATCH_PERIOD
            rows = np.zeros(MAX_PLAYERS, np.int64)
            count = perceive(
                self._games, self.geometry, self._native_rows, self._senses, roster.percepts, roster.tallies, rows
            )
            roster.decide(rows[:count])
            obey_orders(self._games, self.geometry, roster.orders, self._native_rows)
