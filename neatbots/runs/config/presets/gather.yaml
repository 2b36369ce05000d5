# A team for the game Defend and Gather, of four collectors and one protector.
#
# Each of the two roles has a population of its own. They evolve together from random genomes, on all four of the game's
# levels. See docs/how-to/train-a-team.md.
mode: gather
generations: 90
sensors: [constants, gathering, calls]
motors: [steer, say]
roles:
  collector:
    copies: 4
    fitness: {team_won: 60, team_gathered: 0.5, team_damage_dealt: 0.2, damage_taken: -0.3}
  protector:
    fitness: {team_won: 60, team_gathered: 0.2, damage_dealt: 0.3, damage_taken: -0.6}
population: {size: 96}
# A genome plays the first level once, and each of the three harder levels twice.
session: {seconds: 150, matches: 7, other_maps: [DG-2, DG-3, DG-4], opponents: []}
variation: {order_delay: 0, batch_period: 0.25, friction: 8, turn_rate: 60000}
validation: {every: 5, candidates: 3, matches: 160, seconds: 300}
neat: {first_links: 0.5, add_link_rate: 0.7, delete_link_rate: 0.2, link_cost: 0.1, add_node_rate: 0}
stages:
  # Gather, search, and keep away or give chase.
  - generations: 20
    signals:
      [one, energy.level, resource.any, resource.near, threat.chasing, steer.resource, steer.roam, steer.enemy,
       steer.escape, steer.home]
  # Call to each other, and take distances into account.
  - generations: 30
    signals: [threat.*, energy.any, wounds, steer.*, say.*]
