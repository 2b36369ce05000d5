# The usual bot: a network that moves, aims and fires by itself, evolved by NEAT from random genomes.
#
# The network reads 44 signals, and controls the bot directly. The signals come in by stages, so that the search starts
# among a few links and grows. In each generation 360 genomes play matches of 40 s, two at a time with four Hunters, on
# DM-Foundry and on eight generated levels. See docs/explanation/neat.md.
generated_levels: 8
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor], hearing: true, details: true}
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
  - double_jump: {threshold: 0.3}
  - dodge: {threshold: 0.5}
  - wishes: {to: [busy_place, weapon, enemy, health, armor]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
fitness:
  frags: 10
  damage_dealt: 0.1
  deaths: -4
  misses: -0.05
  facing_seconds: 0.7
  points_visited: 0.5
  wall_bumps: -0.2
  inventory_seconds: 4
neat: {link_cost: 0.8}
population: {size: 360}
session: {seconds: 40, genomes: 2, opponents: [hunter, hunter, hunter, hunter]}
variation: {order_delay: [0.0, 0.07]}
validation: {every: 15, candidates: 4, matches: 10, seconds: 200}
stages:
  # Run, aim and fire. With only twenty links to choose from, every seed finds them.
  - generations: 12
    signals: [one, target.seen, target.bearing, target.elevation, way.bearing, forward, turn, pitch, fire]
  # Lead the target.
  - generations: 16
    signals: [target.*, range]
  # Jump where the route needs it, or where the bot is stuck.
  - generations: 17
    signals: [way.jump, way.stalled, strafe, double_jump]
  # Choose weapons and goals. After this stage, all the remaining signals come in.
  - generations: 50
    signals: [unarmed, wish.*, bid.*]
