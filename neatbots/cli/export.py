"""The command `export`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.plugins import load_plugins

REPLAY_ENDING = ".replay.json.gz"


def export(
    context: Context,
    subject: Annotated[str, Argument(metavar="BOT | REPLAY", help=f"A bot, or a file ending in {REPLAY_ENDING}.")],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", callback=options.a_folder, help="For the files.  [default: its name, with -export]"),
    ] = None,
    figure_format: options.FigureFormat = "svg",
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Export a bot's network, or a match as tables.

    A network is written as ONNX, as a drawing, and as a neat-python genome with its configuration if it is one. A
    replay is written as events.csv and trajectories.csv.
    """
    load_plugins(plugins or [])
    reporter = reporting.Reporter(context)
    if subject.lower().endswith(REPLAY_ENDING):
        options.refuse_given(context, "is for a network's drawing, and a replay is exported as tables", "figure_format")
        from neatbots.recordings.replays.replay import load_replay
        from neatbots.reports.exporting.matches import export_match

        files = export_match(load_replay(Path(subject)), out or _folder_for(Path(subject).name[: -len(REPLAY_ENDING)]))
    else:
        from neatbots.reports.exporting.bots import export_bot
        from neatbots.runs.bot_lookup import find_bot, split_generation, split_role
        from neatbots.runs.config.schema import Config
        from neatbots.runs.run_folder import RunFolder

        bot, place = find_bot(subject), split_generation(split_role(subject)[0])[0]
        run = RunFolder(place.parent if place.name == "champion.json" else place)
        config = run.read_config() if run.config_file.exists() else None
        seeds = [config.seed] if config else [bot.origin["seed"]] if "seed" in bot.origin else []
        reporter = reporting.Reporter(
            context, seeds, origin=bot.origin, configuration=config and config.model_dump(mode="json")
        )
        files = export_bot(bot, config or Config(), out or _folder_for(bot.name), figure_format, reporter.made_by)
        if not any(file.name == "genome.json" for file in files):
            terminal.note(f"{bot.name} is not a NEAT genome, so it is not written for neat-python.")
    terminal.say("Wrote:\n" + "\n".join(f"  {file}" for file in files))
    reporter.finish({"files": [*map(str, files)]})


def _folder_for(name: str) -> Path:
    return Path(re.sub(r"[^\w.@-]", "_", name) + "-export")
