"""Applies limits to any player, by filtering what it perceives and adding errors to its aim."""

import math
from collections.abc import Callable

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.rng import derive_seed, draw, draw_between
from gamebots_client.kernels.vectors import (
    DEGREE,
    along,
    clamp,
    facing,
    length,
    offset,
    pitch_of,
    put,
    sub,
    vec,
    yaw_of,
)
from gamebots_client.level.catalogue import BATCH_PERIOD, LINK_GUN
from gamebots_client.play.match import Description
from gamebots_client.play.orders import Aim, Focus, Trigger, face
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY, PERCEPT, bearing_to, eye_of, find_player
from gamebots_client.play.units import FULL_TURN
from motors.limits import Limits

AUTO = "auto"
FORGETTING = 1.0  # An enemy that has been out of view for this many seconds must be noticed afresh.
DRIFT_SECONDS = 0.6  # The time constant of the aim's drift.
PITCH_DRIFT = 0.5  # The vertical drift, as a share of the horizontal drift.

NOTICED_ENEMY = record(seen_at=REAL, noticed_at=REAL, velocity=VECTOR)  # `velocity` is what the bot believes.
LIMITED_PLAYER = record(
    rng_state=np.int64,
    **dict.fromkeys(Limits.model_fields, REAL),
    hides_judging_gun=BOOL,
    life=INT,
    time=REAL,
    yaw_error=REAL,  # This field and the next have a standard deviation of 1.
    pitch_error=REAL,
    enemies=(NOTICED_ENEMY, MAX_PLAYERS),
)
NO_LIMITS = Limits()


def limits_of(description: Description) -> Limits:
    """Return a player's limits: its description's own `limits`, or else those among its motors, or else none."""
    if "limits" in description:
        return Limits.named({"limits": description["limits"]})
    listed = (spec for spec in description.get("motors", ()) if isinstance(spec, dict) and "limits" in spec)
    return next(map(Limits.named, listed), NO_LIMITS)


class Limiter:
    """The limits of each row. Call `narrow` before the player acts, and `shake` afterwards.

    `auto` returns the present difficulty for the rows whose difficulty is "auto".
    """

    def __init__(self, size: int, auto: Callable[[], float] = lambda: 1.0) -> None:
        self.limited = np.zeros(size, bool)
        self._size = size
        self._auto = auto
        # Most players have no limits, so these get their rows only when they are first needed.
        self._states: Array = np.zeros(0, LIMITED_PLAYER)
        self._percepts: Array = np.zeros(0, PERCEPT)
        self._adapting: dict[int, Limits] = {}
        self._difficulty = -1.0

    def seat(self, row: int, description: Description, seed: int) -> None:
        """Set a row's limits from its player's description, and note in `limited` whether it has any."""
        limits = limits_of(description)
        difficulty = description.get("difficulty", 1.0)
        # A bot would take the judging gun for a Link Gun, and give verdicts at random.
        hides = "judging" in description
        self._adapting.pop(row, None)
        self.limited[row] = hides or difficulty != 1.0 or (limits is not NO_LIMITS and limits != NO_LIMITS)
        if not self.limited[row]:
            return
        if not len(self._states):
            self._states = np.zeros(self._size, LIMITED_PLAYER)
            self._percepts = np.zeros(self._size, PERCEPT)
        self._states[row : row + 1].view(np.uint8).fill(0)
        self._states["rng_state"][row] = derive_seed(seed, "limits")
        self._states["hides_judging_gun"][row] = hides
        if difficulty == AUTO:
            self._adapting[row] = limits
            difficulty = self._auto()
        self._set(row, limits.at_difficulty(difficulty))

    def _set(self, row: int, limits: Limits) -> None:
        for name, value in limits:
            self._states[name][row] = value

    def narrow(self, percepts: Array, rows: Array) -> Array:
        """Return a copy of the percepts in which these rows, which must be limited, have only what they notice."""
        if self._adapting and self._auto() != self._difficulty:
            self._difficulty = self._auto()
            for row, limits in self._adapting.items():
                self._set(row, limits.at_difficulty(self._difficulty))
        _narrow(self._states, percepts, self._percepts, rows)
        return self._percepts

    def shake(self, orders: Array, rows: Array) -> None:
        """Add drift and overshoot to these rows' aim, and take away the server's help as their limits require."""
        _shake(self._states, self._percepts, orders, rows)


