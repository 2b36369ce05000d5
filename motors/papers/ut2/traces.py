"""UT^2's human trace controller, which frees a stuck bot by replaying how a person once ran from that place."""

import base64
from collections.abc import Iterable, Sequence

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import flat_length, offset, vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.guards import warn_once
from gamebots_client.play.orders import Leap, run_to

# A trace passes a place if it comes within these distances of it, in UU: horizontally and vertically.
NEAR_TRACE, SAME_FLOOR = 150.0, 60.0
PLAYBACK = 16  # A trace is replayed for this many of its samples, of which there are four a second.
LEAST_GAIN = 500.0  # A part of a trace is useful only if it ends this many UU from where it begins.
REACHED = 70.0
MOST_DELAY = 1.25  # The replay is given up once the bot is this many seconds behind the person.
RISE = 40.0  # A trace that climbs more than this many UU in a sample is followed with a jump.
ON_LEVEL = 300.0  # A place within this many UU of a nav point is on the level.
LEAST_SHARE = 0.9  # A trace belongs to the level if at least this share of its places are on it.

STEP = record(location=VECTOR, leads_away=BOOL)
REPLAY = record(rng_state=np.int64, step=INT, end=INT, due_at=REAL)  # A replay is running while `step` < `end`.


def pack_traces(stretches: Iterable[Array]) -> tuple[str, ...]:
    """Encode traces, each with four locations a second, as text that can be part of a player's description."""
    return tuple(base64.b64encode(places.astype("<f4").tobytes()).decode() for places in stretches)


def steps_on(nav: Nav, packed: Sequence[str]) -> Array:
    """Return the STEP records of all the packed traces that fit this level, one trace after another.

    A trace is matched by its shape and not by the name of its level, since levels get renamed.
    """
    if not packed or len(nav.points) < 2:
        return np.zeros(0, STEP)
    from scipy.spatial import KDTree

    points = KDTree(nav.points["location"] * (1, 1, 2))
    parts = [np.zeros(0, STEP)]
    for text in packed:
        places = np.frombuffer(base64.b64decode(text), "<f4").reshape(-1, 3)
        if len(places) > PLAYBACK and (points.query(places[::4] * (1, 1, 2))[0] < ON_LEVEL).mean() >= LEAST_SHARE:
            gains = np.linalg.norm(places[PLAYBACK:] - places[:-PLAYBACK], axis=1)
            steps = np.zeros(len(places), STEP)
            steps["location"] = places
            steps["leads_away"][:-PLAYBACK] = gains > LEAST_GAIN
            parts.append(steps)
    if len(parts) == 1:
        warn_once("none of the traces is of this level, so UT^2 gets unstuck by its own rule")
    return np.concatenate(parts, dtype=STEP)


@inner
def begin_replay(steps: Array, replay: Record, percept: Record) -> bool:
    """Start to replay a trace that passes the bot, and return whether there was one.

    A nearer trace is more likely, but the choice is random so that a second attempt may try another.
    """
    best, least = -1, np.inf
    for number in range(len(steps)):
        gap = offset(percept.location, steps[number].location)
        if steps[number].leads_away and abs(gap[2]) < SAME_FLOOR and flat_length(gap) < NEAR_TRACE:
            cost = flat_length(gap) + NEAR_TRACE * draw(replay)
            if cost < least:
                best, least = number, cost
    if best >= 0:
        replay.step = best
        replay.end = best + PLAYBACK
        replay.due_at = percept.time + BATCH_PERIOD
    return best >= 0


@inner
def go_on(steps: Array, replay: Record, percept: Record, order: Record) -> bool:
    """Order the next step of the replay, and return False if the replay has ended or fallen too far behind."""
    for _ in range(2):
        if replay.step < replay.end:
            gap = offset(percept.location, steps[replay.step].location)
            if flat_length(gap) < REACHED and gap[2] < SAME_FLOOR:
                replay.step += 1
                replay.due_at = max(replay.due_at + BATCH_PERIOD, percept.time)
    if replay.step >= replay.end or percept.time > replay.due_at + MOST_DELAY:
        return False
    place = steps[replay.step].location
    run_to(order, vec(place), vec(steps[replay.step + 1].location))
    if place[2] - percept.location[2] > RISE or percept.news.hit_wall:
        order.jump = Leap.DOUBLE.value if place[2] - percept.location[2] > 1.5 * RISE else Leap.SINGLE.value
    return True
