# The run that made the built-in team `ctf-champion`: the preset `ctf`, twice as long and on 24 generated levels in
# place of 16. See docs/results/champions.md.
preset: ctf
generations: 540
generated_levels: 24
stages+:
  # Go on as in the last stage of `ctf`, where every weight takes a small step in every child.
  - generations: 270
    neat:
      mutate_rate: 1
      mutate_power: 0.07
      proportional: false
      replace_rate: 0
      weight_deviation: 0.15
      add_link_rate: 4
      delete_link_rate: 0
      crossover_rate: 1
      blend_rate: 1
      link_cost: 0
