"""How a tournament is run, apart from who plays whom."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from neatbots.tournaments.processes.limits import ProcessLimits


@dataclass(frozen=True, kw_only=True)
class TournamentOptions:
    """The options of a tournament that do not affect who plays whom."""

    limits: ProcessLimits = field(default_factory=ProcessLimits)
    speed: float = 1.0  # The mock server's clock runs this many times faster than a real one.
    replays: int = 1  # How many of each pair's matches on a map are kept as replays.
    retry: bool = False  # Whether those who forfeited in a match get another try.
    workers: int | None = 1
    servers: Sequence[str] = ()
    cluster: str | None = None
