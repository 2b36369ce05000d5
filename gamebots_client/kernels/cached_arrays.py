"""Keeps arrays that are slow to compute on disk, beside the compiled kernels that computed them."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gamebots_client.kernels.cache import cache_folder, source_digest
from gamebots_client.kernels.records import Array


def cached_arrays(source: Path, key: str, compute: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """Return what `compute` does, from the cache if it is there.

    A file that is damaged, or that cannot be saved, costs only time.

    Args:
        source: The file of the code that computes the arrays. Editing it or its imports empties the cache.
        key: A digest of everything else that the arrays depend on.
        compute: Computes the arrays.
    """
    file = cache_folder() / "kernels" / source_digest(source.resolve()) / f"{key}.npz"
    with contextlib.suppress(Exception), file.open("rb") as opened:  # Damaged bytes can make NumPy raise anything.
        saved = np.load(opened)
        return [saved[f"arr_{number}"] for number in range(saved["count"])]
    arrays = compute()
    partial = file.with_name(f"{os.getpid()}-{file.name}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(partial, *arrays, count=len(arrays))
        partial.replace(file)
    return arrays
