"""What the results of the API's functions have in common."""

from dataclasses import dataclass, field
from typing import Any

from neatbots.files.tables import Stamp

Rows = list[dict[str, Any]]  # A table, which `pandas.DataFrame` takes as it is.


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class StampedResult:
    """A result that says what made it. Most have their main table as `rows`.

    Attributes:
        provenance: The version, settings and seeds behind the result.
    """

    provenance: Stamp = field(repr=False)

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data, which is what its command prints as JSON."""
        raise NotImplementedError
