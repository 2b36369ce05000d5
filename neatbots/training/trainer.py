"""The training loop, which plays each population's generation and saves them together in the run folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from neat.reporting import BaseReporter

from evolution.neat_python import CallsReporters
from evolution.optimiser import Genome
from gamebots_client.play.guards import warn_once
from neatbots import __version__
from neatbots.arenas.arena import Arena
from neatbots.arenas.caching import CachingArena
from neatbots.arenas.simulator import SimArena
from neatbots.arenas.workers import collecting_rarely, stop_unguarded_script
from neatbots.errors import BadInput, NeatbotsError
from neatbots.files.path_names import name_of
from neatbots.files.writing import checking
from neatbots.players.bot_files import Bot
from neatbots.progress import Meter
from neatbots.runs.config.schema import Config
from neatbots.runs.config.staging import for_branching
from neatbots.runs.generations import Generation, Stats
from neatbots.runs.inputs import keep_inputs
from neatbots.runs.provenance import read_provenance, write_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.run_start import write_start
from neatbots.training.branching import Source, inherit
from neatbots.training.champion import ChampionTest, bot_of
from neatbots.training.continuity import check_source, continued, source_name
from neatbots.training.levels import arena_for_run, has_simulators_levels
from neatbots.training.monitor import Monitor
from neatbots.training.on_server import announce_training
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Population
from neatbots.training.refining.starting import check_refinement, source_bot

if TYPE_CHECKING:
    from neatbots.training.refining.refiner import Refiner

UNFINISHED = "unfinished-matches"  # On a server, this folder caches the finished matches of the current generation.


class Trained(NamedTuple):
    """The outcome of training: the champion, and a row of statistics for each generation."""

    champion: Bot
    stats: list[Stats]


def train(
    config: Config,
    run: Path,
    *,
    start_from: Source | None = None,
    workers: int | None = None,
    servers: Sequence[str] = (),
    cluster: str | None = None,
    reporters: Sequence[BaseReporter] = (),
    on_progress: Callable[[Monitor], object] = lambda monitor: None,
    should_stop: Callable[[int], bool] = lambda generation: False,
    on_server_match: Callable[[Meter], None] = lambda matches: None,
) -> Trained:
    """Train until `config.generations`, resuming from whatever the folder `run` holds.

    `on_progress` is called before the first match and after each generation. `should_stop` is then called with that
    generation's number. Everything has been saved by then, so nothing is lost if either raises. `on_server_match` is
    called with the count of matches as each one on a server ends.
    """
    stop_unguarded_script(workers)
    folder = RunFolder(run)
    config = continued(folder, for_branching(config) if start_from else config)
    if config.refinement.after != 0:  # A run that only refines identifies its source by digest instead.
        check_source(folder, start_from)
    opponents = load_opponents(config)
    check_refinement(config, bool(servers or cluster))
    # What the run starts from is read first, so that a mistake in it leaves no folder behind.
    ancestors = None if folder.generation_numbers() else _ancestors(start_from, config)
    workload = announce_training(config, max(folder.generation_numbers(), default=0), servers)
    matches = Meter("match", None, on_server_match)

    def count_match() -> None:
        # A server with little room splits matches, which makes more of them.
        matches.set_total(0, max(workload.matches, matches.done + 1))
        matches.advance()
        trainer.monitor.matches = str(matches)

    with (
        collecting_rarely(),
        folder.locked(),
        arena_for_run(folder, config, servers, workers, cluster, count_match) as arena,
    ):
        config = continued(folder, config)  # Check again, since with the lock held nobody else can be writing.
        start = folder.start()
        if not folder.generation_numbers():
            start.source = source_name(start_from)
            if has_simulators_levels(config) and not arena.simulated:
                start.server_map = arena.find_map(None)
                config = config.model_copy(update={"map": start.server_map})
        trainer = Trainer(config, folder, arena, opponents, reporters)
        if not trainer.resume():
            trainer.start_from(ancestors or _ancestors(start_from, config))
        write_start(run, start)
        folder.write_config(config)
        trainer.record_inputs()
        matches.set_total(0, workload.matches)
        if workload.matches:
            trainer.monitor.matches = str(matches)
        on_progress(trainer.monitor)
        while trainer.generation < config.generations:
            trainer.play_generation()
            on_progress(trainer.monitor)
            if should_stop(trainer.generation):
                break
        return Trained(trainer.champion_bot(), trainer.stats)


def _ancestors(start_from: Source | None, config: Config) -> list[list[Genome]] | Bot:
    if config.refinement.after == 0:
        return source_bot(start_from, config)
    return [inherit(start_from, one) for one in config.populations()] if start_from else []


def load_opponents(config: Config) -> list[OpponentPool]:
    """Return a pool for each population, with every bot that its stages, league or champion's test will play."""
    league = [] if config.refinement.after is None else config.refinement.opponents
    pools = []
    for one in config.populations():
        names = [name for phase in one.phases() for name in phase.session.other_players()]
        pools.append(OpponentPool.of([*names, *league, one.validation.against]))
    return pools


