# NEAT's own crossover and four species, in place of mixing in one.
neat: {mixing: 0, threshold: 3, target_species: 4}
