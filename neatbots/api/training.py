"""Evolving a population, refining a bot by gradients, and measuring how fast training runs."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from neat.reporting import BaseReporter

from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.loading import DEFAULT_MAP
from neatbots.api.arguments import ONE_OR_MORE, BotLike, PathLike, Plugins, Settings, Workers, checked
from neatbots.api.evaluation import EvaluationResult, result_of
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerList, recording_traffic
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation import playing
from neatbots.evaluation.speed import Speed, measure_speed
from neatbots.players.bot_files import Bot, built_in_bots
from neatbots.progress import Meter, progress_meter
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import plain_settings, preset_names
from neatbots.runs.config.references import Reference
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation, Stats
from neatbots.runs.paths import resolve_config
from neatbots.runs.provenance import is_there
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp_call
from neatbots.training import trainer
from neatbots.training.branching import Source
from neatbots.training.champion import validation_settings
from neatbots.training.monitor import Monitor
from neatbots.training.planning import RunRequest, plan_refinement, plan_training

log = logging.getLogger(__name__)

FINAL_SECONDS = 300.0  # The matches of a champion's closing evaluation are this long.


class TrainingResult(StampedResult):
    """A run as `train` or `refine` left it. It unpacks into `champion, stats`.

    Attributes:
        run: The run's folder. `load_run` reads any of its generations.
        champion: The best bot by the run's tests, as in champion.json.
        stats: A row for each generation, with those of earlier calls, as in stats.csv.
        config: The configuration that it was trained with.
        servers: Where this call's matches were played. It is empty for the simulator.
    """

    run: Path
    champion: Bot
    stats: list[Stats]
    config: Config
    servers: tuple[str, ...]
    _workers: int | None = field(compare=False)

    @property
    def rows(self) -> list[Stats]:
        return self.stats

    @property
    def generations(self) -> int:
        """How many generations the run has. It is under `config.generations` if `on_generation` stopped it."""
        return int(self.stats[-1]["generation"])

    @cached_property
    def evaluation(self) -> EvaluationResult | None:
        """How the champion does in new matches, since the record that made it the champion is flattered by luck.

        They are played when this is first read. It is None after training on a server, or if the tests are off.
        """
        if self.servers or not self.config.validation.every:
            return None
        settings = validation_settings(self.config)
        settings = replace(settings, matches=self.config.game.final_matches, seconds=FINAL_SECONDS)
        names = {"bot": self.bot_name, "against": self.config.validation.against}
        players = self.champion, find_bot(names["against"])
        with closing(SimArena(self._workers)) as arena:
            evaluation = playing.evaluate(*players, settings, arena)
        return result_of(evaluation, players, stamp_call("eval", names | asdict(settings), [settings.seed]))

    @property
    def bot_name(self) -> str:
        """What other commands should call the champion. A bare "random" would be taken for the built-in bot."""
        return os.path.join(".", self.run) if str(self.run).lower() in built_in_bots() else str(self.run)

    @property
    def substitute_map(self) -> str | None:
        """A map to simulate in place of the run's own, if only a server has that."""
        own = self.config.test_map
        return None if own is None or is_there(Reference("map", "map", own)) else DEFAULT_MAP

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots train` prints as JSON. That includes the `evaluation`."""
        return {
            "run": str(self.run),
            "champion": str(self.run / "champion.json"),
            "origin": self.champion.origin,
            "evaluation": None if self.evaluation is None else dict(self.evaluation),
            "stats": self.stats,
        }

    def __fspath__(self) -> str:
        """The result goes wherever its run's folder does."""
        return self.bot_name

    def __iter__(self) -> Iterator[Any]:
        return iter((self.champion, self.stats))

    def __repr__(self) -> str:
        champion = f"a champion from generation {self.champion.origin['generation']}"
        return f"<TrainingResult {self.run}: {self.generations} generations, with {champion}>"


class SpeedResult(Speed, StampedResult):
    """The figures of `bench`, with its `provenance`."""

    @property
    def rows(self) -> Rows:
        """A row for each stage of training, with its cost and its share of the whole."""
        total = sum(self.microseconds_per_bot_tick.values())
        return [
            {"stage": stage, "microseconds_per_bot_tick": cost, "share": cost / total}
            for stage, cost in self.microseconds_per_bot_tick.items()
        ]

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "provenance"}


@checked
def train(
    run: PathLike | None = None,
    *,
    config: PathLike | None = None,
    preset: str | None = None,
    settings: Settings | None = None,
    start_from: BotLike | None = None,
    generations: int | None = None,
    seed: int | None = None,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    on_generation: Callable[[Generation], object] | None = None,
    reporters: Annotated[Sequence[BaseReporter], ONE_OR_MORE] = (),
    on_progress: Callable[[Monitor], object] | None = None,
    progress: bool = True,
) -> TrainingResult:
    """Evolve a population, and save each generation. A run that has begun is resumed.

    With neither `config` nor `preset`, a stored run keeps its own configuration, and a branch takes its source's.

    Args:
        run: The folder to save in. Left out, it is under runs/, and is named after the preset, map, seed and source.
        config: A YAML file with the keys that differ from the preset's.
        preset: Such as "default", "thesis" or "teams".
        settings: Values by their dotted keys, such as `{"session.seconds": 60}`, which override both.
        start_from: A run, "RUN@GENERATION" or a bot, whose genomes start a new run.
        generations: The total to reach. Raise it to go on with a finished run.
        seed: All randomness derives from it.
        map: A built-in map, a map file, or a level's exported files.
        mode: The game. With no preset or file, it picks the preset too.
        workers: How many processes play, or None for every core. With more than one, a script needs its
            `if __name__ == "__main__":`.
        servers: Play on these, and not in the simulator: addresses, the game's folder, or "mock".
        cluster: The address of a Dask scheduler to play on.
        record: A file for the raw traffic with the servers.
        plugins: Python files that define sensors, motors, fitness terms or optimisers.
        on_generation: It is called with each new generation once that is saved, and stops the run by returning True.
            It gets a copy of its own, with the `genomes`, their scores as `rows`, the `stats`, and the best as `bot()`.
            A run that it stops, even by raising, resumes as if it had never stopped.
        reporters: neat-python's reporters, such as `neat.StdOutReporter(True)`. They hear of the first population's
            evolved generations, which are counted from 1, and they cannot change the run. The fitness that they see
            is the one that selection uses, which is less `neat.link_cost` for each link.
        on_progress: For a display of your own. It is called with the run's state at first and after each generation.
        progress: Whether to show the progress.

    Returns:
        The `champion` and the `stats`. Its `evaluation` plays new matches, but only if you ask for it.

    Raises:
        BadInput: If the configuration is wrong, or is not that of the run in the folder, or if there are `reporters`
            and the optimiser is not neat-python's.
    """
    arguments = dict(locals())
    if run in preset_names() and not (preset or config or os.path.exists(str(run))):
        log.warning("%s is taken for the run's folder; to train that preset, give `preset=%s`", run, run)
    request = RunRequest(
        run=run,
        file=config,
        preset=preset,
        settings=plain_settings(settings or {}),
        source=None if start_from is None else _source(start_from),
        generations=generations,
        seed=seed,
        map=map,
        mode=mode,
    )
    folder, planned = plan_training(request)
    with recording_traffic(record, servers=servers):
        return _run("train", arguments, folder, planned, request.source)


@checked
def refine(
    bot: BotLike,
    *,
    config: PathLike | None = None,
    run: PathLike | None = None,
    settings: Settings | None = None,
    generations: int | None = None,
    seed: int | None = None,
    map: PathLike | None = None,
    workers: Workers | None = 1,
    plugins: Plugins = (),
    on_generation: Callable[[Generation], object] | None = None,
    on_progress: Callable[[Monitor], object] | None = None,
    progress: bool = True,
) -> TrainingResult:
    """Improve a bot by gradients, in a league of opponents. The same call again resumes it. It needs JAX.

    Args:
        bot: A bot that is one network.
        config: A YAML file with the keys that differ from the preset league's.
        run: The folder to save in. Left out, it is runs/NAME-refined.
        settings: Values by their dotted keys, such as `{"refinement.updates": 5}`.
        generations: The total to reach.
        seed: All randomness derives from it.
        map: Left out, it is the bot's own level if it has one, and otherwise the league's levels.
        workers: How many processes play, or None for every core.
        plugins: Python files that define the bot's parts.
        on_generation: As for `train`. A refined generation has one genome.
        on_progress: As for `train`.
        progress: Whether to show the progress.

    Returns:
        The `champion`, which is the newest network, and the `stats`.

    Raises:
        BadInput: If the bot cannot be refined, a setting is one of evolution, or the folder holds another run.
        NeatbotsError: If JAX is not installed.
    """
    arguments = dict(locals())
    source = _source(bot)
    request = RunRequest(
        run=run, file=config, settings=plain_settings(settings or {}), generations=generations, seed=seed, map=map
    )
    return _run("refine", arguments, *plan_refinement(request, source), source)


@checked
def bench(
    config: PathLike | None = None,
    *,
    preset: str | None = None,
    settings: Settings | None = None,
    generations: int = 20,
    map: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> SpeedResult:
    """Measure the speed of training on one core. Evolution and saving are included, and compiling is not.

    Args:
        config: A YAML file with the keys that differ from the preset's.
        preset: Left out, it is the one that the file names, or else "thesis".
        settings: Values by their dotted keys.
        generations: How many to time.
        map: A built-in map, a map file, or a level's exported files.
        plugins: Python files that define sensors, motors or fitness terms.
        progress: Whether to show the progress.

    Returns:
        The game seconds per CPU second, and the cost of each stage.

    Raises:
        BadInput: If the configuration is wrong.
    """
    arguments = dict(locals())
    planned = resolve_config(config, preset, settings, "thesis", generations=generations, map=map)
    log.info("Timing %d generations of %d genomes on one core.", generations, planned.population.size)
    with progress_meter("generation", generations, progress) as meter:
        speed = measure_speed(planned, lambda monitor: meter.update(monitor.generation))
    return SpeedResult(**vars(speed), provenance=stamp_call("bench", arguments, [planned.seed]))


def _source(bot: BotLike) -> Source:
    """A name stays a name, since a run gives its whole population and not just its champion."""
    return os.fspath(bot) if isinstance(bot, str | os.PathLike) else find_bot(bot)


def _run(
    command: str, arguments: dict[str, Any], folder: RunFolder, config: Config, source: Source | None
) -> TrainingResult:
    """Do the work of `train` or `refine`, whose `arguments` these are."""
    servers = tuple(arguments.get("servers", ()))

    def show(monitor: Monitor, meter: Meter) -> None:
        meter.set_total(monitor.generation, monitor.target)
        best = f"best fitness {monitor.stats[-1]['best_fitness']:.0f}" if monitor.stats else ""
        meter.update(monitor.generation, best)
        if arguments["on_progress"]:
            arguments["on_progress"](monitor)

    def should_stop(number: int) -> bool:
        if arguments["on_generation"] is None:
            return False
        # It is read from its file, so it shares nothing with the run and is just what `load_run` would give.
        answer = arguments["on_generation"](folder.read_generation(number))
        return isinstance(answer, bool | np.bool_) and bool(answer)  # What `file.write` returns must not stop a run.

    try:
        with progress_meter("generation", None, arguments["progress"]) as meter:
            champion, stats = trainer.train(
                config,
                folder.path,
                start_from=source,
                workers=arguments["workers"],
                servers=servers,
                cluster=arguments.get("cluster"),
                reporters=arguments.get("reporters", ()),
                on_progress=lambda monitor: show(monitor, meter),
                should_stop=should_stop,
            )
    except KeyboardInterrupt:
        saved = len(folder.generation_numbers())
        log.info("Stopped. %s has %d generations; the same command goes on.", folder.path, saved)
        raise
    return TrainingResult(
        run=folder.path,
        champion=champion,
        stats=stats,
        config=folder.relocated(config),
        servers=servers,
        provenance=stamp_call(command, arguments, [config.seed], configuration=config.model_dump(mode="json")),
        _workers=arguments["workers"],
    )
