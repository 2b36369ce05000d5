# The run that made the built-in bot `default-champion`: the preset `default`, four times as long, on twice as many
# generated levels, and at last against stronger opponents. See docs/results/champions.md.
preset: default
generations: 240
generated_levels: 16
validation: {every: 30, matches: 40, against: native7}
stages+:
  # Tune the links that the stages of `default` allow. Every weight takes a small step in every child, and averaging the
  # parents keeps what the best have in common.
  - generations: 180
    session: {seconds: 60, opponents: [hunter7, native7, native7]}
    fitness: {frags: 10, damage_dealt: 0.1, deaths: -3, suicides: -15, wall_bumps: -0.2, bored_seconds: -1}
    neat:
      mutate_rate: 1
      mutate_power: 0.05
      proportional: false
      replace_rate: 0
      weight_deviation: 0.15
      delete_link_rate: 0
      crossover_rate: 1
      blend_rate: 1
      link_cost: 0
