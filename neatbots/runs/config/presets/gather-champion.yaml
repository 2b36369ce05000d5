# The run that made the built-in team `gather-champion`: the preset `gather`, a third longer. Its results have stopped
# improving by then. See docs/results/champions.md.
preset: gather
generations: 120
validation: {every: 15}
