"""The time that the browser game's JavaScript takes for a frame, in headless Chromium. The player is a script."""

import shutil
from statistics import fmean
from typing import Any

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from benchmarks.speed.served_fight import served_fight
from neatbots.errors import BadInput

BOTS = 15
WIDTH = 320
HEIGHT = 200
# Times every call that the browser makes into the page, to draw a frame or to hand over a message.
STOPWATCH = """
window.spent = { drawing: [], reading: [] };
const timed = (work, times) => (value) => {
  const began = performance.now();
  work(value);
  times.push(performance.now() - began);
};
const request = requestAnimationFrame;
window.requestAnimationFrame = (work) => request(timed(work, spent.drawing));
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(work) { this.addEventListener("message", timed(work, spent.reading)); },
});
"""
# The page still makes every call to WebGL, but each call draws nothing.
NO_TRIANGLES = """
for (const name of ["drawArrays", "drawArraysInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (mode, first, _, instances) {
    draw.call(this, mode, first, 0, instances);
  };
}
"""
SCRIPTS = {"no_triangles": STOPWATCH + NO_TRIANGLES, "software": STOPWATCH}
LABELS = {"no_triangles": "Left out", "software": "Drawn in software"}


def measure(setup: Setup) -> Figures:
    """Play twice on DM-TrainingDay. Drawing in software fills every core, so one round leaves the triangles out."""
    if not (shutil.which("chromium") or shutil.which("chromium-browser")):
        raise BadInput("this benchmark needs Chromium; install it, so that `chromium` is on the PATH")
    seconds = setup.size(20, 1)
    run = trained(setup, "default").folder
    figures: Figures = {"seconds": seconds}
    for key in setup.size(list(SCRIPTS), ["no_triangles"]):
        with served_fight(run, setup.size(BOTS, 1), setup.real_level("DM-TrainingDay")) as fight:
            figures[key] = _play(fight.address, SCRIPTS[key], seconds)
    return figures


def _play(address: str, script: str, seconds: int) -> Figures:
    """Run, turn and fire in a page that has `script` added to it."""
    from tests.support.browser import Pilot, page_at

    with page_at("data:,", WIDTH, HEIGHT, draws=True) as page:
        page.add_init_script(script)
        page.goto(address)
        pilot = Pilot(page).join()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        cpu_before = _script_cpu_ms(devtools)
        began = page.evaluate("spent.drawing.length = spent.reading.length = 0, performance.now()")
        with pilot.holding("w"):
            while page.evaluate("performance.now()") < began + 1000 * seconds:
                with pilot.firing():
                    pilot.move(300, 0)
                    page.wait_for_timeout(1000)
        # A busy machine may not have drawn a frame yet.
        pilot.wait(lambda: page.evaluate("spent.drawing.length && spent.reading.length"))
        drawing, reading, ended = page.evaluate("[spent.drawing, spent.reading, performance.now()]")
        cpu_ms = _script_cpu_ms(devtools) - cpu_before
    frames = len(drawing)
    return {
        "frames_per_second": 1000 * frames / (ended - began),
        "messages_per_frame": len(reading) / frames,
        "drawing_ms": fmean(drawing),
        "reading_ms": fmean(reading),
        "frame_ms": (sum(drawing) + sum(reading)) / frames,
        "frame_cpu_ms": cpu_ms / frames,
    }


def _script_cpu_ms(devtools: Any) -> float:
    metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
    return 1000 * metrics["ScriptDuration"]


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the script's times, with a row for each round."""
    columns = {
        "frames_per_second": "Frames a second",
        "messages_per_frame": "Messages a frame",
        "drawing_ms": "Drawing a frame, ms",
        "reading_ms": "Reading a message, ms",
        "frame_ms": "Both, per frame, ms",
        "frame_cpu_ms": "The same in CPU time, ms",
    }
    rows = [[LABELS[key], *[f"{figures[key][name]:.1f}" for name in columns]] for key in LABELS if key in figures]
    return {"times": Table(["Triangles", *columns.values()], rows)}


BENCHMARK = Benchmark(
    summary="The time that the page of `neatbots fight` spends in JavaScript for a frame. It needs Chromium.",
    measure=measure,
    tables=tables,
    flags="--levels FOLDER",
    needs_idle_machine=True,
)
