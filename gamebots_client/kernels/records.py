"""Structured arrays whose rows have named attributes, in Python and in kernels alike."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # A record is one row of a structured array, whose dtype says which attributes it has.

REAL = np.float64
INT = np.int32
BOOL = np.bool_
FLAGS = np.uint8  # This is for a field of several flags, since Numba cannot nest an array of BOOL.
VECTOR = (REAL, 3)
WIDEST = 8  # This is in bytes.


def record(**fields: Any) -> np.dtype[Any]:
    """A row type. Each field is a type, or a type and a shape."""
    # NumPy forgets a nested record's alignment, so the offsets are worked out here.
    formats, offsets, size = [np.dtype(kind) for kind in fields.values()], [], 0
    for kind in formats:
        size += -size % (WIDEST if kind.base.names else kind.alignment)
        offsets.append(size)
        size += kind.itemsize
    layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size + -size % WIDEST}
    return np.dtype((np.record, np.dtype(layout)))


def table(dtype: np.dtype[Any], rows: list[dict[str, Any]]) -> Array:
    """An array with one row per mapping. What a row does not name is zero."""
    array = np.zeros(len(rows), dtype)
    for index, row in enumerate(rows):
        for name, value in row.items():
            array[name][index] = value
    return array
