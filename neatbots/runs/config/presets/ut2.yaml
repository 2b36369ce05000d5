# UT^2, the bot of Schrum, Karpov and Miikkulainen: a script whose battle controller is evolved.
#
# The controller is a network with 57 inputs and 9 outputs. NSGA-II evolves it for five objectives at once. For what the
# paper leaves open, see docs/explanation/published-bots.md.
generations: 60
map: DM-Foundry
sensors:
  - pie_slices
  - terrain_rays: {yaws: [0, 30, 60, 90, 120, 150, 180, -150, -120, -90, -60, -30], pitches: [0]}
  - terrain_rays: {yaws: [0, 60, 120, 180, -120, -60], pitches: [45]}
  - terrain_rays: {yaws: [0, 90, 180, -90], pitches: [-45]}
  - battle
  - weapon_traits
  - nearest_item
  - nearest_health
motors: [ut2]
# NSGA-II uses only the signs of these five weights. Their sizes decide which genomes are tested for champion.
fitness: {kill_damage: 1, hits_per_shot: 100, death_damage: -0.25, wall_bumps: -0.5, bumps: -0.5}
population: {size: 20, optimiser: nsga2, diversity: true}
session:
  seconds: 500
  genomes: 1
  opponents: [hunter, hunter, hunter, hunter, hunter]
stages:
  - {generations: 20, map: DM-Cloister, session: {seconds: 100}}
  - {generations: 10, map: DM-Caldera, session: {seconds: 200}}
  - {generations: 10, map: DM-Caldera, session: {seconds: 300}}
  - {generations: 10, session: {seconds: 400}}
neat:
  recurrent: true
  activation: tanh
  feature_selective: true
  weight_deviation: 0.5
  bias_deviation: 0.2
  mutate_rate: 0.3
  mutate_power: 0.25
  proportional: false
  add_link_rate: 0.8
  delete_link_rate: 0
  max_links: 0
  add_node_rate: 0.2
  crossover_rate: 0
  mixing: 0
validation: {candidates: 5}
