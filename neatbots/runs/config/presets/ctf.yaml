# A team of four copies of one network for capture the flag: evolved from random genomes, and then refined by gradients.
#
# The network aims, moves and chooses where to go. Scripts plan the routes, remember where the flags were, and write the
# reports that the teammates exchange. It needs the extra `refine`. See docs/how-to/play-capture-the-flag.md.
preset: default
mode: ctf
generations: 160
generated_levels: 16
sensors:
  - constants
  - target
  - way:
      to: &goals [busy_place, weapon, enemy, health, armor, teammate, enemy_flag, own_flag, carrier, home, enemy_base, support]
      hearing: true
  - condition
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
  - generations: 20
    links:
      wish.own_flag: [one]
      sprint: [one]
      turn: [foe.lead, target.own_drift]
      bid.*: [one]
  # Share out the work.
  - generations: 100
    settled: [follow, turn, pitch, range, fire]
    neat: {mutate_rate: 1, mutate_power: 0.08, proportional: false, replace_rate: 0, weight_deviation: 0.15, add_link_rate: 4, delete_link_rate: 0, add_node_rate: 0, crossover_rate: 1, blend_rate: 1, link_cost: 0}
    session: {opponents: [archive, archive, ctf-script7, ctf-script7]}
    fitness: {team_score: 10, team_lead: 20, flag_progress: 20, frags: 1, deaths: -0.5}
    links:
      wish.own_flag: [goal.own_flag, squad.nearer_own_flag]
      wish.carrier: [one, goal.carrier, squad.nearer_enemy_flag]
      wish.enemy_flag: [goal.enemy_flag, squad.nearer_enemy_flag]
      wish.home: [one, squad.nearer_home]
      wish.weapon: [goal.weapon]
      forward: [target.range, target.seen]
neat: {archive_size: 5}
