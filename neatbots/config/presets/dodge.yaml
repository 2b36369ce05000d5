# Cuadrado and Saez: a scripted bot whose 48-bit table of dodges is evolved against a coach's rockets.
# The box has no weapons, so there the bot only dodges. docs/papers.md lists what the paper leaves open.
generations: 40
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
genetic: {selection: roulette, elites: 4, crossover_rate: 1, mutate_rate: 0.1}
validation: {every: 0, map: DM-Cloister}
