"""A benchmark's figures as a Markdown table."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from neatbots.estimates import Estimate


class Table(NamedTuple):
    """A table whose first `label_columns` hold text. The others hold figures, and are aligned to the right."""

    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    label_columns: int = 1

    def markdown(self) -> str:
        """Return the table's lines, with no line break after the last."""
        figure_columns = len(self.headings) - self.label_columns
        rule = "|" + "---|" * self.label_columns + "--:|" * figure_columns
        for row in self.rows:
            if len(row) != len(self.headings):
                raise ValueError(f"the row {row} does not fit the headings {self.headings}")
        return "\n".join([_line(self.headings), rule, *map(_line, self.rows)])


def _line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def with_interval(stored: Sequence[float | None], decimals: int = 2, scale: float = 1.0) -> str:
    """Word a stored `Estimate`, as "1.25 ± 0.10", or as "0.91 (0.00 to 1.92)" if its interval is not symmetric."""
    mean, low, high = stored
    assert mean is not None
    if low is None or high is None:
        return Estimate(mean).show(decimals, scale)
    # Stored numbers are rounded, so the interval need only be symmetric as far as the table shows it.
    if abs((low + high) / 2 - mean) * scale < 0.1 * 10**-decimals:
        return f"{mean * scale:.{decimals}f} ± {(high - low) / 2 * scale:.{decimals}f}"
    return Estimate(mean, low, high).show(decimals, scale)


def with_range(values: Sequence[float], decimals: int = 2) -> str:
    """Word several values by their median and their range, as "1.46 (0.84 to 1.66)"."""
    return f"{median(values):,.{decimals}f} ({min(values):,.{decimals}f} to {max(values):,.{decimals}f})"


def median_and_range(values: Sequence[float]) -> dict[str, float]:
    """Summarise the rounds of a measurement for storing, so that a sentence of the manual can quote their median."""
    return {"median": median(values), "least": min(values), "greatest": max(values)}


def with_stored_range(stored: Mapping[str, float], decimals: int = 2) -> str:
    """Word what `median_and_range` returned, as `with_range` does."""
    return with_range([stored["least"], stored["median"], stored["greatest"]], decimals)


def p_value(value: float | None) -> str:
    """Word a p-value to three decimals. A test that could not be made gives an empty cell."""
    if value is None:
        return ""
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
