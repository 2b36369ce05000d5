"""What a benchmark is given: its size, a folder to work in, and the data that we cannot ship."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from neatbots.errors import BadInput

T = TypeVar("T")

STAND_IN_MAP = "DM-Cloister"  # In the tiny mode, this takes the place of each real level.


@dataclass(frozen=True)
class Setup:
    """The options of one call of `python -m benchmarks run`.

    Attributes:
        work: The folder for training runs. They are kept there, so that nothing is trained twice.
        tiny: Whether to do the least work that still runs every step. The figures then mean nothing.
        workers: The processes to train and play in, or None for every core.
        levels: The folder of real levels that were exported by Pogamut.
        traces: The folder of people's traces.
    """

    work: Path
    tiny: bool = False
    workers: int | None = None
    levels: Path | None = None
    traces: Path | None = None

    def size(self, full: T, tiny: T) -> T:
        """Choose between the amount of work for a real measurement and that for the tiny mode."""
        return tiny if self.tiny else full

    def real_level(self, name: str) -> str:
        """Return what `map=` takes for an exported level, such as DM-Asbestos. The tiny mode gets a built-in map."""
        if self.tiny:
            return STAND_IN_MAP
        return str(self.levels_folder() / name)

    def levels_folder(self) -> Path:
        """Return the folder of exported levels, or raise `BadInput` if none was given."""
        if self.levels is None:
            raise BadInput("this benchmark plays the game's own levels; give the folder of their exports with --levels")
        return self.levels.resolve()

    def traces_folder(self) -> Path:
        """Return the folder of people's traces, or raise `BadInput` if none was given."""
        if self.traces is None:
            raise BadInput("this benchmark reads traces of people's play; give their folder with --traces")
        return self.traces.resolve()
