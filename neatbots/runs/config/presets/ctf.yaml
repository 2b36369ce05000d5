# A team of four copies of one network for capture the flag: evolved from random genomes, and then refined by gradients.
#
# The network aims, moves and chooses where to go. Scripts plan the routes, remember where the flags were, and write the
# reports that the teammates exchange. It needs the extra `refine`. See docs/how-to/play-capture-the-flag.md.
preset: default
mode: ctf
generations: 260
generated_levels: 16
sensors:
  - constants
  - target
  - way:
      to: &goals [busy_place, weapon, enemy, health, armor, teammate, enemy_flag, own_flag, carrier, home, enemy_base, support]
      hearing: true
      details: true
  - condition
  - motion
  - ledges
  - foe
  - flags
  - squad
motors:
  - move
  - turn
  - follow
  - pitch
  - range
  - fire: {threshold: 0.1}
  - double_jump: {threshold: 0.1}
  - dodge: {threshold: 0.5}
  - wishes: {to: *goals}
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
  - report
fitness:
  team_lead: 25
  takes: 10
  flag_progress: 60
  returns: 8
  frags: 3
  damage_dealt: 0.08
  misses: -0.02
  facing_seconds: 0.3
  points_visited: 0.2
  wall_bumps: -0.2
  inventory_seconds: 2
population: {size: 100}
session: {seconds: 100, opponents: [ctf-script7, ctf-script7, ctf-script7, ctf-script7]}
validation: {every: 20, against: ctf-script7, matches: 8, seconds: 200}
stages:
  # Run, aim and fire.
  - generations: 10
    session: {seconds: 45}
    links:
      follow: [one]
      turn: [target.bearing, way.bearing]
      pitch: [target.elevation]
      fire: [target.seen]
  # Lead the target, jump, and fetch a gun.
  - generations: 15
    session: {seconds: 45}
    links:
      turn: [target.drift]
      range: [target.range]
      wish.weapon: [unarmed]
      bid.assault_rifle: [one]
  # Fetch the flag and bring it home, with nobody in the way.
  - generations: 15
    session: {team_size: 1, opponents: [ctf-idle], seconds: 120}
    links:
      wish.enemy_flag: [one]
      wish.home: [carrying]
  # Play against a whole team, and fight on the run.
  - generations: 40
    links:
      wish.own_flag: [one, goal.own_flag]
      wish.carrier: [one]
      wish.enemy_flag: [goal.enemy_flag]
      forward: [target.range]
      turn: [foe.lead]
      dodge: [target.seen]
      bid.*: [one]
  # Share out the work.
  - generations: 180
    session: {opponents: [archive, archive, ctf-script7, ctf-script7]}
    fitness: {team_lead: 25, team_takes: 2, recoveries: 1, enemy_takes: -2, flag_progress: 20, frags: 2, deaths: -1}
    links:
      wish.own_flag: [squad.nearer_own_flag]
      wish.carrier: [squad.nearer_enemy_flag, goal.carrier]
      wish.enemy_flag: [squad.nearer_enemy_flag]
      wish.home: [one, squad.nearer_home]
      wish.support: [goal.support]
      wish.weapon: [goal.weapon]
      wish.armor: [goal.armor]
      wish.health: [wounded]
neat: {archive_size: 5, mutate_rate: 0.3, mutate_power: 0.2, weight_deviation: 0.6, link_cost: 0.15}
