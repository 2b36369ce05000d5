"""Packs the replay viewer and its replays into another HTML page, such as a report, so that it needs no server."""

import base64
import re
from importlib.resources import files

from gamebots_client.play.modes import ModeName
from gamebots_sim.level import Level
from neatbots.files.writing import packed
from neatbots.pages.page_data import level_json, signals_json
from neatbots.recordings.replays.frame_data import packed_frames
from neatbots.recordings.replays.replay import Replay

STATIC = files("neatbots.pages").joinpath("static")
IMPORT = re.compile(r'from "\./(\w+\.js)"')
STYLESHEET = re.compile(r'<link rel="stylesheet" href="(.+)">')
SCRIPT = re.compile(r"<script .+></script>")


def static_text(name: str) -> str:
    """Return the text of one of the scripts, stylesheets or HTML files in `static/`."""
    return STATIC.joinpath(name).read_text(encoding="utf-8")


def _modules(*first: str) -> dict[str, str]:
    """Return these modules and all that they import, as data URLs for an import map.

    A module in a data URL cannot import by a relative path, so each gets a bare name.
    """
    found: dict[str, str] = {}
    waiting = list(first)
    while waiting:
        name = waiting.pop()
        if name not in found:
            source = static_text(name)
            waiting += IMPORT.findall(source)
            code = IMPORT.sub(r'from "\1"', source).encode()
            found[name] = "data:text/javascript;base64," + base64.b64encode(code).decode()
    return found


class OfflineViewer:
    """The viewer's markup, code and data, which the template `viewer.html` embeds in a page.

    In the browser, `offline.js` answers the viewer's requests from `data`. Adding a replay returns the attributes for
    the `<iframe>` that is to show it, or for the `<button>` that opens it.
    """

    def __init__(self) -> None:
        page = static_text("watch.html")
        self.markup = SCRIPT.sub("", STYLESHEET.sub("", page)).replace("</html>", "")
        self.stylesheets = STYLESHEET.findall(page)
        self.modules = _modules("watch.js", "offline.js")
        self.data: dict[str, str] = {}  # Compressed JSON in base 64, by the id of the element that holds it.
        self._level_ids: dict[tuple[Level, ModeName], str] = {}

    def add_frames(self, level: Level, mode: ModeName, frames: bytes) -> dict[str, str]:
        """Add a replay that is only its compressed frames, as a tournament keeps them, and return its attributes."""
        if (level, mode) not in self._level_ids:
            self._level_ids[level, mode] = self._add(packed(level_json(level, mode, cutaway=True).encode()))
        return {"data-level": self._level_ids[level, mode], "data-frames": self._add(frames)}

    def add_replay(self, replay: Replay) -> dict[str, str]:
        """Add a replay with the signals of its networks, and return its attributes."""
        attributes = self.add_frames(replay.level, replay.mode, packed_frames(replay.frames))
        for seat in replay.signal_names:
            attributes[f"data-signals{seat}"] = self._add(packed(signals_json(replay, seat).encode()))
        return attributes

    def _add(self, content: bytes) -> str:
        name = f"data-{len(self.data)}"
        self.data[name] = base64.b64encode(content).decode()
        return name
