"""The page's copy of a person's movement against the simulator's, and play over a slow network."""

import math
import random

import numpy as np
import pytest

from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Control
from gamebots_sim.host.physics_data import body_as_data
from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.hosted_game import STEP
from neatbots.pages.fight.match import FightSettings, new_host
from tests.support.browser import Pilot, page_at
from tests.support.fighting import a_game, in_reactor
from tests.support.rig import FIXTURES
from tests.support.slow_link import slow_link

pytestmark = pytest.mark.slow
RUNS, STEPS = 30, 150
LEVELS = ["DM-Cloister", "DM-Caldera", "DM-Foundry", str(FIXTURES / "DM-Baths.yaml"), str(FIXTURES / "works-v2.map")]
MOVES = [Key.FORWARD] * 4 + [Key.FORWARD | Key.LEFT, Key.RIGHT, Key.BACK, Key(0), Key.FORWARD | Key.WALK, Key.CROUCH]
PREDICT = """async ({ runs, step }) => {
  const [{ World }, { stepBody }] = await Promise.all([import("./features.js"), import("./movement.js")]);
  const world = new World(await (await fetch("physics.json")).json());
  return runs.map(({ bodies, inputs }) => {
    let alone = bodies[0];
    return inputs.map((input, at) => {
      alone = stepBody(world, alone, input, step, []);
      const next = stepBody(world, bodies[at], input, step, []);
      return [next.place, next.velocity, alone.place];
    });
  });
}"""


def random_keys(rng):
    """Yields the keys of each step: runs, jumps, double jumps and double taps."""
    while True:
        keys = rng.choice(MOVES)
        if rng.random() < 0.2:
            side = rng.choice([Key.FORWARD, Key.LEFT, Key.RIGHT, Key.BACK])
            yield from [Key(0), side, Key(0), side]
        for _ in range(rng.choice([0, 0, 1, 2])):
            yield from [keys | Key.JUMP] + [keys] * 20
        yield from [keys] * rng.randint(3, 40)


def random_runs(map_name, seed):
    """A person runs from random nav points. A run ends early at a teleporter or a death, which are the server's."""
    rng, level = random.Random(seed), load_level(map_name)
    host = new_host(FightSettings(level, (), 600))
    runs = []
    for _ in range(RUNS):
        member = host.join(Seat(EXTERNAL, "Ann"), Control.PERSON)
        pawn, controls = member.pawn, member.controls
        pawn["has_start"] = True
        pawn["location"] = rng.choice(list(level.graph.arrays.points["location"])) + (0, 0, 2)
        host.step(STEP)
        view, yaw, turn = controls.view, rng.uniform(-math.pi, math.pi), rng.uniform(-0.03, 0.03)
        run = {"bodies": [body_as_data(host.game, pawn, controls)], "inputs": []}
        for step, keys in zip(range(STEPS), random_keys(rng)):
            aim = {"yaw": math.remainder(yaw + turn * step, math.tau), "pitch": 0.6 * math.sin(step / 30)}
            controls.give(PersonInput(keys, **aim, view=view))
            host.step(STEP)
            if controls.view != view or not pawn["alive"]:
                break
            run["inputs"].append({"keys": int(keys), **aim})
            run["bodies"].append(body_as_data(host.game, pawn, controls))
        runs.append(run)
        host.leave(member)
    return runs


@pytest.mark.parametrize("map_name", LEVELS, ids=lambda name: name.rpartition("/")[2])
def test_the_page_moves_a_body_as_the_simulator_does_step_by_step(map_name):
    runs = random_runs(map_name, seed=0)
    with a_game(map_name) as game, page_at(game.address, 200, 200, flags=["--disable-3d-apis"]) as page:
        predicted = page.evaluate(PREDICT, {"runs": runs, "step": STEP})
    bodies = [body for run in runs for body in run["bodies"][1:]]
    truth = np.array([[body["place"], body["velocity"], body["place"]] for body in bodies])
    place, velocity, drift = np.linalg.norm(np.array([one for run in predicted for one in run]) - truth, axis=2).T
    for state in ("grounded", "crouched", "jumpedTwice", "isDodging"):
        assert 0 < sum(body[state] for body in bodies) < len(bodies)
    assert len(bodies) > RUNS * STEPS / 2
    assert place.max() < 0.01 and velocity.max() < 0.1
    assert drift.max() < 0.1  # This is with no correction at all, for up to 2.5 s.


NOTE_PLACES = """async () => {
  const { game } = await import("./fight.js");
  const { predictor } = game.match;
  const draw = game.renderer.draw.bind(game.renderer);
  window.shown = [];
  game.renderer.draw = (camera, ...rest) => {
    shown.push([predictor.time, camera.eye[0], camera.eye[1], game.match.frame.time]);
    draw(camera, ...rest);
  };
}"""


def errors_of_a_run(game, me):
    """Returns how far the page's position was from the server's at the same game time, and from the newest frame's."""
    pawn, path, page = game.pawn("Ann"), [], me.page
    game.place(pawn, -1000, 0)
    page.wait_for_timeout(1500)
    listeners = game.local_game.tick_listeners
    listeners.append(lambda: path.append([game.local_game.host.time, *pawn.location[:2]]))
    page.evaluate("shown.length = 0")
    for key in "wdsawadswsad":
        with me.holding(key):
            for _ in range(6):
                me.move(25, 0)
                page.wait_for_timeout(80)
            if key == "a":
                page.keyboard.press("Space")
    shown = np.array(page.evaluate("shown"))
    me.wait(lambda: path[-1][0] > shown[-1, 0])
    in_reactor(listeners.pop)
    times, xs, ys = np.array(path).T
    assert np.hypot(np.diff(xs), np.diff(ys)).sum() > 1500
    return [
        np.hypot(np.interp(at, times, xs) - shown[:, 1], np.interp(at, times, ys) - shown[:, 2])
        for at in (shown[:, 0], shown[:, 3])
    ]


@pytest.mark.parametrize("each_way", [0.05, 0.1])
def test_over_a_slow_network_the_page_shows_its_player_where_the_server_will_put_it(each_way):
    with a_game() as game, slow_link(game.address, each_way) as link, page_at(link.address, 320, 200) as page:
        me = Pilot(page).join("Ann")
        page.evaluate(NOTE_PLACES)
        for _ in range(5):  # A busy machine adds long delays of its own, so a run may be tried again.
            errors, lead = errors_of_a_run(game, me)
            if np.quantile(errors, 0.95) < 10:
                break
        assert page.errors == []
    assert np.quantile(errors, 0.95) < 10
    assert np.median(lead) > 20  # A page that showed only what the server has told it would have no lead.
