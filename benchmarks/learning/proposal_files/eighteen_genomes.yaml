# The thesis's 18 genomes, with as many matches in all.
population: {size: 18}
session: {matches: 13}
