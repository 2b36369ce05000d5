"""Says, from our figures, whether a paper's claim holds for our rebuilding of its bot."""

from collections.abc import Sequence

from benchmarks.harness.tables import Table

SIGNIFICANT = 0.05


def claims_table(claims: Sequence[tuple[str, Sequence[bool], str]]) -> Table:
    """Make a table of claims. Each is given as its words, whether it holds in each case, and what the cases are."""
    rows = [[claim, f"{sum(holds)} of {len(holds)} {cases}", _verdict(holds)] for claim, holds, cases in claims]
    return Table(["The paper's claim", "It holds here in", "Verdict"], rows, label_columns=3)


def _verdict(holds: Sequence[bool]) -> str:
    if all(holds):
        return "Agrees"
    return "Agrees in part" if any(holds) else "Does not agree"
