"""A hand-written bot that needs only `gamebots_client`. Run it on a server, or evaluate it in the simulator.

python examples/hand_written.py HOST[:PORT] [SECONDS]
neatbots eval scavenger --plugin examples/hand_written.py
"""

import sys

from gamebots_client import PickupName, ScriptedBot, WeaponName

GUNS: list[WeaponName] = ["minigun", "flak_cannon", "link_gun", "shock_rifle"]  # The best gun comes first.


class Scavenger(ScriptedBot, name="scavenger"):
    """Collects guns and health, and chases any enemy that it sees."""

    def on_spawn(self) -> None:
        """Start each life with no reason to look behind."""
        self.look_round_until = 0.0

    def on_hurt(self, damage: int) -> None:
        """Look around for half a second, since the attacker may be out of view."""
        self.look_round_until = self.me.time + 0.5

    def think(self) -> None:
        """Take up the best gun, and then fight, look around, fetch an item or roam, in that order of priority."""
        self.use(next(filter(self.has, GUNS), "assault_rifle"))
        wanted: list[PickupName] = [gun for gun in GUNS if not self.has(gun)]
        if self.me.health < 60:
            wanted = ["health"]
        if self.enemy is not None:
            self.go_to(self.enemy.location)
            self.shoot_at(self.enemy)
        elif self.me.time < self.look_round_until:
            self.turn(170)
        elif not any(self.go_to(item) for item in self.items(*wanted)[:3]):
            self.go_to(self.random.choice(self.graph.points).location)


if __name__ == "__main__":
    server = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1"
    seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 300
    tally = Scavenger.play(server, seconds)
    print(f"{tally.frags} frags, {tally.deaths} deaths, {tally.distance:.0f} units run")
