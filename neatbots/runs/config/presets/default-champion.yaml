# The run that made the built-in bot `default-champion`: the preset `default`, four times as long and on three times as
# many generated levels. See docs/results/champions.md.
preset: default
generations: 240
generated_levels: 24
validation: {every: 30}
