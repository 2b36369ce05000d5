"""MAP-Elites from pyribs, which finds the best bot for each style of play. It needs `pip install ribs`.

    python examples/map_elites.py 100

It writes a picture of the archive to archive.png, and the best bot of all to elite.json.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import neatbots

SETTINGS = {
    "sensors": ["constants", "target"],
    "motors": ["move", "turn", "pitch", "fire"],
    "genetic.hidden": [],
    "map": "DM-Cloister",
    # Each genome plays on its own against the Hunters, and twice, so that luck fills fewer cells.
    "session": {"genomes": 1, "matches": 2},
}
CELLS = (12, 12)
RANGES = [(0, 1), (0, 1800)]  # The share of the time spent strafing, and the fighting range in Unreal units.

rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 100
shape = neatbots.genome_shape(preset="reflex", settings=SETTINGS)
archive = GridArchive(solution_dim=shape.length, dims=CELLS, ranges=RANGES, seed=0)
emitter = IsoLineEmitter(archive, x0=np.zeros(shape.length), iso_sigma=0.15, line_sigma=0.3, batch_size=48, seed=0)
scheduler = Scheduler(archive, [emitter])

for number in range(1, rounds + 1):
    scores = neatbots.score(scheduler.ask(), preset="reflex", settings=SETTINGS, seed=number)
    scheduler.tell(scores.fitness, scores.descriptors("strafing", "fighting_range"))
    if number == 1 or number % 10 == 0:
        stats = archive.stats
        print(f"round {number}: {stats.num_elites} cells, fitness {stats.obj_mean:.0f} mean, {stats.obj_max:.0f} best")

shape.save(archive.best_elite["solution"], "elite.json")

grid = np.full(CELLS, np.nan)
grid.flat[archive.data("index")] = archive.data("objective")
plt.pcolormesh(*archive.boundaries, grid.T)
plt.colorbar(label="fitness")
plt.xlabel("share of the time spent strafing")
plt.ylabel("fighting range (UU)")
plt.title("The best bot for each style of play")
plt.savefig("archive.png", dpi=120)
