"""The people's and a bot's distributions of each feature, side by side."""

import math

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamebots_client.kernels.records import Array
from neatbots.recordings.humanness.classifier import Separation, tells_of
from neatbots.recordings.humanness.features import Feature
from neatbots.recordings.replays import palette
from neatbots.reports.charts.chart import WIDE, Chart, styled

COLUMNS, BINS = 3, 16
ROW_HEIGHT = 1.8  # In inches.


def _bin_edges(values: Array) -> Array:
    """Return histogram bins that cover all but the outliers.

    A count takes only a few distinct values. The bins are aligned with those, or the histogram would look like a comb.
    """
    distinct = np.unique(values.round(2))
    spacing = float(np.median(np.diff(distinct))) if len(distinct) > 1 else 1.0
    low, high = np.percentile(values, (0.5, 99.5))
    width = spacing * max(np.ceil((high - low) / BINS / spacing), 1)
    return np.arange(low - spacing / 2, high + width, width)


@styled
def distributions(found: Separation, features: dict[str, Feature], most: int | None = None) -> Chart:
    """Draw the people's and the bot's histogram of each feature, starting with those that differ most."""
    names = [tell.feature for tell in tells_of(found.people, found.bot, features)][:most]
    rows = math.ceil(len(names) / COLUMNS)
    chart = Chart(WIDE, ROW_HEIGHT * rows)
    chart.set_layout_engine("constrained", h_pad=0.1, w_pad=0.08)
    for place, name in enumerate(names, 1):
        column = list(features).index(name)
        people, bot = (side.features[:, column] * features[name].scale for side in (found.people, found.bot))
        edges = _bin_edges(np.concatenate([people, bot]))
        axes = chart.add_subplot(rows, COLUMNS, place, title=features[name].label)
        for label, values, colour in (("people", people, palette.POSITIVE), ("the bot", bot, palette.NEGATIVE)):
            shares = np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values)
            axes.stairs(shares, edges, label=label, fill=True, facecolor=(colour, 0.35), edgecolor=colour, linewidth=1)
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    chart.add_legend(chart.axes[0].patches, above=True)
    return chart
