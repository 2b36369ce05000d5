"""The page of `watch` as one piece of text that needs no server, for another page to show in a frame."""

import base64
import re
from importlib.resources import files

from neatbots.recordings.replays.frame_data import compact

STATIC = files("neatbots.pages").joinpath("static")
IMPORT = re.compile(r'from "\./(\w+\.js)"')


def static_text(name: str) -> str:
    return STATIC.joinpath(name).read_text(encoding="utf-8")


def _modules(first: str) -> dict[str, str]:
    """A module in a data URL cannot import by a relative path, so each gets a bare name for an import map."""
    found, waiting = dict[str, str](), [first]
    for name in waiting:
        if name not in found:
            waiting += IMPORT.findall(source := static_text(name))
            code = IMPORT.sub(r'from "\1"', source).encode()
            found[name] = "data:text/javascript;base64," + base64.b64encode(code).decode()
    return found


def offline_viewer() -> str:
    """`offline.js` answers its requests from the page round the frame."""
    scripts = (
        f'<script type="importmap">{compact({"imports": _modules("watch.js") | _modules("offline.js")})}</script>'
        '<script type="module">import "offline.js"; import "watch.js";</script>'
    )
    page = static_text("watch.html").replace('<script type="module" src="watch.js"></script>', scripts)
    return re.sub(r'<link rel="stylesheet" href="(.+)">', lambda link: f"<style>{static_text(link[1])}</style>", page)
