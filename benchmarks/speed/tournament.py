"""How long a teacher waits for a class's tournament: with faulty entrants, with a late entry, and with none."""

import json
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.processes import NEATBOTS, child_environment
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.tutorial import tutorial_bots
from benchmarks.speed.submissions import faulty_submissions, hand_in, sound_submissions

QUICK_FAULTS = ("syntax", "input")  # The tiny mode has only these, which forfeit without running into a time limit.
LABELS = {
    "with_faults": "A class with faulty entrants",
    "late_entry": "The same class again, with one late entry",
    "all_sound": "A class with no faults",
}


def measure(setup: Setup) -> Figures:
    """Run the command `neatbots tournament` three times, on all cores."""
    flags = ["--matches", "2", *setup.size(["--seconds", "60"], ["--seconds", "5", "--workers", "1"])]
    faulty = faulty_submissions()
    if setup.tiny:
        faulty = {name: faulty[name] for name in QUICK_FAULTS}
    with TemporaryDirectory() as folder:
        _play(hand_in(Path(folder, "warm-up"), sound_submissions(2)), flags)  # So that no row pays for compiling.
        mixed = hand_in(Path(folder, "mixed"), sound_submissions(setup.size(20, 2)) | faulty)
        with_faults = _play(mixed, flags)
        late_entry = _play(hand_in(mixed, {"late": tutorial_bots()[-1]}), flags)
        all_sound = _play(hand_in(Path(folder, "sound"), sound_submissions(setup.size(30, 2))), flags)
    return {"with_faults": with_faults, "late_entry": late_entry, "all_sound": all_sound}


def _play(submissions: Path, flags: Sequence[str]) -> Figures:
    """Time the whole command. A second call for the same folder goes on from the first one's results."""
    out = submissions.with_name(f"{submissions.name}-results")
    command = [*NEATBOTS, "tournament", str(submissions), "--out", str(out), "--json", *flags]
    began = time.perf_counter()
    done = subprocess.run(command, env=child_environment(), stdout=subprocess.PIPE, check=True)
    seconds = time.perf_counter() - began
    result = json.loads(done.stdout)
    ranked = [row for row in result["standings"] if not row["forfeit"]]
    return {
        "entrants": len(result["standings"]),
        "forfeits": len(result["standings"]) - len(ranked),
        "matches_played": result["played"],
        "seconds": seconds,
        "rating_margin": median(row["rating_interval"][1] - row["rating"] for row in ranked),
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the three tournaments."""
    headings = ["Tournament", "Entrants", "Forfeits", "Matches played", "Seconds", "Margin of a rating"]
    rows = []
    for key, label in LABELS.items():
        one = figures[key]
        counts = [one["entrants"], one["forfeits"], one["matches_played"]]
        rows.append([label, *counts, f"{one['seconds']:.0f}", f"± {one['rating_margin']:.0f}"])
    return {"times": Table(headings, rows)}


BENCHMARK = Benchmark(
    summary="The time of a round robin of thirty students' bots, with and without faulty ones.",
    measure=measure,
    tables=tables,
    needs_idle_machine=True,
)
