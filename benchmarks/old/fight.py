"""What `neatbots fight` costs on the server and in the page, and whether its bots play as in `eval`.

python -m benchmarks.fight server|agreement [BOT [MAP]]
python -m benchmarks.fight page BOT MAP

The people are scripts. `page` needs the `test` extra and Chromium.
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import psutil
from websockets.asyncio.client import connect

from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_sim.host.controls import Key
from gamebots_sim.maps.loading import load_level
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import mean_of, ratio_of
from neatbots.evaluation import playing
from neatbots.pages.fight.hosted_game import STEP
from neatbots.pages.fight.match import FightSettings, new_host
from neatbots.runs.bot_lookup import find_bot

PEOPLE = 8
BOTS = 8
SECONDS = 60
INPUTS_PER_SECOND = 60
MATCHES = 30
# This times every call that the browser makes into the page for a picture or a message.
STOPWATCH = """
window.spent = { draw: [], hear: [] };
const timed = (work, times) => (value) => {
  const began = performance.now();
  work(value);
  times.push(performance.now() - began);
};
const request = requestAnimationFrame;
window.requestAnimationFrame = (work) => request(timed(work, spent.draw));
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(work) { this.addEventListener("message", timed(work, spent.hear)); },
});
"""
# The page still makes every call, but each draws nothing.
NO_TRIANGLES = """
for (const name of ["drawArrays", "drawArraysInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (mode, first, _, instances) {
    draw.call(this, mode, first, 0, instances);
  };
}
"""


@contextmanager
def fight(bot: str, count: int, map_name: str) -> Iterator[tuple[psutil.Process, str]]:
    words = ["fight", bot, "--count", str(count), "--map", map_name, "--no-browser", "--port", "0"]
    with subprocess.Popen([sys.executable, "-m", "neatbots", *words], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield psutil.Process(process.pid), re.findall(r"http://\S+", process.stdout.readline())[0]  # type: ignore[union-attr]
        finally:
            process.terminate()


async def play(address: str, seed: int) -> tuple[list[float], float]:
    """Runs, turns and fires at random. Returns each input's wait for the frame that shows it, and the game's rate."""
    rng = random.Random(seed)
    sent: dict[int, float] = {}
    waits: list[float] = []
    seen: list[tuple[float, float, int]] = []  # Each has the real time, the game's time and the view.
    async with connect(f"ws{address.removeprefix('http')}socket", proxy=None) as socket:

        async def listen() -> None:
            async for text in socket:
                message = json.loads(text)
                if own := message.get("own"):
                    now = time.perf_counter()
                    seen.append((now, message["frame"]["time"], own["view"]))
                    waits.extend(now - sent.pop(number) for number in list(sent) if number <= own["answered"])

        listener = asyncio.create_task(listen())
        for kind in ("hello", "play"):
            await socket.send(json.dumps({"type": kind}))
        while not seen:
            await asyncio.sleep(0.01)
        keys = 0
        yaw = 0.0
        began = time.perf_counter()
        for number in range(1, SECONDS * INPUTS_PER_SECOND):
            if rng.random() < 0.1:
                keys ^= rng.choice([Key.FORWARD, Key.LEFT, Key.RIGHT, Key.JUMP, Key.FIRE, Key.FIRE])
            yaw += rng.gauss(0, 0.05)
            _, shown, view = seen[-1]
            sent[number] = time.perf_counter()
            aim = {"yaw": yaw, "pitch": 0, "view": view, "others_at": shown - 0.03, "self_at": shown}
            await socket.send(json.dumps({"type": "input", "keys": int(keys), "weapon": -1, "number": number} | aim))
            await asyncio.sleep(began + number / INPUTS_PER_SECOND - time.perf_counter())
        listener.cancel()
    return waits, (seen[-1][1] - seen[0][1]) / (seen[-1][0] - seen[0][0]) / TIME_DILATION


def server(bot: str = "hunter7", map_name: str = "DM-Foundry") -> None:
    async def play_all(address: str) -> list[tuple[list[float], float]]:
        return await asyncio.gather(*[play(address, seed) for seed in range(PEOPLE)])

    with fight(bot, BOTS, map_name) as (process, address):
        process.cpu_percent()
        waits, rates = zip(*asyncio.run(play_all(address)))
        share = process.cpu_percent()
        milliseconds = 1000 * np.concatenate(waits)
    print(f"{PEOPLE} people and {BOTS} x {bot}: {min(rates):.3f} of real time, on {share:.0f}% of a core.")
    print(f"{len(milliseconds):,} inputs were answered in a median of {np.median(milliseconds):.1f} ms, 99%", end=" ")
    print(f"within {np.quantile(milliseconds, 0.99):.1f} ms and all within {milliseconds.max():.1f} ms.")


def page(bot: str, map_name: str) -> None:
    """With no graphics card, drawing fills every core and interrupts the script, so a second round leaves it out."""
    from tests.support.browser import Pilot, page_at

    def script_seconds(tools: Any) -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")

    print(
        "| Triangles | Frames a second | Drawing a frame | Reading a message | Both, per frame | The same in CPU time |"
    )
    for name, script in {"In software": STOPWATCH, "Left out": STOPWATCH + NO_TRIANGLES}.items():
        with fight(bot, PEOPLE + BOTS - 1, map_name) as (_, address), page_at("data:,", 320, 200) as tab:
            tab.add_init_script(script)
            tab.goto(address)
            me = Pilot(tab).join()
            tools = tab.context.new_cdp_session(tab)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            before = script_seconds(tools)
            began = tab.evaluate("spent.draw.length = spent.hear.length = 0, performance.now()")
            with me.holding("w"):
                for _ in range(SECONDS):
                    with me.firing():
                        me.move(300, 0)
                        tab.wait_for_timeout(1000)
            draw, hear, ended = tab.evaluate("[spent.draw, spent.hear, performance.now()]")
            cpu = 1000 * (script_seconds(tools) - before)
        cells = np.mean(draw), np.mean(hear), (sum(draw) + sum(hear)) / len(draw), cpu / len(draw)
        print(f"| {name} | {1000 * len(draw) / (ended - began):.0f} | {' | '.join(f'{one:.1f}' for one in cells)} |")


def agreement(bot: str = "reflex-champion", map_name: str = "DM-Foundry") -> None:
    own = find_bot(bot)
    hunter = find_bot("hunter")
    tables = []
    settings = FightSettings(load_level(map_name), (own.seat(), *[hunter.seat()] * 5), 300)
    for number in range(MATCHES):
        host = new_host(settings, number)
        for _ in range(round(300 / STEP)):
            host.step(STEP)
        tables.append(host.snapshot().poses)
    scores, deaths = np.array(tables)["score"], np.array(tables)["deaths"]
    with closing(SimArena()) as arena:
        found = playing.evaluate(own, hunter, playing.MatchSettings(map=map_name, matches=MATCHES), arena)
    hosted = mean_of(scores[:, 0]), mean_of(deaths[:, 0]), ratio_of(scores[:, 0], scores[:, 1:].mean(axis=1))
    judged = *[found.estimates(found.bot)[name] for name in ("score", "deaths")], found.score_ratio
    print(f"| {bot} | Score | Deaths | Over the mean Hunter's score |")
    for name, row in {"fight": hosted, "eval": judged}.items():
        print(f"| `{name}` | {' | '.join(estimate.show() for estimate in row)} |")


if __name__ == "__main__":
    commands: dict[str, Any] = {"server": server, "page": page, "agreement": agreement}
    commands[sys.argv[1]](*sys.argv[2:])
