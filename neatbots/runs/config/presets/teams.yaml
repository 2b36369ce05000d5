# A team of four copies of one genome, evolved for team deathmatch against four Hunters.
#
# To the default bot's sensors and motors it adds sensors for its teammates, and a channel for calling to them. See
# docs/how-to/train-a-team.md.
preset: default
mode: team
generations: 100
sensors:
  - constants
  - target
  - way: {to: [busy_place, weapon, enemy, health, armor, teammate, call], hearing: true, details: true, pace: true}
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
  - double_jump: {threshold: 0.1}
  - dodge: {threshold: 0.5}
  - wishes: {to: [busy_place, weapon, enemy, health, armor, teammate, call]}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
  - say
fitness:
  team_lead: 2.5
  frags: 5
  damage_dealt: 0.15
  misses: -0.03
  facing_seconds: 0.3
  points_visited: 0.4
  wall_bumps: -0.4
  bored_seconds: -1
  inventory_seconds: 3
session: {genomes: 2, opponents: [hunter, hunter, hunter, hunter]}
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
  # Choose goals and weapons, and move in a fight.
  - generations: 32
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
  # Call to each other, and go to a teammate or a call. In a longer run, any link may be added after this stage.
  - generations: 50
    links:
      say.0: [target.seen, wounded]
      wish.call: [one, call.0]
      wish.teammate: [one, wounded, teammate.count]
      wish.enemy: [teammate.count]
