"""Takes the frames of a hosted match, each with what has happened since the last."""

from gamebots_sim.host.host import Host
from gamebots_sim.snapshot import Snapshot
from neatbots.views.frames import Frame, frame_of


class Film:
    def __init__(self, host: Host) -> None:
        self.host, self._effects_seen = host, 0

    def frame(self, seen: Snapshot) -> Frame:
        members = self.host.members
        names = [members[slot].name if slot in members else "" for slot in range(len(seen.poses))]
        frame, self._effects_seen = frame_of(seen, names, self._effects_seen), seen.effect_count
        return frame
