# The bot of Uman, Clowdus and Weeks: a fixed network that chooses among a script's actions in a duel.
#
# A genetic algorithm evolves the network's weights, in fights against one fixed opponent. The bot plays the character
# `ogre`, and the other characters are `wizard` and `bird`. For what the paper leaves open, see
# docs/explanation/published-bots.md.
generations: 100
map: DM-Box
sensors: [duel]
motors: [{duelist: {character: ogre}}]
fitness: {health_margin: 1}
population: {size: 50, optimiser: ga, genome: layers}
session:
  seconds: 15
  genomes: 1
  matches: 6
  opponents: [hunter]
  opponent_loadout: [link_gun]
genetic: {selection: tournament, elites: 2, crossover_rate: 0.7, mutate_rate: 0.03, hidden: [9, 9, 9, 9, 9]}
validation: {every: 0, map: DM-Cloister}
