"""Measures how well a network that is trained on a bot's recorded play can imitate it, as Qualls and Russomanno did."""

import time
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import HOME_MAP, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.learning.presets import champion_of
from gamebots_client.errors import Refused

OBSERVED_SPEED = 15  # The mock server's clock runs this many times as fast as a real one, while it is observed.
TEACHERS = {
    "reflex": "`reflex`, from its own outputs",
    "hunter": "Hunter, inferred in the simulator",
    "observed_hunter": "Hunter, inferred through the observer port",
}


def taught(setup: Setup, name: str, record: Callable[[], neatbots.RecordResult], **options: Any) -> neatbots.Bot:
    """Return the imitator of this name. Unless the work folder has it, it is trained on what `record` returns.

    The `options` are further arguments of `neatbots.imitate`.
    """
    file = setup.work / f"{name}-imitator.json"
    if not file.exists():
        neatbots.imitate(record(), file, epochs=setup.size(200, 2), progress=False, **options)
    return neatbots.load_bot(file)


def reflex_imitator(setup: Setup) -> neatbots.Bot:
    """Return the imitator of the champion of `reflex`."""
    return taught(setup, "reflex", partial(_record, setup, champion_of(setup, "reflex")))


def hunter_imitator(setup: Setup) -> neatbots.Bot:
    """Return the imitator of Hunter, as it was recorded in the simulator."""
    return taught(setup, "hunter", partial(_record, setup, "hunter"))


def _record(setup: Setup, player: neatbots.Bot | str, **options: Any) -> neatbots.RecordResult:
    matches, seconds = setup.size((20, 300.0), (3, 10.0))
    return neatbots.record(player, matches=matches, seconds=seconds, progress=False, **options)


def _observe_hunter(setup: Setup) -> neatbots.RecordResult:
    """Record one of six Hunters that play on the mock server, as a person would be recorded on a real one."""
    with neatbots.mock_server(HOME_MAP, speed=OBSERVED_SPEED) as address:
        # Only a player that has connected can be observed, so the Hunters join from another process.
        options = {"count": 6, "progress": False}
        hunters = get_context("spawn").Process(target=neatbots.play, args=("hunter", address), kwargs=options)
        hunters.start()
        try:
            while True:
                try:
                    return _record(setup, "hunter-1", server=address)
                except Refused:  # They have not joined yet.
                    if not hunters.is_alive():
                        raise
                    time.sleep(1)
        finally:
            hunters.terminate()
            hunters.join()


def measure(setup: Setup) -> Figures:
    """Train an imitator of each teacher, and play both against five Hunters."""
    hunter_frags = evaluated(setup, "hunter").bot["frags"]
    pairs = {
        "reflex": (reflex_imitator(setup), evaluated(setup, champion_of(setup, "reflex")).bot["frags"]),
        "hunter": (hunter_imitator(setup), hunter_frags),
        "observed_hunter": (taught(setup, "observed-hunter", partial(_observe_hunter, setup)), hunter_frags),
    }
    return {
        name: {
            "held_out_error": imitator.origin["held_out_error"],
            "error_of_the_mean": imitator.origin["error_of_the_mean"],
            "imitator_frags": evaluated(setup, imitator).bot["frags"],
            "teacher_frags": teacher_frags,
        }
        for name, (imitator, teacher_frags) in pairs.items()
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each teacher."""
    rows = [
        [
            TEACHERS[name],
            f"{row['held_out_error']:.2g}",
            f"{row['error_of_the_mean']:.2g}",
            with_interval(row["imitator_frags"], 1),
            with_interval(row["teacher_frags"], 1),
        ]
        for name, row in figures.items()
    ]
    headings = ["Teacher", "Held-out error", "Error of a constant", "Imitator's frags", "Teacher's frags"]
    return {"imitators": Table(headings, rows)}


BENCHMARK = Benchmark(
    "How well a network plays that is trained on a bot's recorded play.", measure, tables, needs_idle_machine=True
)
