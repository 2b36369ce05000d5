"""The limits within which an entrant's code must stay. None depends on how busy the machine is."""

from dataclasses import dataclass

# The CPU time that a script may use while it is imported and constructed. It may sleep for as long.
START_SECONDS = 20.0
SPARE_SECONDS = 5.0  # A script's initial reserve of CPU time, and also of sleep. It cannot save up more than this.
SLEEP_FACTOR = 4.0  # A script may sleep or wait for this many times as long as it may compute.
THINK_MS = 25.0  # A submission gets this much CPU time for a decision, unless the teacher says otherwise.
MEMORY_MB = 1024
WHOLE_TICK_MS = 250.0  # The think time where there are no submissions: a whole tick, as a server would allow.
JOIN_SECONDS = 60.0  # A program may compute for this long, and sleep for as long, before it joins the server.
KEPT_OUTPUT = 20_000  # This many bytes of what it prints are kept from each match.
MOST_WRITTEN_MB = 100  # It may write this much to files in a match.
WROTE_TOO_MUCH = f"it wrote over {MOST_WRITTEN_MB} MB to files, which is the limit"


@dataclass(frozen=True)
class ProcessLimits:
    """The limits on an entrant's process that the user can set."""

    think_ms: float = THINK_MS  # A script may use this much CPU time for a decision, on average.
    memory_mb: int = MEMORY_MB  # For a script this is beyond what neatbots itself takes.

    @property
    def sleep_ms(self) -> float:
        """The milliseconds for which a script may sleep or wait in a decision, on average."""
        return SLEEP_FACTOR * self.think_ms


def needs_more_memory(megabytes: int) -> str:
    """Return the cause of a forfeit for exceeding the memory limit."""
    return f"it needed more memory than the limit of {megabytes} MB"
