"""Exports bots and matches to formats that other programs read."""

import os
from pathlib import Path
from typing import Any

from neatbots.api.arguments import BotLike, FigureFormat, PathLike, Plugins, check_folder, checked, refuse_given
from neatbots.api.results import Rows, StampedResult
from neatbots.files.folders import safe_file_name
from neatbots.recordings.replays.replay import ENDING, load_replay
from neatbots.reports.exporting.matches import MatchTables, export_match, tables_of
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import Config
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp_call


class ExportedFiles(StampedResult):
    """The result of `export`: the files that it wrote.

    Attributes:
        folder: The folder that holds the files. For a team, it has a subfolder for each role.
        files: The path of each file.
        provenance: The version and the settings of the call, and for a bot also those of its training.
    """

    folder: Path
    files: list[Path]

    @property
    def rows(self) -> Rows:
        """A row for each file."""
        return [{"file": str(file)} for file in self.files]

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots export` prints as JSON."""
        return {"files": [str(file) for file in self.files]}

    def __repr__(self) -> str:
        names = ", ".join(str(file.relative_to(self.folder)) for file in self.files)
        return f"<ExportedFiles in {self.folder}: {names}>"


@checked
def export(
    subject: BotLike, *, out: PathLike | None = None, figure_format: FigureFormat | None = None, plugins: Plugins = ()
) -> ExportedFiles:
    """Export a bot's network, or a saved match as tables, for use in other programs.

    A network is written as `network.onnx` and as a drawing. A NEAT genome is also written for neat-python, as
    `genome.json`, `neat.ini` and `load_genome.py`. The bot's sensors and motors are not exported. A replay is written
    as `events.csv` and `trajectories.csv`.

    Args:
        subject: A bot (anything that `load_bot` accepts), or a replay file, whose name ends in `.replay.json.gz`.
        out: The folder for the files. None means the subject's name followed by "-export", in the working folder.
        figure_format: The file format of the network's drawing: "svg" or "pdf". None means "svg".
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The folder, and the files that were written in it.

    Raises:
        BadInput: If there is no such bot or replay, the bot is scripted and so has no network, or `out` is a file.
    """
    arguments = dict(locals())
    if isinstance(subject, str | os.PathLike) and os.fspath(subject).lower().endswith(ENDING):
        refuse_given("is for a network's drawing, and a replay is exported as tables", figure_format=figure_format)
        file = Path(subject)
        folder = _folder_for(file.name[: -len(ENDING)], out)
        files = export_match(load_replay(file), folder)
        return ExportedFiles(folder=folder, files=files, provenance=stamp_call("export", arguments))

    # ONNX and Matplotlib take a second to load, which a match's tables need not wait for.
    from neatbots.reports.exporting.bots import export_bot

    bot = find_bot(subject)
    folder = _folder_for(bot.name, out)
    config = Config()
    configuration = None
    seeds = [bot.origin["seed"]] if "seed" in bot.origin else []
    if bot.run:
        config = RunFolder(bot.run).read_config()
        configuration = config.model_dump(mode="json")
        seeds = [config.seed]
    provenance = stamp_call("export", arguments, seeds, origin=bot.origin, configuration=configuration)
    files = export_bot(bot, config, folder, figure_format or "svg", provenance)
    return ExportedFiles(folder=folder, files=files, provenance=provenance)


def _folder_for(name: str, out: PathLike | None) -> Path:
    folder = Path(safe_file_name(name, ".@-") + "-export" if out is None else out)
    check_folder(out=folder)
    return folder


@checked
def load_match(replay: PathLike) -> MatchTables:
    """Read a saved match as a table of events and a table of the players' positions.

    Args:
        replay: A replay file, whose name ends in `.replay.json.gz`. `evaluate`, `watch`, `fight` and `tournament` save
            such files.

    Returns:
        The match's `events` and `trajectories`, which pandas and Polars accept as they are, and its `provenance`.

    Raises:
        BadInput: If the file is missing or damaged.
    """
    return tables_of(load_replay(Path(replay)))
