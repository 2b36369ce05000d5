import pytest

from evolution.rtneat import RealTimeNeat
from neatbots.errors import BadInput
from neatbots.training.evaluators import Evaluator, score_in_matches
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule
from tests.support.configs import load_config
from tests.support.staged import StagedArena, a_result

GENOMES = [{"id": number} for number in range(4)]


def schedule(*settings, generation=1):
    config = load_config(settings=["map=DM-Cloister", "population.size=4", "session.opponents=[]", *settings])
    frags_only = config.model_copy(update={"fitness": {"frags": 1.0}})
    return Schedule(frags_only, generation, {"DM-Cloister": "first", "other": "second"}, OpponentPool({}))


def test_fitness_is_the_mean_over_a_genomes_matches_even_if_it_plays_more_than_others():
    arena = StagedArena(lambda match: {"frags": [seat.player["genome"]["id"] for seat in match.seats]})
    scored = score_in_matches(GENOMES, schedule("session.genomes=3", "session.matches=2"), arena)
    assert [scores["fitness"] for scores in scored.scores] == [0, 1, 2, 3]


class SteadyMatch:
    """An arena and its one session, in which every seat makes a frag each second."""

    seconds = replacements = 0

    def open(self, match):
        return self

    def advance(self, seconds):
        self.seconds += seconds

    def result(self):
        return a_result(frags=[self.seconds] * 4)

    def replace(self, seat, description, seed):
        self.replacements += 1

    def close(self):
        pass


def test_under_rtneat_a_genome_is_scored_per_minute_of_its_own_life():
    plan = schedule("population.optimiser=rtneat", "population.least_age=10", "session.seconds=40")
    neat, arena = RealTimeNeat(plan.config.neat, 2, 2, 4, 0), SteadyMatch()
    scored = Evaluator(arena).in_one_match(neat, plan)
    assert [scores["fitness"] for scores in scored.scores] == pytest.approx([60] * 4)
    assert arena.replacements == 3


def test_with_one_match_a_generation_the_maps_still_take_turns():
    plans = [schedule("session.other_maps=[other]", generation=number) for number in (1, 2, 3)]
    assert [plan.rounds(GENOMES)[0][1].map for plan in plans] == ["first", "second", "first"]


def test_each_generation_plays_on_new_seeds():
    first, second = ({match.seed for _, match in schedule(generation=number).rounds(GENOMES)} for number in (1, 2))
    assert first.isdisjoint(second)


def duels(generation, *settings):
    config = load_config(settings=["session={duels: 2, duel_opponents: [hunter1, hunter2, hunter3]}", *settings])
    maps = {name: name or "DM-Foundry" for name in config.maps()}
    plan = Schedule(config, generation, maps, OpponentPool.of(config.session.other_players()))
    return [(places, match) for places, match in plan.rounds(GENOMES) if len(match.seats) == 2]


def test_every_genome_has_its_own_duels_and_the_opponents_take_turns_over_the_generations():
    for generation, opponents in ((1, ["hunter1", "hunter2"]), (2, ["hunter3", "hunter1"])):
        played = [(places, match.seats[1].name, match.map) for places, match in duels(generation)]
        assert played == [([place], name, "DM-Cloister") for name in opponents for place in range(4)]
    assert {match.map for _, match in duels(1, "map=box")} == {"box"}


@pytest.mark.parametrize("preset", ["teams", "rtneat"])
def test_duels_are_refused_where_they_could_not_be_played(preset):
    with pytest.raises(BadInput, match=r"set session\.duels to 0"):
        load_config(preset=preset, settings=["session.duels=1"])
