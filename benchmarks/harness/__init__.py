"""What all benchmarks share: their inputs, their training runs, their stored results and their tables."""
