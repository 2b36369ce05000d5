"""What an evaluation and a tournament make of given results."""

from neatbots.evaluation.tournament import run_tournament
from neatbots.evaluation.trials import Trial, evaluate
from neatbots.storage.bots import Bot
from tests.staged import StagedArena

ONE, TWO = Bot("one", {"type": "random"}), Bot("two", {"type": "random"})
TRIAL = Trial("box", opponents=2, matches=4, order_delay=0.1)


def melee():
    return StagedArena(lambda match: {"frags": [12, 2, 6], "deaths": [2, 8, 10]})


def test_the_frag_ratio_is_against_the_mean_of_all_opponents():
    assert evaluate(ONE, TWO, TRIAL, melee()).frag_ratio.mean == 12 / 4


def test_frags_per_death_are_by_the_bots_own_deaths():
    assert evaluate(ONE, TWO, TRIAL, melee()).frags_per_death.mean == 12 / 2


def test_every_match_of_an_evaluation_has_its_order_delay():
    evaluate(ONE, TWO, TRIAL, arena := melee())
    assert [match.conditions.order_delay for match in arena.matches] == [0.1] * 4


def test_an_advantage_of_the_first_seat_cancels_out_in_a_tournament():
    standings = run_tournament([ONE, TWO], TRIAL, StagedArena(lambda match: {"score": [1, 0]}))
    assert [standing.wins.mean for standing in standings] == [0.5, 0.5]


def test_equal_wins_are_ranked_by_score():
    def outcome(match):
        """The first seat wins, and the second bot wins by more."""
        return {"score": [5 if match.seats[0].name == "two" else 1, 0]}

    assert [standing.name for standing in run_tournament([ONE, TWO], TRIAL, StagedArena(outcome))] == ["two", "one"]


def test_a_standing_has_the_bots_own_deaths():
    arena = StagedArena(lambda match: {"deaths": [{"one": 3, "two": 7}[seat.name] for seat in match.seats]})
    deaths = {standing.name: standing.deaths.mean for standing in run_tournament([ONE, TWO], TRIAL, arena)}
    assert deaths == {"one": 3, "two": 7}
