"""What a very large class's tournament costs apart from its matches, whose scores are made up."""

import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.speed.submissions import hand_in, sound_submissions
from neatbots.files.result_cache import ResultCache
from neatbots.tournaments import runner
from neatbots.tournaments.folder import SavedMatch
from neatbots.tournaments.referee import MatchJob


def measure(setup: Setup) -> Figures:
    """Time a round robin in which each match gets a random score at once, and is kept in memory."""
    saved: dict[str, SavedMatch] = {}
    rng = random.Random(0)

    def make_up_result(job: MatchJob) -> bool:
        names = list(job.fixture.names)
        scores = [rng.randrange(9) for _ in names]
        printed = {names[0]: "hello"}
        saved[job.key] = SavedMatch(names=names, map="", seed=0, scores=scores, deaths=scores, printed=printed)
        return True

    def cpu_seconds_of_class(students: int) -> float:
        saved.clear()
        with TemporaryDirectory() as folder:
            submissions = hand_in(Path(folder, "class"), sound_submissions(students))
            began = time.process_time()
            neatbots.tournament(submissions, out=Path(folder, "out"), matches=2, keep_replays=0, progress=False)
            return time.process_time() - began

    students = setup.size(300, 4)
    with patch.object(runner, "referee", make_up_result), patch.object(ResultCache, "get", staticmethod(saved.get)):
        cpu_seconds_of_class(2)  # This loads or compiles the kernels.
        cpu_seconds = cpu_seconds_of_class(students)
    return {"students": students, "matches": len(saved), "cpu_seconds": cpu_seconds}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a table of one row."""
    row = [figures["students"], f"{figures['matches']:,}", f"{figures['cpu_seconds']:.0f}"]
    return {"cost": Table(["Students", "Matches", "CPU seconds, without playing them"], [row], 0)}


BENCHMARK = Benchmark(
    summary="The CPU time of drawing, rating and reporting a round robin of 300 students, without its matches.",
    measure=measure,
    tables=tables,
)
