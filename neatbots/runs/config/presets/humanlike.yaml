# A bot that runs as people do, and fights within a person's limits.
#
# To the usual sensors and motors it adds three things: the motor `gait`, a small model that is fitted to traces of
# people's play and is not evolved; limits on its reactions, view and aim; and the fitness term `humanness`. The network
# starts from random genomes. It learns to fight, to choose its goals and to tune that gait, first by evolution and then
# by gradients, so it needs the extra `refine`. See docs/how-to/train-a-humanlike-bot.md.
preset: default
generations: 130
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor], hearing: true, details: true, pace: true}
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
  - double_jump: {threshold: 0.1}
  - dodge: {threshold: 0.5}
  - wishes: {to: [busy_place, weapon, enemy, health, armor]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
  - gait
  - limits: {reaction: 0.25, fov: 100, drift: 1, overshoot: 0.1, own_aim: 1}
fitness:
  frags: 10
  damage_dealt: 0.15
  deaths: -3
  misses: -0.03
  facing_seconds: 0.3
  points_visited: 0.2
  wall_bumps: -0.2
  inventory_seconds: 3
  humanness: 60
refinement:
  after: 96
  opponents: [hunter, hunter7, native5]
  past_selves: 0
  reward: {humanness: 2}
  duels: {batches: 0}
  crowds: {maps: [DM-Foundry, generated, generated]}
  ppo: {cooling: 476}
