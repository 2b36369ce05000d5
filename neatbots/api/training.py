"""Evolves a population, refines a bot by gradients, and measures how fast training runs."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from neat.reporting import BaseReporter

from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.game_folder import using_game
from neatbots.api.arguments import ONE_OR_MORE, BotLike, PathLike, Plugins, Settings, Workers, checked, refuse_given
from neatbots.api.evaluation import EvaluationResult, result_of
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_check import ServerCheck, check_on_server
from neatbots.api.server_options import ServerLike, ServerList, recording_traffic
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation import playing
from neatbots.evaluation.speed import Speed, measure_speed
from neatbots.players.bot_files import Bot, built_in_bots
from neatbots.plurals import count_of
from neatbots.progress import Meter, as_lines, notices, progress_meter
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

FINAL_SECONDS = 300.0  # The game seconds of each match in a champion's closing evaluation.


class TrainingResult(StampedResult):
    """The result of `train` and `refine`: the run as the call left it.

    It unpacks as `champion, stats = result`, and can be passed wherever a run's folder is accepted.

    Attributes:
        run: The run's folder. Pass it to `load_run` to read any of its generations.
        champion: The bot that did best in the run's tests against fixed opponents, as in `champion.json`.
        stats: A row for each generation, including those of earlier calls, as in `stats.csv`.
        config: The configuration that the run was trained with.
        servers: The servers on which this call's matches were played. It is empty for the simulator.
        server_check: After training with `for_server`, the champion's figures on that server beside those in the
            simulator. Otherwise it is None, as it is if `on_generation` stopped the run.
        provenance: The version, settings and seeds that produced the result.
    """

    run: Path
    champion: Bot
    stats: list[Stats]
    config: Config
    servers: tuple[str, ...]
    server_check: ServerCheck | None = None
    _workers: int | None = field(compare=False)

    @property
    def rows(self) -> list[Stats]:
        """The run's main table, which is the same as `stats`."""
        return self.stats

    @property
    def generations(self) -> int:
        """The number of generations done, which is below `config.generations` if `on_generation` stopped the run."""
        return int(self.stats[-1]["generation"])

    @cached_property
    def evaluation(self) -> EvaluationResult | None:
        """The champion's results in new matches, which are played when this property is first read.

        The tests that chose the champion overstate its strength, since it was chosen partly for its luck in them. This
        is None after training on a server, or if `validation.every` is 0.
        """
        if self.servers or not self.config.validation.every:
            return None
        settings = validation_settings(self.config)
        settings = replace(settings, matches=self.config.game.final_matches, seconds=FINAL_SECONDS)
        names = {"bot": self.bot_name, "against": self.config.validation.against}
        players = self.champion, find_bot(names["against"])
        with closing(SimArena(self._workers, self.config.game.default_map)) as arena:
            evaluation = playing.evaluate(*players, settings, arena)
        return result_of(evaluation, players, stamp_call("eval", names | asdict(settings), [settings.seed]))

    @property
    def bot_name(self) -> str:
        """The name by which other commands and functions can find the champion.

        This is the run's folder, with "./" in front if the folder has a built-in bot's name, such as "random".
        """
        return os.path.join(".", self.run) if str(self.run).lower() in built_in_bots() else str(self.run)

    @property
    def substitute_map(self) -> str | None:
        """The name of a map to simulate if the run's own map exists only on a server. Otherwise None."""
        own = self.config.test_map
        return None if own is None or is_there(Reference("map", "map", own)) else self.config.game.default_map

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots train` prints as JSON. This includes `evaluation`, so it may play those matches."""
        return {
            "run": str(self.run),
            "champion": str(self.run / "champion.json"),
            "origin": self.champion.origin,
            "evaluation": None if self.evaluation is None else dict(self.evaluation),
            "stats": self.stats,
        } | ({"server_check": self.server_check.as_data()} if self.server_check else {})

    def __fspath__(self) -> str:
        """Return the run's folder, so that the result is accepted wherever a path is."""
        return self.bot_name

    def __iter__(self) -> Iterator[Any]:
        return iter((self.champion, self.stats))

    def __repr__(self) -> str:
        champion = f"a champion from generation {self.champion.origin['generation']}"
        return f"<TrainingResult {self.run}: {count_of(self.generations, 'generation')}, with {champion}>"


class SpeedResult(Speed, StampedResult):
    """The result of `bench`: how fast training ran on one core, and where the time went.

    Attributes:
        generations: The number of generations that were timed.
        game_seconds: The total length of the training matches. No tests against fixed opponents are played.
        cpu_seconds: The CPU time that the run took.
        game_seconds_per_cpu_second: The speed, which is the first of those times divided by the second.
        shots: The mean shots for one genome in one match. With `frags` and `deaths`, it shows that the bots were really
            playing.
        frags: The mean frags for one genome in one match.
        deaths: The mean deaths for one genome in one match.
        peak_memory_mb: The most memory that the process used, in megabytes. It is None on Windows.
        microseconds_per_bot_tick: The cost of each stage of the work, such as "physics" or "sensors", for one decision
            of one bot.
        provenance: The version, settings and seeds that produced the result.
    """

    @property
    def rows(self) -> Rows:
        """A row for each stage of training, with its cost and its share of the whole."""
        total = sum(self.microseconds_per_bot_tick.values())
        return [
            {"stage": stage, "microseconds_per_bot_tick": cost, "share": cost / total}
            for stage, cost in self.microseconds_per_bot_tick.items()
        ]

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots bench` prints as JSON."""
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
    for_server: ServerLike | None = None,
    game: PathLike | None = None,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    on_generation: Callable[[Generation], object] | None = None,
    reporters: Annotated[Sequence[BaseReporter], ONE_OR_MORE] = (),
    on_progress: Callable[[Monitor], object] | None = None,
    progress: bool = True,
) -> TrainingResult:
    """Evolve a population of bots, saving each generation in a run folder.

    If the folder already holds a run, that run is resumed. With neither `config` nor `preset`, a resumed run keeps its
    own configuration, and a run that starts from another run takes that one's.

    The quick way to get a bot for your own server is `for_server`. It measures the server, copies its level, trains in
    the simulator, and then lets the champion play a few minutes on the server. Each step is kept in the run's folder.

    Args:
        run: The folder to save the run in. None means a folder under `runs/`, named after the preset or file, and after
            `map`, `seed` and `start_from` if those are given. Its name ends in `-for-LEVEL` with `for_server`, and in
            `-on-server` or `-on-mock` with `servers`.
        config: A YAML configuration file. It needs only the keys that differ from the preset's.
        preset: The built-in configuration to start from, such as "default", "thesis" or "teams". None means the one
            that the file names, or else "default".
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 60}`. They override the file
            and the preset.
        start_from: A run, "RUN@GENERATION" or a bot, whose genomes become the first population of a new run. None
            starts from random genomes. With `servers`, and with no preset or file, the new run has the best 18 genomes
            and 10 generations, unless you give other numbers.
        generations: The total number of generations to reach, including those already done. Raise it to continue a
            finished run. None means the configuration's number.
        seed: The random seed of the whole run: its first genomes, its mutations and its matches. In the simulator, the
            same seed gives the same run with any number of workers. None means the configuration's seed.
        map: The map to train on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. On a server, it is the server's name for a map. None means the configuration's maps, or the
            map that a server is on.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. With no preset or file, it also chooses that game's preset. None means the configuration's game.
        workers: The number of processes that play matches, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        for_server: A GameBots2004 server to train for, in the simulator: an `Address`, "HOST[:PORT]", the game's folder
            (a server is started there), or "mock". The level is the one that the server is on, or else `map`. It is
            read from the game's file if the game's folder is known, and otherwise scanned.
        game: The folder where the game is installed, so that its levels can be read. None means the one in the
            environment variable UT2004_FOLDER, if that is set.
        servers: One or more GameBots2004 servers to play every match on, in place of the simulator, which takes hours
            or days. Each is an `Address`, "HOST[:PORT]", the game's folder (a server is started there), or "mock" for a
            mock server.
        cluster: The address of a Dask scheduler, such as "tcp://HOST:8786", whose workers play the matches. None plays
            on this machine.
        record: A file in which to save the raw traffic with the servers, without the password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        on_generation: A function that is called with each new `Generation` once it is saved. Return True from it to
            stop the run. It gets its own copy, with the `genomes`, their scores as `rows`, the `stats`, and the fittest
            as `bot()`. A run that it stops, even by raising an error, resumes as if it had never stopped.
        reporters: neat-python's reporters, such as `neat.StdOutReporter(True)`, for the optimisers `neat` and `rtneat`.
            They see a copy of the population, so they cannot change the run. They hear only of evolved generations,
            counted from 1, and only of the first role. The fitness that they see is the one that selection uses, from
            which `neat.link_cost` is subtracted for each link.
        on_progress: A function for drawing your own display. It is called with the run's state, in the form of
            `RunStatus.monitor`, at the start and after each generation.
        progress: Whether to show progress while the call runs.

    Returns:
        The run's `champion`, `stats` and `config`. Reading its `evaluation` plays new matches with the champion.

    Raises:
        BadInput: If the configuration is wrong or differs from that of the run in the folder, or if `reporters` are
            given and the optimiser is not neat-python's.
        NeatbotsError: If the run cannot be saved, for example because the disk is full.
        MapError: If the map cannot be found or read.
        GameBotsError: If a server cannot be reached, or refuses the connection.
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
        servers=[str(server) for server in servers],
    )
    if for_server:
        refuse_given("plays every match on a server, and `for_server=` only the last few", servers=servers or None)
    with using_game(game), recording_traffic(record, servers=servers or for_server):
        if for_server:
            return _train_for_server(str(for_server), request, arguments)
        result = _run("train", arguments, *plan_training(request), request.source)
    # Without `game`, a level of the game's may now be found only as the run's own copy.
    return replace(result, config=RunFolder(result.run).relocated(result.config))


def _train_for_server(server: str, asked: RunRequest, arguments: dict[str, Any]) -> TrainingResult:
    progress = arguments["progress"]
    from neatbots.api.for_server import study_server  # It brings Twisted, which other training does without.

    with _saying_how_to_resume():
        plan = study_server(asked, server, progress)
    log.info("Step 3 of 4: training in the simulator.")
    folder, config = plan_training(plan.request)
    # A caller that draws the training's progress itself still needs that of the other steps.
    result = _run(
        "train", arguments | {"progress": progress and not arguments["on_progress"]}, folder, config, asked.source
    )
    if result.generations < config.generations:
        return result
    log.info("Step 4 of 4: trying the champion on the server.")
    with _saying_how_to_resume(), plan.study.locked():
        check = check_on_server(
            result.champion,
            result.config,
            server,
            plan.level,
            plan.study,
            workers=arguments["workers"],
            progress=progress,
        )
    return replace(result, server_check=check)


@contextmanager
def _saying_how_to_resume() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        log.info("Stopped. What was done is kept; run the same command to go on.")
        raise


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
    """Improve a bot with gradients (PPO), by playing it against a league of fixed opponents and its own past selves.

    The result is an ordinary run folder, and repeating the call resumes it. Refinement needs JAX, from the extra
    `refine`, and plays only in this machine's simulator. The refined bot plays without JAX.

    Args:
        bot: The bot to refine: anything that `load_bot` accepts, provided that it is a single network.
        config: A YAML configuration file, with the keys that differ from those of the preset `league`. None uses that
            preset alone.
        run: The folder to save the run in. None means `runs/NAME-refined`, after the bot's name.
        settings: Configuration values by their dotted keys, such as `{"refinement.updates": 5}`. They override the file
            and the preset.
        generations: The total number of generations to reach, including those already done. None means as many as the
            preset `league` spends on refinement.
        seed: The random seed of the whole run. The same seed gives the same run with any number of workers. None means
            the configuration's seed.
        map: The map for every match: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the bot was trained on if it has one, and otherwise the league's
            maps.
        workers: The number of processes that play matches, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        on_generation: A function that is called with each new `Generation` once it is saved. Return True from it to
            stop the run. A refined generation has only one genome.
        on_progress: A function for drawing your own display. It is called with the run's state, in the form of
            `RunStatus.monitor`, at the start and after each generation.
        progress: Whether to show progress while the call runs.

    Returns:
        The run's `champion`, which is always the newest network, and its `stats` and `config`.

    Raises:
        BadInput: If the bot cannot be refined, a setting applies only to evolution, or the folder holds another run.
        NeatbotsError: If JAX is not installed.
        MapError: If the map cannot be found or read.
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
    """Measure how fast training runs on one core, by timing a short run in a temporary folder.

    The time includes evolution and saving. It excludes compiling, and the champion's tests.

    Args:
        config: A YAML configuration file, with the keys that differ from the preset's. None uses the preset alone.
        preset: The preset to time. None means the one that the file names, or else "thesis".
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 60}`. They override the file
            and the preset.
        generations: How many generations to time.
        map: The map to train on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the configuration's.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        The game seconds simulated for each CPU second, and the cost of each stage of the work.

    Raises:
        BadInput: If the configuration is wrong.
        MapError: If the map cannot be found or read.
    """
    arguments = dict(locals())
    planned = resolve_config(config, preset, settings, "thesis", generations=generations, map=map)
    log.info("Timing %s of %d genomes on one core.", count_of(generations, "generation"), planned.population.size)
    with progress_meter("generation", generations, progress) as meter:
        speed = measure_speed(planned, lambda monitor: meter.update(monitor.generation))
    return SpeedResult(**vars(speed), provenance=stamp_call("bench", arguments, [planned.seed]))


def _source(bot: BotLike) -> Source:
    """Return what a run starts from. A path stays a path, because a run supplies its whole population."""
    return os.fspath(bot) if isinstance(bot, str | os.PathLike) else find_bot(bot)


def _run(
    command: str, arguments: dict[str, Any], folder: RunFolder, config: Config, source: Source | None
) -> TrainingResult:
    """Train the planned run, given the `arguments` with which `train` or `refine` was called."""
    servers = tuple(arguments.get("servers", ()))

    def show(monitor: Monitor, meter: Meter) -> None:
        meter.set_total(monitor.generation, monitor.target)
        best = f"best fitness {monitor.stats[-1]['best_fitness']:.0f}" if monitor.stats else ""
        meter.update(monitor.generation, best)
        if arguments["on_progress"]:
            arguments["on_progress"](monitor)

    log_matches = as_lines(log.info)

    def show_matches(matches: Meter, meter: Meter) -> None:
        meter.update(meter.done, str(matches))
        if not (arguments["progress"] or notices.is_terminal):
            log_matches(matches)

    def should_stop(number: int) -> bool:
        if arguments["on_generation"] is None:
            return False
        # Reading the generation from its file gives a copy that shares nothing with the run, as `load_run` would.
        answer = arguments["on_generation"](folder.read_generation(number))
        # A stray result, like `file.write`'s, must not stop it.
        return isinstance(answer, bool | np.bool_) and bool(answer)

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
                on_server_match=lambda matches: show_matches(matches, meter),
            )
    except KeyboardInterrupt:
        saved = len(folder.generation_numbers())
        log.info("Stopped. %s has %s; run the same command to resume.", folder.path, count_of(saved, "generation"))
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
