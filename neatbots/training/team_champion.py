"""Keeps the champion of a game with teams. It has a genome of each role, which were tested together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.modes import GATHER, RED
from neatbots.arenas.arena import Arena
from neatbots.players.bot_files import Bot, Member
from neatbots.players.games import GAMES
from neatbots.runs.generations import Generation, Stats
from neatbots.training.champion import NO_RECORD, Record, middle_conditions, score_ratio, untested
from neatbots.training.population import Population

FRAG_WORTH = 0.1  # In Defend and Gather an enemy killed counts as this much of a win, so that a near miss shows.


def team_of(populations: Sequence[Population], genomes: Sequence[Genome], name: str) -> Bot:
    config = populations[0].config
    members = tuple(
        Member(one.config.role, one.copies, one.layout.describe(genome)) for one, genome in zip(populations, genomes)
    )
    return Bot(name, members[0].player, mode=config.mode, members=members if config.roles else ())


class TeamTest:
    def __init__(self, populations: Sequence[Population], arena: Arena) -> None:
        self._populations, self._first, self._arena = populations, populations[0], arena
        self._config = self._first.config

    def crown(self, played: Sequence[Generation]) -> list[Generation]:
        """Hold a test if one is due, and return the populations' generations with its outcome."""
        rules, number, stats = self._config.validation, played[0].generation, Stats()
        testing = rules.every and (self._arena.simulated or rules.on_server)
        if testing and (number % rules.every == 0 or number == 1):
            stats = self._contest(self._challengers(), number)
        elif not testing or number < rules.every or self._first.test.champion["record"] is None:
            self._install([population.ranked[0] for population in self._populations], number, None)
        stats["champion_generation"] = self._first.test.champion["generation"]
        return [
            replace(saved, stats=saved.stats | stats, champion=population.test.champion)
            for saved, population in zip(played, self._populations)
        ]

    def _challengers(self) -> list[list[Genome]]:
        """Each role's best genomes, with the partners beside whom they earned their scores."""
        count = self._config.validation.candidates
        if "genome" not in self._first.test.champion:
            return [[population.ranked[0] for population in self._populations]]
        return [
            [genome if other is population else other.teammate for other in self._populations]
            for population in self._populations
            for genome in population.ranked[:count]
        ]

    def _install(self, team: Sequence[Genome], generation: int, record: Record | None) -> None:
        for population, genome in zip(self._populations, team):
            population.test.champion = untested(genome, generation) | {"record": record}

    def _contest(self, teams: Sequence[Sequence[Genome]], generation: int) -> Stats:
        """The holder plays again, so that its luck wears off. The statistics are the best challenger's."""
        count, holder = self._config.validation.matches, self._first.test.champion
        entrants = [(team, generation, NO_RECORD | {"wins": 0.0}) for team in teams]
        if holder["record"] is not None:
            held = [population.test.champion["genome"] for population in self._populations]
            entrants.append((held, holder["generation"], NO_RECORD | {"wins": 0.0} | holder["record"]))
        matches = [self._match(team, generation, number) for team, _, _ in entrants for number in range(count)]
        for number, result in sorted(self._arena.play(matches), key=lambda done: done[0]):
            _add(entrants[number // count][2], result)
        self._install(*max(entrants, key=lambda entrant: self._rating(entrant[2])))
        best = max((record for _, _, record in entrants[: len(teams)]), key=self._rating)
        stats = {"test_win_rate": best["wins"] / best["matches"]}
        if self._config.mode != GATHER:
            stats["test_score_ratio"] = score_ratio(best)
        return {name: round(value, 4) for name, value in stats.items()}

    def _rating(self, record: Record) -> float:
        """A good team soon wins every team deathmatch, so there its lead counts, and not its wins."""
        if self._config.mode == GATHER:
            return (record["wins"] + FRAG_WORTH * record["frags"]) / record["matches"]
        return (record["score"] - record["opponent_score"]) / record["matches"]

    def _match(self, team: Sequence[Genome], generation: int, number: int) -> Match:
        config, rules, names = self._config, self._config.validation, self._config.test_maps()
        venue, size = self._first.maps[names[number % len(names)]], config.team_size
        bot, against = team_of(self._populations, team, "candidate"), self._first.opponents.fixed[rules.against]
        seats = GAMES[config.mode].line_up(bot, against, size, size, venue)
        seed = derive_seed(config.seed, "validation", generation, number)
        return Match(venue, seed, rules.seconds, seats, middle_conditions(config), config.mode, cut_short=True)


def _add(record: Record, result: Result) -> None:
    own = np.array(result.teams) == RED
    record["matches"] += 1
    record["wins"] += result.winner == RED
    for name in ("score", "frags", "deaths"):
        record[name] += int(result.tallies[name][own].sum())
    for name in ("score", "frags"):
        record[f"opponent_{name}"] += int(result.tallies[name][~own].sum())
