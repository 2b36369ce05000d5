"""What all the compiled code shares. A kernel is a function that Numba compiles to machine code.

Start with `jit.py`, which has the two decorators, and `records.py`, which defines the arrays that kernels work on.
`vectors.py` and `rng.py` give kernels geometry and random numbers, and `cache.py` keeps compiled code on disk.
"""
