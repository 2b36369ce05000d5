"""Reads a saved run, reports a run's progress, and writes a configuration file to start a run from."""

from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from neatbots.api.arguments import PathLike, Plugins, Settings, checked
from neatbots.api.results import StampedResult
from neatbots.errors import BadInput
from neatbots.files.writing import write_atomically
from neatbots.players.bot_files import Bot
from neatbots.plurals import count_of
from neatbots.runs.bot_lookup import whole_run
from neatbots.runs.config.loading import DEFAULT, load_config
from neatbots.runs.config.schema import Config
from neatbots.runs.config.template import commented
from neatbots.runs.generations import Generation, Stats
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp_call
from neatbots.training.monitor import Monitor


@dataclass(frozen=True, repr=False)
class Run:
    """A saved run, as `load_run` returns it.

    It can be passed wherever a run's folder is accepted. Where a bot is wanted, it stands for the run's champion.

    Attributes:
        path: The run's folder.
        stats: A row for each generation that was finished when the run was loaded, as in `stats.csv`.
        generations: The numbers of the generations that were saved when the run was loaded. They count from 1.
    """

    path: Path
    stats: list[Stats]
    generations: list[int]

    @property
    def rows(self) -> list[Stats]:
        """The run's main table, which is the same as `stats`."""
        return self.stats

    @property
    def config(self) -> Config:
        """The configuration that the run was trained with."""
        return RunFolder(self.path).read_config()

    @property
    def champion(self) -> Bot:
        """The run's champion, which is the bot that did best in its tests against fixed opponents."""
        return RunFolder(self.path).champion()

    def generation(self, number: int = -1) -> Generation:
        """Read one saved generation, with its genomes and their scores.

        Args:
            number: The generation's number, counted from 1. A negative number counts back from the newest, which is -1.

        Returns:
            The generation, whose `genomes` have the fittest first.

        Raises:
            BadInput: If `number` is not a whole number, the run has no such generation, or its file is damaged.
        """
        if not isinstance(number, Integral):
            raise BadInput(f"`number=` should be a whole number, not {number!r}")
        if -len(self.generations) <= number < 0:
            number = self.generations[number]
        return RunFolder(self.path).read_generation(number)

    def __fspath__(self) -> str:
        """Return the run's folder, so that a run is accepted wherever a path is."""
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Run {self.path}: {count_of(len(self.generations), 'generation')}>"


@checked
def load_run(run: PathLike, *, plugins: Plugins = ()) -> Run:
    """Open a saved run, to read its statistics, its champion and its generations.

    Nothing in the folder is changed, so another process may be training the run at the same time.

    Args:
        run: The run's folder.
        plugins: Python files that define the run's own sensors, motors or fitness terms. Its statistics can be read
            without them.

    Returns:
        The run, with its `stats`, `config` and `champion`, and a method to read any `generation`.

    Raises:
        BadInput: If the folder is not a run, or has not saved a generation yet.
    """
    folder = whole_run(Path(run).expanduser(), "load_run")
    numbers = folder.generation_numbers()
    if not numbers:
        raise BadInput(f"{run} is not a run folder, or has not saved a generation yet")
    return Run(folder.path, folder.read_stats(), numbers)


class RunStatus(StampedResult):
    """The result of `status`: how far a run has come.

    Attributes:
        monitor: The run's state. It has the newest `generation`, the `target` generation, the `stats`, the best genomes
            as `scoreboard`, the pace as `seconds_per_generation`, and `saved_at`, the Unix time of the last save.
        provenance: The version, settings and seeds that produced the result.
    """

    monitor: Monitor

    @property
    def rows(self) -> list[Stats]:
        """A row for each generation so far, as in `stats.csv`."""
        return self.monitor.stats

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots status` prints as JSON."""
        monitor = self.monitor
        return {
            "generation": monitor.generation,
            "target": monitor.target,
            "seconds_per_generation": monitor.seconds_per_generation,
            "saved_at": monitor.saved_at,
            "stats": monitor.stats,
            "best": monitor.scoreboard,
            "league": monitor.payoffs,
            "servers": monitor.health(),
        }

    def __repr__(self) -> str:
        return f"<RunStatus {self.monitor.run}: generation {self.monitor.generation} of {self.monitor.target}>"


@checked
def status(run: PathLike, *, plugins: Plugins = ()) -> RunStatus:
    """Read a run's progress from its folder. Another process may be training the run at the same time.

    Args:
        run: The run's folder.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The run's generation, statistics, best genomes and pace.

    Raises:
        BadInput: If the folder is not a run.
    """
    arguments = dict(locals())
    monitor = Monitor.read(whole_run(Path(run), "status"))
    config = monitor.config
    provenance = stamp_call("status", arguments, [config.seed], configuration=config.model_dump(mode="json"))
    return RunStatus(monitor=monitor, provenance=provenance)


@checked
def init_config(
    file: PathLike = "neatbots.yaml", *, preset: str = DEFAULT, settings: Settings | None = None, plugins: Plugins = ()
) -> Path:
    """Write a configuration file to edit, with every key and a comment that explains it.

    Args:
        file: The YAML file to write. It must not exist yet.
        preset: The preset whose values the file starts with.
        settings: Configuration values by their dotted keys, such as `{"session.seconds": 60}`, to write in place of the
            preset's. None changes nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The path of the file, which `train` accepts as `config`.

    Raises:
        BadInput: If the file exists, there is no such preset, or the settings are wrong.
    """
    path = Path(file)
    if path.exists():
        raise BadInput(f"{path} exists, and is left as it is; name another file")
    write_atomically(path, commented(load_config(None, preset, settings), preset).encode())
    return path
