"""Who meets whom in each format of tournament, and the ratings that come of it."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.play.match import Conditions
from neatbots.errors import BadInput
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from neatbots.tournaments.fixtures import Fixture, MatchOutcome, TournamentFormat
from neatbots.tournaments.ratings import rate
from neatbots.tournaments.referee import saved_match
from neatbots.tournaments.standings import match_rows, standings_of
from tests.support.classes import rules
from tests.support.staged import a_result

NAMES = st.lists(st.text("abcdef", min_size=1, max_size=3), min_size=4, max_size=14, unique=True)
FORMATS = st.sampled_from([rules(), rules(rounds=1), rules(rounds=3), rules(free_for_all=3), rules(free_for_all=20)])


@given(NAMES, FORMATS)
def test_a_late_entry_brings_no_match_in_which_it_does_not_play(names, format):
    before, after = format.fixtures(sorted(names[1:])), format.fixtures(sorted(names))
    assert all(names[0] in fixture.names for fixture in set(after) - set(before))
    assert len(set(after)) == len(after) and {name for fixture in after for name in fixture.names} == set(names)


def test_with_fewer_rounds_each_meets_at_least_that_many_and_the_class_plays_far_less():
    names = [f"entry{number}" for number in range(100)]
    met = Counter(name for fixture in rules(1, rounds=6).fixtures(names) for name in fixture.names)
    assert min(met.values()) == 6 and len(met) == 100 and sum(met.values()) < 100 * 8


def test_a_pair_plays_on_every_map_from_both_seats():
    fixtures = rules(2, maps=("x", "y")).fixtures(["a", "b"])
    assert sorted((one.map, "".join(one.names)) for one in fixtures) == [
        ("x", "ab"),
        ("x", "ba"),
        ("y", "ab"),
        ("y", "ba"),
    ]


def duel(one, other, *scores, number=0):
    return MatchOutcome(Fixture((one, other), "x", number, 0), list(scores), list(scores[::-1]))


def test_winning_three_in_four_is_191_points_on_elos_scale():
    ratings = rate("ab", [duel("a", "b", 1, 0)] * 150 + [duel("a", "b", 0, 1)] * 50)
    assert ratings["a"].mean - ratings["b"].mean == pytest.approx(400 * math.log10(3), abs=3)
    assert ratings["a"].mean + ratings["b"].mean == pytest.approx(3000)
    # The difference has a deviation of 1 / sqrt(n p q) in natural units, and each rating has half of it.
    assert ratings["a"].margin == pytest.approx(1.96 * 400 / math.log(10) / math.sqrt(200 * 3 / 16) / 2, rel=0.03)


@pytest.mark.parametrize("format", [rules(2), rules(2, free_for_all=5)])
def test_the_intervals_hold_about_95_in_100_of_the_true_ratings(format):
    rng, held, names = np.random.default_rng(0), [], [*"abcdefghij"]
    for _ in range(8):
        true = dict(zip(names, rng.normal(0, 0.8, len(names))))
        # With Gumbel's noise, one outscores another just as often as Bradley and Terry say.
        outcomes = [
            MatchOutcome(one, [true[name] + rng.gumbel() for name in one.names], []) for one in format.fixtures(names)
        ]
        for name, rating in rate(names, outcomes).items():
            points = 1500 + (true[name] - np.mean([*true.values()])) * 400 / math.log(10)
            held.append(abs(rating.mean - points) <= rating.margin)
    assert np.mean(held) >= 0.88


def test_ratings_are_finite_after_a_clean_sweep():
    ratings = rate("abc", [duel("a", "b", 1, 0), duel("b", "c", 1, 0), duel("a", "c", 1, 0)] * 40)
    assert 2500 > ratings["a"].mean > ratings["b"].mean > ratings["c"].mean > 500


def test_two_draws_count_as_one_win_and_one_loss():
    wins = [duel("a", "b", 1, 0)] * 3
    assert rate("ab", wins + [duel("a", "b", 2, 2)] * 2) == rate(
        "ab", [*wins, duel("a", "b", 1, 0), duel("b", "a", 1, 0)]
    )


def test_one_win_moves_a_rating_as_far_as_the_prior_allows():
    # With a lead of d in log odds, the prior pulls by d / 2 / (350 ln 10 / 400)^2, and the win by 1 / (1 + e^d).
    # They balance at d = 1.4899, where the posterior's curvature in d is 0.1232 + 0.1501.
    ratings = rate("ab", [duel("b", "a", 0, 1)])
    assert ratings["a"].mean == pytest.approx(1500 + 1.4899 / 2 * 173.72, abs=0.2)
    assert ratings["a"].margin == pytest.approx(1.96 * 173.72 / 2 / math.sqrt(0.2733), abs=0.3)


def test_in_a_free_for_all_of_five_the_intervals_are_wider_by_the_root_of_two():
    names, scores = "abcde", [3, 1, 4, 1, 5]
    together = rate(names, [MatchOutcome(Fixture(tuple(names), "x", 0, 0), scores, [])])
    apart = rate(names, [duel(names[i], names[j], scores[i], scores[j]) for i in range(5) for j in range(i)])
    for name in names:
        assert together[name].mean == apart[name].mean
        assert together[name].margin == pytest.approx(apart[name].margin * math.sqrt(2), abs=0.2)


def test_two_wins_of_two_have_wilsons_interval():
    winner, loser = standings_of("ab", [duel("a", "b", 1, 0), duel("b", "a", 0, 1, number=1)], rules(), {})
    assert winner.as_data()["wins_interval"] == pytest.approx([2 / (2 + 1.96**2), 1], abs=1e-4)
    assert loser.as_data()["wins_interval"] == pytest.approx([0, 1.96**2 / (2 + 1.96**2)], abs=1e-4)


def test_a_teams_score_is_the_games_and_its_deaths_are_the_sum_of_its_seats():
    tallies = a_result(score=[3, 3, 5, 0], deaths=[1, 4, 2, 4]).tallies
    fixture = Fixture(("a", "b"), "x", 0, 0)
    saved = saved_match(fixture, tallies, (1, 2))
    outcome = MatchOutcome(fixture, saved.scores, saved.deaths)
    assert (outcome.scores, outcome.deaths, outcome.wins(0, 1)) == ([1, 2], [5, 6], 0.0)


def test_a_mean_score_is_over_all_matches_even_if_rounds_differ_in_size():
    outcomes = [duel("a", "b", 9, 0), duel("a", "c", 9, 0), duel("a", "b", 0, 1, number=1)]
    first = next(one for one in standings_of("abc", outcomes, rules(rounds=1), {}) if one.name == "a")
    assert (first.score.mean, first.deaths.mean, first.matches, first.against) == (6, 1 / 3, 3, {"b": 0.5, "c": 1.0})


def test_a_round_robin_is_ranked_by_wins_and_then_by_score():
    outcomes = [duel("a", "b", 1, 0), duel("b", "c", 5, 0), duel("c", "a", 3, 0)]
    outcomes += [duel(name, "d", 9, 8) for name in "abc"]
    assert [(one.name, one.rank) for one in standings_of("abcd", outcomes, rules(1), {})] == list(
        zip("bcad", range(1, 5))
    )


def test_those_who_forfeited_come_last_and_lose_to_everybody():
    left, out = standings_of("ab", [], rules(), {"a": "it hung"})
    assert (left.name, left.rank, left.wins.mean, left.score.mean, left.against) == ("b", 1, 1.0, 0.0, {"a": 1.0})
    assert (out.rank, out.matches, out.wins.mean, out.forfeit, out.against) == (None, 0, 0.0, "it hung", {"b": 0.0})


def test_a_drawn_match_has_no_winner_and_a_row_has_only_the_maps_name():
    (row,) = match_rows([MatchOutcome(Fixture(("a", "b"), "/maps/x.yaml", 3, 7), [2, 2], [1, 0])])
    assert (row["winner"], row["map"], row["match"], row["entrant_1"], row["score_2"]) == ("", "x.yaml", 3, "a", 2)


def test_every_pair_gets_the_same_seeds_and_each_of_its_matches_another():
    seeds = {(one.number, one.seed) for one in rules(3).fixtures("abcd")}
    assert [number for number, _ in sorted(seeds)] == [0, 1, 2] and len({seed for _, seed in seeds}) == 3
    assert rules(3).fixtures("a") == rules(free_for_all=3).fixtures("a") == []


@pytest.mark.parametrize(("size", "seats"), [(3, 3), (4, 4), (20, 7)])
def test_in_a_free_for_all_each_hosts_its_matches_among_changing_guests_and_seats(size, seats):
    fixtures = rules(6, free_for_all=size).fixtures("abcdefg")
    assert len({one.seed for one in fixtures}) == len(fixtures) == 42
    assert {len(set(one.names)) for one in fixtures} == {len(one.names) for one in fixtures} == {seats}
    hosted = [one.names for one in fixtures[:6]]
    assert all("a" in names for names in hosted) and len({names.index("a") for names in hosted}) > 1
    assert len({name for names in hosted for name in names}) > min(seats, 6)


@pytest.mark.parametrize("rounds", [1, 2, 4])
def test_with_rounds_each_meets_those_with_whom_it_drew_the_lowest_numbers(rounds):
    format, names = rules(1, rounds=rounds), "abcdefghij"
    nearest = {one: sorted(set(names) - {one}, key=lambda other: format._draw(*sorted((one, other)))) for one in names}
    expected = {frozenset((one, other)) for one in names for other in nearest[one][:rounds]}
    assert {frozenset(fixture.names) for fixture in format.fixtures(names)} == expected


@pytest.mark.parametrize(("mode", "types"), [("deathmatch", "rh"), ("team", "rrhh")])
def test_a_fixtures_match_seats_its_entrants_in_order(mode, types):
    bots = {name: find_bot(name) for name in ("hunter", "random")}
    match = rules(seconds=7, mode=mode).match(Fixture(("random", "hunter"), "DM-Box", 0, 5), bots)
    assert "".join(seat.player["type"][0] for seat in match.seats) == types
    assert (match.map, match.seed, match.seconds, match.mode) == ("DM-Box", 5, 7, mode)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"mode": "gather"}, "Defend and Gather has its own enemies"), ({"rounds": 2, "free_for_all": 3}, "is for pairs")],
)
def test_a_format_that_cannot_be_played_is_refused(options, cause):
    with pytest.raises(BadInput, match=cause):
        rules(**options)


def test_a_match_has_the_tournaments_conditions():
    format = TournamentFormat(
        MatchSettings(map=None, opponents=1, mode="team", order_delay=0.1, friendly_fire=0.5), ("DM-Box",)
    )
    match = format.match(Fixture(("a", "b"), "DM-Box", 0, 5), dict.fromkeys("ab", find_bot("random")))
    assert match.conditions == Conditions(order_delay=0.1, weapon_stay=True, friendly_fire=0.5)


def test_a_map_given_twice_counts_once_and_none_means_the_arenas_default():
    assert rules(maps="yxY").with_maps_found(str.lower).maps == ("y", "x")
    assert rules(maps=()).with_maps_found(lambda name: name or "usual").maps == ("usual",)


def test_a_pair_changes_seats_in_every_match():
    assert ["".join(one.names) for one in rules(4).fixtures("ab")] == ["ba", "ab", "ba", "ab"]


def test_a_seed_draws_the_fixtures_under_which_stored_tournaments_have_their_matches():
    """The figures are those of the first format of a tournament's folder."""
    settings = MatchSettings(map=None, opponents=1, matches=1, seconds=10, seed=5)
    duels = TournamentFormat(settings, ("x",), rounds=1).fixtures("abcde")
    assert duels == [Fixture((name, "a"), "x", 0, 5467869806397640887) for name in "bcde"]
    hosted = TournamentFormat(settings, ("x",), free_for_all=3).fixtures("abcde")
    assert ["".join(one.names) for one in hosted] == ["abe", "eab", "eca", "eda", "bce"]
    assert hosted[0] == Fixture(("a", "b", "e"), "x", 0, 3975018282877849967)


