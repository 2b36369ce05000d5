"""Training: turns genomes into matches, and matches into scores, one generation after another."""
