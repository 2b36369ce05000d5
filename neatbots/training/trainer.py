"""The training loop: it has each population play its generation, and saves them together in the run folder."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from evolution.optimiser import Genome
from gamebots_client.play.guards import warn_once
from neatbots import __version__
from neatbots.arenas.arena import Arena, open_arena
from neatbots.arenas.journal import Journal
from neatbots.arenas.simulator import SimArena
from neatbots.arenas.workers import collecting_rarely, stop_unguarded_script
from neatbots.config.schema import Config
from neatbots.errors import NeatbotsError
from neatbots.storage.bots import Bot
from neatbots.storage.files import checking
from neatbots.storage.generations import Stats
from neatbots.storage.inputs import keep_inputs
from neatbots.storage.provenance import read_provenance, write_provenance
from neatbots.storage.run_folder import RunFolder
from neatbots.training.branching import inherit
from neatbots.training.continuity import continued
from neatbots.training.monitor import Monitor
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Population

__all__ = ["Outcome", "train"]


class Outcome(NamedTuple):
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
) -> Outcome:
    """Train until `config.generations`, going on from what `run` holds.

    `on_progress` gets all rows of statistics so far: once before the first match, and after each generation.
    """
    stop_unguarded_script(workers)
    folder = RunFolder(run)
    config = continued(folder, config)
    opponents = load_opponents(config)
    ancestors = inherit(start_from, config) if start_from and not folder.generation_numbers() else []
    with (
        collecting_rarely(),
        folder.locked(),
        closing(open_arena(servers, config.maps(), workers, cluster=cluster, session=config.session)) as arena,
    ):
        continued(folder, config)  # It is checked again, now that nobody else can be writing.
        trainer = Trainer(config, folder, arena, opponents)
        if not trainer.resume() and start_from:
            trainer.populations[0].optimiser.start_from(ancestors or inherit(start_from, config))
        folder.write_config(config)
        trainer.record_inputs()
        monitor = monitor or Monitor()
        monitor.begin(trainer.stats, config.generations, arena.health)
        on_progress(trainer.stats)
        while trainer.generation < config.generations:
            monitor.note(trainer.play_generation())
            monitor.save(run)
            on_progress(trainer.stats)
        return Outcome(trainer.champion_bot(), trainer.stats)


def load_opponents(config: Config) -> list[OpponentPool]:
    """A pool for each population, with every bot that any of its stages or its champion's test will play."""
    return [
        OpponentPool.of([*[name for phase in one.phases() for name in phase.session.opponents], one.validation.against])
        for one in config.populations()
    ]


class Trainer:
    """The run's statistics and its champion are those of its first population."""

    def __init__(self, config: Config, folder: RunFolder, arena: Arena, opponents: Sequence[OpponentPool]) -> None:
        self._config, self._folder, self._arena = config, folder, arena
        self._journal = Journal(arena, folder.path / "unfinished.json")
        if not arena.simulated:  # In the simulator, playing a match again costs less than keeping its result.
            arena = self._journal
        self.populations = [Population(one, pool, arena) for one, pool in zip(config.populations(), opponents)]
        self.stats: list[Stats] = []

    @property
    def generation(self) -> int:
        return self.populations[0].optimiser.generation

    def resume(self) -> bool:
        saved = self._folder.newest_generation(repair=True)
        self._folder.protect_champion(saved.generation if saved else -1, self._config.seed)
        if saved is None:
            return False
        with checking(self._folder.generation_file(saved.generation)):
            if len(saved.populations()) != len(self.populations):
                raise ValueError("it does not have as many populations as config.yaml")
            for population, part in zip(self.populations, saved.populations()):
                population.restore(part)
        self.stats = self._folder.read_stats()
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
        first, *others = [population.play_generation() for population in self.populations]
        self._folder.write_generation(replace(first, others=tuple(others)), self._run_while_breeding)
        self._journal.clear()
        self.stats.append(first.stats)
        self._write_summaries()
        return first.ranked()

    def _run_while_breeding(self, job: Callable[[], bytes]) -> bytes:
        if isinstance(self._arena, SimArena) and self.generation < self._config.generations:
            return self._arena.run_aside(job, self._breed)
        return job()

    def _breed(self) -> None:
        for population in self.populations:
            population.breed_ahead()

    def champion_bot(self) -> Bot:
        first = self.populations[0]
        config, champion = first.config, first.test.champion
        origin = {"neatbots": __version__, "run": self._folder.name, "seed": config.seed}
        origin |= {"map": PurePath(first.maps[config.map]).name, "generation": champion["generation"]}
        origin |= {"tested_against": config.validation.against, "record": champion["record"]}
        return Bot(self._folder.name, config.layout().describe(champion["genome"]), origin)

    def _write_summaries(self) -> None:
        try:
            self._folder.write_champion(self.champion_bot())
        except NeatbotsError as error:
            warn_once(
                f"{error}. Training goes on; if the file is still out of date at the end, run the same command again"
            )
        self._folder.write_stats(self.stats)