@kernel
def _narrow(states: Array, percepts: Array, narrowed: Array, rows: Array) -> None:
    for row in rows:
        narrowed[row] = percepts[row]
        state, percept = states[row], narrowed[row]
        if state.life != percept.life:
            state.life = percept.life
            for known in state.enemies:
                known.seen_at = -np.inf
        kept = 0
        for index in range(percept.player_count):
            player = percept.players[index]
            if _is_in_view(state, percept, player.location) and _has_noticed(state, percept.time, player):
                percept.players[kept] = percept.players[index]
                kept += 1
        percept.player_count = kept
        _narrow_sightings(state, percept, percept.projectiles)
        _narrow_sightings(state, percept, percept.drops)
        if state.hides_judging_gun:
            percept.owned[LINK_GUN] = percept.ammo[LINK_GUN, 0] = 0


@inner
def _is_in_view(state: Record, percept: Record, location: Array) -> bool:
    return bool(abs(bearing_to(percept, offset(percept.location, location))) <= state.fov * DEGREE / 2)


@inner
def _narrow_sightings(state: Record, percept: Record, sightings: Record) -> None:
    kept = 0
    for index in range(sightings.count):
        if _is_in_view(state, percept, sightings.nearest[index].location):
            sightings.nearest[kept] = sightings.nearest[index]
            kept += 1
    sightings.count = kept


@inner
def _has_noticed(state: Record, time: float, player: Record) -> bool:
    """Return whether the bot has had time to notice a player in view.

    This also changes the player's velocity and location to what the bot believes, which lags behind a change of course.
    """
    known = state.enemies[player.id]
    velocity = vec(player.velocity)
    if time - known.seen_at > FORGETTING:
        # A bot looks only once a tick, which adds half a tick on average. That much is taken off the delay.
        delay = draw_between(state, 0.5, 1.5) * state.reaction + draw_between(state, -BATCH_PERIOD, 0.0)
        known.noticed_at = time + delay
        put(known.velocity, velocity)
    if state.reaction > 0:
        lag = sub(vec(known.velocity), velocity)
        stale = math.exp(-(time - max(known.seen_at, 0.0)) / state.reaction)
        put(known.velocity, along(velocity, lag, stale))
        put(player.velocity, vec(known.velocity))
        put(player.location, along(vec(player.location), lag, stale * state.reaction / 2))
    known.seen_at = time
    return bool(time >= known.noticed_at)


@kernel
def _shake(states: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        state, percept, order = states[row], percepts[row], orders[row]
        kept = math.exp(-max(percept.time - state.time, 0.0) / DRIFT_SECONDS)
        state.time = percept.time
        fresh = math.sqrt(1.0 - kept**2)
        state.yaw_error = kept * state.yaw_error + fresh * _draw_normal(state)
        state.pitch_error = kept * state.pitch_error + fresh * _draw_normal(state)
        if draw(state) < state.own_aim:
            _aim_at_point(percept, order)
        if percept.player_count == 0 or state.drift + state.overshoot == 0:
            continue
        overshoot = 2 * draw(state) * state.overshoot
        if order.focus == Focus.POINT:
            _swing(state, percept, overshoot, order.focus_point)
        if order.aim == Aim.POINT:
            _swing(state, percept, overshoot, order.aim_point)


@inner
def _draw_normal(state: Record) -> float:
    return math.sqrt(-2 * math.log(1.0 - draw(state))) * math.cos(math.tau * draw(state))


@inner
def _aim_at_point(percept: Record, order: Record) -> None:
    """Replace a player that the order names by the point where that player should be halfway through the tick."""
    shooting = order.aim == Aim.PLAYER and order.trigger >= Trigger.PRIMARY
    if not shooting and order.focus != Focus.PLAYER:
        return
    index = find_player(percept, order.aim_player if shooting else order.focus_player)
    if index != NOBODY:
        enemy = percept.players[index]
        face(order, along(vec(enemy.location), vec(enemy.velocity), BATCH_PERIOD / 2))
        if shooting:
            order.aim = Aim.POINT.value
            put(order.aim_point, vec(order.focus_point))


@inner
def _swing(state: Record, percept: Record, overshoot: float, point: Array) -> None:
    line = sub(vec(point), eye_of(percept))
    drift = state.drift * DEGREE
    yaw = yaw_of(line) + drift * state.yaw_error + overshoot * clamp(bearing_to(percept, line), -FULL_TURN, FULL_TURN)
    pitch = pitch_of(line) + PITCH_DRIFT * drift * state.pitch_error
    put(point, along(eye_of(percept), facing(yaw, pitch), length(line)))
