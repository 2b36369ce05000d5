# The usual bot: a network that moves, aims and fires by itself, evolved by NEAT from random genomes.
#
# The network reads 45 signals, and controls the bot directly. Stages say which links mutation may try, so that the
# search starts among a few and grows. Whether a link is kept, and its sign and weight, are all evolved. In each
# generation 300 genomes play matches of 45 s, three at a time with three Hunters, on DM-Foundry and on eight generated
# levels. See docs/explanation/neat.md.
generations: 60
generated_levels: 8
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor], hearing: true, details: true, pace: true}
  - condition
  - motion
  - ledges
  - foe
motors:
  - move
  - turn
  - pitch
  - range
  - fire: {threshold: 0.1}
  - double_jump: {threshold: 0.1}
  - dodge: {threshold: 0.5}
  - wishes: {to: [busy_place, weapon, enemy, health, armor]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
fitness:
  frags: 10
  damage_dealt: 0.15
  deaths: -3
  misses: -0.03
  facing_seconds: 0.3
  points_visited: 0.4
  wall_bumps: -0.4
  bored_seconds: -1
  inventory_seconds: 3
neat: {mutate_power: 0.12, add_link_rate: 1.0, delete_link_rate: 0.2, link_cost: 0.3}
population: {size: 300}
session: {seconds: 45, genomes: 3, opponents: [hunter, hunter, hunter]}
variation: {order_delay: [0.0, 0.07]}
validation: {every: 15, consensus: true, candidates: 1, matches: 24, seconds: 200}
stages:
  # Run, aim and fire.
  - generations: 8
    links:
      forward: [way.pace]
      turn: [target.bearing, way.bearing]
      pitch: [target.elevation]
      fire: [target.seen]
  # Lead the target, jump, and fetch a gun.
  - generations: 10
    links:
      turn: [target.drift]
      range: [target.range]
      double_jump: [way.jump, target.seen]
      wish.weapon: [unarmed]
      bid.assault_rifle: [one]
  # Choose goals and weapons, and move in a fight. In a longer run, any link may be added after this stage.
  - generations: 42
    links:
      wish.busy_place: [one]
      wish.enemy: [one]
      wish.health: [wounded]
      wish.armor: [one]
      bid.*: [one]
      forward: [target.range]
      strafe: [target.drift, target.own_drift]
      turn: [foe.lead]
      dodge: [target.seen]
