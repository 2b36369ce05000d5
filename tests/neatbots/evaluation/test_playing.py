"""What an evaluation makes of its matches, against arithmetic. A team's score is the sum of its members'."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Conditions, Result
from gamebots_client.play.modes import BLUE, RED
from neatbots.api.evaluation import result_of
from neatbots.cli.evaluate import show_endings, show_measures
from neatbots.evaluation.playing import Evaluation, evaluate, matches_of, measures, win_of
from neatbots.fitness import score
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.runs.bot_lookup import find_bot
from tests.support.staged import StagedArena, a_result, in_teams

HUNTER, RANDOM, NATIVE = map(find_bot, ("hunter", "random", "native3"))
TEAMS = MatchSettings(map="levels/den.map", opponents=2, matches=2, seconds=7, seed=5, mode="team", team_size=3)


class TeamArena(StagedArena):
    """Gives these scores, a list for each match. A player has one frag more than its score, and dies twice."""

    def __init__(self, *scores, endings=()):
        self.scores, self.endings = scores, endings

    def play(self, matches):
        for number, match in reversed(list(enumerate(matches))):
            scores = self.scores[number] if self.scores else [0] * len(match.seats)
            result = a_result(score=scores, frags=[one + 1 for one in scores], deaths=[2] * len(scores))
            result = in_teams(result, match.teams)
            if self.endings:
                ending = self.endings[number]
                result = replace(result, ending=ending, winner={"time": None, "agents_killed": BLUE}.get(ending, RED))
            yield number, result


def two_team_matches():
    """Red wins 9 to 7 though blue has the best player, and then draws at 3."""
    return evaluate(HUNTER, RANDOM, TEAMS, TeamArena([3, 2, 4, 8, -1], [3, 0, 0, 1, 2]))


def five_games():
    endings = "energy_spent", "time", "agents_killed", "enemies_killed", "time"
    return evaluate(HUNTER, RANDOM, MatchSettings(matches=5, seconds=90, mode="gather"), TeamArena(endings=endings))


def test_the_team_with_the_greater_sum_wins_though_the_other_has_the_best_player():
    result = in_teams(a_result(score=[3, 8, 2, -1, 4]), (RED, BLUE, RED, BLUE, RED))
    assert (result.team_scores, result.winner) == ((9, 7), RED)
    terms = score(result, {"team_score": 1, "team_lead": 1, "team_won": 1})
    assert terms["team_score"].tolist() == [9, 7, 9, 7, 9]
    assert terms["team_lead"].tolist() == [2, -2, 2, -2, 2]
    assert terms["team_won"].tolist() == [1, 0, 1, 0, 1]


def test_the_games_own_team_scores_are_the_sums_of_their_members_too():
    replay, _ = record_match(fresh_match(HUNTER, HUNTER, 3, "DM-Box", 40, 0, "team", 3))
    last = replay.frames[-1]
    red, blue = last.poses["score"][:3], last.poses["score"][3:]
    assert last.game_status.team_scores == [red.sum(), blue.sum()] != [red.max(), blue.max()]


def test_an_evaluation_of_teams_has_the_teams_sums_and_the_mean_members_measures(capsys):
    found = two_team_matches()
    assert (found.map, found.team_scores, found.wins) == ("levels/den.map", [[9, 7], [3, 3]], [1, 0.5])
    data = found.as_data()
    assert (data["team_scores"], data["win_rate"]) == ([6, 5], 0.75)
    assert (data["bot"]["score"], data["opponents"]["score"]) == (2, 2.5)
    assert [data["score_ratio"], data["frag_ratio"], data["frags_per_death"]] == pytest.approx([2 / 2.5, 3 / 3.5, 1.5])
    assert data["intervals"]["win_rate"] == found.win_rate.interval
    assert "levels" not in data and "team_kills" in data["bot"]
    show_measures(SimpleNamespace(table=lambda *table: None), result_of(found, (HUNTER, RANDOM), {}))
    assert "The teams' mean scores are 6.0 and 5.0." in capsys.readouterr().out.splitlines()


def test_each_match_has_a_row_with_its_own_seed_and_outcome():
    columns = "match", "match_seed", "map", "won", "team_score", "opponent_team_score", "score", "opponent_score"
    assert [[row[name] for name in columns] for row in two_team_matches().match_rows()] == [
        [0, derive_seed("evaluation", 5, 0), "den.map", 1, 9, 7, 3, 3.5],
        [1, derive_seed("evaluation", 5, 1), "den.map", 0.5, 3, 3, 1, 1.5],
    ]


def test_an_evaluations_matches_have_its_seed_and_conditions():
    matches = matches_of(HUNTER, RANDOM, replace(TEAMS, order_delay=0.1, friendly_fire=0.5), TeamArena())
    assert [match.seed for match in matches] == [derive_seed("evaluation", 5, number) for number in (0, 1)]
    assert matches[0].conditions == Conditions(order_delay=0.1, weapon_stay=True, friendly_fire=0.5)
    assert (matches[0].seconds, matches[0].teams) == (7, (RED, RED, RED, BLUE, BLUE))


@pytest.mark.parametrize(("mode", "name", "maps"), [("gather", "DG-2", ["DG-2"]), ("team", None, [None])])
def test_only_defend_and_gather_with_no_map_plays_all_its_levels(mode, name, maps):
    assert MatchSettings(map=name, mode=mode).maps() == maps


def test_a_game_with_no_endings_of_its_own_is_counted_by_level_too():
    assert two_team_matches().by_level() == {"den.map": {"games": 2, "win_rate": 0.75}}


def test_games_of_defend_and_gather_are_counted_by_level_and_by_ending():
    found = five_games()
    data = found.as_data()
    assert (found.map, data["win_rate"], found.team_scores) == ("DG-1, DG-2, DG-3, DG-4", 0.4, [])
    assert data["endings"] == {"time": 2, "enemies_killed": 1, "energy_spent": 1, "agents_killed": 1}
    first = {"games": 2, "win_rate": 0.5, "time": 1, "enemies_killed": 0, "energy_spent": 1, "agents_killed": 0}
    assert data["levels"]["DG-1"] == first
    rows = [(row["map"], row["ending"], row["won"]) for row in found.match_rows()]
    assert rows[2:4] == [("DG-3", "agents_killed", 0), ("DG-4", "enemies_killed", 1)]


def test_the_table_of_defend_and_gather_has_each_ending_under_its_heading(capsys):
    tables = []
    output = SimpleNamespace(table=lambda *table: tables.append(table))
    show_endings(output, result_of(five_games(), (HUNTER, RANDOM), {}))
    ((headings, rows),) = tables
    assert dict(zip(headings, rows[0], strict=True)) == {
        "": "DG-1",
        "games": "2",
        "won": "50%",
        "won: enemies killed": "0",
        "won: energy spent": "1",
        "lost: all killed": "0",
        "out of time": "1",
    }
    said = capsys.readouterr().out
    assert "5 games of Defend and Gather, of at most 90 s each" in said
    assert "95% interval: 40 (12 to 77)" in said  # This is Wilson's interval for 2 of 5.


@pytest.mark.parametrize(("scores", "share"), [([5, 4, 1], 1), ([5, 1, 5, 5], 1 / 3), ([4, 5, 1], 0)])
def test_in_deathmatch_the_best_score_wins_and_equals_share_the_win(scores, share):
    assert win_of(a_result(score=scores)) == share


def test_a_win_belongs_to_the_first_seats_team():
    assert win_of(in_teams(a_result(score=[2, 1]), (BLUE, RED))) == 1


def test_shares_are_each_seats_own_and_range_and_weapons_are_of_the_seats_together():
    own = {"seconds": [0.5, 10, 1], "still_seconds": [0.25, 1, 1], "strafing_seconds": [0.125, 5, 1]}
    own |= {"points_visited": [4, 8, 20], "trapped_windows": [1, 1, 0], "windows": [1, 4, 1]}
    own |= {"jumps": [1, 2, 9], "dodges": [3, 4, 9], "health_pickups": [2, 3, 9]}
    together = {"range_seconds": [100, 0, 9], "fighting_seconds": [0.5, 0, 9]}
    together |= {"minigun_ticks": [1, 2, 0], "firing_ticks": [2, 10, 1], "hitting_ticks": [1, 0, 1]}
    result = Result(a_result(**own, **together).tallies, 20)
    found = measures(result, [0, 1], False)
    expected = {"still": 0.3, "strafing": 0.375, "map_visited": 0.3, "trapped": 0.625, "accuracy": 0.25}
    expected |= {"jumps": 1.5, "dodges": 3.5, "pickups": 2.5, "fighting_range": 200, "use_minigun": 0.25}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert measures(a_result(minigun_ticks=[1], firing_ticks=[1]), [0], False)["use_minigun"] == 1


@pytest.mark.parametrize("sides", [(NATIVE, HUNTER), (HUNTER, NATIVE)])
def test_with_a_native_bot_on_either_side_score_is_compared_with_score(sides):
    found = evaluate(*sides, MatchSettings(map="box", opponents=1, matches=1), TeamArena([6, 3]))
    native = found.bot if sides[0] is NATIVE else found.opponents
    assert native == [{"frags": native[0]["score"], "deaths": 2, "score": native[0]["score"]}]
    assert found.frag_ratio.mean == 2
    per_death = "3.00 points" if sides[0] is NATIVE else "3.50 frags"
    assert found.verdict() == f"2.00 times the mean opponent's score, {per_death} per death"


def test_the_verdict_has_frags_score_and_frags_per_death():
    found = evaluate(HUNTER, RANDOM, MatchSettings(map="box", opponents=1, matches=1), TeamArena([6, 3]))
    assert found.verdict() == "1.75 times the mean opponent's frags, 2.00 times its score, 3.50 frags per death"


def test_a_score_can_be_negative_so_its_intervals_may_pass_zero():
    own = [{"frags": points, "deaths": 1, "score": points} for points in (0, 4)]
    found = Evaluation("box", own, [{"frags": 1, "deaths": 1, "score": 1}] * 2)
    interval = pytest.approx([2 - 2 * 12.706, 2 + 2 * 12.706], abs=1e-3)  # Student's t is 12.706 with two samples.
    assert found.score_ratio.interval == interval
    assert found.estimates(own)["frags"].interval == interval


def test_a_bot_that_played_alone_has_no_ratios_and_no_wins():
    found = evaluate(HUNTER, RANDOM, MatchSettings(map="box", opponents=0, matches=1), TeamArena([2]))
    assert (found.opponents, found.win_rate, found.as_data()["frags_per_death"]) == ([], None, None)
    assert [name for name in found.match_rows()[0] if name.startswith(("won", "opponent", "ending"))] == []
