"""Chooses a run's champion by tests against fixed opponents.

Fitness cannot choose it, since fitness is won against rivals that change, and so cannot be compared across generations.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from neatbots.arenas.arena import Arena
from neatbots.players.bot_files import Bot, Member
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Stats
from neatbots.training.evaluators import in_order
from neatbots.training.population import Trainee
from neatbots.training.scheduling import conditions_of

Totals = dict[str, float]  # Sums over all of a candidate's tests. Files call them its "record".
NO_TOTALS = {"matches": 0, "frags": 0.0, "deaths": 0.0, "opponent_frags": 0.0, "score": 0.0, "opponent_score": 0.0}


class _Candidate(NamedTuple):
    genomes: Sequence[Genome]  # One for each trainee.
    generation: int
    totals: Totals


def validation_settings(config: Config) -> MatchSettings:
    """Return the settings of the matches in which a run's champion is tested."""
    rules = config.validation
    return MatchSettings(
        map=config.test_map,
        opponents=config.team_size if config.game.has_teams else rules.opponents,
        matches=rules.matches,
        seconds=rules.seconds,
        mode=config.mode,
        team_size=config.team_size,
        friendly_fire=config.session.friendly_fire,
    )


def bot_of(trainees: Sequence[Trainee], genomes: Sequence[Genome], name: str) -> Bot:
    """Make one bot from a genome of each trainee. It has members only if the run has roles."""
    config = trainees[0].config
    members = [Member(one.config.role, one.copies, one.layout.describe(own)) for one, own in zip(trainees, genomes)]
    return Bot(name, members[0].player, mode=config.mode, members=tuple(members) if config.roles else ())


class ChampionTest:
    """Tests the best genomes of some trainees together, and keeps their champions.

    In a game with teams the trainees are all the roles. Otherwise each trainee has a test of its own.
    """

    def __init__(self, trainees: Sequence[Trainee], arena: Arena) -> None:
        self._trainees = trainees
        self._first = trainees[0]
        self._config = self._first.config
        self._arena = arena
        self._settings = validation_settings(self._config)
        self._opponent = self._first.opponents.fixed[self._config.validation.against]
        # A native bot's frags are unknown. Its score counts suicides too, so it is compared only with a score.
        self.compares_scores = self._opponent.seat().native

    def update(self, generation: int) -> Stats:
        """Test the generation's best genomes against the champion's record if that is due, and return statistics."""
        rules = self._config.validation
        has_tests = rules.every and (self._arena.simulated or rules.on_server)
        stats: Stats = {}
        if has_tests and (generation % rules.every == 0 or generation == 1):
            stats = self._play(self._challengers(), generation)
        elif not has_tests or generation < rules.every or self._first.champion["record"] is None:
            self._promote(self._best(), generation)
        return stats | {"champion_generation": self._first.champion["generation"]}

    def promote_best(self, generation: int) -> Stats:
        """Make the generation's best the champion whatever its result, and test it unless the tests are off."""
        self._promote(self._best(), generation)
        stats = self._play([self._best()], generation) if self._config.validation.every else {}
        return stats | {"champion_generation": generation}

    def _best(self) -> list[Genome]:
        return [one.challengers()[0] for one in self._trainees]

    def _challengers(self) -> list[list[Genome]]:
        """Return each trainee's best genomes, each teamed with the other roles' champions, as it was in training."""
        if self._config.game.has_teams and "genome" not in self._first.champion:
            return [self._best()]
        return [
            [genome if other is trainee else other.champion["genome"] for other in self._trainees]
            for trainee in self._trainees
            for genome in trainee.challengers()
        ]

    def _promote(self, genomes: Sequence[Genome], generation: int, totals: Totals | None = None) -> None:
        for trainee, genome in zip(self._trainees, genomes):
            trainee.champion = {"genome": genome, "generation": generation, "record": totals}

    def _play(self, challengers: Sequence[Sequence[Genome]], generation: int) -> Stats:
        """Test the challengers, promote the best candidate, and return the best challenger's statistics.

        The champion plays again too, and its results add up, so that a lucky first test does not keep it champion.
        """
        blank = NO_TOTALS | {"wins": 0.0} if self._config.game.has_teams else NO_TOTALS
        candidates = [_Candidate(genomes, generation, dict(blank)) for genomes in challengers]
        champion = self._first.champion
        if champion["record"] is not None:
            genomes = [one.champion["genome"] for one in self._trainees]
            candidates.append(_Candidate(genomes, champion["generation"], blank | champion["record"]))
        count = self._settings.matches
        matches = [self._match(one.genomes, generation, number) for one in candidates for number in range(count)]
        for number, result in enumerate(in_order(self._arena.play(matches))):
            totals = candidates[number // count].totals
            totals["matches"] += 1
            for name, amount in self._amounts(result).items():
                totals[name] += amount
        self._promote(*max(candidates, key=self._rating))
        figures = self._figures(max(candidates[: len(challengers)], key=self._rating).totals)
        return {f"test_{name}": round(figures[name], 4) for name in self._config.game.test_figures}

    def _match(self, genomes: Sequence[Genome], generation: int, number: int) -> Match:
        config = self._config
        names = self._settings.maps()
        map_name = self._first.maps[names[number % len(names)]]
        seats = self._settings.line_up(bot_of(self._trainees, genomes, "candidate"), self._opponent, map_name)
        seed = derive_seed(config.seed, "validation", generation, number)
        conditions = conditions_of(config, lambda low, high: (low + high) / 2)
        return self._settings.match(
            self._settings.in_turn(seats, number), map_name, seed, conditions, cut_short=config.game.ends_early
        )

    def _amounts(self, result: Result) -> Totals:
        """Return what a match adds to the totals. The opponent is the whole other team, or else the mean opponent."""
        tallies = result.tallies
        if result.teams:
            own = result.teams[0]
            is_own = np.array(result.teams) == own
            return {
                "wins": result.winner == own,
                "frags": int(tallies["frags"][is_own].sum()),
                "deaths": int(tallies["deaths"][is_own].sum()),
                "score": result.team_scores[own],
                "opponent_frags": int(tallies["frags"][~is_own].sum()),
                "opponent_score": result.team_scores[1 - own],
            }
        return {name: int(tallies[name][0]) for name in ("frags", "deaths", "score")} | {
            "opponent_frags": float(tallies["score" if self.compares_scores else "frags"][1:].mean()),
            "opponent_score": float(tallies["score"][1:].mean()),
        }

    def _figures(self, totals: Totals) -> dict[str, float]:
        score_ratio = totals["score"] / max(totals["opponent_score"], 1.0)
        frag_ratio = totals["frags"] / max(totals["opponent_frags"], 1.0)
        return totals | {
            "score_ratio": score_ratio,
            "frag_ratio": score_ratio if self.compares_scores else frag_ratio,
            "frags_per_death": totals["frags"] / max(totals["deaths"], 1.0),
            "win_rate": totals.get("wins", 0.0) / totals["matches"],
        }

    def _rating(self, candidate: _Candidate) -> float:
        return self._config.game.rating(self._figures(candidate.totals))
