"""Takes the frames of a hosted match, each with what has happened since the last."""

import numpy as np

from gamebots_client.play.modes import BLUE
from gamebots_sim.host.host import Host
from gamebots_sim.modes.gather import SIGHT_RANGE
from gamebots_sim.snapshot import Snapshot
from neatbots.recordings.replays.frames import Frame, frame_of


class Film:
    def __init__(self, host: Host) -> None:
        self.host, self._effects_seen = host, 0

    def frame(self, seen: Snapshot) -> Frame:
        members = self.host.members
        names = [members[slot].name if slot in members else "" for slot in range(len(seen.poses))]
        frame, self._effects_seen = frame_of(seen, names, self._effects_seen), seen.effect_count
        return frame


def hide_unseen(frame: Frame, host: Host) -> None:
    """In Defend and Gather people see enemies only as far as bots do. Once none of them is alive, all are shown."""
    eyes = [member.pawn["location"] for member in host.members.values() if member.controls and member.pawn["alive"]]
    if eyes and frame.contest:
        gaps = np.linalg.norm(frame.poses["location"][:, None] - np.array(eyes), axis=2).min(axis=1)
        hidden = (gaps > SIGHT_RANGE) & (np.array(frame.contest.teams) == BLUE)
        frame.poses["alive"][hidden], frame.poses["location"][hidden] = False, 0.0
