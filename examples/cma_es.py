"""Use CMA-ES from pycma as a run's optimiser. This needs `pip install cma`.

    python examples/cma_es.py 60

The argument is the number of generations. Run it again with a larger number, and it continues where it stopped.
The file also works as a plugin:

    neatbots train --plugin examples/cma_es.py --set population.optimiser=cma_es --set population.size=32
"""

import sys
from collections.abc import Mapping

import cma
import numpy as np

import neatbots
from evolution import Optimiser


class CmaEs(Optimiser, name="cma_es"):
    """Searches the weights of a fixed network with CMA-ES.

    pycma can save itself only as a pickle, so this class has no `state` method. A resumed run rebuilds the search by
    passing it the earlier scores again.
    """

    sigma: float = 0.2  # Each field is a configuration key, here population.optimiser.cma_es.sigma.

    def start(self) -> None:
        """Set up the search around weights of zero."""
        options = {"popsize": self.task.size, "verbose": -9}
        self.search = cma.CMAEvolutionStrategy(np.zeros(self.task.length), self.sigma, options)

    def ask(self) -> list[np.ndarray]:
        """Return the next generation's vectors of weights."""
        return self.search.ask()

    def tell(self, genomes: list[np.ndarray], scores: Mapping[str, np.ndarray]) -> None:
        """Update the search with the fitness of those vectors."""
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
