"""The test of a team's champion, on matches whose results are dictated."""

from types import SimpleNamespace

import pytest

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Result
from gamebots_client.play.modes import BLUE, RED
from neatbots.training.champion import ChampionTest, bot_of
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Population
from tests.support.configs import load_config
from tests.support.staged import StagedArena, a_result, in_teams

ROLES = "roles={lead: {copies: 1}, wing: {copies: 2}}"
RULES = "validation={every: 4, candidates: 2, matches: 2, seconds: 9, against: random, consensus: false}"


class TeamArena(StagedArena):
    """`outcome` gives the whole result of a match."""

    def play(self, matches):
        self.matches += matches
        return reversed([(place, self.outcome(match)) for place, match in enumerate(matches)])


def ids_in(match):
    return [seat.player["genome"]["id"] for seat in match.seats if seat.team == RED]


def by_ids(match):
    """Each of our seats scores its genome's id, with one suicide. The other team scores 5, 1 and 0."""
    scores = [*ids_in(match), 5, 1, 0]
    frags = [score + 1 for score in scores]
    return in_teams(a_result(score=scores, frags=frags, deaths=[1, 2, 3, 9, 9, 9]), match.teams)


def setting_up(*settings, preset="teams", outcome=by_ids, simulated=True):
    config = load_config(None, preset, ["population.size=4", "generated_levels=0", "seed=6", RULES, *settings])
    arena = TeamArena(outcome)
    arena.simulated = simulated
    arena.find_map = lambda name: name or "DM-Box"
    populations = [Population(one, OpponentPool.of(["random"]), arena) for one in config.populations()]
    return SimpleNamespace(test=ChampionTest(populations, arena), populations=populations, arena=arena)


def play(run, generation, *ranked):
    """Gives each population its genomes' ids, the best first. Returns each one's champion, with the statistics."""
    run.arena.matches.clear()
    for population, ids in zip(run.populations, ranked, strict=True):
        population.ranked = [{"id": number} for number in ids]
    stats = run.test.update(generation)
    return [SimpleNamespace(champion=one.champion, stats=stats) for one in run.populations]


def champion(saved):
    return [one.champion["genome"]["id"] for one in saved], saved[0].champion["generation"]


def test_the_first_test_is_of_each_roles_best_and_its_record_has_the_teams_totals():
    run = setting_up(ROLES)
    saved = play(run, 1, [4, 9], [2, 9])
    record = {"matches": 2, "wins": 2, "score": 16, "frags": 22, "deaths": 12, "opponent_score": 12}
    assert [one.champion for one in saved] == [
        {"genome": {"id": number}, "generation": 1, "record": record | {"opponent_frags": 18}} for number in (4, 2)
    ]
    stats = {"test_win_rate": 1, "test_score_ratio": 1.3333, "champion_generation": 1}
    assert [one.stats for one in saved] == [stats, stats]


def test_each_roles_best_challenge_beside_the_other_champions_and_the_greatest_total_wins():
    run = setting_up(ROLES)
    play(run, 1, [1], [1])
    saved = play(run, 4, [2, 6, 50], [4, 0, 50])
    assert [ids_in(match) for match in run.arena.matches[::2]] == [[2, 1, 1], [6, 1, 1], [1, 4, 4], [1, 0, 0], [1] * 3]
    assert champion(saved) == ([1, 4], 4)
    assert saved[0].stats["test_score_ratio"] == 9 / 6


def test_the_holder_is_rated_by_its_lead_in_each_of_all_its_matches_and_the_challenger_is_charted():
    run = setting_up(ROLES)
    play(run, 1, [4], [2])
    saved = play(run, 4, [1], [0])
    assert champion(saved) == ([4, 2], 1)
    assert [saved[0].champion["record"][name] for name in ("matches", "wins", "score")] == [4, 4, 32]
    assert saved[0].stats == {"test_win_rate": 0, "test_score_ratio": 0.8333, "champion_generation": 1}
    # Its lead of 12 in six matches is less in each than a challenger's 6 in two.
    assert champion(play(run, 8, [5], [0])) == ([5, 2], 8)


def test_the_greater_lead_wins_and_not_the_higher_score():
    scores = {0: [0, 0, 0, 0], 1: [9, 9, 8, 8], 2: [3, 3, 1, 1]}

    def outcome(match):
        return in_teams(a_result(score=scores[ids_in(match)[0]]), match.teams)

    run = setting_up("session.team_size=2", outcome=outcome)
    play(run, 1, [0])
    assert champion(play(run, 4, [1, 2])) == ([2], 4)


