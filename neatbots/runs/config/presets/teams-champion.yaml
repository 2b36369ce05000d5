# The run that made the built-in team `teams-champion`: the preset `teams`, three times as long, on twice as many
# generated levels, and at last against stronger teams. See docs/results/champions.md.
preset: teams
generations: 300
generated_levels: 16
validation: {every: 30, against: hunter7}
stages+:
  # Tune the links that the stages of `teams` allow. Every weight takes a small step in every child, and averaging the
  # parents keeps what the best have in common.
  - generations: 200
    session: {opponents: [hunter7, hunter7, native7, native7]}
    fitness: {team_lead: 2.5, frags: 5, damage_dealt: 0.1, wall_bumps: -0.2, bored_seconds: -1}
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
