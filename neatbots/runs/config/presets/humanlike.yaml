# A bot that runs as people do, and fights within a person's limits.
#
# To the usual sensors and motors it adds three things: the motor `gait`, a small model that is fitted to traces of
# people's play and is not evolved; limits on its reactions, view and aim; and the fitness term `humanness`. The network
# starts from random genomes. It learns to fight, to choose its goals and to tune that gait, first by evolution and then
# by gradients, so it needs the extra `refine`. See docs/how-to/train-a-humanlike-bot.md.
generations: 130
generated_levels: 8
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor], hearing: true, details: true}
  - condition
  - motion
  - ledges
  - foe
  - traces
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
  - gait
  - limits: {reaction: 0.25, fov: 100, drift: 1, overshoot: 0.1, own_aim: 1}
fitness:
  frags: 10
  damage_dealt: 0.1
  deaths: -4
  misses: -0.05
  facing_seconds: 0.7
  points_visited: 0.2
  wall_bumps: -0.2
  inventory_seconds: 4
  humanness: 60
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
refinement:
  after: 96
  opponents: [hunter, hunter7, native5]
  past_selves: 0
  reward: {humanness: 2}
  duels: {batches: 0}
  crowds: {maps: [DM-Foundry, generated, generated]}
  ppo: {cooling: 476}
