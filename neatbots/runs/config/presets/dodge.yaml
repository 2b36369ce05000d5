# The bot of Cuadrado and Saez: a script whose table of dodges is evolved.
#
# The table has 48 bits, and a genetic algorithm evolves it against the rockets of the scripted bot `coach`. DM-Box has
# no weapons, so in training the bot only dodges. For what the paper leaves open, see
# docs/explanation/published-bots.md.
generations: 60
map: DM-Box
sensors: [walls_near]
motors: [dodger]
fitness: {life_seconds: 1}
population: {size: 100, optimiser: ga, genome: table}
session:
  seconds: 120
  genomes: 1
  matches: 2
  opponents: [coach]
# At this rate for each of the 48 bits, 10% of children are mutated.
genetic: {selection: roulette, elites: 4, crossover_rate: 1, mutate_rate: 0.0022}
validation: {every: 0, map: DM-Cloister}
