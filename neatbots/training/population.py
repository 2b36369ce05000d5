"""One population of a run. Each generation it asks its optimiser, plays, tells the scores and tests its champion."""

import logging
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from evolution.fixed import as_graph
from evolution.genome import Closed
from evolution.optimiser import Genome, SlowBreeder, Summary
from gamebots_client.play.modes import DEATHMATCH, GATHER
from gamebots_sim.maps.loading import DEFAULT_MAP, load_level
from gamebots_sim.modes.gather import require_plan
from neatbots.arenas.arena import Arena
from neatbots.fitness import ALWAYS_SCORED
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats
from neatbots.training.champion import ChampionTest
from neatbots.training.evaluators import Scored, make_evaluator
from neatbots.training.opponents import OpponentPool
from neatbots.training.optimisers import make_optimiser
from neatbots.training.scheduling import Partner, Schedule

log = logging.getLogger(__name__)

RIVALS = 5  # In deathmatch, the other roles meet this many of a population's best.


class Population:
    def __init__(self, config: Config, opponents: OpponentPool, arena: Arena) -> None:
        self.config, self.opponents, self.layout = config, opponents, config.layout()
        self.maps = {name: arena.find_map(name or DEFAULT_MAP) for name in config.maps()}
        for name in self.maps.values() if config.mode == GATHER else ():
            require_plan(load_level(name))
        self._closed = Closed(*config.closed_at(1))
        self.optimiser = make_optimiser(config, self._closed)
        self._generated = config.generated_maps() if config.mode != GATHER else []
        self._evaluator = make_evaluator(config, arena)
        self.test = ChampionTest(
            config, opponents.fixed[config.validation.against], self.maps.get(config.test_map), arena
        )
        self._sizes = [len(names) for names in config.layout().names()]
        self.copies = config.roles[config.role].copies if config.roles else 1
        self.ranked: list[Genome] = []  # These are the genomes that it scored last, the best first.

    @property
    def generation(self) -> int:
        return self.optimiser.generation

    def origin(self) -> dict[str, Any]:
        """What a bot file says of how the champion was made."""
        levels = self._generated if self.config.map is None else []
        return {"method": f"evolved by {self.config.population.optimiser}"} | (
            {"generated_levels": levels} if levels else {}
        )

    def restore(self, saved: Generation) -> None:
        if saved.layout.names() != self.config.layout().names():
            raise ValueError("its sensors or motors are not those of config.yaml; to change them, branch with --from")
        if (saved.mode, saved.role) != (self.config.mode, self.config.role):
            raise ValueError("its mode or roles are not those of config.yaml; to change them, branch with --from")
        self.optimiser.restore(saved.optimiser)
        self.ranked = saved.ranked()
        self.opponents.restore(saved.opponents)
        self.test.champion = saved.champion
        self._enter_next_stage()

    def _enter_next_stage(self) -> None:
        self._closed.inputs, self._closed.outputs = self.config.closed_at(self.optimiser.generation + 1)

    def breed_ahead(self) -> None:
        """Do now what the next generation would begin with."""
        if isinstance(self.optimiser, SlowBreeder):
            self.optimiser.breed()

    @property
    def teammate(self) -> Genome:
        """The other roles play beside its champion, since one generation's best may only have been lucky."""
        genome: Genome = self.test.champion.get("genome") or self.optimiser.ask()[0]
        return genome

    def as_partner(self) -> Partner:
        genomes = (self.ranked or self.optimiser.ask())[:RIVALS] if self.config.mode == DEATHMATCH else [self.teammate]
        return Partner(self.config.role, self.copies, self.layout, genomes)

    def play_generation(self, partners: Sequence[Partner] = ()) -> Generation:
        """In a game with teams it tests no champion, since that takes every role."""
        number = self.optimiser.generation + 1
        config = self.config.at_generation(number)
        schedule = Schedule(config, number, self.maps, self.opponents, generated=self._generated, partners=partners)
        scored = self._evaluator.score(self.optimiser, schedule)
        if scored.late_ticks:
            log.warning("generation %d: %d orders reached the server over a tick late", number, scored.late_ticks)
        self.optimiser.tell(scored.scores, config.fitness)
        self._enter_next_stage()
        state = self.optimiser.state()
        summary = config.population.kind.summarise(state)
        for played in scored.played:
            self.opponents.note_match(*played)
        self.opponents.note_generation(summary.genomes, config)
        self.ranked = summary.ranked()
        stats = {"generation": number} | self._stats(summary, scored)
        stats |= self.test.update(self.ranked, number) if config.mode == DEATHMATCH else {}
        stats = {name: round(value, 4) for name, value in stats.items()}
        team = config.mode, config.role, self.copies
        return Generation(number, config.layout(), state, stats, self.test.champion, self.opponents.state(), (), *team)

    def _stats(self, summary: Summary, scored: Scored) -> Stats:
        best = summary.ranked()[0]
        return {
            "best_fitness": best["scores"]["fitness"],
            "mean_fitness": fmean(scores["fitness"] for scores in scored.scores),
            "species": len(summary.species_sizes),
            "best_links": sum(link[3] for link in as_graph(best, *self._sizes)["links"]),
            "game_seconds": scored.game_seconds,
            "late_ticks": scored.late_ticks,
        } | {name: fmean(scores[name] for scores in scored.scores) for name in ALWAYS_SCORED}
