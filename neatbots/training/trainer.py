"""The training loop: it has each population play its generation, and saves them together in the run folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from evolution.optimiser import Genome
from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import DEATHMATCH
from neatbots import __version__
from neatbots.arenas.arena import Arena
from neatbots.arenas.caching import CachingArena
from neatbots.arenas.simulator import SimArena
from neatbots.arenas.workers import collecting_rarely, stop_unguarded_script
from neatbots.errors import NeatbotsError
from neatbots.files.path_names import name_of
from neatbots.files.writing import checking
from neatbots.players.bot_files import Bot
from neatbots.runs.config.schema import Config
from neatbots.runs.config.staging import for_branching
from neatbots.runs.generations import Generation, Stats
from neatbots.runs.inputs import keep_inputs
from neatbots.runs.provenance import read_provenance, write_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.run_start import write_start
from neatbots.training.branching import inherit
from neatbots.training.continuity import check_source, continued, source_name
from neatbots.training.levels import arena_for_run, has_simulators_levels
from neatbots.training.monitor import Monitor
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Population
from neatbots.training.refining.starting import check_refinement, source_bot
from neatbots.training.team_champion import TeamTest, team_of

if TYPE_CHECKING:
    from neatbots.training.refining.refiner import Refiner


class TrainingResult(NamedTuple):
    champion: Bot
    stats: list[Stats]


def train(
    config: Config,
    run: Path,
    *,
    start_from: str | None = None,
    workers: int | None = None,
    servers: Sequence[str] = (),
    cluster: str | None = None,
    monitor: Monitor | None = None,
    on_progress: Callable[[list[Stats]], None] = lambda stats: None,
) -> TrainingResult:
    """Train until `config.generations`, going on from what `run` holds.

    `on_progress` gets all rows of statistics so far: once before the first match, and after each generation.
    """
    stop_unguarded_script(workers)
    folder = RunFolder(run)
    config = continued(folder, for_branching(config) if start_from else config)
    if config.refinement.after != 0:  # Refinement knows its one bot by its content.
        check_source(folder, start_from)
    opponents = load_opponents(config)
    check_refinement(config, bool(servers or cluster))
    # What the run starts from is read first, so that a mistake in it leaves no folder behind.
    ancestors = None if folder.generation_numbers() else _ancestors(start_from, config)
    with collecting_rarely(), folder.locked(), arena_for_run(folder, config, servers, workers, cluster) as arena:
        config = continued(folder, config)  # It is checked again, now that nobody else can be writing.
        start = folder.start()
        if not folder.generation_numbers():
            start.source = source_name(start_from)
            if has_simulators_levels(config) and not arena.simulated:
                start.server_map = arena.find_map(None)
                config = config.model_copy(update={"map": start.server_map})
        trainer = Trainer(config, folder, arena, opponents)
        if not trainer.resume():
            trainer.start_from(ancestors or _ancestors(start_from, config))
        write_start(run, start)
        folder.write_config(config)
        trainer.record_inputs()
        monitor = monitor or Monitor()
        monitor.begin(trainer.stats, config, arena.health)
        monitor.payoffs = trainer.league_payoffs
        on_progress(trainer.stats)
        while trainer.generation < config.generations:
            monitor.note(trainer.play_generation())
            monitor.payoffs = trainer.league_payoffs
            monitor.save(run)
            on_progress(trainer.stats)
        return TrainingResult(trainer.champion_bot(), trainer.stats)


def _ancestors(start_from: str | None, config: Config) -> list[list[Genome]] | Bot:
    if config.refinement.after == 0:
        return source_bot(start_from, config)
    return [inherit(start_from, one) for one in config.populations()] if start_from else []


def load_opponents(config: Config) -> list[OpponentPool]:
    """A pool for each population, with every bot that its stages, its league or its champion's test will play."""
    league = config.refinement.opponents * (config.refinement.after is not None)
    return [
        OpponentPool.of(
            [name for phase in one.phases() for name in (*phase.session.opponents, *phase.session.allies)]
            + [*league, one.validation.against]
        )
        for one in config.populations()
    ]


