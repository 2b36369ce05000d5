"""The figures of docs/speed.md. Run it on an idle machine.

python -m benchmarks.speed core FOLDER_OF_EXPORTED_LEVELS | workers | growth | start
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from neatbots.config.loading import load_config
from neatbots.training.trainer import train

ROUNDS = 3
PROGRAM = [sys.executable, "-m", "neatbots"]


def bench(*words: object) -> dict[str, Any]:
    done = subprocess.run([*PROGRAM, "bench", "--json", *map(str, words)], check=True, capture_output=True, text=True)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def vizdoom_speed(game_seconds: float = 288.0) -> float:
    """Game seconds per CPU second, counting the engine's own process."""
    import vizdoom

    game, here = vizdoom.DoomGame(), psutil.Process()
    game.load_config(os.path.join(vizdoom.scenarios_path, "cig.cfg"))
    game.set_doom_map("map01")
    game.set_mode(vizdoom.Mode.PLAYER)
    game.set_window_visible(False)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
    game.add_game_args("-host 1 -deathmatch +timelimit 0 +sv_forcerespawn 1 +sv_noautoaim 1 +viz_nocheat 0")
    game.init()
    for _ in range(15):
        game.send_game_command("addbot")

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in (here, *here.children(recursive=True)))

    steps, buttons, start = round(game_seconds * 35 / 9), game.get_available_buttons_size(), cpu()
    for step in range(steps):
        game.get_state()
        game.make_action([(step + button) % 3 == 0 for button in range(buttons)], 9)
        if game.is_player_dead():
            game.respawn_player()
    speed = steps * 9 / 35 / (cpu() - start)
    game.close()
    return speed


def core(levels: str) -> None:
    runs = {
        "thesis, DM-Asbestos": ("--map", Path(levels, "DM-Asbestos").resolve()),
        "thesis, DM-TrainingDay": ("--map", Path(levels, "DM-TrainingDay").resolve()),
        "default, DM-Foundry": ("--preset", "default", "--generations", 10),
    }
    peer, ours = [], {name: list[dict[str, Any]]() for name in runs}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # ViZDoom leaves files where it runs.
        for _ in range(ROUNDS):
            peer.append(vizdoom_speed())
            for name, words in runs.items():
                ours[name].append(bench(*words))
    print(
        f"ViZDoom: {median(peer):.0f} game seconds per CPU second, with 16 players on a 2.5D map, rendering one view."
    )
    print("We render nothing, and cast rays and work out a network for every genome, in 3D.\n")
    print("| |", *[f"{name} |" for name in runs], "\n|---|" + "--:|" * len(runs))
    speeds = [median(one["game_seconds_per_cpu_second"] for one in results) for results in ours.values()]
    print("| Game seconds per CPU second |", *[f"{speed:,.0f} |" for speed in speeds])
    print("| Times ViZDoom |", *[f"{speed / median(peer):.1f} |" for speed in speeds])
    for key in ("shots", "deaths", "peak_memory_mb"):
        print(f"| {key} |", *[f"{results[-1][key]:.1f} |" for results in ours.values()])
    for stage in ours["default, DM-Foundry"][-1]["microseconds_per_bot_tick"]:
        print(
            f"| {stage}, µs |",
            *[f"{results[-1]['microseconds_per_bot_tick'][stage]:.2f} |" for results in ours.values()],
        )


def timed_run(folder: Path, workers: int, *settings: str) -> list[tuple[float, float, int]]:
    """Returns the clock, this process's CPU time and its memory after each generation."""
    marks: list[tuple[float, float, int]] = []

    def mark(_: object) -> None:
        marks.append((time.perf_counter(), time.process_time(), psutil.Process().memory_info().rss))

    train(load_config(settings=settings), folder, workers=workers, on_progress=mark)
    return marks[1:]


def workers() -> None:
    """The time is taken from the end of the first generation, by when the workers have started."""
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            one, two = (
                marks[-1][0] - marks[0][0]
                for marks in [timed_run(Path(folder, str(n)), n, "generations=21") for n in (1, 2)]
            )
        print(f"20 generations: {one:.1f} s with one worker, {two:.1f} s with two: {one / two:.2f} times", flush=True)


def growth() -> None:
    def per_match(marks: list[tuple[float, float, int]], matches: int = 80) -> str:
        return f"{1000 * (marks[-1][1] - marks[0][1]) / (len(marks) - 1) / matches:.1f} ms of CPU a match"

    with tempfile.TemporaryDirectory() as folder:
        for size in (240, 2400):
            marks = timed_run(
                Path(folder, str(size)), 1, "generations=4", f"population.size={size}", "validation.every=0"
            )
            print(f"{size} genomes: {per_match(marks, size // 3)}", flush=True)
        marks = timed_run(Path(folder, "long"), 1, "generations=1000")
        for count in (100, 1000):
            print(f"{count} generations: {per_match(marks[:count])}, {marks[count - 1][2] / 2**20:.0f} MB of memory")
        print(f"{sum(file.stat().st_size for file in Path(folder, 'long').rglob('*')) / 2**20:.0f} MB of disk")
        began = time.perf_counter()
        subprocess.run([*PROGRAM, "report", str(Path(folder, "long"))], check=True, capture_output=True)
        size = Path(folder, "long", "report.html").stat().st_size / 2**20
        print(f"Its report: {time.perf_counter() - began:.0f} s, {size:.1f} MB")


def start() -> None:
    def seconds_until(words: list[str], sign: str, environment: dict[str, str]) -> float:
        began = time.perf_counter()
        with subprocess.Popen(
            [*PROGRAM, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
        ) as process:
            found = any(sign in line for line in process.stdout or ())
            took = time.perf_counter() - began
            process.communicate()
        assert found
        return took

    with tempfile.TemporaryDirectory() as folder:
        cold = os.environ | {"NEATBOTS_CACHE_DIR": folder}
        brief = ["--generations", "1", "--set", "session.seconds=1", "--set", "validation.every=0"]
        print(f"--help: {median(seconds_until(['--help'], 'Commands', cold) for _ in range(5)):.2f} s")
        for run in ("First", "Second"):
            took = seconds_until(["train", "--run", str(Path(folder, run)), *brief], "generation 1/1", cold)
            print(f"{run} run, until its first generation of short matches is saved: {took:.1f} s", flush=True)


if __name__ == "__main__":
    commands: dict[str, Any] = {"core": core, "workers": workers, "growth": growth, "start": start}
    commands[sys.argv[1]](*sys.argv[2:])
