"""The rules of team deathmatch."""

import pytest

from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.modes import BLUE, RED
from gamebots_client.scripting import ScriptedBot
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot
from tests.support.rig import Range


def shock(team, friendly_fire):
    """Returns the health that one shock beam takes, and the speed that it gives."""
    game = Range(mode="team")
    game.game["friendly_fire"] = friendly_fire
    shooter, victim = game.put(0, 0, team=RED), game.put(200, 0, team=team)
    game.arm(shooter, "shock_rifle")
    game.tap(shooter, (200, 0, 60))
    return 100 - victim.health, victim.velocity[0]


@pytest.mark.parametrize(("friendly_fire", "damage"), [(0.0, 0), (0.5, 22), (1.0, 45)])
def test_damage_to_a_teammate_is_scaled_and_its_push_is_three_tenths(friendly_fire, damage):
    (lost, pushed), (enemy_lost, enemy_pushed) = shock(RED, friendly_fire), shock(BLUE, friendly_fire)
    assert (lost, enemy_lost, pushed / enemy_pushed) == (damage, 45, pytest.approx(0.3))


def test_damage_to_oneself_is_not_reduced():
    game = Range(mode="team")
    pawn = game.put()
    game.arm(pawn, "rocket_launcher")
    game.tap(pawn, (20, 0, 0))
    game.run(0.5)
    assert pawn.health < 60


def test_a_team_kill_costs_a_point_and_five_adrenaline():
    game = Range(mode="team")
    game.game["friendly_fire"] = 1.0
    killer, victim = game.put(0, 0), game.put(150, 0)
    killer.adrenaline, victim.health = 20, 1
    game.shoot(killer, (150, 0, 44))
    game.until(lambda: victim.deaths)
    assert (killer.score, killer.adrenaline, victim.score) == (-1, 15, 0)
    assert game.host.snapshot().game_status.team_scores == [-1, 0]


@pytest.mark.parametrize(("mode", "is_left"), [("team", True), ("deathmatch", False)])
def test_armor_that_would_give_nothing_stays_only_in_the_team_game(mode, is_left):
    game = Range(mode=mode)
    game.game["items"]["back_at"] = 0
    pawn = game.put(1000, -400)
    pawn.armor = 150
    game.move(pawn, 1000, -800)
    game.run(2)
    assert game.host.snapshot().items.all() == is_left


@pytest.mark.parametrize(("beam", "plain", "linked"), [(True, 9, 22), (False, 30, 60)])
def test_a_link_adds_one_and_a_half_to_the_beam_and_doubles_the_plasma(beam, plain, linked):
    game = Range(mode="team")
    helper, shooter, victim = game.put(-200, 0), game.put(0, 0), game.put(200, 0, team=BLUE)
    for pawn in (helper, shooter):
        game.arm(pawn, "link_gun")
    for _ in range(2):
        game.tap(shooter, (200, 0, 60), alt=beam)
        game.run(0.5)
        game.shoot(helper, (0, 0, 60), alt=True)
        game.run(0.5)
    assert [damage for _, damage in game.blows(victim)] == [plain, linked]
    assert not game.blows(shooter)


@pytest.mark.parametrize("name", ["hunter", "native7", "reflex-champion", "ut2-champion", "dodge-champion"])
def test_a_released_bot_takes_no_teammate_for_an_enemy(name):
    def play(last_team):
        seats = (*[find_bot(name).seat(team=RED, native=False)] * 3, Seat({"type": "random"}, team=last_team))
        match = Match("DM-Cloister", 1, 60, seats, Conditions(friendly_fire=1.0), "team")
        session = SimSession(load_level(match.map), [match], CompositePlayer)
        session.advance(60)
        return session.result().tallies[:3]

    alone, opposed = play(RED), play(BLUE)
    assert alone["company_seconds"].min() > 5 and alone["contact_seconds"].sum() == alone["damage_dealt"].sum() == 0
    assert opposed["frags"].sum() > 0


def test_a_hand_written_bot_sees_and_hears_only_its_own_team():
    heard, seen = {RED: set(), BLUE: set()}, {RED: set(), BLUE: set()}

    class Caller(ScriptedBot):
        def think(self):
            self.call(1 if self.me.team == RED else -1)
            self.turn(60)
            heard[self.me.team] |= {(call.id, call.signals[0]) for call in self.calls()}
            seen[self.me.team] |= {teammate.id for teammate in self.teammates()}

    seats = tuple(Seat({}, team=team) for team in (RED, RED, BLUE, BLUE))
    session = SimSession(load_level("DM-Box"), [Match("DM-Box", 1, 5, seats, mode="team")], Caller.player)
    for number, pawn in enumerate(session.games[0].pawns[:4]):
        pawn.has_start, pawn.location = True, (100 * number, 0, 44)
    session.advance(5)
    assert heard == {RED: {(0, 1), (1, 1)}, BLUE: {(2, -1), (3, -1)}}
    assert seen == {RED: {0, 1}, BLUE: {2, 3}}
