"""Steps per CPU second of `vector_env(64)`, beside the release's `single_env`. It needs a clone of the repository.

Each takes random actions in its default configuration, with its resets included. They take turns of a second, so that
the machine's drift is the same for all.

python -m benchmarks.environments
"""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.old.side_by_side import HERE, released_code

TURNS, COUNT = 21, 64
SIDE = """
import sys, time
import numpy as np
from neatbots.rl import deathmatch_v0

count = int(sys.argv[1])
env = deathmatch_v0.vector_env(count) if count else deathmatch_v0.single_env()
rng = np.random.default_rng(0)
actions = rng.uniform(-1, 1, (1000, *env.action_space.shape)).astype(np.float32)
env.reset(seed=0)
for _ in sys.stdin:
    steps, began = 0, time.process_time()
    while time.process_time() - began < 1:
        for action in actions[rng.integers(10) :: 10]:
            if env.step(action)[3] is True:
                env.reset()
        steps += 100 * max(count, 1)
    print(steps / (time.process_time() - began), flush=True)
"""


def take_turn(side: "subprocess.Popen[str]") -> float:
    print(file=side.stdin, flush=True)
    return float(side.stdout.readline())


def main() -> None:
    with released_code() as release, tempfile.TemporaryDirectory() as folder:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": folder}
        sides = [
            subprocess.Popen(
                [sys.executable, "-c", SIDE, str(count)],
                env=os.environ | {"PYTHONPATH": str(code), "OPENBLAS_NUM_THREADS": "1"},
                **pipes,
            )
            for code, count in ((release, 0), (HERE, 0), (HERE, COUNT))
        ]
        turns = [[take_turn(side) for side in sides] for _ in range(TURNS + 1)][1:]  # The first has the compiling.
        for side in sides:
            side.communicate()
    names = "the release's single_env", "single_env", f"vector_env({COUNT})"
    for name, speeds in zip(names, zip(*turns)):
        ratios = sorted(speed / one[0] for speed, one in zip(speeds, turns))
        print(f"{name}: {median(speeds):,.0f} steps, {median(ratios):.1f} times ({ratios[0]:.1f} to {ratios[-1]:.1f})")


if __name__ == "__main__":
    main()
