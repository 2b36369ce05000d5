"""The environments follow the habits of Gymnasium, PettingZoo and the wrappers built on them."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from neatbots.errors import BadInput
from neatbots.rl import deathmatch_v0
from neatbots.rl.rendering import AGENT

SHORT = {"map": "DM-Cloister", "session.seconds": 20}


def play(env, steps=20, seed=0):
    rng = np.random.default_rng(seed)
    outcomes = [env.step(rng.uniform(-1, 1, env.action_space.shape)) for _ in range(steps)]
    return [(observation.tolist(), reward) for observation, reward, *_ in outcomes]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_match_goes_on_as_the_original_does_and_into_the_next_match(clone):
    env = clone(deathmatch_v0.single_env(settings=SHORT))
    env.reset(seed=3)
    play(env, seed=1)
    twin = clone(env)
    assert play(twin) == play(env)
    assert np.array_equal(twin.reset()[0], env.reset()[0])
    assert play(twin) == play(env)


def test_the_seed_setting_seeds_the_first_match_and_without_it_matches_differ():
    def first_match(settings):
        (env := deathmatch_v0.single_env(settings=SHORT | settings)).reset()
        return play(env)

    assert first_match({"seed": 0}) == first_match({"seed": 0}) != first_match({"seed": 1})
    assert first_match({}) != first_match({})


def test_gymnasium_makes_it_by_name_and_it_draws_the_agent():
    env = gymnasium.make("neatbots.rl:neatbots/Deathmatch-v0", render_mode="rgb_array", settings=SHORT)
    env.reset(seed=0)
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((512, 512, 3), np.uint8)
    assert (frame == list(bytes.fromhex(AGENT[1:]))).all(axis=2).any()


def test_without_a_render_mode_nothing_is_drawn_and_an_unknown_one_is_refused():
    assert deathmatch_v0.single_env(render_mode=None).render() is None
    with pytest.raises(BadInput, match="rgb_array"):
        deathmatch_v0.parallel_env(render_mode="ansi")


def test_a_map_beside_the_configuration_is_found(tmp_path):
    (tmp_path / "den.yaml").write_text(
        "version: 1\nname: Den\nrooms: {a: {x: [0, 900], y: [0, 900], z: [0, 300]}}\nstarts: [[99, 99, 0, 0]]"
    )
    (tmp_path / "c.yaml").write_text("map: den.yaml")
    env = deathmatch_v0.single_env(tmp_path / "c.yaml")
    assert env.reset()[0] in env.observation_space


def test_supersuit_plays_across_the_end_of_a_match():
    supersuit = pytest.importorskip("supersuit")
    game = supersuit.black_death_v3(deathmatch_v0.parallel_env(2, settings=SHORT | {"session.seconds": 1}))
    (many := supersuit.pettingzoo_env_to_vec_env_v1(game)).reset(seed=0)
    ends = [many.step(np.zeros((2, *many.action_space.shape), np.float32))[3].all() for _ in range(20)]
    assert sum(ends) >= 2


def test_limits_among_the_motors_narrow_what_an_agent_sees():
    def ticks_with_an_enemy(*limits):
        settings = {"sensors": ["target"], "motors": ["move", "turn", *limits], "session.seconds": 40}
        env = deathmatch_v0.single_env(settings=settings)
        seen = env.observation_names.index("target.seen")
        env.reset(seed=0)
        return sum(env.step(np.zeros(env.action_space.shape))[0][seen] for _ in range(100))

    assert ticks_with_an_enemy({"limits": {"fov": 20}}) < ticks_with_an_enemy() / 2
