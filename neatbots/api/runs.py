"""Reading a saved run, seeing how one is getting on, and writing a configuration to begin one with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neatbots.api.arguments import PathLike, Plugins, Settings, checked
from neatbots.api.results import StampedResult
from neatbots.errors import BadInput
from neatbots.files.writing import write_atomically
from neatbots.players.bot_files import Bot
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
    """A saved run, as it was when it was loaded.

    Attributes:
        path: Its folder.
        stats: A row for each generation, as in stats.csv.
        generations: The numbers of the generations that are saved, from 1.
    """

    path: Path
    stats: list[Stats]
    generations: list[int]

    @property
    def rows(self) -> list[Stats]:
        return self.stats

    @property
    def config(self) -> Config:
        """The configuration that it was trained with."""
        return RunFolder(self.path).read_config()

    @property
    def champion(self) -> Bot:
        """The best bot by the run's tests."""
        return RunFolder(self.path).champion()

    def generation(self, number: int = -1) -> Generation:
        """Read a generation, with its genomes and their scores. A negative number counts back from the newest."""
        if -len(self.generations) <= number < 0:
            number = self.generations[number]
        return RunFolder(self.path).read_generation(number)

    def __fspath__(self) -> str:
        """A run goes wherever its folder does, and so stands for its champion where a bot is wanted."""
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Run {self.path}: {len(self.generations)} generations>"


@checked
def load_run(run: PathLike, *, plugins: Plugins = ()) -> Run:
    """Open a saved run. It may be training meanwhile, and nothing in its folder is changed.

    Args:
        run: The run's folder.
        plugins: Python files that define its parts. Its statistics can be read without them.

    Returns:
        Its `stats`, `config` and `champion`, and any `generation`.

    Raises:
        BadInput: If the folder holds no generation.
    """
    folder = whole_run(Path(run).expanduser(), "load_run")
    numbers = folder.generation_numbers()
    if not numbers:
        raise BadInput(f"{run} is not a run folder, or has not saved a generation yet")
    return Run(folder.path, folder.read_stats(), numbers)


class RunStatus(StampedResult):
    """How a run is getting on. `monitor` has its `generation`, `target`, `stats`, `scoreboard` and pace."""

    monitor: Monitor

    @property
    def rows(self) -> list[Stats]:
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
    """See how a run is getting on. Another process may be training it.

    Args:
        run: The run's folder.
        plugins: Python files that define its parts.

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
    """Write a configuration to edit, with every key under what it means.

    Args:
        file: The YAML file to write.
        preset: The preset whose values it has.
        settings: Values by their dotted keys, in place of the preset's.
        plugins: Python files that define parts which the settings name.

    Returns:
        The file that was written.

    Raises:
        BadInput: If the file exists, or the settings are wrong.
    """
    path = Path(file)
    if path.exists():
        raise BadInput(f"{path} exists, and is left as it is; name another file")
    write_atomically(path, commented(load_config(None, preset, settings), preset).encode())
    return path