class Trainer:
    """Plays and saves a run's generations. The statistics and the reporters follow the first population."""

    def __init__(
        self,
        config: Config,
        folder: RunFolder,
        arena: Arena,
        opponents: Sequence[OpponentPool],
        reporters: Sequence[BaseReporter] = (),
    ) -> None:
        self._config = config
        self._folder = folder
        self._arena = arena
        self._cache = CachingArena(arena, folder.path / UNFINISHED)
        if not arena.simulated:  # In the simulator, playing a match again costs less than keeping its result.
            arena = self._cache
        self._populations = [Population(one, pool, arena) for one, pool in zip(config.populations(), opponents)]
        self._teams = [self._populations] if config.game.has_teams else [[one] for one in self._populations]
        self._tests = [ChampionTest(team, arena) for team in self._teams]
        self._refiner: Refiner | None = None  # Once set, it replaces the populations.
        self.stats: list[Stats] = []
        self.monitor = Monitor(folder.path, config, [])
        self.monitor.health = arena.health
        self.monitor.compares_scores = self._tests[0].compares_scores
        self._reporters = reporters
        self._reporting = self._optimiser_for_reporters() if reporters else None

    def _optimiser_for_reporters(self) -> CallsReporters:
        optimiser = self._populations[0].optimiser
        only_refines = self._config.is_refined_at(1)
        if only_refines or not isinstance(optimiser, CallsReporters):
            method = "gradients" if only_refines else self._config.population.optimiser
            raise BadInput(
                "`reporters=` are neat-python's, so they need the optimiser neat or rtneat, and this run uses "
                f"{method}. `on_generation=` works with any"
            )
        return optimiser

    @property
    def _trainees(self) -> "Sequence[Population | Refiner]":
        return [self._refiner] if self._refiner else self._populations

    @property
    def generation(self) -> int:
        """The number of generations that have been played."""
        return self._trainees[0].generation

    def _begin_refining(self) -> "Refiner":
        from neatbots.training.refining.refiner import Refiner  # It loads JAX.

        assert isinstance(self._arena, SimArena)
        self._refiner = Refiner(self._config, self._populations[0].opponents, self._arena)
        return self._refiner

    def start_from(self, ancestors: list[list[Genome]] | Bot) -> None:
        """Begin a run from each population's inherited genomes, if any, or from a bot that is to be refined."""
        if isinstance(ancestors, Bot):
            self._begin_refining().start_from(ancestors)
        else:
            for population, genomes in zip(self._populations, ancestors):
                population.optimiser.start_from(genomes)

    def resume(self) -> bool:
        """Restore the newest intact generation in the folder, and return False if there is none."""
        saved = self._folder.newest_generation(repair=True)
        self._folder.protect_champion(saved.generation if saved else -1, self._config.seed)
        if saved is None:
            return False
        with checking(self._folder.generation_file(saved.generation)):
            if len(saved.populations()) != len(self._populations):
                raise ValueError("it does not have as many populations as config.yaml")
            if saved.is_refined != self._config.is_refined_at(saved.generation):
                raise ValueError("config.yaml has refinement begin in another generation")
            if saved.is_refined:
                self._begin_refining()
            for trainee, part in zip(self._trainees, saved.populations()):
                trainee.restore(part)
        self.stats = self._folder.read_stats()
        self.monitor.stats = [dict(row) for row in self.stats]
        self.monitor.show(saved)
        self._write_summaries()
        return True

    def record_inputs(self) -> None:
        """Record what the run is made from, and keep copies of the user's maps and opponents in its folder."""
        run = self._folder.path
        record = keep_inputs(self._config, run)
        if self.generation:
            earlier = read_provenance(run)
            record.plugins = (earlier.plugins if earlier else {}) | record.plugins
        write_provenance(run, record)
        digests = [one.digest for one in record.inputs.values()] + [one.digest for one in record.plugins.values()]
        self._cache.context = " ".join([__version__, *sorted(digests)])

    def play_generation(self) -> None:
        """Play the next generation, and save it."""
        if self._refiner is None and self._config.is_refined_at(self.generation + 1):
            evolved = self.champion_bot()
            del evolved.origin["run"]
            self._begin_refining().start_from(evolved)
        reporting = None if self._refiner else self._reporting
        if reporting:
            for reporter in self._reporters:
                reporter.start_generation(self.generation + 1)
        was_tested = self._populations[0].champion["record"] is not None
        played = self._refiner.play_generation() if self._refiner else self._evolve()
        self._keep_workers_busy()
        self._folder.write_generation(played)
        self._cache.clear()
        self.stats.append(played.stats)
        if was_tested and not (self._arena.simulated or self._config.validation.on_server):
            self._folder.keep_champion()  # Back it up, since an untested genome is about to replace it.
        self._write_summaries()
        self.monitor.stats.append(dict(played.stats))
        self.monitor.show(played)
        self.monitor.time_generation()
        self.monitor.save()
        if reporting:
            reporting.call_reporters(self._reporters, played.optimiser)

    def _evolve(self) -> Generation:
        self._begin_generation()
        tested = []
        for team, test in zip(self._teams, self._tests):
            played = [population.play_generation() for population in team]
            test_stats = test.update(played[0].generation)
            for population, one in zip(team, played):
                tested.append(replace(one, stats=one.stats | test_stats, champion=population.champion))
        totals = {name: sum(one.stats[name] for one in tested) for name in ("game_seconds", "late_ticks")}
        first, *others = tested
        return replace(first, stats=first.stats | totals, others=tuple(others))

    def _begin_generation(self) -> None:
        roles = [population.as_partner() for population in self._populations] if self._config.roles else []
        for population in self._populations:
            population.begin_generation(roles)

    def _keep_workers_busy(self) -> None:
        """Give any workers the next generation's matches, which they play while this one is saved."""
        goes_on = self.generation < self._config.generations and not self._config.is_refined_at(self.generation + 1)
        if goes_on and isinstance(self._arena, SimArena) and self._arena.has_helpers:
            self._begin_generation()

    def champion_bot(self) -> Bot:
        """Return the present champion as a bot, with a record of how it was made."""
        first = self._trainees[0]
        config = first.config
        origin = {
            "neatbots": __version__,
            "run": self._folder.name,
            "seed": config.seed,
            "map": PurePath(first.maps[config.round_maps()[0]]).name,
            "generation": first.champion["generation"],
            "tested_against": name_of(config.validation.against),
            "record": first.champion["record"],
        }
        if config.validation.map:
            origin["tested_on"] = PurePath(config.validation.map).name
        bot = bot_of(self._trainees, [one.champion["genome"] for one in self._trainees], self._folder.name)
        return replace(bot, origin=origin | first.origin(), run=self._folder.path)

    def _write_summaries(self) -> None:
        try:
            self._folder.write_champion(self.champion_bot())
        except NeatbotsError as error:
            warn_once(f"{error}. Training goes on; if the file is still out of date at the end, resume the run")
        self._folder.write_stats(self.stats)
