"""CMA-ES from pycma as a run's optimiser. It needs `pip install cma`.

    python examples/cma_es.py 60

Run it again with a larger number of generations, and it goes on from where it stopped. The file is also a plugin:

    neatbots train --plugin examples/cma_es.py --set population.optimiser=cma_es --set population.size=32
"""

import sys
from collections.abc import Mapping

import cma
import numpy as np

import neatbots
from evolution import Optimiser


class CmaEs(Optimiser, name="cma_es"):
    """pycma can save itself only as a pickle, so this has no `state`: a resumed run tells it the old scores again."""

    sigma: float = 0.2  # A field is an option, here population.optimiser.cma_es.sigma.

    def start(self) -> None:
        options = {"popsize": self.task.size, "verbose": -9}
        self.search = cma.CMAEvolutionStrategy(np.zeros(self.task.length), self.sigma, options)

    def ask(self) -> list[np.ndarray]:
        return self.search.ask()

    def tell(self, genomes: list[np.ndarray], scores: Mapping[str, np.ndarray]) -> None:
        self.search.tell(genomes, list(-scores["fitness"]))  # pycma minimises.


SETTINGS = {
    "population.optimiser": "cma_es",
    "population.size": 48,
    # CMA-ES suits a few hundred weights at most, so the network is small and has no hidden layer.
    "sensors": ["constants", "target"],
    "motors": ["move", "turn", "pitch", "fire"],
    "genetic.hidden": [],
    "map": "DM-Cloister",
}

if __name__ == "__main__":
    generations = int(sys.argv[1]) if len(sys.argv) > 1 else 60
    run = neatbots.train("runs/cma-es", preset="reflex", settings=SETTINGS | {"generations": generations})
    print("mean fitness by generation:", [round(row["mean_fitness"]) for row in run.stats])
