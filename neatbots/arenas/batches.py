"""Divides matches into batches, which are played side by side, and among the processes that play them."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, Self

from gamebots_client.play.match import Match

# The number of bots that are simulated together: enough to make Python's overhead per tick negligible, and few enough
# to fit in the processor's cache.
BATCH_ROWS = 120
BALANCE_GAIN = 0.5  # The share of a measured imbalance that is corrected at once. The rest may have been chance.
LARGEST_SHARE = 1.25  # The main process never takes more than this many times an equal share.

MatchMaker = Callable[[Sequence[int]], list[Match]]  # Returns the matches that have these numbers.


class MatchGroup(NamedTuple):
    """Matches on one map, which need not have been made yet."""

    numbers: Sequence[int]
    seats: float  # The mean for one match, as is the next.
    seconds: float

    @classmethod
    def of(cls, numbers: Sequence[int], samples: Sequence[Match]) -> Self:
        """Describe the matches with these numbers, from some or all of them."""
        seats = sum(len(match.seats) for match in samples) / len(samples)
        return cls(numbers, seats, sum(match.seconds for match in samples) / len(samples))

    @property
    def work(self) -> float:
        """The game seconds of all the seats together."""
        return len(self.numbers) * self.seats * self.seconds

    def batches(self, workers: int) -> list[Sequence[int]]:
        """Split the numbers into batches of about BATCH_ROWS seats at most, and as many for each worker."""
        rounds = math.ceil(len(self.numbers) * self.seats / BATCH_ROWS / workers)
        count = min(workers * rounds, len(self.numbers))
        return [self.numbers[first::count] for first in range(count)]


def groups_by_map(matches: Sequence[Match]) -> list[MatchGroup]:
    """Group the indices of matches by their maps."""
    by_map = sorted(range(len(matches)), key=lambda number: matches[number].map)
    groups = [list(numbers) for _, numbers in groupby(by_map, key=lambda number: matches[number].map)]
    return [MatchGroup.of(numbers, [matches[number] for number in numbers]) for numbers in groups]


class Balance:
    """Chooses how much of each generation the main process plays itself, so that it ends when its helpers do.

    The main process also breeds and saves, and those costs depend on the run, so its share is learnt from the clock.
    Who plays a match never changes its result.
    """

    def __init__(self, workers: int) -> None:
        self._helpers = workers - 1
        self._own_share = 1 / workers

    def divide(self, groups: Sequence[MatchGroup]) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        """Return the batches of the main process, and those of its helpers."""
        own, theirs = [], []
        owed = 0.0  # The work that the main process should have had so far, but for rounding.
        for group in groups:
            owed += self._own_share * group.work
            per_match = group.seats * group.seconds
            count = min(max(round(owed / per_match), 0), len(group.numbers)) if per_match else 0
            owed -= count * per_match
            own += group._replace(numbers=group.numbers[:count]).batches(1)
            theirs += group._replace(numbers=group.numbers[count:]).batches(self._helpers)
        return own, theirs

    def learn(self, own_seconds: float, helpers_seconds: float) -> None:
        """Adjust the share, given how long after the start of a generation each side was done."""
        helpers_rate = (1 - self._own_share) / self._helpers / helpers_seconds  # Of one helper, in shares a second.
        shift = (helpers_seconds - own_seconds) * helpers_rate * self._helpers / (self._helpers + 1)
        self._own_share = min(max(self._own_share + BALANCE_GAIN * shift, 0.0), LARGEST_SHARE / (self._helpers + 1))
