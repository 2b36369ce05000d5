# Cuadrado and Saez: a scripted bot whose 48-bit table of dodges is evolved against a coach's rockets.
# The box has no weapons, so there the bot only dodges. docs/papers.md lists what the paper leaves open.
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
