# The system of Laster's thesis: 151 sensor signals, 22 motor signals and 18 genomes.
#
# In each of 1,000 generations, all 18 genomes play each other in one free-for-all of 288 s, with no other opponents.
# For the values that the thesis does not state, see docs/reference/assumptions.md.
generations: 1000
sensors: [constants, terrain_rays, enemy_arcs, pickup_paths, active_weapon, ammo, vitals]
motors: [opposing_move, opposing_turn, fire, jump, crouch, weapon_bids]
fitness:
  hits: 1.0
  frags: 10.0
  times_hurt: -0.5
  deaths: -4.0
  ammo_pickups: 2.0
  health_pickups: 2.0
  armor_pickups: 2.0
  weapon_pickups: 2.0
population:
  size: 18
session:
  seconds: 288
  genomes: 18
  matches: 1
  opponents: []
  other_maps: []
neat:
  activation: sigmoid
  first_links: 0.05
  weight_deviation: 0.5
  bias_deviation: 0.2
  mutate_rate: 0.5
  mutate_power: 0.2
  proportional: false
  replace_rate: 0.02
  toggle_rate: 0.0
  add_link_rate: 0.5
  delete_link_rate: 0.0
  max_links: 0
  add_node_rate: 0.03
  crossover_rate: 0.75
  blend_rate: 0.4
  mixing: 0.0
  link_cost: 0.0
  survival: 0.25
  elites: 0
  threshold: 3.0
  target_species: 3
  stagnation: 15
variation:
  order_delay: 0.0
  batch_period: 0.25
  friction: 8.0
  turn_rate: 60000
validation:
  every: 20
  candidates: 1
  matches: 4
  seconds: 120
