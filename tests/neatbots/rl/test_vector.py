"""The vector environment, the whole state, and policies as bots."""

from copy import deepcopy

import numpy as np
import pytest

from gamebots_client.level.navgraph import NavGraph
from neatbots.errors import BadInput
from neatbots.players.network import NetworkPlayer
from neatbots.runs.bot_lookup import find_bot

deathmatch = pytest.importorskip("neatbots.rl.deathmatch_v0")
gymnasium = pytest.importorskip("gymnasium")

BRIEF = {"map": "box", "session.seconds": 12}


def same(ours, theirs):
    """Where a mask says that an environment has no value, either may have anything."""
    if not isinstance(ours, dict):
        return np.array_equal(ours, theirs)
    keys = [key for key in theirs if not key.startswith("_")]
    assert ours.keys() == theirs.keys() and all(same(ours[f"_{key}"], theirs[f"_{key}"]) for key in keys)
    return all(
        same(ours[key], theirs[key])
        if isinstance(theirs[key], dict)
        else all(map(same, ours[key][theirs[f"_{key}"]], theirs[key][theirs[f"_{key}"]]))
        for key in keys
    )


@pytest.mark.parametrize(
    ("autoreset", "options"),
    [
        ("NextStep", {"settings": BRIEF | {"session.opponent_loadout": ["rocket_launcher", "flak_cannon"]}}),
        ("NextStep", {"settings": BRIEF | {"session.opponents": ["hunter"] * 3}, "preset": "duel"}),
        ("SameStep", {"settings": BRIEF}),
        ("Disabled", {"settings": BRIEF}),
        ("NextStep", {"settings": BRIEF | {"fitness": {"team_lead": 1}, "session.allies": ["hunter"]}, "mode": "team"}),
    ],
)
def test_it_gives_what_gymnasiums_own_vector_of_single_environments_does(autoreset, options):
    ours = deathmatch.vector_env(3, autoreset_mode=autoreset, **options)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: deathmatch.single_env(**options)] * 3, autoreset_mode=autoreset)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert all(map(same, ours.reset(seed=5), theirs.reset(seed=5)))
    ours.action_space.seed(0)
    ends = deaths = 0
    for _ in range(200):
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert all(map(same, step, theirs.step(actions))) and step[0] in ours.observation_space
        ends, deaths = ends + step[3].sum(), deaths + step[4]["died"].sum()
        if autoreset == "Disabled" and step[3].any():
            assert all(map(same, *[env.reset(options={"reset_mask": step[3].copy()}) for env in (ours, theirs)]))
    assert ends >= 8 and deaths > 0
    assert same(ours.state(), [env.state() for env in theirs.envs])
    for seed in (None, [1, None, 3]):
        assert all(map(same, ours.reset(seed=seed), theirs.reset(seed=seed)))


def test_each_of_its_environments_passes_gymnasiums_checker():
    from gymnasium.utils.env_checker import check_env

    class First(gymnasium.Env):
        """The checker takes only a single environment."""

        def __init__(self):
            self.batch = deathmatch.vector_env(4, settings=BRIEF)
            self.observation_space, self.action_space = (
                self.batch.single_observation_space,
                self.batch.single_action_space,
            )

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            return self.batch.reset(seed=seed, options=options)[0][0], {}

        def step(self, action):
            observations, *rest, _ = self.batch.step([action] * 4)
            return observations[0], *[part[0].item() for part in rest], {}

    check_env(First(), skip_render_check=True)
    check_env(gymnasium.make("neatbots/Deathmatch-v0", settings=BRIEF).unwrapped)


def test_it_is_registered_takes_gymnasiums_wrappers_and_renders():
    made = gymnasium.make_vec(
        "neatbots/Deathmatch-v0", 2, settings=BRIEF | {"session.other_maps": ["cloister"]}, render_mode="rgb_array"
    )
    assert isinstance(made, deathmatch.vector_env)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.wrappers.vector.NormalizeObservation(made))
    env.reset(seed=0)
    for _ in range(70):
        env.step(np.zeros(env.action_space.shape))
    assert env.episode_count == 2 and made.state() in made.state_space
    box, cloister = env.render()
    assert box.shape == (512, 512, 3) and box.dtype == np.uint8 and (box != cloister).mean() > 0.1


def test_pettingzoo_makes_the_parallel_environment_by_name():
    pettingzoo = pytest.importorskip("pettingzoo", "1.28")
    assert pettingzoo.make("parallel", "neatbots/Deathmatch-v0", agents=2).possible_agents == ["bot_0", "bot_1"]


def test_the_state_shows_every_player_whether_or_not_it_is_in_view():
    env = deathmatch.parallel_env(2, settings={"session.opponents": ["hunter"]})
    env.reset(seed=0)
    for _ in range(20):
        env.step({})
    state, seen = dict(zip(env.state_names, env.state(), strict=True)), env._seated.session.snapshot()
    assert env.state() in env.state_space and state["time"] == pytest.approx(seen.time / 45)
    for seat, pose in enumerate(seen.poses):
        assert state[f"seat{seat}.health"] == pytest.approx(pose["health"] / 100)
        assert state[f"seat{seat}.vx"] == pytest.approx(pose["velocity"][0] / 440)
    assert state["seat0.holds.assault_rifle"] == 1 and state["seat0.x"] != state["seat2.x"]
    assert [state[f"item{item}.back_in"] == 0 for item in range(len(seen.items))] == seen.items.tolist()


def test_mistakes_are_named():
    with pytest.raises(BadInput, match="from 1 to 4096"):
        deathmatch.vector_env(0)
    env = deathmatch.vector_env(2, settings=BRIEF)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(env.action_space.sample())
    with pytest.raises(BadInput, match=r"should have the shape \(2, 19\), not \(19,\)"):
        env.step(env.single_action_space.sample())
    assert same(deepcopy(env).reset(seed=1)[0], env.reset(seed=1)[0])
    with pytest.raises(TypeError, match="only before its first reset"):
        deepcopy(env)


@pytest.mark.parametrize(
    ("activation", "function", "output", "last"),
    [
        ("tanh", np.tanh, "clip", lambda sums: sums.clip(-1, 1)),
        ("relu", lambda sums: np.maximum(sums, 0), "tanh", np.tanh),
        ("sigmoid", lambda sums: 1 / (1 + np.exp(-sums)), "tanh", np.tanh),
    ],
)
def test_a_saved_policy_answers_as_the_policy_does(tmp_path, activation, function, output, last):
    env, rng = deathmatch.vector_env(1), np.random.default_rng(0)
    layers = [(rng.normal(0, 0.4, shape), rng.normal(0, 0.4, shape[0])) for shape in ((7, 18), (19, 7))]
    deathmatch.save_policy(tmp_path / "policy.json", env, layers, activation, output)
    player = NetworkPlayer(NavGraph.empty(), 1, description := find_bot(str(tmp_path / "policy.json")).player)
    player.seat(0, description, 0)
    inputs, outputs = rng.normal(size=(1, 18)), np.zeros((1, 19))
    player.networks.activate(inputs, outputs, np.arange(1))
    assert outputs[0] == pytest.approx(
        last(layers[1][0] @ function(layers[0][0] @ inputs[0] + layers[0][1]) + layers[1][1])
    )
    with pytest.raises(BadInput, match=r"layer 1 should have weights of shape \(7, 18\)"):
        deathmatch.save_policy(tmp_path / "wrong.json", env, [(layers[0][0].T, layers[0][1]), layers[1]])
