"""Serves the page of `watch`, which fetches a replay's frames a few hundred at a time."""

import bisect
from collections.abc import Callable, Mapping
from typing import Any

from neatbots.pages.page_data import level_json, signals_json
from neatbots.pages.site import PageServer
from neatbots.recordings.replays.frame_data import compact, frame_as_data
from neatbots.recordings.replays.replay import Replay

FRAMES_AT_ONCE = 400


class Viewer:
    """The server side of the replay viewer.

    Args:
        reactor: The Twisted reactor that serves the page.
        source: A function that returns the replay to show.
        is_connected: For a match in progress, a function that says whether its server is answering. Such a replay
            grows, and `source` returns another one when the map changes. For a stored replay, None.
    """

    def __init__(
        self, reactor: Any, source: Callable[[], Replay], is_connected: Callable[[], bool] | None = None
    ) -> None:
        self._source = source
        self._is_connected = is_connected
        self._replay = source()
        self._serial = 0
        self.server = PageServer(reactor, "watch.html")
        self.server.add_route("level.json", self._level)
        self.server.add_route("frames.json", self._frames)
        self.server.add_route("signals.json", lambda query: signals_json(source(), int(query.get("seat", ""))))
        self._level({})  # Bake the lighting into the cache now, so that the page does not wait for it.

    def _level(self, query: Mapping[str, str]) -> str:
        replay = self._source()
        return level_json(replay.level, replay.mode, cutaway=True)

    def _frames(self, query: Mapping[str, str]) -> str:
        replay = self._source()
        if replay is not self._replay:
            self._replay = replay
            self._serial += 1
        first = bisect.bisect(replay.frames, float(query.get("after", "-inf")), key=lambda frame: round(frame.time, 4))
        frames = [frame_as_data(frame) for frame in replay.frames[first : first + FRAMES_AT_ONCE]]
        more = first + FRAMES_AT_ONCE < len(replay.frames)
        live = self._is_connected is not None
        lost = self._is_connected is not None and not self._is_connected()
        return compact({"replay": self._serial, "live": live, "lost": lost, "frames": frames, "more": more})

    def close(self) -> None:
        """Stop serving the page."""
        self.server.close()
