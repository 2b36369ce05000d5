"""The commands `train` and `bench`."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import DEATHMATCH, GATHER, TEAM, ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.runs.config.schema import Config
    from neatbots.runs.run_folder import RunFolder


PRESET_OF: dict[str | None, str] = {TEAM: "teams", GATHER: "gather"}


def configure(
    file: Path | None, preset: str | None, settings: list[str] | None, usual: str | None = None, /, **flags: object
) -> "Config":
    """Load a configuration as a command gives it. Paths are made absolute, so that a run resumes from any folder.

    `usual` is the preset where neither `preset` nor the file names one. `flags` are keys that override the settings.
    """
    from neatbots.cli.flags import parse_settings
    from neatbots.runs.paths import resolve_config

    return resolve_config(file, preset, parse_settings(settings or []), usual, **flags)


def imitation_preset(mode: ModeName) -> str:
    """A player that has no signals of its own is recorded through this preset's."""
    return "gather-imitation" if mode == GATHER else "imitation"


def _default_run(
    file: Path | None,
    preset: str | None,
    map_name: str | None,
    seed: int | None,
    source: str | None,
    mode: str | None = None,
) -> Path:
    parts: list[object] = [preset, file and file.stem] if preset or file else ["default"]
    parts += [
        mode not in (None, DEATHMATCH) and preset != PRESET_OF[mode] and mode,
        map_name and Path(map_name).name.lower(),
        f"seed{seed}" * (seed is not None),
        source and f"from-{Path(source).stem}",
    ]
    return Path("runs", re.sub(r"[^\w.-]", "_", "-".join(str(part) for part in parts if part)))


def train(
    context: Context,
    config_file: options.ConfigFile = None,
    preset: options.Preset = None,
    run: Annotated[
        Path | None, Option(metavar="DIR", help="Where to save.  [default: runs/ and the preset's name]")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="BOT", help="Start a new run from an old population or bot.")
    ] = None,
    generations: options.Generations = None,
    seed: Annotated[int | None, Option(metavar="N", help="All randomness derives from it.")] = None,
    map_name: options.Map = None,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    settings: options.Settings = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    mode: Annotated[ModeName | None, Option(help="The game. With no preset or file, it picks the preset too.")] = None,
    as_json: reporting.Json = False,
) -> None:
    """Evolve a population. The same command again resumes it."""
    load_plugins(plugins or [])
    options.start_recording(record, servers)
    from neatbots.runs.bot_lookup import split_generation, whole_run
    from neatbots.runs.provenance import read_provenance
    from neatbots.runs.run_folder import RunFolder

    usual = preset or (None if config_file else PRESET_OF.get(mode))
    folder = whole_run(run or _default_run(config_file, usual, map_name, seed, start_from, mode), "--run")
    # With no file or preset, the configuration is the run's own, or else that of the run that it branches from.
    base = None
    if config_file is None and preset is None:
        bases = [folder, *([RunFolder(split_generation(start_from)[0])] if start_from and not usual else [])]
        base = next((base for base in bases if base.generation_numbers()), None)
    if base and (base.config_file.exists() or read_provenance(base.path)):
        saved = base.read_config()
        if not base.config_file.exists():
            base.write_config(saved)
        config_file, usual = base.config_file, None
    config = configure(config_file, usual, settings, generations=generations, seed=seed, map=map_name, mode=mode)
    _train(context, base.relocated(config) if base else config, folder, start_from, workers, servers, cluster)


def _train(
    context: Context,
    config: "Config",
    folder: "RunFolder",
    start_from: str | None,
    workers: int | None,
    servers: list[str] | None = None,
    cluster: str | None = None,
) -> None:
    from neatbots.cli import training_report
    from neatbots.cli.dashboard import dashboard
    from neatbots.runs.config.staging import for_branching
    from neatbots.training import trainer
    from neatbots.training.continuity import continued
    from neatbots.training.monitor import Monitor

    monitor, config = Monitor(), continued(folder, for_branching(config) if start_from else config)
    try:
        with terminal.live(lambda: dashboard(monitor, terminal.notices)):
            progress = training_report.Progress(folder.relocated(config), folder.path, monitor)
            outcome = trainer.train(
                config,
                folder.path,
                start_from=start_from,
                workers=workers,
                servers=servers or [],
                cluster=cluster,
                monitor=monitor,
                on_progress=progress,
            )
    except KeyboardInterrupt:
        terminal.note(
            f"Stopped. {folder.path} has {len(folder.generation_numbers())} generations; the same command goes on."
        )
        raise
    trial = training_report.conclude(folder.relocated(config), folder.path, outcome, servers or [], workers)
    champion = {"champion": str(folder.path / "champion.json"), "origin": outcome.champion.origin}
    reporter = reporting.Reporter(context, [config.seed], configuration=config.model_dump(mode="json"))
    reporter.finish(
        {"run": str(folder.path), **champion, "evaluation": trial and trial.as_data(), "stats": outcome.stats}
    )


