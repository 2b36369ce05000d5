"""A pytest suite for a hand-written bot: single decisions, a few ticks, whole matches, and a server.

pytest examples/test_my_bot.py

Your bot would be in a file of its own, and imported.
"""

import pytest

import neatbots
from gamebots_client import ScriptedBot


class Careful(ScriptedBot):
    """Fights while it is healthy, and otherwise runs for health."""

    def __init__(self, flee_below: int = 40) -> None:
        self.flee_below = flee_below
        self.hurt_at = -10.0

    def on_spawn(self) -> None:
        """Choose a place to roam to."""
        self.goal = self.random.choice(self.graph.points)

    def on_hurt(self, damage: int) -> None:
        """Remember when the last hit came."""
        self.hurt_at = self.me.time

    def think(self) -> None:
        """Fetch health, fight, turn towards an unseen attacker or roam, in that order of priority."""
        cures = self.items("health")
        if self.me.health < self.flee_below and cures:
            self.go_to(cures[0])
        elif self.enemy is not None:
            self.use("flak_cannon" if self.distance_to(self.enemy) < 600 else "minigun")
            self.strafe("left")
            self.shoot_at(self.enemy)
        elif self.me.time < self.hurt_at + 0.5:
            self.turn(170)
        elif not self.go_to(self.goal):
            self.goal = self.random.choice(self.graph.points)


def test_it_shoots_at_the_nearer_enemy() -> None:
    """Test one decision: `add_enemy` returns the player, so it can be compared with the target."""
    situation = neatbots.Situation(Careful)
    situation.add_enemy(distance=900)
    near = situation.add_enemy(distance=400, bearing=30)
    assert situation.think().target is near


@pytest.mark.parametrize(("distance", "weapon"), [(300, "flak_cannon"), (1000, "minigun")])
def test_it_suits_its_weapon_to_the_range(distance: float, weapon: str) -> None:
    """Test the same decision in several situations."""
    situation = neatbots.Situation(Careful, weapons=["flak_cannon", "minigun"])
    situation.add_enemy(distance=distance)
    assert situation.think().weapon == weapon


def test_it_breaks_off_a_fight_when_it_is_badly_hurt() -> None:
    """Test two decisions with an event between them, on a real map."""
    situation = neatbots.Situation(Careful(flee_below=60), map="DM-Cloister")
    situation.add_enemy()
    assert situation.think().is_firing
    situation.hurt(50)
    decision = situation.think()
    assert decision.item == "health" and not decision.is_firing


def test_it_turns_round_when_it_is_shot_in_the_back() -> None:
    """Test the reaction to an enemy that the bot cannot see."""
    situation = neatbots.Situation(Careful)
    situation.add_enemy(bearing=180, firing=True)
    situation.hurt(10)
    assert situation.think().turn == 170


def test_it_keeps_moving() -> None:
    """Test a whole match in the simulator, by its tallies."""
    session = neatbots.simulate(Careful, map="DM-Cloister", seconds=30)
    session.advance(30)
    assert session.result().tallies["distance"][0] > 5000


def test_it_beats_a_bot_that_plays_at_random() -> None:
    """Test the bot's strength over several matches."""
    result = neatbots.evaluate(Careful, against="random", opponents=1, matches=4, seconds=60, map="DM-Cloister")
    assert result["win_rate"] > 0.5


def test_it_plays_on_a_server() -> None:
    """Test the bot through the real protocol, on a mock server."""
    with neatbots.mock_server("DM-Cloister") as address:
        result = neatbots.play(Careful, address, seconds=10)
    assert result.rows[0]["distance"] > 1000
