# The strongest bot that NEAT makes alone, with species, hidden nodes and loops, and no gradients.
#
# It starts from random genomes, and learns the basics against Hunters as `default` does. After that each genome plays a
# crowd of strong opponents and a duel in every generation, and at last any link may be added. See
# docs/results/marathon.md.
generations: 120
generated_levels: 8
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor], hearing: true, details: true, pace: true}
  - condition
  - motion
  - foe
  - traces
  - incoming
  - clocks
  - active_weapon
  - terrain_rays: {yaws: [90, 180, -90], pitches: [0], length: 300}
motors:
  - move
  - turn
  - pitch
  - range
  - fire: {threshold: 0.1}
  - double_jump: {threshold: 0.1}
  - dodge: {threshold: 0.3}
  - wishes: {to: [busy_place, weapon, enemy, health, armor]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
fitness:
  frags: 10
  damage_dealt: 0.1
  deaths: -6
  suicides: -10
  damage_taken: -0.03
  bored_seconds: -0.3
neat:
  recurrent: true
  add_link_rate: 1.2
  delete_link_rate: 0.2
  add_node_rate: 0.04
  max_links: 100
  link_cost: 0.15
  target_species: 3
  threshold: 1.5
  hidden_coefficient: 0.3
  species_progress: relative
  stagnation: 8
  archive_size: 10
population: {size: 360}
session:
  seconds: 45
  genomes: 2
  opponents: [native7, native7, native7, hunter7]
  duels: 1
  duel_opponents: [native7, archive, native7, hunter7, dodge-champion]
variation: {order_delay: [0.0, 0.07]}
validation: {every: 10, consensus: true, candidates: 3, against: native7, matches: 20, seconds: 200}
stages:
  # Run, aim and fire, in short matches against Hunters.
  - generations: 9
    session: &against_hunters {seconds: 25, genomes: 3, opponents: [hunter, hunter, hunter], duels: 0}
    fitness: &basics
      frags: 10
      damage_dealt: 0.15
      deaths: -3
      misses: -0.03
      facing_seconds: 0.3
      points_visited: 0.4
      wall_bumps: -0.4
      bored_seconds: -1
      inventory_seconds: 3
    links:
      forward: [way.pace]
      turn: [target.bearing, way.bearing]
      pitch: [target.elevation]
      fire: [target.seen]
  # Lead the target, jump, and choose goals and weapons.
  - generations: 14
    session: *against_hunters
    fitness: *basics
    links:
      turn: [target.drift]
      range: [target.range]
      double_jump: [way.jump]
      wish.*: [one, unarmed]
      bid.*: [one]
  # Fight the strong opponents. After this stage, any link may be added.
  - generations: 67
    links:
      forward: [target.seen, target.range, foe.near, unarmed, wounded]
      strafe: [target.seen, target.drift, target.own_drift, motion.aside, incoming.aside, clock.*, ray.*]
      turn: [target.own_drift, foe.lead, seen.bearing, heard.bearing, hurt.unseen]
      pitch: [foe.rising, motion.up]
      fire: [target.range]
      alt_fire: [target.seen, holding.minigun, holding.link_gun]
      double_jump: [target.seen, foe.firing]
      dodge: [target.seen, foe.firing, incoming.soon]
      wish.*: [wounded]
      bid.*: [target.range]
