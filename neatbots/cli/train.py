"""The commands `train`, `refine` and `bench`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.training_report import TrainingDisplay, print_conclusion

Seed = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The random seed of the whole run. In the simulator, the same seed gives the same run.  [default: the "
        "configuration's]",
    ),
]


def train(
    context: Context,
    config: options.ConfigFile = None,
    preset: options.Preset = None,
    run: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder to save the run in, or to resume it from.  [default: under runs/, named after the preset "
            "or file]",
        ),
    ] = None,
    start_from: Annotated[
        str | None,
        Option(
            "--from",
            metavar="BOT",
            help="Start a new run from the genomes of a run folder, RUN@GENERATION or a bot file.  [default: random "
            "genomes]",
        ),
    ] = None,
    generations: options.Generations = None,
    seed: Seed = None,
    map: options.Map = None,
    workers: options.Workers = None,
    for_server: Annotated[
        str | None,
        Option(
            metavar="SERVER",
            help=f"Train in the simulator for this GameBots2004 server: {options.SERVER_FORMS} It is measured, its "
            "level is copied, and the champion then plays a few minutes there.",
        ),
    ] = None,
    game: options.Game = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    settings: options.Settings = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    mode: Annotated[
        ModeName | None,
        Option(
            help="The game: deathmatch, team deathmatch, Defend and Gather, or capture the flag. With no preset or "
            "file, it also chooses that game's preset.  [default: the configuration's]"
        ),
    ] = None,
    as_json: reporting.Json = False,
) -> None:
    """Evolve a bot, or resume a run.

    A population of neural networks plays matches, and the fittest breed the next generation. Every generation is saved
    in the run's folder, with the best bot so far as champion.json. Stop at any time with Ctrl-C, and repeat the command
    to resume.

    To get a bot for your own server, give --for-server, which takes minutes. With --server, every match is played on
    the server itself, which takes hours or days.
    """
    _follow(context, neatbots.train, shows_steps=for_server is not None)


def refine(
    context: Context,
    bot: Annotated[
        str,
        Argument(
            metavar="BOT",
            help="The bot to refine, which must be a single network: a bot file, a run folder or RUN@GENERATION.",
        ),
    ],
    config: Annotated[
        Path | None,
        Argument(
            metavar="[CONFIG.yaml]", help="A YAML file with the keys that differ from those of the preset league."
        ),
    ] = None,
    run: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="The folder to save the run in, or to resume it from.  [default: runs/NAME-refined]"
        ),
    ] = None,
    generations: options.Generations = None,
    seed: Seed = None,
    map: Annotated[
        str | None,
        Option(
            "--map",
            metavar="MAP",
            help=f"The map for every match: {options.MAP_FORMS}  [default: the map that the bot was trained on, or "
            "the league's maps]",
        ),
    ] = None,
    workers: options.Workers = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Improve an evolved bot with gradients.

    The bot is trained by PPO against a league of fixed opponents and its own past selves, in the simulator. This needs
    JAX, from the extra "refine". Stop at any time with Ctrl-C, and repeat the command to resume.
    """
    _follow(context, neatbots.refine)


def _follow(context: Context, function: Callable[..., "neatbots.TrainingResult"], *, shows_steps: bool = False) -> None:
    with closing(TrainingDisplay()) as display:
        result = function(**given(context), on_progress=display.update, progress=shows_steps)
    print_conclusion(result)
    reporting.Output(context, result).finish()


def bench(
    context: Context,
    config: options.ConfigFile = None,
    preset: Annotated[
        str,
        Option(metavar="NAME", help="The preset to time. If this is left out, a configuration file may name its own."),
    ] = "thesis",
    generations: Annotated[int, Option(metavar="N", help="How many generations to time.")] = 20,
    map: options.Map = None,
    settings: options.Settings = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Measure how fast training runs on one core.

    The command times a short run in a temporary folder, and shows the cost of each stage of the work. The time includes
    evolution and saving, but not compiling.
    """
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
