"""A difficulty that adapts to the score, to keep a match close."""

from gamebots_client.kernels.vectors import clamp

FIRST = 0.5
STEP = 0.05  # Each point of change in the lead moves the estimate of an even difficulty by this much.
# The difficulty is set PULL lower for each point that the bots lead by, up to MOST_LEAD points.
PULL, MOST_LEAD = 0.1, 6.0
FASTEST = 0.02  # The most that the difficulty changes in a game second, so that players do not notice a jump.


class AutoDifficulty:
    """A difficulty from 0 to 1 that follows the score. Call the object to read it.

    It estimates the difficulty at which both sides would score equally, and departs from that to close the present gap.

    Args:
        first: The difficulty to begin with.
    """

    def __init__(self, first: float = FIRST) -> None:
        self._even = first
        self._difficulty = first
        self._time = 0.0
        self._lead = 0.0

    def __call__(self) -> float:
        """Return the present difficulty."""
        return self._difficulty

    def note(self, time: float, bots: list[int], others: list[int]) -> None:
        """Update the difficulty from the scores of the adapting `bots` and of the `others`, at this game time."""
        if time < self._time:  # A new match has begun. What is known of the players is kept.
            self._lead = 0.0
        seconds = max(time - self._time, 0.0)
        self._time = time
        if not bots or not others:
            return
        lead = sum(bots) / len(bots) - sum(others) / len(others)
        if abs(lead - self._lead) <= MOST_LEAD:  # A larger jump means that somebody joined or left.
            self._even = clamp(self._even - STEP * (lead - self._lead), 0.0, 1.0)
        self._lead = lead
        wanted = clamp(self._even - PULL * clamp(lead, -MOST_LEAD, MOST_LEAD), 0.0, 1.0)
        self._difficulty += clamp(wanted - self._difficulty, -FASTEST * seconds, FASTEST * seconds)
