"""The rules of capture the flag. The numbers are the game's own."""

import pytest

from gamebots_client.play.flags import FlagState
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, RED
from gamebots_sim import probes
from gamebots_sim.state.effects import FLAG_EFFECTS
from tests.support.rig import FLAG_RANGE, Range

RED_BASE, BLUE_BASE = -2000, 2000


class FlagRange(Range):
    def __init__(self, seed=1):
        super().__init__(FLAG_RANGE, seed, "ctf")
        self.red_flag, self.blue_flag = self.game["contest"]["team_flags"]

    @property
    def scores(self):
        return self.host.snapshot().game_status.team_scores

    def carry(self, pawn, x, y=0):
        pawn.location = x, y, 44
        self.run(0.2)

    def drop_at(self, x, y=0):
        """Have a red player die with the blue flag, and lay that exactly here."""
        carrier = self.put(BLUE_BASE, team=RED)
        self.carry(carrier, 0, 300)
        probes.execute(self.game, carrier.slot)
        self.run(2)
        self.blue_flag.location = x, y, 30
        return carrier

    def kill(self, killer, victim):
        victim.health = 1
        self.shoot(killer, victim.location)
        self.until(lambda: victim.deaths)
        self.release(killer)

    def flag_events(self):
        effects = self.host.snapshot().effects_since(0)
        names = {kind.value: kind.name for kind in FLAG_EFFECTS}
        return [(names[one["kind"]], one["slot"], one["what"]) for one in effects if one["kind"] in names]


@pytest.fixture
def game():
    return FlagRange()


def test_a_lone_run_scores_1_for_the_team_15_for_the_player_and_25_adrenaline(game):
    runner = game.put(BLUE_BASE, team=RED)
    game.carry(runner, RED_BASE)
    assert (game.scores, runner.score, runner.adrenaline, runner.deaths) == ([1, 0], 15, 25, 0)
    assert game.blue_flag.state == FlagState.HOME
    assert game.flag_events() == [("FLAG_TAKEN", 0, BLUE), ("FLAG_CAPTURED", 0, BLUE)]


def test_the_first_taker_and_the_capturer_each_get_5_and_an_assist_of_5(game):
    first = game.drop_at(0)
    second = game.put(0, team=RED)
    game.carry(second, RED_BASE)
    assert (first.score, second.score) == (-1 + 10, 10)


def test_a_flag_forgets_its_carriers_when_it_goes_home(game):
    first = game.drop_at(0)
    game.put(0, team=BLUE)
    second = game.put(BLUE_BASE, team=RED)
    game.carry(second, RED_BASE)
    assert (first.score, second.score) == (-1, 15)


@pytest.mark.parametrize(("x", "points"), [(1000, 0), (900, 3), (-100, 5), (-900, 5), (-1000, 12)])
def test_a_return_earns_more_the_nearer_it_is_to_the_enemys_base(game, x, points):
    game.drop_at(x)
    defender = game.put(x, team=BLUE)
    assert (game.blue_flag.state, defender.score, defender.adrenaline, game.scores) == (
        FlagState.HOME,
        points,
        5,
        [0, 0],
    )


def test_a_dropped_flag_goes_home_after_25_seconds(game):
    carrier = game.put(BLUE_BASE, team=RED)
    game.carry(carrier, 0, 300)
    probes.execute(game.game, carrier.slot)
    assert game.until(lambda: game.blue_flag.state == FlagState.HOME) == pytest.approx(25, abs=0.06)
    assert game.flag_events()[-1] == ("FLAG_RETURNED", -1, BLUE)


def test_a_waiting_carrier_scores_without_moving_when_its_flag_comes_home(game):
    game.drop_at(0)
    waiting = game.put(RED_BASE, team=BLUE)
    game.carry(waiting, BLUE_BASE)
    assert game.scores == [0, 0]
    game.put(0, team=BLUE)
    game.run(0.1)
    assert game.scores == [0, 1]


def test_a_carrier_can_return_its_own_flag(game):
    game.drop_at(0)
    carrier = game.put(RED_BASE, team=BLUE)
    game.carry(carrier, 0)
    assert (game.blue_flag.state, game.red_flag.holder) == (FlagState.HOME, carrier.slot)


@pytest.mark.parametrize(("carries", "points", "adrenaline"), [(False, 1, 2), (True, 3, 12)])
def test_a_kill_earns_1_and_2_more_for_a_carrier_and_nothing_for_the_team(game, carries, points, adrenaline):
    game.game["first_blood"] = True  # First blood has an award of its own.
    victim, killer = game.put(BLUE_BASE if carries else 1500, team=RED), game.put(1300, team=BLUE)
    game.carry(victim, 1500)
    game.kill(killer, victim)
    assert (killer.score, killer.adrenaline, game.scores) == (points, adrenaline, [0, 0])


@pytest.mark.parametrize(("yaw", "points"), [(10, 2), (20, 1)])
def test_killing_an_enemy_who_aims_within_14_degrees_of_ones_carrier_earns_1_more(game, yaw, points):
    game.put(BLUE_BASE, team=RED)
    victim, escort = game.put(1000, yaw=yaw, team=BLUE), game.put(800, team=RED)
    game.kill(escort, victim)
    assert escort.score == points


def test_a_carrier_who_leaves_drops_the_flag(game):
    carrier = game.put(BLUE_BASE, team=RED)
    game.carry(carrier, 0, 300)
    game.host.leave(game.host.members[0])
    game.run(2)
    assert (game.blue_flag.state, game.blue_flag.location[2]) == (FlagState.DROPPED, 30)


def test_taking_the_flag_ends_spawn_protection(game):
    runner = game.put(1500, team=RED)
    runner.protected_until = 99
    game.carry(runner, BLUE_BASE)
    assert runner.protected_until == 0


def test_players_spawn_only_at_their_own_teams_starts(game):
    pawns = [game.host.join(Seat({}, team=team)).pawn for team in (RED, BLUE)]
    for _ in range(12):
        game.until(lambda: all(pawn.alive for pawn in pawns))
        assert [pawn.location[0] for pawn in pawns] == [-2300, 2300]
        for pawn in pawns:
            probes.execute(game.game, pawn.slot)
