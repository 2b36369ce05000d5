"""Infers shots, hits and kills for a source that reports only states: a replay of version 1, or a control port."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.flags import FlagState
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.snapshot import FLIGHT, GameStatus
from gamebots_sim.state.effects import EFFECT, EffectKind
from gamebots_sim.weapons.tables import FIRE_MODES, Firing
from neatbots.recordings.replays.frames import UNKNOWN, Frame

BEAM_SLACK = 70.0  # A beam that ends within this many UU of a player's centre may have hit it.
BEAM_TYPES = [
    max(modes["damage_type"][modes["firing"] == Firing.HITSCAN], default=0) for modes in FIRE_MODES[: len(WEAPON_NAMES)]
]


def _nearest(places: Array, place: Array) -> int:
    return int(np.linalg.norm(places - place, axis=1).argmin())


def _killer(gains: Array, losses: Array, victim: int) -> int:
    """Guess a victim's killer from the changes in score, or return NOBODY.

    The scores settle it only if the victim lost a point, which means suicide, or if exactly one other player gained.
    """
    if losses[victim]:
        return victim
    killers = [slot for slot in np.flatnonzero(gains).tolist() if slot != victim]
    return killers[0] if len(killers) == 1 else NOBODY


def _flag_events(now: GameStatus, before: GameStatus, time: float) -> list[tuple[object, ...]]:
    """Return the events that would explain how the flags have changed. Only the teams' scores prove a capture."""
    found: list[tuple[object, ...]] = []
    for team, (flag, was) in enumerate(zip(now.flags, before.flags)):
        events = []
        is_captured = now.team_scores[1 - team] > before.team_scores[1 - team]
        if is_captured:
            events.append((EffectKind.FLAG_CAPTURED, was.holder))
        if flag.state == FlagState.HELD and (was.state != flag.state or was.holder != flag.holder):
            events.append((EffectKind.FLAG_TAKEN, flag.holder))
        elif flag.state == FlagState.DROPPED and was.state != flag.state:
            events.append((EffectKind.FLAG_DROPPED, was.holder))
        elif flag.state == FlagState.HOME and was.state != flag.state and not is_captured:
            events.append((EffectKind.FLAG_RETURNED, NOBODY))
        found += [(time, kind, slot, NOBODY, team, 0, was.location, was.location) for kind, slot in events]
    return found


def with_inferred_effects(frame: Frame, previous: Frame | None) -> Frame:
    """Return the frame with the beams, hits, kills and flags' events that explain how it differs from the last."""
    poses = frame.poses
    places = poses["location"]
    found: list[tuple[object, ...]] = []
    shooters = {}
    for start, end in frame.beams if len(poses) else ():
        shooter = _nearest(places, start)
        victim = _nearest(places, end)
        damage_type = BEAM_TYPES[poses["weapon"][shooter]]
        found.append((frame.time, EffectKind.BEAM, shooter, NOBODY, damage_type, 0, start, end))
        if np.linalg.norm(places[victim] - end) < BEAM_SLACK:
            shooters[victim] = shooter
    if previous is not None:
        before = previous.poses
        stayers = [slot for slot, (now, was) in enumerate(zip(frame.names, previous.names)) if now == was]
        change = np.zeros(len(poses), int)
        change[stayers] = poses["score"][stayers] - before["score"][stayers]
        if frame.game_status and previous.game_status:
            found += _flag_events(frame.game_status, previous.game_status, frame.time)
        for slot in stayers:
            place = before["location"][slot]
            lost = before["health"][slot] - poses["health"][slot]
            if poses["deaths"][slot] > before["deaths"][slot]:
                killer = _killer(change > 0, change < 0, slot)
                found.append((frame.time, EffectKind.KILL, killer, slot, UNKNOWN, 0, place, place))
            elif lost > 0 and before["alive"][slot]:
                cause = shooters.get(slot, NOBODY)
                found.append((frame.time, EffectKind.HIT, cause, slot, UNKNOWN, lost, places[slot], places[slot]))
    flights = np.array([(UNKNOWN, UNKNOWN, NOBODY, 1, place) for place in frame.projectiles], FLIGHT)
    return frame._replace(flights=flights, effects=np.array(found, EFFECT))
