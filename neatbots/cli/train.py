"""The commands `train`, `refine` and `bench`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.training_report import TrainingDisplay, print_conclusion

Seed = Annotated[int | None, Option(metavar="N", help="All randomness derives from it.")]


def train(
    context: Context,
    config: options.ConfigFile = None,
    preset: options.Preset = None,
    run: Annotated[
        Path | None, Option(metavar="DIR", help="Where to save.  [default: runs/ and the preset's name]")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="BOT", help="Start a new run from an old population or bot.")
    ] = None,
    generations: options.Generations = None,
    seed: Seed = None,
    map: options.Map = None,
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
    _follow(context, neatbots.train)


def refine(
    context: Context,
    bot: Annotated[str, Argument(metavar="BOT", help="A network's bot file, a run folder or RUN@GENERATION.")],
    config: Annotated[
        Path | None, Argument(metavar="[CONFIG.yaml]", help="Keys that differ from the league's.")
    ] = None,
    run: Annotated[Path | None, Option(metavar="DIR", help="Where to save.  [default: runs/NAME-refined]")] = None,
    generations: options.Generations = None,
    seed: Seed = None,
    map: options.Map = None,
    workers: options.Workers = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Improve a bot by gradients, in a league of opponents. The same command again resumes it."""
    _follow(context, neatbots.refine)


def _follow(context: Context, function: Callable[..., "neatbots.TrainingResult"]) -> None:
    display = TrainingDisplay()
    with terminal.live(display.dashboard):
        result = function(**given(context), on_progress=display.update, progress=False)
    print_conclusion(result)
    reporting.Output(context, result).finish()


def bench(
    context: Context,
    config: options.ConfigFile = None,
    preset: Annotated[str, Option(metavar="NAME", help="Left out, a file may name its own.")] = "thesis",
    generations: Annotated[int, Option(metavar="N", help="How many to time.")] = 20,
    map: options.Map = None,
    settings: options.Settings = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Measure the speed of training on one core. Evolution and saving are included."""
    speed = neatbots.bench(**given(context), progress=False)
    output = reporting.Output(context, speed)
    output.finish()
    terminal.say(
        f"{speed.game_seconds_per_cpu_second:,.0f} game seconds per CPU second "
        f"({speed.game_seconds:,.0f} in {speed.cpu_seconds:.1f})"
    )
    terminal.say(f"Per genome and match: {speed.shots:.1f} shots, {speed.frags:.2f} frags, {speed.deaths:.2f} deaths")
    if speed.peak_memory_mb:
        terminal.say(f"Peak memory: {speed.peak_memory_mb:.0f} MB")
    terminal.say()
    rows = [[row["stage"], f"{row['microseconds_per_bot_tick']:.2f}", f"{row['share']:.0%}"] for row in speed.rows]
    output.table(["stage", "microseconds per bot-tick", "share"], rows)
