"""The two tests of a level that was imported or scanned: what can be seen in it, and what can be reached."""

from functools import partial
from pathlib import Path

from benchmarks.fidelity.item_reachability import arrivals
from benchmarks.fidelity.line_of_sight import ENDING, sight_score, write_stand_in
from benchmarks.harness.catalogue import Figures
from benchmarks.harness.setup import STAND_IN_MAP, Setup
from gamebots_sim import Level, load_level
from gamebots_sim.maps.sight_lines import lines_clear

QUALITY_HEADINGS = (
    "Pairs",
    "Visible pairs right",
    "Hidden pairs right",
    "Balanced accuracy",
    "Items reached",
    "Trips that arrive",
)


def visibility_file(setup: Setup, name: str) -> Path:
    """Return the file of a real level's measured lines of sight. The tiny mode gets one of its stand-in level."""
    if setup.tiny:
        return write_stand_in(load_level(STAND_IN_MAP), setup.work)
    return setup.levels_folder() / f"{name}{ENDING}"


def quality_of(level: Level, visibility: Path) -> Figures:
    """Score a level's lines of sight, and send a path follower to each of its items."""
    sight = sight_score(visibility, partial(lines_clear, level))
    arrived = arrivals(level)
    return sight._asdict() | {
        "balanced_accuracy": sight.balanced_accuracy,
        "items": len(arrived),
        "items_reached": (arrived.mean(axis=1) > 0.5).sum(),
        "trips_arrived": arrived.mean(),
    }


def quality_cells(quality: Figures) -> list[str]:
    """Word what `quality_of` returned as the cells under `QUALITY_HEADINGS`."""
    return [
        f"{quality['pairs']:,}",
        *[f"{quality[key]:.1%}" for key in ("visible_right", "hidden_right", "balanced_accuracy")],
        f"{quality['items_reached']} of {quality['items']}",
        f"{quality['trips_arrived']:.0%}",
    ]
