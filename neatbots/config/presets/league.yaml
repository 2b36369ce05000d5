# From random genomes to the strongest bot: the default's evolution, then refinement by gradients in a league.
preset: default
generations: 186
# Gradients tune the aim to the length of a tick, so that varies less here than in the default.
variation: {batch_period: [0.22, 0.3]}
refinement: {after: 120}
