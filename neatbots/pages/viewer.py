"""Serves the page of `watch`, and the replay that it asks for piece by piece."""

import bisect
import math
from collections.abc import Callable, Mapping
from typing import Any

from gamebots_client.level.catalogue import PLAYER_SIGHT_COSINE
from neatbots.pages.page_data import level_json
from neatbots.pages.site import PageServer
from neatbots.recordings.replays.frame_data import compact, frame_as_data
from neatbots.recordings.replays.replay import Replay
from sensors.enemies import ARCS

FRAMES_AT_ONCE = 400


class Viewer:
    """A live source's replay grows, and is replaced when the map changes."""

    def __init__(self, reactor: Any, source: Callable[[], Replay], *, live: bool = False) -> None:
        self._source, self._live = source, live
        self._replay, self._serial = source(), 0
        self.server = PageServer(reactor, "watch.html")
        self.server.add_route("level.json", lambda query: level_json(self._source().level, cutaway=True))
        self.server.add_route("frames.json", self._frames)
        self.server.add_route("mind.json", self._mind)
        level_json(self._replay.level, cutaway=True)

    def _frames(self, query: Mapping[str, str]) -> str:
        if (replay := self._source()) is not self._replay:
            self._replay, self._serial = replay, self._serial + 1
        first = bisect.bisect(replay.frames, float(query.get("after", "-inf")), key=lambda frame: round(frame.time, 4))
        frames = [*map(frame_as_data, replay.frames[first : first + FRAMES_AT_ONCE])]
        more = first + FRAMES_AT_ONCE < len(replay.frames)
        return compact({"replay": self._serial, "live": self._live, "frames": frames, "more": more})

    def _mind(self, query: Mapping[str, str]) -> str:
        """What one seat's network sensed and did in each frame, and where its senses point, in degrees."""
        seat, replay = int(query.get("seat", "")), self._source()
        mind = replay.minds.get(seat)
        sensors, motors, rays = mind or ([], [], [])
        arcs = {place: ARCS[key] for place, name in enumerate(sensors) if (key := name.removeprefix("arc.")) in ARCS}
        return compact(
            {
                "sight": math.degrees(math.acos(PLAYER_SIGHT_COSINE)),
                "sensors": sensors,
                "motors": motors,
                "rays": [[math.degrees(ray.yaw), math.degrees(ray.pitch)] for ray in rays],
                "arcs": [[place, *bounds] for place, bounds in arcs.items()],
                "signals": [frame.signals[seat].round(2).tolist() for frame in replay.frames] if mind else [],
            }
        )
