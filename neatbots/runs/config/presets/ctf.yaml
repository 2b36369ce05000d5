# A team of four copies of one network for capture the flag, evolved by NEAT from random genomes.
#
# The network aims, fires, and chooses its weapon and where to go. Scripts plan and follow the route there, remember
# where the flags were, and write the reports that the teammates exchange. See docs/how-to/play-capture-the-flag.md.
preset: default
mode: ctf
generations: 270
generated_levels: 16
sensors:
  - constants
  - target
  - way:
      to: [busy_place, weapon, enemy, health, armor, enemy_flag, own_flag, carrier, home, enemy_base, support]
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
  - wishes:
      to: [busy_place, weapon, enemy, health, armor, enemy_flag, own_flag, carrier, home, enemy_base, support]
  - weapon_bids:
      weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun]
      loaded_only: true
  - report
# A capture counts for more than stopping one, since a team that only prevents captures draws.
fitness:
  team_score: 25
  team_lead: 10
  flag_progress: 20
  frags: 0.5
population: {size: 100}
neat: {add_node_rate: 0}
session: {seconds: 120, opponents: [ctf-script7, ctf-script7, ctf-script7, ctf-script7]}
validation: {every: 45, against: ctf-script7, matches: 24, seconds: 300}
stages:
  # Run, aim and fire.
  - generations: 10
    session: {seconds: 45}
    fitness: &fighting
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
    links:
      follow: [one]
      turn: [target.bearing, way.bearing]
      pitch: [target.elevation]
      fire: [target.seen]
  # Lead the target, and fetch a gun.
  - generations: 15
    session: {seconds: 45}
    fitness: *fighting
    links:
      turn: [target.drift]
      range: [target.range]
      wish.weapon: [unarmed]
      bid.assault_rifle: [one]
  # Fetch the flag and bring it home, alone and with nobody in the way.
  - generations: 15
    session: {team_size: 1, opponents: [ctf-idle]}
    fitness: *fighting
    links:
      wish.enemy_flag: [one]
      wish.home: [carrying]
  # Play against a whole team, and fight on the run.
  - generations: 20
    session: {seconds: 60}
    fitness: *fighting
    links:
      sprint: [one]
      turn: [foe.lead, target.own_drift]
      forward: [target.range, target.seen]
      bid.*: [one]
  # A match says little about one weight. So from here on every weight takes a small step in every child, and averaging
  # the parents keeps what the best have in common.
  - generations: 50
    session: {seconds: 60}
    fitness: *fighting
    neat: &small_steps
      mutate_rate: 1
      mutate_power: 0.07
      proportional: false
      replace_rate: 0
      weight_deviation: 0.15
      add_link_rate: 4
      delete_link_rate: 0
      crossover_rate: 1
      blend_rate: 1
      link_cost: 0
  # Learn who hunts the team's flag, against a team that is always taking it. If everybody hunts, nobody scores.
  - generations: 30
    session: {opponents: [ctf-rush, ctf-rush, ctf-rush, ctf-rush]}
    settled: [follow, turn, pitch, range, fire, forward, bid.*, wish.weapon]
    neat: {<<: *small_steps, mutate_power: 0.12, replace_rate: 0.04}
    links:
      wish.own_flag: [one, squad.nearer_own_flag]
  # Learn who escorts the carrier.
  - generations: 20
    fitness: {team_score: 25, team_lead: 10, flag_progress: 20, frags: 0.5, escorted_seconds: 0.4}
    neat: {<<: *small_steps, mutate_power: 0.1}
    links:
      wish.carrier: [one, squad.nearer_enemy_flag]
      wish.enemy_flag: [squad.nearer_enemy_flag]
  # Balance the jobs. Escorting is no longer paid for, because that would reward a stand-off.
  - generations: 110
    neat: *small_steps
