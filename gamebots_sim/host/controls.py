"""Turns a person's keys and mouse into the Command of each step.

A step takes only one input, however many have arrived, so a page cannot act faster by sending more. A page predicts its
own player's movement, and says for which step each input is meant. The input waits for that step, so that both ends
play it at the same moment. `neatbots/pages/static/prediction.js` is the page's side of this.
"""

import math
from collections import deque
from enum import IntFlag, auto
from itertools import pairwise
from typing import NamedTuple

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import DEGREE, wrap
from gamebots_client.level.catalogue import NO_WEAPON
from gamebots_sim.host.trail import MOST_LAG, Trail
from gamebots_sim.state.rules import DOUBLE_TAP, MOMENT

MOST_WAITING = 32  # Inputs that may wait for a step. Beyond this, the oldest are dropped.
MOST_EARLY = 1.0  # An input that is meant for more than this many game seconds from now does not wait.
ROUNDING = 1e-3  # A page knows the game time only to within this many seconds.
LOWEST_PITCH, HIGHEST_PITCH = -90 * DEGREE, 99 * DEGREE


class Key(IntFlag):
    """The keys and mouse buttons that a person can hold, as bits."""

    FORWARD = auto()
    BACK = auto()
    LEFT = auto()
    RIGHT = auto()
    JUMP = auto()
    CROUCH = auto()
    WALK = auto()
    FIRE = auto()
    ALT_FIRE = auto()


TRIGGERS = Key.FIRE | Key.ALT_FIRE
DODGE_ANGLES = {Key.FORWARD: 0.0, Key.BACK: math.pi, Key.LEFT: -math.pi / 2, Key.RIGHT: math.pi / 2}


class PersonInput(NamedTuple):
    """One report of a person's keys and mouse, from the page."""

    keys: Key = Key(0)  # The keys that are held.
    yaw: float = 0.0  # Radians, as is the pitch.
    pitch: float = 0.0
    weapon: int = NO_WEAPON  # A weapon to change to.
    view: int = -1  # The last `Controls.view` that the page saw. The angles are ignored if it is out of date.
    # The game times at which the screen showed the other players, and the person's own body. A page draws others in the
    # past, and its own player in the future. The input is meant for the step that begins at `self_at`.
    others_at: float = math.inf
    self_at: float = math.inf
    number: int = 0  # A serial number, by which the page learns which input has been carried out.


class Controls:
    """Queues one person's inputs, and writes them into that person's Command around each step.

    Attributes:
        view: How many times the game itself has turned the view, at a spawn or a teleporter. An input that was made
            before the page heard of such a turn must not turn the view back.
        last: The latest input that a step has carried out.
        heard: The number of the latest input that has arrived, from which the page learns the network's delay.
        tap: The direction key whose second press would make a dodge, or no key.
        tapped_at: The game time at which that key was pressed.
    """

    def __init__(self, game: Record, pawn: Record, trail: Trail) -> None:
        self._game, self._pawn, self._command, self._trail = game, pawn, pawn["command"], trail
        self.view = 0
        self.last = PersonInput()
        self._waiting = deque[PersonInput](maxlen=MOST_WAITING)
        self._lags = (0.0, 0.0)
        self.heard = 0
        self.tap = Key(0)
        self.tapped_at = -math.inf
        # Triggers that have been held since before a death or a spawn. They are ignored until released.
        self._spent = Key(0)
        self._alive, self._yaw = False, 0.0

    def give(self, given: PersonInput) -> None:
        """Queue an input. Each press and release gets a step of its own, with its own aim."""
        self.heard = given.number
        self._waiting.append(given)
        self._drop_outdated()

    def _is_due(self, given: PersonInput) -> bool:
        return not ROUNDING < given.self_at - float(self._game["time"]) < MOST_EARLY

    def _drop_outdated(self) -> None:
        """Drop each waiting input that only turns the view, if the input after it is due as well."""
        keys = self.last.keys
        for given, following in pairwise(list(self._waiting)):
            if given.keys == keys and given.weapon == NO_WEAPON and self._is_due(following):
                self._waiting.remove(given)
            keys = given.keys

    def let_go(self) -> None:
        """Discard the waiting inputs and release every key, as when the person pauses."""
        self._waiting.clear()
        self.give(PersonInput(number=self.last.number))

    def before_step(self) -> None:
        """Take the next input and write the Command. If a trigger is held, note where the screen showed the players."""
        command, time = self._command, float(self._game["time"])
        self._drop_outdated()
        if self._waiting and self._is_due(self._waiting[0]):
            self._take(self._waiting.popleft(), time)
        keys = self.last.keys & ~self._spent
        command["forward"] = (Key.FORWARD in keys) - (Key.BACK in keys)
        command["right"] = (Key.RIGHT in keys) - (Key.LEFT in keys)
        command["up"] = self._upward(keys)
        command["crouch"], command["walk"] = Key.CROUCH in keys, Key.WALK in keys
        command["primary"], command["secondary"] = Key.FIRE in keys, Key.ALT_FIRE in keys
        command["seen_at"] = 0.0
        if keys & TRIGGERS and self._alive and math.isfinite(self._lags[0]):
            slot, seen = self._pawn["slot"], self._pawn["seen"]
            seen[:] = self._trail.places_at(time - self._lags[0])
            seen[slot] = self._trail.places_at(time - self._lags[1])[slot]
            command["seen_at"] = min(time - self._lags[0], time)

    def _upward(self, keys: Key) -> float:
        """Return the axis by which a person swims up and down: the jump and crouch keys, and the view's pitch."""
        along_view = self._command["forward"] * math.tan(self._pawn["pitch"])
        return float(along_view + (Key.JUMP in keys) - (Key.CROUCH in keys))

    def _take(self, given: PersonInput, time: float) -> None:
        command, pressed = self._command, given.keys & ~self.last.keys
        self.last, self._spent = given, self._spent & given.keys
        self._lags = (min(time - given.others_at, MOST_LAG), min(time - given.self_at, MOST_LAG))
        if not self._alive:
            return
        if given.view == self.view:
            self._yaw = wrap(given.yaw)
            command["yaw"], command["pitch"] = self._yaw, min(max(given.pitch, LOWEST_PITCH), HIGHEST_PITCH)
            command["turn"] = 1.0
        command["jump"] = Key.JUMP in pressed
        command["change_weapon"], command["weapon"] = given.weapon != NO_WEAPON, given.weapon
        for key in pressed:
            if key in DODGE_ANGLES:
                self._note_tap(key, time)

    def _note_tap(self, key: Key, time: float) -> None:
        if key == self.tap and time <= self.tapped_at + DOUBLE_TAP + MOMENT:
            self._command["dodge"], self._command["dodge_angle"] = True, DODGE_ANGLES[key]
            key = Key(0)  # A third tap begins another pair.
        self.tap = key
        self.tapped_at = time

    def after_step(self) -> None:
        """Note a death, a spawn or a teleport in the step that has just been played."""
        alive, yaw = bool(self._pawn["alive"]), float(self._pawn["yaw"])
        if alive and (not self._alive or abs(wrap(yaw - self._yaw)) > MOMENT):
            self.view, self._yaw = self.view + 1, yaw
        if alive != self._alive:
            self._alive, self._spent = alive, self.last.keys & TRIGGERS
            self._command["seen_at"] = 0.0
        self._command["turn"] = 0.0
