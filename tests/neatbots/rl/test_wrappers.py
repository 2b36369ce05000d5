"""A policy is saved only if the bot will see and do what the policy did."""

import threading
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from pettingzoo.utils.conversions import parallel_to_aec

from neatbots.errors import BadInput
from neatbots.players.layout import Layout
from neatbots.rl import deathmatch_v0

NAME = "neatbots/Deathmatch-v0"
SMALL = {"map": "DM-Box", "session.seconds": 3, "sensors": ["constants", "target"], "motors": ["move", "turn"]}
SENSORS, MOTORS = map(len, deathmatch_v0.single_env(settings=SMALL).episodes.layout.names())


@pytest.fixture
def save(tmp_path):
    """Saves a policy of one layer, and checks that a file is written exactly if nothing is refused."""

    def save_from(env):
        file = tmp_path / "policy.json"
        try:
            bot = deathmatch_v0.save_policy(file, env, [(np.ones((MOTORS, SENSORS)), np.zeros(MOTORS))])
        except BadInput:
            assert not file.exists()
            raise
        assert file.exists()
        file.unlink()
        return len(Layout(bot.player["sensors"], bot.player["motors"]).names().inputs)

    return save_from


def single():
    return gymnasium.make(NAME, settings=SMALL)


def parallel():
    return deathmatch_v0.parallel_env(2, settings=SMALL)


class ShapedReward(gymnasium.Wrapper):
    def __init__(self, env):
        super().__init__(env)
        self.rewards = []

    def step(self, action):
        observation, reward, terminated, truncated, info = self.env.step(action)
        self.rewards.append(reward - info["died"])
        return observation, self.rewards[-1], terminated, truncated, info


class HalvedInPlace(gymnasium.Wrapper):
    def step(self, action):
        outcome = self.env.step(action)
        outcome[0][-1] /= 2
        return outcome


@pytest.mark.parametrize(
    ("wrap", "words"),
    [
        (wrappers.NormalizeObservation, "NormalizeObservation changes the observations"),
        (lambda env: wrappers.FrameStackObservation(env, 2), "FrameStackObservation changes the observations"),
        (lambda env: wrappers.DelayObservation(env, 1), "DelayObservation changes the observations"),
        (wrappers.TimeAwareObservation, "TimeAwareObservation changes the observations"),
        (lambda env: wrappers.TimeAwareObservation(env, flatten=False), "TimeAwareObservation changes the obs"),
        (lambda env: wrappers.RescaleAction(env, np.float32(0), np.float32(1)), "RescaleAction changes the actions"),
        (lambda env: wrappers.StickyAction(env, 0.25), "StickyAction changes the actions"),
        (lambda env: wrappers.MaxAndSkipObservation(env, 2), "MaxAndSkipObservation changes how many ticks"),
        (HalvedInPlace, "HalvedInPlace changes the observations"),
    ],
)
def test_a_wrapper_that_changes_observations_or_actions_is_named_at_any_depth(save, wrap, words):
    def make():
        return wrappers.RecordEpisodeStatistics(wrap(wrappers.TimeLimit(single(), 9)))

    for env in (make(), gymnasium.vector.SyncVectorEnv([make, make])):
        with pytest.raises(BadInput, match=words):
            save(env)


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.RecordEpisodeStatistics,
        wrappers.NormalizeReward,
        wrappers.ClipAction,
        wrappers.FlattenObservation,
        lambda env: wrappers.DtypeObservation(env, np.float32),
        lambda env: wrappers.RescaleAction(env, np.float32(-1), np.float32(1)),
        ShapedReward,
    ],
)
def test_a_wrapper_that_changes_neither_is_taken_alone_and_in_gymnasiums_vector(save, wrap):
    assert save(wrap(single())) == SENSORS
    assert save(gymnasium.make_vec(NAME, 2, "sync", wrappers=[wrap], settings=SMALL)) == SENSORS


def test_wrappers_of_the_vector_environment_are_judged_too(save):
    env = deathmatch_v0.vector_env(3, settings=SMALL)
    env.reset(seed=0)
    assert save(wrappers.vector.TransformObservation(wrappers.vector.NormalizeReward(env), np.copy)) == SENSORS
    with pytest.raises(BadInput, match="NormalizeObservation changes the observations"):
        save(wrappers.vector.NormalizeObservation(env))
    with pytest.raises(BadInput, match="TransformAction changes the actions"):
        save(wrappers.vector.TransformAction(env, np.negative))


