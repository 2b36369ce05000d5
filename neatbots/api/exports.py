"""Takes bots and matches out of neatbots."""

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
    """What `export` wrote.

    Attributes:
        folder: Where the files are. Each role of a team has a folder in it.
        files: The files.
        provenance: The version and the settings of the call, and for a bot those of its training.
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
    """Export a bot's network, or a match as tables.

    A network is written as ONNX, as a drawing, and as a neat-python genome with its configuration if it is one. A
    replay is written as events.csv and trajectories.csv.

    Args:
        subject: Anything that `load_bot` takes, or a file ending in .replay.json.gz.
        out: The folder for the files. By default it has the subject's name, with "-export".
        figure_format: The drawing's: "svg", which is the default, or "pdf".
        plugins: Python files that define the bot's parts.

    Returns:
        The folder and the files.

    Raises:
        BadInput: If there is no such bot or replay, or the bot is a script and so has no network.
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
    """Read a replay as two tables.

    Args:
        replay: A file ending in .replay.json.gz, such as `evaluate`, `watch`, `fight` and `tournament` save.

    Returns:
        Its `events` and `trajectories`, which pandas and Polars take as they are, and its `provenance`.

    Raises:
        BadInput: If the file is missing or damaged.
    """
    return tables_of(load_replay(Path(replay)))
