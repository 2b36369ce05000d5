"""The training loop: ask, play, tell, test, save."""

import gc
import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePath
from statistics import fmean
from typing import NamedTuple

from evolution.fixed import as_graph
from evolution.optimiser import Genome
from gamebots_client.errors import ConnectionLost, ServerFull, TimedOut
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots import __version__
from neatbots.arenas.arena import Arena, open_arena
from neatbots.arenas.journal import Journal
from neatbots.arenas.workers import COLLECT_AFTER
from neatbots.config.schema import Config
from neatbots.storage.bots import Bot, load_bot
from neatbots.storage.files import checking
from neatbots.storage.generations import Generation, Stats
from neatbots.storage.run_folder import RunFolder
from neatbots.training import champion
from neatbots.training.branching import inherit
from neatbots.training.evaluators import Scored, score_population
from neatbots.training.monitor import Monitor
from neatbots.training.optimisers import make_optimiser
from neatbots.training.scheduling import ARCHIVE, Schedule

__all__ = ["Outcome", "train"]

log = logging.getLogger(__name__)

MOST_SPOILED = 5  # continuous matches in a row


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
    folder = RunFolder(run)
    folder.check_config(config)
    names = {name for phase in config.phases() for name in phase.session.opponents} - {ARCHIVE}
    opponents = {name: load_bot(name) for name in names | {config.validation.against}}
    ancestors = inherit(start_from, config) if start_from and not folder.generation_numbers() else []
    with (
        folder.locked(),
        closing(open_arena(servers, config.maps(), workers, cluster=cluster, session=config.session)) as arena,
    ):
        folder.check_config(config)  # again, now that nobody else can be writing
        trainer = Trainer(config, folder, arena, opponents)
        if not trainer.resume() and start_from:
            trainer.optimiser.start_from(ancestors or inherit(start_from, config))
        folder.write_config(config)
        monitor = monitor or Monitor()
        monitor.begin(trainer.stats, config.generations, arena.health)
        on_progress(trainer.stats)
        thresholds = gc.get_threshold()
        gc.set_threshold(COLLECT_AFTER)
        try:
            while trainer.optimiser.generation < config.generations:
                monitor.note(trainer.play_generation())
                monitor.save(run)
                on_progress(trainer.stats)
        finally:
            gc.set_threshold(*thresholds)
        return Outcome(trainer.champion_bot(), trainer.stats)


class Trainer:
    def __init__(self, config: Config, folder: RunFolder, arena: Arena, opponents: dict[str, Bot]) -> None:
        self._config, self._folder, self._opponents = config, folder, opponents
        self._journal = Journal(arena, folder.path / "unfinished.json")
        self._arena: Arena = arena if arena.simulated else self._journal  # in process, playing again costs less
        self._room = MAX_PLAYERS
        self._maps = {name: arena.find_map(name) for name in config.maps()}
        self.optimiser = make_optimiser(config)
        self._sizes = [len(names) for names in config.layout().names()]
        self.stats: list[Stats] = []
        self._champion: champion.Champion = {"record": None}

    def resume(self) -> bool:
        saved = self._folder.newest_generation(repair=True)
        if saved is None:
            return False
        with checking(self._folder.generation_file(saved.generation)):
            if saved.layout.names() != self._config.layout().names():
                raise ValueError(
                    "its sensors or motors are not those of config.yaml; to change them, branch with --from"
                )
            self.optimiser.restore(saved.optimiser)
        self._champion, self.stats = saved.champion, self._folder.read_stats()
        self._write_summaries()
        return True

    def play_generation(self) -> list[Genome]:
        """Returns its scored genomes, the best first."""
        number = self.optimiser.generation + 1
        scored = self._score_generation(number)
        if scored.late_ticks:
            log.warning("generation %d: %d orders reached the server over a tick late", number, scored.late_ticks)
        self.optimiser.tell(scored.scores, self._config.at_generation(number).fitness)
        state = self.optimiser.state()
        ranked = sorted(state["genomes"], key=lambda genome: -genome["scores"]["fitness"])
        stats = {
            "generation": number,
            "best_fitness": ranked[0]["scores"]["fitness"],
            "mean_fitness": fmean(scores["fitness"] for scores in scored.scores),
            "species": len(state.get("species", [ranked])),
            "best_links": sum(link[3] for link in as_graph(ranked[0], *self._sizes)["links"]),
            "game_seconds": scored.game_seconds,
            "late_ticks": scored.late_ticks,
        } | {name: fmean(scores[name] for scores in scored.scores) for name in ("frags", "deaths", "shots", "accuracy")}
        stats |= self._test_champion(ranked, number)
        stats = {name: round(value, 4) for name, value in stats.items()}
        self._folder.write_generation(Generation(number, self._config.layout(), state, stats, self._champion))
        self._journal.clear()
        self.stats.append(stats)
        self._write_summaries()
        return ranked

    def _score_generation(self, number: int) -> Scored:
        config, spoiled = self._config.at_generation(number), 0
        while True:
            schedule = Schedule(config, number, self._maps, self._opponents, self.optimiser.archived(), self._room)
            try:
                return score_population(self.optimiser, schedule, self._arena)
            except ServerFull as full:
                smaller = replace(schedule, room=full.room)
                if full.room >= self._room or smaller.room_for_genomes < 1 or config.population.optimiser == "rtneat":
                    raise
                self._room = full.room
                log.warning("%s. Until then, matches have %d genomes", full, smaller.room_for_genomes)
            except (ConnectionLost, TimedOut) as fault:
                # Separate matches are played again by the arena. A continuous one starts over, with the genomes it has.
                spoiled += 1
                if config.population.optimiser != "rtneat" or spoiled > MOST_SPOILED:
                    raise
                log.warning("%s. Starting the match again", str(fault).rstrip("?."))

    def _test_champion(self, ranked: list[Genome], number: int) -> Stats:
        rules, stats = self._config.validation, {}
        testing = rules.every and (self._arena.simulated or rules.on_server)
        if testing and (number % rules.every == 0 or number == 1):
            venue = self._opponents[rules.against], self._maps[self._config.test_map], self._arena
            self._champion, record = champion.contest(
                self._champion, ranked[: rules.candidates], number, self._config, *venue
            )
            stats = {
                "test_frag_ratio": champion.frag_ratio(record),
                "test_frags_per_death": champion.frags_per_death(record),
            }
        elif not testing or number < rules.every or self._champion["record"] is None:
            self._champion = champion.untested(ranked[0], number)
        return stats | {"champion_generation": self._champion["generation"]}

    def champion_bot(self) -> Bot:
        origin = {"neatbots": __version__, "run": self._folder.name, "seed": self._config.seed}
        origin |= {"map": PurePath(self._maps[self._config.map]).name, "generation": self._champion["generation"]}
        origin |= {"tested_against": self._config.validation.against, "record": self._champion["record"]}
        return Bot(self._folder.name, self._config.layout().describe(self._champion["genome"]), origin)

    def _write_summaries(self) -> None:
        self._folder.write_champion(self.champion_bot())
        self._folder.write_stats(self.stats)