def test_saving_leaves_the_environment_and_its_wrappers_as_they_were(save):
    shaped = ShapedReward(single())
    env = wrappers.NormalizeObservation(shaped)
    env.reset(seed=0)
    env.step(np.ones(MOTORS, np.float32))
    state, count = env.unwrapped.state(), env.obs_rms.count
    with pytest.raises(BadInput, match="NormalizeObservation"):
        save(env)
    assert np.array_equal(env.unwrapped.state(), state)
    assert (env.obs_rms.count, len(shaped.rewards)) == (count, 1)


def test_what_cannot_be_checked_is_refused_with_the_way_out(save):
    env = ShapedReward(single())
    env.lock = threading.Lock()
    with pytest.raises(BadInput, match=r"ShapedReward could not be tested .* without it"):
        save(env)
    with pytest.raises(BadInput, match="none of our environments in CartPoleEnv"):
        save(gymnasium.make("CartPole-v1"))


def test_environments_whose_signals_mean_different_things_are_refused(save):
    def swapped():
        return deathmatch_v0.single_env(settings=SMALL | {"sensors": ["target", "constants"]})

    with pytest.raises(BadInput, match="differ in their sensors or motors"):
        save(gymnasium.vector.SyncVectorEnv([single, swapped]))


@pytest.mark.parametrize("make", [single, parallel, lambda: parallel_to_aec(parallel())])
def test_supersuits_wrappers_are_told_apart_by_what_they_do(save, make):
    supersuit = pytest.importorskip("supersuit")
    assert save(supersuit.clip_actions_v0(supersuit.clip_reward_v0(supersuit.flatten_v0(make())))) == SENSORS
    for env, words in (
        (supersuit.normalize_obs_v0(make()), "observation_lambda changes the observations"),
        (supersuit.frame_stack_v1(make(), 2), "shared_wrapper_.* changes the observations"),
        (supersuit.scale_actions_v0(make(), 0.5), "action_lambda changes the actions"),
        (supersuit.frame_skip_v0(make(), 3), "frame_skip_.* changes how many ticks"),
    ):
        with pytest.raises(BadInput, match=words):
            save(env)


def test_supersuits_vector_environments_are_looked_into(save):
    supersuit = pytest.importorskip("supersuit")

    def joined(env):
        return supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2)

    assert save(joined(supersuit.black_death_v3(parallel()))) == SENSORS
    with pytest.raises(BadInput, match="changes the observations"):
        save(joined(supersuit.agent_indicator_v0(parallel())))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The environment is already wrapped", "ignore:The `render_mode`")
def test_stable_baselines_may_normalise_rewards_and_not_observations(save):
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    supersuit = pytest.importorskip("supersuit")
    from stable_baselines3.common.env_util import make_vec_env

    agents = supersuit.pettingzoo_env_to_vec_env_v1(parallel())
    for env in (make_vec_env(single, 2), supersuit.concat_vec_envs_v1(agents, 2, base_class="stable_baselines3")):
        assert save(vec_env.VecNormalize(vec_env.VecMonitor(env), norm_obs=False)) == SENSORS
        with pytest.raises(BadInput, match="VecNormalize changes the observations"):
            save(vec_env.VecNormalize(env))
        with pytest.raises(BadInput, match="VecFrameStack changes the observations"):
            save(vec_env.VecFrameStack(env, 2))


@pytest.mark.slow
@pytest.mark.parametrize("library", ["gymnasium", "stable_baselines3"])
def test_wrappers_in_other_processes_are_judged_by_name(save, library):
    def in_process(make):
        if library == "gymnasium":
            return gymnasium.vector.AsyncVectorEnv([make], context="spawn")
        return pytest.importorskip("stable_baselines3.common.vec_env").SubprocVecEnv([make], "spawn")

    settings = SMALL  # The other process cannot import this module.
    name = f"neatbots.rl:{NAME}"
    with closing(in_process(lambda: wrappers.ClipAction(gymnasium.make(name, settings=settings)))) as env:
        assert save(env) == SENSORS
    with closing(in_process(lambda: wrappers.NormalizeObservation(gymnasium.make(name, settings=settings)))) as env:
        with pytest.raises(BadInput, match="NormalizeObservation may change"):
            save(env)
        assert env.reset() is not None
