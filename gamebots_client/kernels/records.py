"""NumPy structured arrays whose rows have their fields as attributes, in Python and in kernels alike."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # One row of a structured array, whose dtype says which attributes it has.

REAL = np.float64
INT = np.int32
BOOL = np.bool_
FLAGS = np.uint8  # For a field that is an array of booleans, since Numba cannot nest an array of BOOL.
VECTOR = (REAL, 3)
WIDEST = 8  # The bytes in the widest scalar, to which nested records and whole rows are aligned.


def record(**fields: Any) -> np.dtype[Any]:
    """Create an aligned structured dtype. Each keyword names a field, and gives its type, or its type and shape.

    Alignment leaves gaps between fields, and in a copy that NumPy makes they hold whatever was in memory before. So
    equal rows can have different bytes: compare, hash and store rows by their fields.
    """
    # NumPy forgets a nested record's alignment, so the offsets are worked out here.
    formats, offsets, size = [np.dtype(kind) for kind in fields.values()], [], 0
    for kind in formats:
        size += -size % (WIDEST if kind.base.names else kind.alignment)
        offsets.append(size)
        size += kind.itemsize
    layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size + -size % WIDEST}
    return np.dtype((np.record, np.dtype(layout)))


def table(dtype: np.dtype[Any], rows: list[dict[str, Any]]) -> Array:
    """Create a structured array with one row for each mapping. A field that a mapping leaves out is zero."""
    array = np.zeros(len(rows), dtype)
    for index, row in enumerate(rows):
        for name, value in row.items():
            array[name][index] = value
    return array
