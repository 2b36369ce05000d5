"""One side of a race, which `race.py` runs as a script: `contender.py FOLDER vizdoom` or `FOLDER PRESET KEY=VALUE...`.

It warms up, prints "ready" and waits for a line. Then it does its work over and over, and prints each speed, until its
standard input is closed. It also runs with the code of other commits, so it imports nothing of the benchmarks, and of
neatbots it uses only `train`.
"""

import _thread
import inspect
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import yaml

VIZDOOM = "vizdoom"
DOOM_BOTS = 15  # With the player that we control, that fills ViZDoom's 16 places.
DOOM_TICS_PER_SECOND = 35
DOOM_TICS_PER_STEP = 9  # The nearest to the quarter of a second between two decisions of our bots.

Work = Callable[[], float]  # Plays, and returns the game seconds that it played.


@contextmanager
def training(folder: Path, preset: str, settings: dict[str, Any]) -> Iterator[Work]:
    """Give the work of training a preset from random genomes, without the champion's tests."""
    import neatbots

    # The other commit's `train` may have no display of its progress, and so no argument to switch that off.
    quiet: dict[str, Any] = {"progress": False} if "progress" in inspect.signature(neatbots.train).parameters else {}

    def train(changes: dict[str, Any]) -> float:
        chosen = settings | {"validation.every": 0} | changes
        outcome = neatbots.train(tempfile.mkdtemp(dir=folder), preset=preset, settings=chosen, **quiet)
        return float(sum(row["game_seconds"] for row in outcome.stats))

    train({"generations": 1, "session.seconds": 1})  # This compiles the kernels and loads the level.
    yield lambda: train({})


@contextmanager
def doom(folder: Path, game_seconds: float) -> Iterator[Work]:
    """Give the work of playing ViZDoom's deathmatch against its built-in bots, with its smallest picture."""
    import vizdoom

    os.chdir(folder)  # ViZDoom writes its settings into the working folder.
    game = vizdoom.DoomGame()
    game.load_config(os.path.join(vizdoom.scenarios_path, "cig.cfg"))
    game.set_doom_map("map01")
    game.set_mode(vizdoom.Mode.PLAYER)
    game.set_episode_timeout(0)
    game.set_window_visible(False)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
    game.add_game_args("-host 1 -deathmatch +timelimit 0 +sv_forcerespawn 1 +sv_noautoaim 1 +viz_nocheat 0")

    def play(seconds: float) -> float:
        steps = round(seconds * DOOM_TICS_PER_SECOND / DOOM_TICS_PER_STEP)
        buttons = range(game.get_available_buttons_size())
        for step in range(steps):
            game.get_state()
            game.make_action([(step + button) % 3 == 0 for button in buttons], DOOM_TICS_PER_STEP)
            if game.is_player_dead():
                game.respawn_player()
        return steps * DOOM_TICS_PER_STEP / DOOM_TICS_PER_SECOND

    game.init()
    try:
        for _ in range(DOOM_BOTS):
            game.send_game_command("addbot")
        play(2.0)
        players = game.get_game_variable(vizdoom.GameVariable.PLAYER_COUNT)
        if players != DOOM_BOTS + 1:
            raise RuntimeError(f"ViZDoom has {players:.0f} players, and should have {DOOM_BOTS + 1}")
        yield lambda: play(game_seconds)
    finally:
        game.close()


def cpu_seconds() -> float:
    """Return the CPU time of this process and of its children, since ViZDoom's engine is a process of its own."""
    children = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(times.user + times.system for times in children)


def _interrupt_at_end_of_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    _thread.interrupt_main()


def main(folder: Path, name: str, words: Sequence[str]) -> None:
    """Run one side: ViZDoom or the preset that `name` gives, with the settings in `words`."""
    settings = {key: yaml.safe_load(value) for key, _, value in (word.partition("=") for word in words)}
    side = doom(folder, settings["seconds"]) if name == VIZDOOM else training(folder, name, settings)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job would ignore the interrupt.
    with suppress(KeyboardInterrupt), side as work:
        print("ready", flush=True)
        sys.stdin.readline()
        threading.Thread(target=_interrupt_at_end_of_input, daemon=True).start()
        while True:
            began = cpu_seconds()
            game_seconds = work()
            print("speed", game_seconds / (cpu_seconds() - began), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
