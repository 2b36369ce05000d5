# From random genomes to the strongest bot: the default's evolution, then refinement by gradients in a league.
preset: default
generations: 200
refinement: {after: 120}
