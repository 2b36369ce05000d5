"""A blind match, by the rules of the BotPrize contest, in which players try to tell people from bots.

People and bots play by the same rules here, so that only their behaviour can give them away.
"""

import random

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD, FULL_HEALTH, LINK_GUN, PICKUP_TABLE
from gamebots_client.play.match import PlayerFactory, Seat
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.level import Level
from gamebots_sim.state.game import NEVER, EventKind
from gamebots_sim.state.player_rules import BLIND
from gamebots_sim.state.rules import MOMENT

RHYTHM = (0.8 * BATCH_PERIOD, 1.2 * BATCH_PERIOD)  # The time between a bot's decisions is drawn from this range.


class BlindHost(Host):
    """A host whose players have the judging gun, and all have the same rule values.

    Link Guns and their ammo are taken off the level, since the judging gun replaces that weapon.
    """

    def __init__(self, level: Level, seed: int, players: PlayerFactory) -> None:
        super().__init__(level, seed, players)
        self.game["judging"] = True
        items = self.game["items"][: self.game["item_count"]]
        items["back_at"][PICKUP_TABLE["weapon"][items["pickup"]] == LINK_GUN] = NEVER
        self._rng = random.Random(seed)
        self._due_at = [self._rng.uniform(0, BATCH_PERIOD) for _ in range(MAX_PLAYERS)]

    def join(self, seat: Seat, control: Control | None = None) -> HostedPlayer | None:
        """Add a player as `Host.join` does, but with no extra loadout, health or speed. A bot keeps its turn limit."""
        member = super().join(seat, control)
        if member:
            profile = member.pawn["profile"]
            profile["person"] = control is Control.PERSON
            profile["loadout_count"], profile["health"] = 0, FULL_HEALTH
            turning = float(member.pawn["rules"]["yaw_rate"])
            self.set_rules(member, **BLIND | {"yaw_rate": turning, "pitch_rate": turning})
        return member

    def _due_rows(self) -> Array:
        """Return the rows that decide now. Each bot has an uneven rhythm, since a steady one would give it away."""
        due = super()._due_rows() & ~self._played_rows
        for slot in self.members:
            if self._played_rows[slot] and self.time + MOMENT >= self._due_at[slot]:
                due[slot] = True
                self._due_at[slot] = self.time + self._rng.uniform(*RHYTHM)
        return due

    def verdicts_in(self, events: Array) -> list[tuple[HostedPlayer, HostedPlayer, bool]]:
        """Return the verdicts among these events, each as the judge, the target, and whether the judge said "human"."""
        verdicts = events[events["kind"] == EventKind.VERDICT][["slot", "other", "what"]].tolist()
        return [(self.members[judge], self.members[target], bool(human)) for judge, target, human in verdicts]
