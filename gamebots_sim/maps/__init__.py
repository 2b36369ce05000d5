"""Loads, builds, imports and checks levels.

Start with `loading.py`, which finds a map by its name. A level comes from one of these sources:

- A blueprint, which is a YAML file of rooms and blocks (`blueprint.py`). The built-in maps are blueprints, and
  `generator.py` makes more from a seed.
- One of the game's own level files (`level_files/`).
- The files that Pogamut's tools export from a real level (`real_level.py`).
- A map file, which stores a finished level (`map_file.py`).
"""
