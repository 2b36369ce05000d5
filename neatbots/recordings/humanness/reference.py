"""The people whom a bot is compared with, as a table of features. Ours are shipped, and their traces are not."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.files.writing import read_json, write_json
from neatbots.recordings.humanness.features import MOVING

FILE, FORMAT, VERSION = "people.json.gz", "neatbots statistics of people", 1
DECIMALS = 4  # Both sides are rounded alike, or a classifier could tell them apart by that.


class Sample(NamedTuple):
    """The features of many windows of play."""

    features: Array  # The axes are [window, feature].
    groups: Array  # This gives the number of each window's recording or match.

    @classmethod
    def of(cls, tables: Sequence[Array]) -> "Sample":
        """Join tables, of which each recording has one."""
        groups = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        return cls(np.concatenate(tables).round(DECIMALS), groups)

    def only(self, chosen: Array) -> "Sample":
        return Sample(self.features[chosen], self.groups[chosen])


def save_statistics(path: Path, tables: Sequence[Array], credit: str) -> None:
    """Write the file that is shipped. A recording's windows are sorted, so that not even their order is kept."""
    recordings = [sorted(table.round(DECIMALS).tolist()) for table in tables]
    write_json(path, FORMAT, VERSION, {"credit": credit, "features": list(MOVING), "recordings": recordings})


@functools.cache
def shipped_people() -> Sample:
    saved = read_json(Path(__file__).with_name(FILE), FORMAT, VERSION)
    columns = [saved["features"].index(name) for name in MOVING]
    return Sample.of([np.array(table)[:, columns] for table in saved["recordings"]])
