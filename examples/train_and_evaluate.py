"""Training, loading a bot and evaluating it, as function calls. It works the same in a notebook."""

import neatbots

SHORT = {"generations": 3, "population.size": 30, "session.seconds": 20, "validation.every": 0}

for seed in (0, 1):
    outcome = neatbots.train(f"runs/example-{seed}", settings=SHORT | {"seed": seed})
    print("best fitness by generation:", [round(row["best_fitness"]) for row in outcome.stats])

    bot = neatbots.load_bot(f"runs/example-{seed}")
    result = neatbots.evaluate(bot, against="random", matches=4, seconds=60)
    print(f"{result['bot']['frags']:.1f} frags and {result['bot']['deaths']:.1f} deaths a match")
