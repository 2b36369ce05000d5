# The run that made the built-in team `teams-champion`: the preset `teams`, three times as long and on three times as
# many generated levels. See docs/results/champions.md.
preset: teams
generations: 300
generated_levels: 24
validation: {every: 30}
