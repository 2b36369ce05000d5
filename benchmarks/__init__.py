"""The measurements behind the figures in the manual. `python -m benchmarks --help` says how to run them."""
