"""The command `python -m docgen.level_pictures`, which draws the lobby's picture of each level. It needs Chromium."""

import base64
import math
from pathlib import Path

import numpy as np

from gamebots_client.kernels.vectors import wrap
from gamebots_client.net import reactor_thread
from gamebots_client.play.modes import ModeName
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from neatbots.pages import site
from neatbots.pages.fight.offers import OFFERS, picture_of
from neatbots.pages.viewer import Viewer
from neatbots.recordings.replays.replay import Replay

STATIC = Path(site.__file__).with_name("static")
WIDTH, HEIGHT = 384, 216
CAMERA_HEIGHT = 130.0  # In UU above a nav point.
HALF_VIEW = math.radians(42)
DRAW = """async ({ camera, width, height }) => {
  const [{ openRenderer }, { Stage }, { drawProps }] = await Promise.all(
    ["renderer", "batch", "props"].map((name) => import(`./${name}.js`)),
  );
  const level = await (await fetch("level.json")).json();
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style = `position: fixed; width: ${width}px; height: ${height}px`;
  const [renderer, stage] = [openRenderer(canvas), new Stage()];
  const lifts = level.lifts.map(({ high }) => high[2]);
  drawProps(stage, level, { time: 0, items: "1".repeat(level.items.length), drops: [], lifts, doors: [] });
  renderer.load(level);
  renderer.draw(camera, stage, 0);
  return canvas.toDataURL("image/jpeg", 0.8).split(",")[1];
}"""


def widest_view(level: Level) -> dict[str, object]:
    """Return the camera above a nav point that has the most other nav points in view."""
    points = level.graph.arrays.points["location"]
    eyes = points + (0, 0, CAMERA_HEIGHT)
    views = []
    for eye in eyes[lines_clear(level, points, eyes + (0, 0, 30))]:
        seen = points[lines_clear(level, np.tile(eye, (len(points), 1)), points)] - eye
        bearings = np.arctan2(seen[:, 1], seen[:, 0]).tolist()
        for yaw in np.arange(0, math.tau, math.tau / 24).tolist():
            views.append((sum(abs(wrap(bearing - yaw)) < HALF_VIEW for bearing in bearings), eye.tolist(), yaw))
    _, eye, yaw = max(views)
    return {"eye": eye, "yaw": yaw, "pitch": -0.12, "fov": 95}


def draw_level(name: str, mode: ModeName) -> bytes:
    """Return a level's picture as a JPEG."""
    from tests.support.browser import page_at

    level = load_level(name)
    viewer = Viewer(reactor_thread.get_reactor(), lambda: Replay(level, mode=mode))
    reactor_thread.call(lambda: viewer.server.listen(0))
    try:
        with page_at(viewer.server.address, draws=True) as page:
            picture = page.evaluate(DRAW, {"camera": widest_view(level), "width": WIDTH, "height": HEIGHT})
    finally:
        reactor_thread.call(viewer.close)
    return base64.b64decode(picture)


if __name__ == "__main__":
    for level_name, game in {name: mode for mode, offer in OFFERS.items() for name in offer.levels}.items():
        (STATIC / picture_of(level_name)).write_bytes(draw_level(level_name, game))
        print(f"Wrote {picture_of(level_name)}")