def test_a_teams_score_is_the_games_and_not_the_sum_of_its_seats():
    def outcome(match):
        own = ids_in(match)[0]
        return a_result(score=[own, own, 0, 0]).with_teams(match.teams, (5 - own, 0))

    run = setting_up("session.team_size=2", outcome=outcome)
    play(run, 1, [4])
    assert champion(play(run, 4, [3, 1])) == ([1], 4)


def test_tests_are_held_first_and_then_at_intervals_and_until_the_second_the_newest_best_is_champion():
    run = setting_up(ROLES)
    tested, champions = [], []
    for generation in range(1, 10):
        champions.append(play(run, generation, [generation, 0], [generation, 0])[0].stats["champion_generation"])
        if run.arena.matches:
            tested.append(generation)
    assert (tested, champions) == ([1, 4, 8], [1, 2, 3, 4, 4, 4, 4, 8, 8])


@pytest.mark.parametrize(
    ("setting", "simulated", "is_tested"),
    [("validation.every=0", True, False), ("seed=1", False, False), ("validation.on_server=yes", False, True)],
)
def test_with_no_tests_the_champion_is_each_generations_best(setting, simulated, is_tested):
    run = setting_up(ROLES)
    play(run, 1, [4], [2])
    later = setting_up(ROLES, setting, simulated=simulated)
    for population, earlier in zip(later.populations, run.populations):
        population.champion = earlier.champion
    assert champion(play(later, 8, [1, 0], [0, 1])) == (([4, 2], 1) if is_tested else ([1, 0], 8))
    assert bool(later.arena.matches) == is_tested


def test_between_tests_a_champion_that_was_never_tested_gives_way_to_the_newest_best():
    run = setting_up(ROLES)
    play(run, 5, [9], [9])
    assert champion(play(run, 6, [2, 7], [1, 7])) == ([2, 1], 6)


def test_every_entrant_plays_the_same_new_matches_against_a_team_as_large():
    run = setting_up(ROLES, "map=DM-Cloister", "session.friendly_fire=0.5")
    play(run, 1, [1], [1])
    play(run, 4, [2], [2])
    assert [match.seed for match in run.arena.matches] == [
        derive_seed(6, "validation", 4, 0),
        derive_seed(6, "validation", 4, 1),
    ] * 3
    match = run.arena.matches[0]
    assert (match.map, match.mode, match.seconds) == ("DM-Cloister", "team", 9)
    assert (match.conditions.friendly_fire, match.conditions.weapon_stay) == (0.5, True)
    assert [(seat.name, seat.team) for seat in match.seats[2:]] == [("wing", RED), *[("random", BLUE)] * 3]


@pytest.mark.parametrize(("frags", "winner"), [(4, 1), (6, 2)])
def test_in_defend_and_gather_ten_enemies_killed_are_worth_a_win_and_the_levels_take_turns(frags, winner):
    def outcome(match):
        """Genome 1 wins two games of four. Genome 2 wins none, and kills `frags` in each."""
        collector = ids_in(match)[0]
        kills = [0] * len(match.seats)
        if collector == 2:
            kills[4] = frags
        won = collector == 1 and match.map in ("DG-1", "DG-2")
        return Result(
            a_result(frags=kills).tallies, 1, teams=match.teams, team_scores=(0, 0), winner=RED if won else None
        )

    run = setting_up("validation.matches=4", preset="gather", outcome=outcome)
    play(run, 1, [0], [0])
    saved = play(run, 4, [1, 2], [0])
    assert [match.map for match in run.arena.matches[:4]] == ["DG-1", "DG-2", "DG-3", "DG-4"]
    assert [seat.role for seat in run.arena.matches[0].seats[4:]] == ["protector", "patroller", "patroller"]
    assert all(match.cut_short for match in run.arena.matches)
    assert champion(saved) == ([winner, 0], 4)
    assert saved[0].stats == {"test_win_rate": 0.5 if winner == 1 else 0, "champion_generation": 4}


def test_in_defend_and_gather_a_holder_gains_nothing_by_having_played_more_games():
    def outcome(match):
        kills = [ids_in(match)[0]] + [0] * (len(match.seats) - 1)
        return Result(a_result(frags=kills).tallies, 1, teams=match.teams, team_scores=(0, 0))

    run = setting_up(preset="gather", outcome=outcome)
    play(run, 1, [2], [0])
    assert champion(play(run, 4, [3], [0])) == ([3, 0], 4)


def test_a_team_has_members_only_if_the_run_has_roles():
    team = bot_of(setting_up(ROLES).populations, [{"id": 1}, {"id": 2}], "best")
    assert (team.name, team.mode, team.player["genome"]) == ("best", "team", {"id": 1})
    assert [(one.role, one.copies, one.player["genome"]["id"]) for one in team.members] == [
        ("lead", 1, 1),
        ("wing", 2, 2),
    ]
    assert bot_of(setting_up().populations, [{"id": 1}], "best").members == ()
