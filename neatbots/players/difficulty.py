"""A difficulty that follows the score."""

from gamebots_client.kernels.vectors import clamp

FIRST = 0.5
STEP = 0.05  # Each point that either side scores moves the lasting estimate by this much.
PULL, MOST_LEAD = 0.1, 6.0  # Each point of the bots' lead, up to this many, lowers the aim by this much more.
FASTEST = 0.02  # The difficulty changes by no more than this in a game second, so that nobody feels a jolt.


class AutoDifficulty:
    """Estimates the difficulty at which both sides score alike, and leans from there to close the gap."""

    def __init__(self) -> None:
        self._even = FIRST
        self._difficulty = FIRST
        self._time = 0.0
        self._lead = 0.0

    def __call__(self) -> float:
        return self._difficulty

    def note(self, time: float, bots: list[int], others: list[int]) -> None:
        """Take in the scores of the bots that it steers and of the players whom they should suit, at a game time."""
        if time < self._time:  # A new match has begun. What is known of the players is kept.
            self._lead = 0.0
        seconds = max(time - self._time, 0.0)
        self._time = time
        if not bots or not others:
            return
        lead = sum(bots) / len(bots) - sum(others) / len(others)
        if abs(lead - self._lead) <= MOST_LEAD:  # A greater leap comes of somebody joining or leaving.
            self._even = clamp(self._even - STEP * (lead - self._lead), 0.0, 1.0)
        self._lead = lead
        wanted = clamp(self._even - PULL * clamp(lead, -MOST_LEAD, MOST_LEAD), 0.0, 1.0)
        self._difficulty += clamp(wanted - self._difficulty, -FASTEST * seconds, FASTEST * seconds)
