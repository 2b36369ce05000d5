# A team of four copies of one genome, evolved for team deathmatch against four Hunters.
#
# To the default bot's sensors and motors it adds sensors for its teammates, and a channel for calling to them. See
# docs/how-to/train-a-team.md.
mode: team
generations: 210
generated_levels: 8
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor, teammate, call], hearing: true, details: true}
  - condition
  - motion
  - ledges
  - foe
  - teammates
  - calls
motors:
  - move
  - turn
  - pitch
  - range
  - fire: {threshold: 0.1}
  - double_jump: {threshold: 0.3}
  - dodge: {threshold: 0.5}
  - wishes: {to: [busy_place, weapon, enemy, health, armor, teammate, call]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
  - say
fitness:
  team_lead: 2.5
  damage_dealt: 0.1
  misses: -0.05
  facing_seconds: 0.7
  points_visited: 0.5
  wall_bumps: -0.2
  inventory_seconds: 2
neat: {link_cost: 0.8}
population: {size: 400}
session: {seconds: 40, genomes: 2, opponents: [hunter, hunter, hunter, hunter]}
variation: {order_delay: [0.0, 0.07]}
validation: {every: 15, consensus: true, candidates: 2, matches: 12, seconds: 200}
stages:
  - generations: 12
    signals: [one, target.seen, target.bearing, target.elevation, way.bearing, forward, turn, pitch, fire]
  - generations: 16
    signals: [target.*, range]
  - generations: 17
    signals: [way.jump, way.stalled, strafe, double_jump]
  # Choose weapons and goals, and call to each other.
  - generations: 70
    signals: [unarmed, wish.*, bid.*, say.0, call.0, teammate.count]
