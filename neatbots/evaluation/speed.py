"""Measures how fast training runs on one core, with all of its work included."""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from neatbots.evaluation.stage_timer import StageTimer
from neatbots.runs.config.schema import Config
from neatbots.training.monitor import Monitor
from neatbots.training.trainer import train


@dataclass(frozen=True)
class Speed:
    """How fast a run trained, and where the time went. `neatbots.SpeedResult` describes each field."""

    generations: int
    game_seconds: float  # Of training matches. The timed run has no tests against fixed opponents.
    cpu_seconds: float
    game_seconds_per_cpu_second: float
    shots: float  # With frags and deaths, a mean for one genome in one match. They show that the bots were playing.
    frags: float
    deaths: float
    peak_memory_mb: float | None
    microseconds_per_bot_tick: dict[str, float]  # By the name of the stage.


def measure_speed(config: Config, on_progress: Callable[[Monitor], object] = lambda monitor: None) -> Speed:
    """Time a whole run on one core, in a temporary folder.

    A short run goes first and is not timed, so that compiling the kernels and loading the map are left out.
    """
    config = config.model_copy(update={"validation": config.validation.model_copy(update={"every": 0})})
    warm_up = {"generations": 1, "session": config.session.model_copy(update={"seconds": 1.0, "matches": 1})}
    with tempfile.TemporaryDirectory(prefix="neatbots-") as folder:
        train(config.model_copy(update=warm_up), Path(folder, "warm-up"), workers=1)
        with StageTimer() as timer:
            start = time.process_time()
            stats = train(config, Path(folder, "run"), workers=1, on_progress=on_progress).stats
            spent = max(time.process_time() - start - timer.own_seconds, 1e-3)
    played = sum(row["game_seconds"] for row in stats)
    shots, frags, deaths = (sum(row[name] for row in stats) / len(stats) for name in ("shots", "frags", "deaths"))
    return Speed(len(stats), played, spent, played / spent, shots, frags, deaths, _peak_memory_mb(), timer.costs(spent))


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
