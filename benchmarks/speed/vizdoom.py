"""Training's speed on one core, beside that of ViZDoom, the usual simulator for research on bots in shooters."""

from importlib.metadata import version

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.speed.contender import VIZDOOM
from benchmarks.speed.race import Side, race, race_cells

LEVELS = {"asbestos": "DM-Asbestos", "training_day": "DM-TrainingDay"}
LABELS = {"asbestos": "DM-Asbestos, rebuilt from its navmesh", "training_day": "DM-TrainingDay, exact triangles"}
MATCH_SECONDS = 288  # The length of the thesis's match, of which a generation has one.
THESIS_GENERATIONS = 1000


def measure(setup: Setup) -> Figures:
    """Race the thesis preset against ViZDoom, on each of the two levels."""
    seconds = setup.size(MATCH_SECONDS, 20)
    generations = setup.size(20, 2)
    rounds = setup.size(3, 1)
    figures: Figures = {"vizdoom_version": version("vizdoom"), "generations": generations, "rounds": rounds}
    for key in setup.size(list(LEVELS), ["asbestos"]):
        level = setup.real_level(LEVELS[key])
        ours = Side(["thesis", f"generations={generations}", f"session.seconds={seconds}", f"map={level}"])
        result = race(ours, Side([VIZDOOM, f"seconds={seconds}"]), rounds)
        result["thesis_trial_minutes"] = THESIS_GENERATIONS * MATCH_SECONDS / result["ours"]["median"] / 60
        figures[key] = result
    return figures


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of both sides' speeds."""
    headings = ["Our level", "neatbots, game seconds per CPU second", "ViZDoom, the same", "Ratio (range)"]
    rows = [[label, *race_cells(figures[key])] for key, label in LABELS.items() if key in figures]
    return {"speeds": Table(headings, rows)}


BENCHMARK = Benchmark(
    summary="Game seconds per CPU second of training the thesis preset, beside ViZDoom's on the same core.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
)
