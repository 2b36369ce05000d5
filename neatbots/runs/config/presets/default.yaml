# Direct control, evolved by NEAT on DM-Foundry and on generated levels. Its signals come in by stages.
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
  # Jump where the way asks for it, or where the bot makes no headway.
  - generations: 17
    signals: [way.jump, way.stalled, strafe, double_jump]
  # Choose weapons and goals. After this stage all the rest comes in.
  - generations: 50
    signals: [unarmed, wish.*, bid.*]
