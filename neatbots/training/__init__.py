"""From genomes to matches to scores, generation after generation."""
