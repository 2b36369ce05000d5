"""Makes the reference of the Python API, from the docstrings and annotations of the user-facing names."""