def refine(
    context: Context,
    bot: Annotated[str, Argument(metavar="BOT", help="A network's bot file, a run folder or RUN@GENERATION.")],
    config_file: Annotated[
        Path | None, Argument(metavar="[CONFIG.yaml]", help="Keys that differ from the league's.")
    ] = None,
    run: Annotated[Path | None, Option(metavar="DIR", help="Where to save.  [default: runs/NAME-refined]")] = None,
    generations: options.Generations = None,
    seed: Annotated[int | None, Option(metavar="N", help="All randomness derives from it.")] = None,
    map_name: options.Map = None,
    workers: options.Workers = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Improve a bot by gradients, in a league of opponents. The same command again resumes it."""
    load_plugins(plugins or [])
    from neatbots.runs.bot_lookup import whole_run
    from neatbots.runs.home_map import home_map
    from neatbots.training.refining import starting

    source = starting.network_bot(bot)
    folder = whole_run(run or _default_run(None, f"{source.name}-refined", map_name, seed, None), "--run")
    starting.check_same_source(folder, source, bot)
    own = {key: source.player[key] for key in ("sensors", "motors")} | {"stages": [], "refinement.after": 0}
    config = configure(config_file, "league", settings, seed=seed, map=map_name, generations=generations, **own)
    league = configure(None, "league", None)
    _refuse_unrefined(configure(config_file, "league", settings), league, config, settings or [])
    if config.map is None and folder.generation_numbers():
        config = config.model_copy(update={"map": folder.read_config().map})
    elif config.map is None:
        config = config.model_copy(update={"map": home_map(source)})
    if generations is None and config.generations == league.generations:  # Only the league's refinement is left.
        config = config.model_copy(update={"generations": league.generations - (league.refinement.after or 0)})
    _train(context, config, folder, bot, workers)


def _refuse_unrefined(asked: "Config", league: "Config", config: "Config", settings: list[str]) -> None:
    """Refinement has keys of its own for parts and terms. Refuse those of evolution, which it would pass over."""
    for family, wanted, usual, own in zip(
        ("sensors", "motors"), asked.layout().names(), league.layout().names(), config.layout().names()
    ):
        if set(wanted) - set(usual) - set(own):
            raise BadInput(f"refine keeps the bot's own {family}; to add some, set refinement.{family}+")
    for setting in settings:
        key = re.split(r"[.+=]", setting.strip())[0]
        if key == "fitness":
            raise BadInput("refine has no fitness; set the terms of refinement.reward")
        if key in ("population", "neat", "genetic", "stages"):
            raise BadInput(f"refine evolves nothing, so it has no use for --set {key}")


def bench(
    context: Context,
    config_file: options.ConfigFile = None,
    preset: Annotated[str, Option(metavar="NAME", help="Left out, a file may name its own.")] = "thesis",
    generations: Annotated[int, Option(metavar="N", help="How many to time.")] = 20,
    map_name: options.Map = None,
    settings: options.Settings = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Measure the speed of training on one core. Evolution and saving are included."""
    load_plugins(plugins or [])
    from neatbots.evaluation.speed import measure_speed

    chosen = preset if options.is_given(context, "preset") else None
    config = configure(config_file, chosen, settings, preset, generations=generations, map=map_name)
    terminal.note(f"Timing {generations} generations of {config.population.size} genomes on one core.")
    speed = measure_speed(config)
    (reporter := reporting.Reporter(context, [config.seed])).finish(asdict(speed))
    terminal.say(
        f"{speed.game_seconds_per_cpu_second:,.0f} game seconds per CPU second "
        f"({speed.game_seconds:,.0f} in {speed.cpu_seconds:.1f})"
    )
    terminal.say(f"Per genome and match: {speed.shots:.1f} shots, {speed.frags:.2f} frags, {speed.deaths:.2f} deaths")
    if speed.peak_memory_mb:
        terminal.say(f"Peak memory: {speed.peak_memory_mb:.0f} MB")
    terminal.say()
    costs, total = speed.microseconds_per_bot_tick, sum(speed.microseconds_per_bot_tick.values())
    reporter.table(
        ["stage", "microseconds per bot-tick", "share"],
        [[name, f"{cost:.2f}", f"{cost / total:.0%}"] for name, cost in costs.items()],
    )
