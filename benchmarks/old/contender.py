"""One side of a comparison. It warms up, waits for a line, then does its work over and over and prints each speed.

It is run as a script with another commit's code too, so it uses only the top of the package.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import psutil
import yaml


def training(preset: str, *settings: str) -> Callable[[], float]:
    import neatbots

    def play(more: dict[str, object]) -> float:
        values = {key: yaml.safe_load(value) for key, _, value in (setting.partition("=") for setting in settings)}
        outcome = neatbots.train(
            tempfile.mkdtemp(dir="."), preset=preset, settings=values | {"validation.every": 0} | more
        )
        return sum(row["game_seconds"] for row in outcome.stats)

    play({"generations": 1, "session.seconds": 1})
    return partial(play, {})


def doom() -> Callable[[], float]:
    import vizdoom

    game = vizdoom.DoomGame()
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

    def play(game_seconds: float) -> float:
        steps, buttons = round(game_seconds * 35 / 9), game.get_available_buttons_size()
        for step in range(steps):
            game.get_state()
            game.make_action([(step + button) % 3 == 0 for button in range(buttons)], 9)
            if game.is_player_dead():
                game.respawn_player()
        return steps * 9 / 35

    return partial(play, 288.0)


def cpu_seconds() -> float:
    """ViZDoom's engine is a process of its own."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


if __name__ == "__main__":
    work = doom() if sys.argv[1] == "vizdoom" else training(*sys.argv[1:])
    print("ready", flush=True)
    input()
    while True:
        began = cpu_seconds()
        print("speed", work() / (cpu_seconds() - began), flush=True)
