"""The people that a bot is compared with, as a table of features.

The package ships the features of the reference people in `people.json.gz`. It does not ship their traces.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.files.writing import read_json, write_json
from neatbots.recordings.humanness.features import MOVING

FILE, FORMAT, VERSION = "people.json.gz", "neatbots statistics of people", 1
DECIMALS = 4  # People and bots are rounded alike, or a classifier could tell them apart by their precision.


class Sample(NamedTuple):
    """The features of many windows of play.

    Attributes:
        features: The values, as [window, feature].
        groups: For each window, the number of the recording or match that it came from.
    """

    features: Array
    groups: Array

    @classmethod
    def of(cls, tables: Sequence[Array]) -> "Sample":
        """Join tables of features into one sample.

        Args:
            tables: A table of [window, feature] for each recording or match.

        Returns:
            The sample, in which each table is one group.
        """
        groups = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        return cls(np.concatenate(tables).round(DECIMALS), groups)

    def only(self, chosen: Array) -> "Sample":
        """Select some of the windows.

        Args:
            chosen: Their indices, or a boolean mask.

        Returns:
            A sample of only those windows.
        """
        return Sample(self.features[chosen], self.groups[chosen])


def save_statistics(path: Path, tables: Sequence[Array], credit: str) -> None:
    """Write the file of people's features that the package ships, with the `credit` for its source.

    Each recording's windows are sorted, so that not even their order in time is kept.
    """
    recordings = [sorted(table.round(DECIMALS).tolist()) for table in tables]
    write_json(path, FORMAT, VERSION, {"credit": credit, "features": list(MOVING), "recordings": recordings})


@functools.cache
def shipped_people() -> Sample:
    """Return the features of the reference people, from the file that the package ships."""
    saved = read_json(Path(__file__).with_name(FILE), FORMAT, VERSION)
    columns = [saved["features"].index(name) for name in MOVING]
    return Sample.of([np.array(table)[:, columns] for table in saved["recordings"]])