class Trainer:
    """The run's statistics and its champion are those of its first population."""

    def __init__(self, config: Config, folder: RunFolder, arena: Arena, opponents: Sequence[OpponentPool]) -> None:
        self._config, self._folder, self._arena = config, folder, arena
        self._journal = CachingArena(arena, folder.path / "unfinished.json")
        if not arena.simulated:  # In the simulator, playing a match again costs less than keeping its result.
            arena = self._journal
        self.populations = [Population(one, pool, arena) for one, pool in zip(config.populations(), opponents)]
        self._team_test = None if config.mode == DEATHMATCH else TeamTest(self.populations, arena)
        self._refiner: Refiner | None = None  # Once there is one, it has taken the populations' place.
        self.stats: list[Stats] = []
        self.league_payoffs: dict[str, dict[str, float]] = {}

    def _begin_refining(self) -> "Refiner":
        from neatbots.training.refining.refiner import Refiner  # It loads JAX.

        assert isinstance(self._arena, SimArena)
        self._refiner = Refiner(self._config, self.populations[0].opponents, self._arena)
        return self._refiner

    def start_from(self, ancestors: list[list[Genome]] | Bot) -> None:
        if isinstance(ancestors, Bot):
            self._begin_refining().start_from(ancestors)
        else:
            for population, genomes in zip(self.populations, ancestors):
                population.optimiser.start_from(genomes)

    @property
    def generation(self) -> int:
        return (self._refiner or self.populations[0]).generation

    def resume(self) -> bool:
        saved = self._folder.newest_generation(repair=True)
        self._folder.protect_champion(saved.generation if saved else -1, self._config.seed)
        if saved is None:
            return False
        with checking(self._folder.generation_file(saved.generation)):
            if len(saved.populations()) != len(self.populations):
                raise ValueError("it does not have as many populations as config.yaml")
            if saved.is_refined != self._config.is_refined_at(saved.generation):
                raise ValueError("config.yaml has refinement begin in another generation")
            searches: list[Any] = [self._begin_refining()] if saved.is_refined else self.populations
            for search, part in zip(searches, saved.populations()):
                search.restore(part)
        self.stats, self.league_payoffs = self._folder.read_stats(), saved.league_payoffs
        self._write_summaries()
        return True

    def record_inputs(self) -> None:
        """Write down what the run is made from, with copies of the user's maps and opponents."""
        run, record = self._folder.path, keep_inputs(self._config, self._folder.path)
        if self.generation:
            earlier = read_provenance(run)
            record.from_release = earlier is None or earlier.from_release
            record.plugins = (earlier.plugins if earlier else {}) | record.plugins
        write_provenance(run, record)
        digests = sorted(
            [one.digest for one in record.inputs.values()] + [one.digest for one in record.plugins.values()]
        )
        self._journal.context = " ".join([__version__, *digests])

    def play_generation(self) -> list[Genome]:
        """Returns the first population's scored genomes, the best first."""
        if self._refiner is None and self._config.is_refined_at(self.generation + 1):
            evolved = self.champion_bot()
            origin = {key: value for key, value in evolved.origin.items() if key != "run"}
            self._begin_refining().start_from(replace(evolved, origin=origin))
        was_tested = self.populations[0].test.champion["record"] is not None
        first, *others = [self._refiner.play_generation()] if self._refiner else self._evolve()
        self.league_payoffs = first.league_payoffs
        self._folder.write_generation(replace(first, others=tuple(others)), self._run_while_breeding)
        self._journal.clear()
        self.stats.append(first.stats)
        if was_tested and not (self._arena.simulated or self._config.validation.on_server):
            self._folder.keep_champion()  # With no tests on a server, a genome that may only be lucky takes its place.
        self._write_summaries()
        ranked: list[Genome] = first.ranked()
        return ranked

    def _evolve(self) -> list[Generation]:
        partners = [population.as_partner() for population in self.populations if self._config.roles]
        played = [
            population.play_generation(partners[:number] + partners[number + 1 :])
            for number, population in enumerate(self.populations)
        ]
        played = self._team_test.crown(played) if self._team_test else played
        totals = {name: sum(one.stats[name] for one in played) for name in ("game_seconds", "late_ticks")}
        return [replace(played[0], stats=played[0].stats | totals), *played[1:]]

    def _run_while_breeding(self, job: Callable[[], bytes]) -> bytes:
        breeds = self.generation < self._config.generations and not self._config.is_refined_at(self.generation + 1)
        if isinstance(self._arena, SimArena) and breeds:
            return self._arena.run_aside(job, self._breed)
        return job()

    def _breed(self) -> None:
        for population in self.populations:
            population.breed_ahead()

    def champion_bot(self) -> Bot:
        first = self._refiner or self.populations[0]
        config, champion = first.config, first.test.champion
        origin = {"neatbots": __version__, "run": self._folder.name, "seed": config.seed}
        origin |= {"map": PurePath(first.maps[config.round_maps()[0]]).name, "generation": champion["generation"]}
        origin |= {"tested_against": name_of(config.validation.against), "record": champion["record"]}
        if config.validation.map:
            origin["tested_on"] = PurePath(config.validation.map).name
        run = self._folder.path
        if self._refiner:
            return Bot(self._folder.name, first.layout.describe(champion["genome"]), origin | first.origin(), run=run)
        team = team_of(self.populations, [one.test.champion["genome"] for one in self.populations], self._folder.name)
        return replace(team, origin=origin | first.origin(), run=run)

    def _write_summaries(self) -> None:
        try:
            self._folder.write_champion(self.champion_bot())
        except NeatbotsError as error:
            warn_once(
                f"{error}. Training goes on; if the file is still out of date at the end, run the same command again"
            )
        self._folder.write_stats(self.stats)
