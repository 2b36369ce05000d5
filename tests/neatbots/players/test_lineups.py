"""Each game seats the right players on the right sides."""

import pytest

from gamebots_client.play.match import Conditions, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, Member
from neatbots.players.games import GAMES
from neatbots.players.lineups import numbered
from neatbots.players.match_settings import MatchSettings

HUNTER, RANDOM, NATIVE = {"type": "hunter"}, {"type": "random"}, {"type": "native", "skill": 3}
OURS, THEIRS = Bot("ours", HUNTER), Bot("theirs", RANDOM)


def team(*members):
    return Bot("squad", members[0].player, members=members)


def described(seats):
    return [(seat.name, seat.team, seat.role, seat.player["type"]) for seat in seats]


def test_only_the_team_game_has_weapon_stay_and_the_other_conditions_are_as_given():
    def usual_conditions(mode, delay=0.0, friendly_fire=0.0):
        return MatchSettings(mode=mode, order_delay=delay, friendly_fire=friendly_fire).match([], "box", 0).conditions

    assert usual_conditions("deathmatch") == usual_conditions("gather") == Conditions()
    assert usual_conditions("team", 0.1, 0.5) == Conditions(order_delay=0.1, weapon_stay=True, friendly_fire=0.5)


def test_in_deathmatch_one_bot_meets_its_opponents_with_no_teams():
    seats = GAMES["deathmatch"].line_up(OURS, THEIRS, 4, 2, "DM-Box")
    assert described(seats) == [("ours", NO_TEAM, "", "hunter"), *[("theirs", NO_TEAM, "", "random")] * 2]


def test_a_team_with_roles_plays_on_either_side_under_its_roles_names():
    squad = team(Member("lead", 1, HUNTER), Member("wing", 2, RANDOM))
    seats = GAMES["team"].line_up(OURS, squad, 1, 3, "DM-Box")
    wings = [("wing", BLUE, "wing", "random")] * 2
    assert described(seats) == [("ours", RED, "", "hunter"), ("lead", BLUE, "lead", "hunter"), *wings]


def test_teams_may_fill_the_game_and_no_more():
    assert len(GAMES["team"].line_up(OURS, THEIRS, 20, 12, "DM-Box")) == 32
    with pytest.raises(BadInput, match="teams of 20 and 13 make 33 players; the limit is 32"):
        GAMES["team"].line_up(OURS, THEIRS, 20, 13, "DM-Box")


def test_defend_and_gather_has_four_collectors_and_a_protector_and_no_native_bots():
    squad = team(Member("protector", 1, NATIVE), Member("collector", 4, RANDOM))
    seats = GAMES["gather"].line_up(squad, THEIRS, 2, 9, "DG-1")
    collectors = [("collector", RED, "collector", "random")] * 4
    assert described(seats[:5]) == [*collectors, ("protector", RED, "protector", "native")]
    assert [(seat.team, seat.role) for seat in seats[5:]] == [(BLUE, "patroller")] * 2
    assert not any(seat.native for seat in seats)


def test_only_seats_that_share_a_name_are_numbered():
    seats = numbered([Seat({}, name) for name in ("wing", "lead", "wing", "")])
    assert [seat.name for seat in seats] == ["wing 1", "lead", "wing 2", "bot"]
