"""Works out shots, hits and kills for a source that tells only states: a released replay, or a control port."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.snapshot import FLIGHT
from gamebots_sim.state.effects import EFFECT, EffectKind
from gamebots_sim.weapons.tables import FIRE_MODES, Firing
from neatbots.recordings.replays.frames import UNKNOWN, Frame

BEAM_SLACK = 70.0  # A beam that ends within this many UU of a player's centre may have hit it.
BEAM_TYPES = [
    max(modes["damage_type"] * (modes["firing"] == Firing.HITSCAN)) for modes in FIRE_MODES[: len(WEAPON_NAMES)]
]


def _nearest(places: Array, place: Array) -> int:
    return int(np.linalg.norm(places - place, axis=1).argmin())


def _killer(gains: Array, losses: Array, victim: int) -> int:
    """Scores tell who it was only if one player gained, or the victim lost a point."""
    if losses[victim]:
        return victim
    killers = [slot for slot in np.flatnonzero(gains).tolist() if slot != victim]
    return killers[0] if len(killers) == 1 else NOBODY


def with_inferred_effects(frame: Frame, previous: Frame | None) -> Frame:
    poses, places, found = frame.poses, frame.poses["location"], []
    shooters = {}
    for start, end in frame.beams if len(poses) else ():
        shooter, weapon = _nearest(places, start), poses["weapon"][_nearest(places, start)]
        found.append((frame.time, EffectKind.BEAM, shooter, NOBODY, BEAM_TYPES[weapon], 0, start, end))
        if np.linalg.norm(places[victim := _nearest(places, end)] - end) < BEAM_SLACK:
            shooters[victim] = shooter
    if previous is not None and previous.names == frame.names:
        before, change = previous.poses, poses["score"] - previous.poses["score"]
        for slot in range(len(poses)):
            place, lost = before["location"][slot], before["health"][slot] - poses["health"][slot]
            if poses["deaths"][slot] > before["deaths"][slot]:
                killer = _killer(change > 0, change < 0, slot)
                found.append((frame.time, EffectKind.KILL, killer, slot, UNKNOWN, 0, place, place))
            elif lost > 0 and before["alive"][slot]:
                cause = shooters.get(slot, NOBODY)
                found.append((frame.time, EffectKind.HIT, cause, slot, UNKNOWN, lost, places[slot], places[slot]))
    flights = np.array([(UNKNOWN, UNKNOWN, NOBODY, 1, place) for place in frame.projectiles], FLIGHT)
    return frame._replace(flights=flights, effects=np.array(found, EFFECT))
