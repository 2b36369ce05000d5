"""The figures and the table of a comparison of configurations, as `neatbots.compare` makes one."""

from collections.abc import Mapping

import neatbots
from benchmarks.harness.catalogue import Figures
from benchmarks.harness.tables import p_value

CONTRAST_HEADINGS = ("Difference", "p", "Hedges' g")


def comparison_figures(result: neatbots.ComparisonResult) -> dict[str, Figures]:
    """Return each configuration's estimates over its seeds, and how it differs from the first configuration."""
    return {
        name: {
            "frag_ratio": summary.frag_ratio,
            "frag_ratio_by_seed": summary.per_seed,
            "frags_per_death": summary.frags_per_death,
            "contrast": summary.contrast._asdict() if summary.contrast else None,
        }
        for name, summary in result.summaries.items()
    }


def by_seed(row: Figures) -> str:
    """List the frag ratio of each seed's champion."""
    return ", ".join(f"{ratio:.2f}" for ratio in row["frag_ratio_by_seed"])


def contrast_cells(contrast: Mapping[str, float | None] | None) -> list[str]:
    """Return the cells under `CONTRAST_HEADINGS`. They are empty for the baseline, which has no contrast."""
    if contrast is None:
        return [""] * len(CONTRAST_HEADINGS)
    effect_size = contrast["effect_size"]
    return [
        f"{contrast['difference']:+.2f}",
        p_value(contrast["p_value"]),
        "" if effect_size is None else f"{effect_size:+.1f}",
    ]
