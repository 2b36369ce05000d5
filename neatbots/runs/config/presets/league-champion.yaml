# The run that made the built-in bot `league-champion`. It takes about half an hour of one core.
#
# NEAT evolves a network with loops from random genomes, as in `marathon`. Gradients (PPO) then train it in a league, on
# DM-Foundry, DM-Cloister and 48 generated levels, of which half are small and have hazards. It needs the extra `refine`.
# See docs/results/champions.md.
preset: marathon
generations: 480
generated_levels: 24
validation: {every: 40}
refinement:
  after: 120
  sensors+: [surroundings]
  motors+: [follow]
  opponents: [native7, hunter7, duel-champion]
  past_selves: 0
  duels: {maps: [DM-Cloister, DM-Cloister, compact]}
  crowds: {maps: [DM-Foundry, DM-Foundry, generated, compact, compact]}
  ppo: {cooling: 5040, first_noise: 0.7, last_noise: 0.2, trace_decay: 0.85}