def test_a_small_lead_in_wins_beats_a_large_one_in_score_and_a_small_one_in_score_breaks_a_tie():
    def order(*outcomes):
        return [(one.name, one.rank) for one in standings_of("ab", outcomes, rules(), {})]

    assert order(*[duel("a", "b", 0, 1), duel("a", "b", 9, 0)] * 2, duel("a", "b", 0, 1)) == [("b", 1), ("a", 2)]
    assert order(duel("a", "b", 2, 1), duel("a", "b", 1, 3), *[duel("a", "b", 1, 1)] * 4) == [("b", 1), ("a", 2)]
    close = [duel("a", "c", 9, 0)] * 9 + [duel("a", "c", 0, 1)] + [duel("b", "c", 1, 0)] * 10
    assert [one.name for one in standings_of("abc", close, rules(), {})] == ["b", "a", "c"]


def test_the_interval_of_a_score_is_over_rounds_and_that_of_deaths_stops_at_zero():
    outcomes = [
        duel("a", "b", 1, 0),
        duel("a", "c", 5, 0),
        duel("a", "b", 3, 2, number=1),
        duel("a", "c", 7, 0, number=1),
    ]
    first = standings_of("abc", outcomes, rules(), {})[0]
    # Its rounds have mean scores of 3 and 5, and deaths of 0 and 1. Student's t for one degree of freedom is 12.706.
    assert first.score.interval == pytest.approx([4 - 12.706, 4 + 12.706], abs=0.001)
    assert first.deaths.interval == pytest.approx([0, 0.5 + 12.706 / 2], abs=0.001)


