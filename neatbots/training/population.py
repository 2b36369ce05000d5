"""One population of a run, which in each generation gets genomes from its optimiser, plays them and reports back."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from evolution.fixed import as_graph
from evolution.optimiser import FindsConsensus, Genome, Summary
from neatbots.arenas.arena import Arena
from neatbots.fitness import ALWAYS_SCORED
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats
from neatbots.training.evaluators import Evaluator, Scored
from neatbots.training.opponents import OpponentPool
from neatbots.training.optimisers import make_optimiser
from neatbots.training.scheduling import Partner, Schedule

log = logging.getLogger(__name__)

RIVALS = 5  # In a game without teams, the other roles meet this many of a population's best.


class Trainee:
    """What a run trains and tests: one role's population, or the one network that is being refined."""

    def __init__(self, config: Config, opponents: OpponentPool, arena: Arena) -> None:
        self.config = config
        self.opponents = opponents
        self.layout = config.layout()
        # Configured name to the arena's.
        self.maps = {name: arena.find_map(name or config.game.default_map) for name in config.maps()}
        self.copies = config.roles[config.role].copies if config.roles else 1
        self.ranked: list[Genome] = []  # The genomes that were scored last, with the best first.
        # Gains a "genome" and a "generation" once there is a champion. "record" holds the totals of all its tests, and
        # is None before the first.
        self.champion: dict[str, Any] = {"record": None}

    def challengers(self) -> list[Genome]:
        """Return the genomes that might be the champion, with the likeliest first."""
        return self.ranked[: self.config.validation.candidates]


class Population(Trainee):
    """The genomes of one role, or of a run that has no roles."""

    def __init__(self, config: Config, opponents: OpponentPool, arena: Arena) -> None:
        super().__init__(config, opponents, arena)
        for name in self.maps.values():
            config.game.own_enemies(name)  # This refuses a level that the game cannot be played on.
        self._closed = config.closed_at(1)
        self._signal_counts = [len(side) for side in self.layout.names()]
        self._stage = config.stages_begun(1)
        self._neat = config.at_generation(1).neat
        self.optimiser = make_optimiser(config.at_generation(1), self._closed)
        self._generated = [] if config.game.own_maps else config.generated_maps()
        self._evaluator = Evaluator(arena)
        self._finish_scoring: Callable[[], Scored] | None = None  # Set while a generation is under way.

    @property
    def generation(self) -> int:
        """The number of generations that have been scored."""
        return self.optimiser.generation

    def origin(self) -> dict[str, Any]:
        """Return what a bot file should say about how the champion was made."""
        origin: dict[str, Any] = {"method": f"evolved by {self.config.population.optimiser}"}
        if self._generated and self.config.map is None:
            origin["generated_levels"] = self._generated
        return origin

    def restore(self, saved: Generation) -> None:
        """Continue from a saved generation. Raise ValueError if it does not match the configuration."""
        advice = "are not those of config.yaml; to change them, branch with `start_from=`"
        if saved.layout.names() != self.layout.names():
            raise ValueError(f"its sensors or motors {advice}")
        if (saved.mode, saved.role) != (self.config.mode, self.config.role):
            raise ValueError(f"its mode or roles {advice}")
        self.optimiser.restore(saved.optimiser)
        self.ranked = saved.ranked()
        self.opponents.restore(saved.opponents)
        self.champion = saved.champion
        self._enter_next_stage()

    def _enter_next_stage(self) -> None:
        stage = self.config.stages_begun(self.generation + 1)
        if stage != self._stage:
            self._stage = stage
            self._closed.become(self.config.closed_at(self.generation + 1))
            upcoming = self.config.at_generation(self.generation + 1)
            if upcoming.neat != self._neat:
                self._neat = upcoming.neat
                state = self.optimiser.state()
                self.optimiser = make_optimiser(upcoming, self._closed)
                self.optimiser.restore(state)

    def challengers(self) -> list[Genome]:
        """Return the genomes that might be the champion, with the likeliest first."""
        rules = self.config.validation
        if rules.consensus and isinstance(self.optimiser, FindsConsensus):
            return [*self.optimiser.consensuses(), *self.ranked][: rules.candidates]
        return super().challengers()

    def as_partner(self) -> Partner:
        """Return the genomes that the other roles play with or against.

        Teammates get the champion, since one generation's best may only have been lucky. Rivals get the latest best
        few.
        """
        if self.config.game.has_teams:
            genomes = [self.champion.get("genome") or self.optimiser.ask()[0]]
        else:
            genomes = (self.ranked or self.optimiser.ask())[:RIVALS]
        return Partner(self.config.role, self.copies, self.layout, genomes)

    def begin_generation(self, roles: Sequence[Partner] = ()) -> None:
        """Start the next generation, with or against the other `roles`, unless it is under way."""
        if self._finish_scoring is None:
            number = self.generation + 1
            config = self.config.at_generation(number)
            partners = [one for one in roles if one.role != config.role]
            schedule = Schedule(config, number, self.maps, self.opponents, generated=self._generated, partners=partners)
            self._finish_scoring = self._evaluator.begin(self.optimiser, schedule)

    def play_generation(self, roles: Sequence[Partner] = ()) -> Generation:
        """Play and score one generation, with or against the other `roles`. The champion is not yet tested."""
        number = self.generation + 1
        config = self.config.at_generation(number)
        self.begin_generation(roles)
        assert self._finish_scoring is not None
        scored = self._finish_scoring()
        self._finish_scoring = None
        if scored.late_ticks:
            log.warning("generation %d: %d orders reached the server over a tick late", number, scored.late_ticks)
        self.optimiser.tell(scored.scores, config.fitness)
        self._enter_next_stage()
        state = self.optimiser.state()
        summary = config.population.kind.summarise(state)
        for match, result, genomes in scored.played:
            self.opponents.note_match(result, genomes, [seat.name for seat in match.seats[genomes:]])
        self.opponents.note_generation(summary.genomes, config)
        self.ranked = summary.ranked()
        stats = self._stats(summary, scored)
        played = Generation(number, self.layout, state, stats, self.champion, self.opponents.state())
        return replace(played, mode=config.mode, role=config.role, copies=self.copies)

    def _stats(self, summary: Summary, scored: Scored) -> Stats:
        best = self.ranked[0]
        links = as_graph(best, *self._signal_counts)["links"]
        stats = {
            "generation": self.generation,
            "best_fitness": best["scores"]["fitness"],
            "mean_fitness": fmean([scores["fitness"] for scores in scored.scores]),
            "species": len(summary.species_sizes),
            "best_links": sum(enabled for *_, enabled in links),
            "game_seconds": scored.game_seconds,
            "late_ticks": scored.late_ticks,
        } | {name: fmean([scores[name] for scores in scored.scores]) for name in ALWAYS_SCORED}
        return {name: round(value, 4) for name, value in stats.items()}
