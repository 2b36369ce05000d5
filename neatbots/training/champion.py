"""Keeps the champion by tests against fixed opponents, since fitness won among changing rivals is only relative."""

from collections.abc import Sequence
from typing import Any

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Conditions, Match
from neatbots.arenas.arena import Arena
from neatbots.players.bot_files import Bot
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Stats

# It has a "genome", a "generation" and a "record", which totals all its tests and is None before the first.
Champion = dict[str, Any]
Record = dict[str, float]
NO_RECORD = {"matches": 0, "frags": 0.0, "deaths": 0.0, "opponent_frags": 0.0, "score": 0.0, "opponent_score": 0.0}


def untested(genome: Genome, generation: int) -> Champion:
    return {"genome": genome, "generation": generation, "record": None}


def score_ratio(record: Record) -> float:
    return record["score"] / max(record["opponent_score"], 1.0)


def frag_ratio(record: Record, by_score: bool = False) -> float:
    """A native bot's frags are unknown. Its score counts suicides too, so it is compared only with a score."""
    return score_ratio(record) if by_score else record["frags"] / max(record["opponent_frags"], 1.0)


def frags_per_death(record: Record) -> float:
    return record["frags"] / max(record["deaths"], 1.0)


def rating(record: Record, by_score: bool = False) -> float:
    """The lesser of the two, so that neither hiding nor charging blindly makes a champion."""
    return min(frag_ratio(record, by_score), frags_per_death(record))


def middle_conditions(config: Config) -> Conditions:
    middles = {name: sum(ends) / 2 for name, ends in config.variation}
    return Conditions(**middles, weapon_stay=config.session.weapon_stay, friendly_fire=config.session.friendly_fire)


class ChampionTest:
    def __init__(self, config: Config, opponent: Bot, map_name: str | None, arena: Arena) -> None:
        """`map_name` is the arena's name for the map of the tests, which there need not be if there are no tests."""
        self.champion: Champion = {"record": None}
        self._config, self._opponent, self._map, self._arena = config, opponent, map_name, arena
        self._by_score = opponent.seat().native

    def update(self, ranked: Sequence[Genome], generation: int) -> Stats:
        """Let a generation's best genomes challenge the champion, if a test is due."""
        rules, stats = self._config.validation, {}
        testing = rules.every and (self._arena.simulated or rules.on_server)
        if testing and (generation % rules.every == 0 or generation == 1):
            stats = self._stats(self._contest(ranked[: rules.candidates], generation))
        elif not testing or generation < rules.every or self.champion["record"] is None:
            self.champion = untested(ranked[0], generation)
        return stats | {"champion_generation": self.champion["generation"]}

    def measure(self, genome: Genome, generation: int) -> Stats:
        """Make this genome the champion, and test it unless the tests are off."""
        self.champion = untested(genome, generation)
        stats = self._stats(self._contest([genome], generation)) if self._config.validation.every else {}
        return stats | {"champion_generation": generation}

    def _stats(self, record: Record) -> Stats:
        return {
            "test_frag_ratio": frag_ratio(record, self._by_score),
            "test_frags_per_death": frags_per_death(record),
            "test_score_ratio": score_ratio(record),
        }

    def _contest(self, challengers: Sequence[Genome], generation: int) -> Record:
        """Returns the record of the best challenger. The holder plays again, so that its luck wears off."""
        count, entrants = self._config.validation.matches, [untested(genome, generation) for genome in challengers]
        if self.champion["record"] is not None:
            entrants.append(self.champion)
        matches = [self._match(one["genome"], generation, number) for one in entrants for number in range(count)]
        records = [NO_RECORD | (entrant["record"] or {}) for entrant in entrants]
        opponent_frags = "score" if self._by_score else "frags"  # A native bot shows only its score.
        for number, result in sorted(self._arena.play(matches), key=lambda done: done[0]):
            record, tallies = records[number // count], result.tallies
            record["matches"] += 1
            record["score"] += int(tallies["score"][0])
            record["opponent_score"] += float(tallies["score"][1:].mean())
            record["frags"] += int(tallies["frags"][0])
            record["deaths"] += int(tallies["deaths"][0])
            record["opponent_frags"] += float(tallies[opponent_frags][1:].mean())
        winner = max(range(len(entrants)), key=lambda place: rating(records[place], self._by_score))
        self.champion = entrants[winner] | {"record": records[winner]}
        return max(records[: len(challengers)], key=lambda record: rating(record, self._by_score))

    def _match(self, genome: Genome, generation: int, number: int) -> Match:
        config, rules = self._config, self._config.validation
        assert self._map is not None
        seats = (Bot("candidate", config.layout().describe(genome)).seat(), *[self._opponent.seat()] * rules.opponents)
        seed = derive_seed(config.seed, "validation", generation, number)
        return Match(self._map, seed, rules.seconds, seats, middle_conditions(config))
