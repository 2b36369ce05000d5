"""How faithful and how playable the game's own levels are, once they have been imported from Pogamut's exports."""

from statistics import fmean

from benchmarks.fidelity.level_quality import QUALITY_HEADINGS, quality_cells, quality_of, visibility_file
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from gamebots_sim import load_level

FROM_NAVMESH = {
    "albatross": "DM-1on1-Albatross",
    "crash": "DM-1on1-Crash",
    "idoma": "DM-1on1-Idoma",
    "asbestos": "DM-Asbestos",
    "corrugation": "DM-Corrugation",
    "rankin": "DM-Rankin-FE",
}
FROM_TRIANGLES = {"training_day": "DM-TrainingDay"}


def measure(setup: Setup) -> Figures:
    """Import each level, and test it."""
    levels = {
        key: quality_of(load_level(setup.real_level(name)), visibility_file(setup, name))
        for key, name in (FROM_NAVMESH | FROM_TRIANGLES).items()
    }
    shares = ("visible_right", "hidden_right", "balanced_accuracy")
    return levels | {"navmesh_mean": {share: fmean(levels[key][share] for key in FROM_NAVMESH) for share in shares}}


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the levels' scores."""
    rows = [[name, "Navmesh", *quality_cells(figures[key])] for key, name in FROM_NAVMESH.items()]
    rows += [[name, "Triangles", *quality_cells(figures[key])] for key, name in FROM_TRIANGLES.items()]
    return {"levels": Table(["Level", "Imported from", *QUALITY_HEADINGS], rows, 2)}


BENCHMARK = Benchmark(
    summary="Imported levels' lines of sight against a real server's, and how many of their items can be reached.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
)
