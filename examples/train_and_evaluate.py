"""Train a bot, follow the run and evaluate its champion, all from Python. This works the same in a notebook."""

import neat

import neatbots

SHORT = {"population.size": 30, "session.seconds": 20, "validation.every": 0}


def is_good_enough(generation: neatbots.Generation) -> bool:
    """Print the best genome of a generation that has just been saved, and return True to stop the run."""
    best = generation.genomes[0]
    print(f"generation {generation.generation}: genome {best['id']} has a fitness of {best['scores']['fitness']:.0f}")
    return best["scores"]["frags"] >= 3


for seed in (0, 1):
    run = f"runs/example-{seed}"
    result = neatbots.train(run, settings=SHORT, seed=seed, generations=3, on_generation=is_good_enough)
    print("best fitness by generation:", [round(row["best_fitness"]) for row in result.stats])

    evaluation = neatbots.evaluate(result.champion, against="random", matches=4, seconds=60)
    print(f"{evaluation.bot['frags'].mean:.1f} frags and {evaluation.bot['deaths'].mean:.1f} deaths a match")

# A run resumes with its own configuration. neat-python's reporters can be attached to it.
statistics = neat.StatisticsReporter()
neatbots.train("runs/example-0", generations=5, reporters=[neat.StdOutReporter(True), statistics])
print("mean fitness of the new generations:", statistics.get_fitness_mean())
