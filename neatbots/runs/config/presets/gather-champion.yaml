# The run that made the built-in team `gather-champion`: the preset `gather`, three times as long. See
# docs/results/champions.md.
preset: gather
generations: 270
validation: {every: 15}
