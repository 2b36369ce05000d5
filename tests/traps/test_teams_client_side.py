"""The traps of the team game, as the client gets round them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.errors import Refused
from gamebots_client.play.calls import packed_signals, read_call, rounded_place, write_call
from gamebots_client.play.match import Match, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.order_writer import write_order
from gamebots_client.play.orders import new_orders
from gamebots_client.protocol import commands
from gamebots_client.protocol.messages import parse_message
from neatbots.arenas.doctor.checks import Doctor
from tests.gamebots_client.world.test_world_view import Bot, batch
from tests.support.rig import Served
from tests.traps.test_client_side import Game

MATE = "PLR {Id DM-X.Mate} {Location 100,0,44} {Team 1}"
FOE = "PLR {Id DM-X.Foe} {Location 900,0,44} {Team 0}"
HUNTER = {"type": "hunter"}


def blue_batch(*lines):
    return batch(*lines).replace("{Health 100}", "{Team 1} {Health 100}")


@pytest.fixture
def bot():
    bot = Bot()
    bot.hear(blue_batch(MATE, FOE))
    return bot


def a_call(place=(10.4, -20.6, 44), signals=(1, -0.5, 0, 3)):
    order = new_orders(1)[0]
    order.call, order.call_place, order.call_signals = True, place, signals
    return order


def test_the_time_limit_of_a_team_game_is_read_as_seconds():
    team = parse_message("NFO {Gametype BotTeamGame} {GoalTeamScore 60} {TimeLimit 1200} {MaxTeams 2}")
    deathmatch = parse_message("NFO {Gametype BotDeathMatch} {FragLimit 25} {TimeLimit 20}")
    assert [(one.goal_score, one.minutes) for one in (team, deathmatch)] == [(60, 20), (25, 20)]


def test_a_teams_limits_are_raised_once():
    game = Game(mode="team", goal_score=60, time_limit=20)
    for _ in range(2):
        game.run(game.controller.play(Match("DM-Cloister", 1, 2, (Seat(HUNTER),), mode="team")))
    assert game.lines("CONFGAME") == ["CONFGAME {Restart True}", "CONFGAME {GoalScore 1000000} {TimeLimit 1000000}"]


def test_every_bot_names_its_team_since_one_with_none_would_be_red():
    game = Game(mode="team")
    seats = (
        Seat(HUNTER, team=RED),
        Seat(HUNTER, team=BLUE),
        Seat({"type": "native", "skill": 4}, native=True, team=BLUE),
    )
    result = game.run(game.controller.play(Match("DM-Cloister", 1, 60, seats, mode="team")))
    assert [line.partition("{Team ")[2][:2] for line in game.lines("ADDBOT", "INIT")] == ["1}", "0}", "1}"]
    assert result.teams == (RED, BLUE, BLUE) and result.tallies["frags"].sum() > 0


@pytest.mark.parametrize(("served", "wanted"), [("team", "deathmatch"), ("deathmatch", "team"), ("team", "gather")])
def test_a_server_that_runs_another_game_is_refused_before_any_bot_joins(served, wanted):
    game = Game(mode=served)
    with pytest.raises(Refused, match="only in the simulator" if wanted == "gather" else f"give `mode={served}`"):
        game.run(game.controller.play(Match("DM-Cloister", 1, 2, (Seat(HUNTER),), mode=wanted)))
    assert not game.lines("INIT")


def test_only_opponents_are_among_the_players(bot):
    percept = bot.percept
    assert (percept.team, percept.player_count, percept.teammate_count) == (BLUE, 1, 1)
    assert (percept.players[0].location[0], percept.teammates[0].location[0]) == (900, 100)


def test_in_deathmatch_players_who_share_team_255_are_opponents():
    bot = Bot()
    bot.hear(blue_batch(MATE).replace("{Team 1}", "{Team 255}"))
    assert (bot.percept.team, bot.percept.player_count, bot.percept.teammate_count) == (NO_TEAM, 1, 0)


def test_a_blow_of_no_damage_counts_for_nothing_even_from_a_player_never_seen(bot):
    bot.hear("HIT {Id DM-X.Mate} {Damage 0}\nHIT {Id DM-X.New} {Damage 0}\nDAM {Damage 0} {Instigator DM-X.New}")
    assert (bot.tally.hits, bot.tally.times_hurt, bot.percept.news.hit_enemy, bot.percept.news.hurt) == (0, 0, 0, 0)


def test_hits_and_kills_name_no_team_so_it_is_remembered_from_plr(bot):
    bot.hear(blue_batch() + "\nHIT {Id DM-X.Mate} {Damage 7}\nHIT {Id DM-X.Foe} {Damage 9}")
    bot.hear("KIL {Id DM-X.Mate} {Killer DM-X.Me}")
    tally = bot.tally
    assert (tally.friendly_hits, tally.hits) == (1, 1)
    assert (tally.friendly_damage, tally.damage_dealt, tally.team_kills, tally.frags, tally.score) == (7, 9, 1, 0, -1)


def test_a_teammates_gunfire_is_no_noise(bot):
    bot.hear(blue_batch(*[f"HRN {{Source DM-X.{who}}} {{Rotation 0,0,0}} {{Distance 500}}" for who in ("Mate", "Foe")]))
    assert bot.percept.noises.count == 1


def test_the_teams_scores_are_kept_through_the_batches_that_lack_them(bot):
    bot.hear(blue_batch("TES {Id 0} {Team 0} {Score 12}", "TES {Id 1} {Team 1} {Score 9}", "TES {Team 7} {Score 1}"))
    bot.hear(blue_batch())
    assert bot.percept.team_scores.tolist() == [12, 9]


def test_a_call_names_its_team_since_team_chat_would_go_to_red():
    written = [[*map(str, write_order(a_call(), {}.get, {}, team))] for team in (BLUE, NO_TEAM)]
    assert written == [["MESSAGE {Text nb 10 -21 44 9 -4 0 9} {TeamIndex 1}"], []]


def test_only_a_teammates_well_formed_call_is_heard(bot):
    bot.hear("VMT {Id DM-X.Foe} {Text nb 1 1 1 9 9 9 9}\nVMS {Id DM-X.A} {Text nb 1 1 1 9 9 9 9}")
    bot.hear("VMT {Id DM-X.B} {Text Private:nb 1 1 1 9 9 9 9}\nVMT {Id DM-X.C} {Text going left}")
    bot.hear("VMT {Id DM-X.Mate} {Name m} {ControlServer False} {Text nb 10 -21 44 9 -3 0 9}\n" + blue_batch())
    (call,) = bot.percept.calls[: bot.percept.call_count]
    assert (call.location.tolist(), call.signals.tolist()) == ([10, -21, 44], [1, -1 / 3, 0, 1])


@given(st.tuples(*[st.floats(-9000, 9000)] * 3), st.tuples(*[st.floats(-2, 2)] * 4))
def test_a_call_reads_back_as_the_simulator_delivers_it(place, signals):
    order = a_call(place, signals)
    assert read_call(write_call(order)) == (rounded_place(order), packed_signals(order))


@given(st.text("nb 0123456789-.e٣", max_size=40))
def test_no_chat_breaks_the_reader(text):
    call = read_call("nb " + text)
    assert call is None or 0 <= call[1] < 19**4


def test_the_doctor_knows_a_team_game_and_reads_its_limits():
    served, findings = Served(mode="team", goal_score=60, time_limit=20, weapon_stay=True), []
    served.network.run(Doctor(served.network, served.address, findings.append).examine())
    found = {one.subject: one for one in findings}
    assert (found["game"].seen, found["game"].advice) == ("BotTeamGame on DM-Range, for `mode=team`", "")
    assert (found["score limit"].seen, found["time limit"].seen) == ("60 frags for a team", "20 minutes left")


def team_match(game, seconds=60):
    seats = (Seat(HUNTER, team=RED), Seat(HUNTER, team=BLUE))
    return game.run(game.controller.open(Match("DM-Cloister", 1, seconds, seats, mode="team")))


def test_a_teams_score_is_the_servers_even_with_points_that_no_seat_of_ours_made():
    game = Game(mode="team")
    session = team_match(game)
    game.server.add_player(Seat({"type": "native", "skill": 7}, "stranger", native=True, team=BLUE))
    game.run(session.advance(60))
    result = session.result()
    assert list(result.team_scores) == game.server.host.rules.standings(game.server.host.game)
    assert result.team_scores[BLUE] > result.tallies["score"][1]


def test_a_point_that_falls_after_the_end_and_before_the_scores_are_read_does_not_count():
    game = Game(mode="team")
    session = team_match(game, seconds=1)
    session.on_advanced = lambda: game.network.callLater(0, game.server.bots()[0].on_respawn, commands.Respawn())
    game.run(session.advance(1))
    assert game.server.host.rules.standings(game.server.host.game) == [-1, 0]
    assert session.result().team_scores == (0, 0)
