"""The base class of the API's results."""

from dataclasses import dataclass, field
from typing import Any, dataclass_transform

from neatbots.files.tables import Stamp

Rows = list[dict[str, Any]]  # A table, which `pandas.DataFrame` takes as it is.


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True, kw_only=True, eq=False)
class StampedResult:
    """A result that records what produced it.

    Each subclass becomes a frozen dataclass automatically. Most subclasses offer their main table as `rows`.

    Attributes:
        provenance: The version, settings and seeds that produced the result.
    """

    provenance: Stamp = field(repr=False)

    def __init_subclass__(cls, eq: bool = True) -> None:
        dataclass(frozen=True, kw_only=True, eq=eq)(cls)

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data, which is what its command prints as JSON."""
        raise NotImplementedError
