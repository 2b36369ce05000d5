"""Reads the game's own level files, which end in `.ut2`.

Start with `importing.py`, which turns a file into a `Level`. Below it, `solids.py`, `movers.py`, `regions.py`,
`paths.py` and `items.py` each take one kind of thing from the level's `actors.py`. The binary format itself is in
`binary.py`, `packages.py`, `properties.py` and `shapes.py`.
"""
