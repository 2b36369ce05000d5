"""Hides who is who in a blind match, with aliases, and by making every body appear to turn in the same way."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD, LINK_GUN
from gamebots_client.play.units import FULL_TURN
from gamebots_sim.state.effects import EffectKind
from gamebots_sim.state.rules import MOMENT
from neatbots.recordings.humanness.features import wrapped
from neatbots.recordings.replays.frames import Frame

ALIASES = (
    *("Aspen", "Basalt", "Cobalt", "Dune", "Ember", "Fjord", "Garnet", "Heron", "Indigo", "Juniper", "Kestrel", "Lynx"),
    *("Maple", "Nickel", "Onyx", "Pike", "Quartz", "Raven", "Slate", "Talon", "Umber", "Vole", "Willow", "Xenon"),
    *("Yarrow", "Zinc", "Alder", "Birch", "Cinder", "Delta", "Egret", "Flint", "Gale", "Hazel", "Ibis", "Jade"),
    *("Kelp", "Larch", "Mica", "Newt", "Otter", "Plover", "Quince", "Rowan", "Sable", "Tern", "Vetch", "Wren"),
)
LEAP = 150.0  # A body that moves this many UU between two frames has spawned or teleported.


class Disguise:
    """Replaces every player's view angles with ones that are sampled four times a second and interpolated.

    A hand on a mouse turns smoothly and a bot turns in steps, which would give them away. The price is that the angles
    shown are a tick late. That does not affect a person's own view, which the page turns itself. The page reads its own
    angles only at a spawn or a teleport, and there the true ones are shown.
    """

    def __init__(self) -> None:
        self._last: Array | None = None
        self._sampled_at = -np.inf

    def apply(self, frame: Frame) -> None:
        """Disguise the next frame in place: smooth its view angles, and hide which verdict each judging shot gave."""
        poses = frame.poses
        last = self._last
        views = np.column_stack([poses["yaw"], poses["pitch"]])
        if last is None or len(last) != len(poses):
            last = poses
            self._start = views.copy()
            self._turn = np.zeros_like(views)
        if frame.time + MOMENT >= self._sampled_at + BATCH_PERIOD:
            self._sampled_at = frame.time
            self._start = wrapped(self._start + self._turn)
            self._turn = wrapped(views - self._start).clip(-FULL_TURN, FULL_TURN)
        arrived = (poses["alive"] & ~last["alive"]) | (np.abs(poses["location"] - last["location"]).max(axis=1) > LEAP)
        self._start[arrived] = views[arrived]
        self._turn[arrived] = 0.0
        self._last = poses
        poses["yaw"], poses["pitch"] = (self._start + self._turn * (frame.time - self._sampled_at) / BATCH_PERIOD).T
        effects = frame.effects  # The fire mode would tell an onlooker which verdict was given.
        effects["amount"][(effects["kind"] == EffectKind.SHOT) & (effects["what"] == LINK_GUN)] = 0
