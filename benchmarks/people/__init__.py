"""People's recorded movement: reading its traces for the benchmarks, and fitting the two files that neatbots ships."""