def test_a_standing_as_data_has_every_documented_figure():
    outcomes = [duel("a", "b", 3, 1)]
    first, _, out = (one.as_data() for one in standings_of("abc", outcomes, rules(), {"c": "it hung"}))
    rating = rate("ab", outcomes)["a"]
    assert first.pop("wins_interval") == pytest.approx([1 / (1 + 1.96**2), 1], abs=1e-4)
    assert first == {"name": "a", "wins": 1, "score": 3, "deaths": 1, "against": {"b": 1, "c": 1}, "rank": 1} | {
        "rating": rating.mean,
        "rating_interval": rating.interval,
        "matches": 1,
        "forfeit": None,
    }
    assert [out[key] for key in ("name", "score", "deaths", "rating", "forfeit")] == ["c", 0, 0, None, "it hung"]


def test_one_entrant_left_in_a_tournament_of_rounds_is_first():
    assert standings_of("ab", [], rules(rounds=1), {"a": "it hung"})[0].rank == 1


def test_where_not_all_meet_all_beating_the_strong_counts_for_more():
    outcomes = [duel("strong", "weak", 1, 0)] * 9 + [duel("a", "strong", 1, 0)] * 2 + [duel("b", "weak", 5, 0)] * 2
    names = [one.name for one in standings_of(["b", "a", "strong", "weak"], outcomes, rules(rounds=1), {})]
    assert names.index("a") < names.index("b")


def test_in_a_free_for_all_a_player_beats_each_whom_it_outscores_and_equals_share_a_rank():
    outcomes = [MatchOutcome(Fixture(("a", "b", "c"), "x", 0, 7), [1, 4, 1], [2, 0, 4])]
    rows = [(one.name, one.wins.mean, one.rank) for one in standings_of("abc", outcomes, rules(free_for_all=3), {})]
    assert rows == [("b", 1.0, 1), ("a", 0.25, 2), ("c", 0.25, 2)]
    (row,) = match_rows(outcomes)
    assert (row["winner"], row["entrant_3"], row["deaths_3"], row["match_seed"]) == ("b", "c", 4, 7)
