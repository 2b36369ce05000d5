"""Remembers where a bot has failed, so that the compass sends it elsewhere for a while.

A setback is a link that the bot could not cross, a point at which it could not join the nav graph, or a goal that it
could not reach. A setback that is *barred* is avoided until it expires.
"""

from gamebots_client.behaviours import goals
from gamebots_client.behaviours.nearest_items import NO_RANK, point_of_rank
from gamebots_client.behaviours.pathing import next_point
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import INT, REAL, Record, record
from gamebots_client.level.navgraph import NO_POINT, Nav

KEPT = 24  # The size of the ring buffer of setbacks.
# Special values of a setback's `start`. They mean that `end` is a point for joining the graph, or a goal.
ENTRY, GOAL = NO_POINT, -2
ENTRY_SECONDS, GOAL_SECONDS, LINK_SECONDS = 8.0, 20.0, 45.0  # How long each kind of setback lasts.
GOAL_TRIES = 3

SETBACK = record(start=INT, end=INT, until=REAL, barred=INT)
SETBACKS = record(next=INT, used=INT, barring_until=REAL, ring=(SETBACK, KEPT))


@inner
def note(setbacks: Record, start: int, end: int, now: float) -> None:
    """Record a setback at the time `now`.

    An entry point or a goal is barred at once. A link is barred only at its second failure, since the first may have
    come from cutting a corner.
    """
    until = now + (LINK_SECONDS if start >= 0 else ENTRY_SECONDS if start == ENTRY else GOAL_SECONDS)
    place, barred = setbacks.next, start < 0
    for number in range(setbacks.used):
        earlier = setbacks.ring[number]
        if earlier.until > now and earlier.start == start and earlier.end == end:
            place, barred = number, True
    if place == setbacks.next:
        setbacks.next = (place + 1) % KEPT
    setbacks.used = max(setbacks.used, place + 1)
    setback = setbacks.ring[place]
    setback.start, setback.end, setback.until, setback.barred = start, end, until, barred
    if barred:
        setbacks.barring_until = max(setbacks.barring_until, until)


@inner
def is_barred(setbacks: Record, start: int, end: int, now: float) -> bool:
    """Return whether a link, an entry point or a goal is barred at the time `now`."""
    for number in range(setbacks.used if now < setbacks.barring_until else 0):
        setback = setbacks.ring[number]
        if setback.end == end and setback.start == start and setback.barred and setback.until > now:
            return True
    return False


@inner
def _is_open(nav: Nav, setbacks: Record, percept: Record, goal: int) -> bool:
    here, now = int(percept.nav_point), percept.time
    if nav.points[here].connected and not nav.points[goal].connected:  # There would be no way back.
        return False
    for number in range(setbacks.used if now < setbacks.barring_until else 0):
        setback = setbacks.ring[number]
        if not setback.barred or setback.until <= now:
            continue
        if setback.start == GOAL and setback.end == goal:
            return False
        if setback.start >= 0 and next_point(nav, setback.start, goal) == setback.end:
            point = here
            while point != setback.start and point != next_point(nav, point, goal):
                point = next_point(nav, point, goal)
            if point == setback.start:
                return False
    return True


@inner
def find_open_goal(nav: Nav, setbacks: Record, memory: Record, percept: Record, goal: int) -> int:
    """Find a goal as `goals.find_goal` does, but skip any that is barred, or lies beyond a barred link.

    A barred busy place is still returned, and another is drawn in the next tick.
    """
    for _ in range(GOAL_TRIES):
        point = goals.find_goal(nav, memory, percept, goal)
        if point == NO_POINT or _is_open(nav, setbacks, percept, point):
            return point
        if goal == goals.Goal.BUSY_PLACE:
            memory.has_busy_place = False
            return point
        if goal >= goals.Goal.ENEMY:
            break
        for pickup in range(len(memory.items)):
            if point_of_rank(nav, memory.items[pickup]) == point:
                memory.items[pickup] = NO_RANK
    return NO_POINT
