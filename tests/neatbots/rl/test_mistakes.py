"""What a learner passes in is used as Gymnasium and PettingZoo would use it, or is refused with the cause."""

import gymnasium
import numpy as np
import pytest

from neatbots.errors import BadInput
from neatbots.rl import deathmatch_v0

NAME = "neatbots/Deathmatch-v0"
SHORT = {"map": "DM-Box", "session.seconds": 3, "session.opponents": ["hunter"]}
MOTORS = 19
FORWARD = np.full(MOTORS, 0.5)


def started(kind, *arguments, seed=4, **options):
    env = kind(*arguments, settings=SHORT, **options)
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ({"red": FORWARD, "blue": FORWARD}, "no agent 'red'; choose from bot_0, bot_1"),
        ({"bot_0": FORWARD, "bot_1": FORWARD, "bot_2": FORWARD}, "no agent 'bot_2'"),
        ({0: FORWARD, 1: FORWARD}, "no agent 0"),
        ({"bot_0": FORWARD}, "no action for bot_1"),
        ({"bot_0": FORWARD, "bot_1": 1}, r"bot_1 should have the shape \(19,\), not \(\)"),
        (np.array([FORWARD, FORWARD]), "a dict with the keys bot_0, bot_1"),
    ],
)
def test_actions_for_the_wrong_agents_are_refused_and_the_match_goes_on_unharmed(actions, words):
    env, untouched = started(deathmatch_v0.parallel_env, 2), started(deathmatch_v0.parallel_env, 2)
    with pytest.raises(BadInput, match=words):
        env.step(actions)
    env.step({"bot_0": FORWARD, "bot_1": -FORWARD})
    untouched.step({"bot_1": -FORWARD, "bot_0": FORWARD})
    assert np.array_equal(env.state(), untouched.state())


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (2, r"shape \(19,\), not \(\)"),
        (None, r"shape \(19,\), not \(\)"),
        ([0.5], r"shape \(19,\), not \(1,\)"),
        (FORWARD[1:], r"shape \(19,\), not \(18,\)"),
        ("jump", "should be numbers"),
        ({"turn": 1}, "should be numbers"),
        ([np.nan, *FORWARD[1:]], "NaN"),
    ],
)
def test_an_action_that_is_not_a_number_for_each_motor_is_refused(action, words):
    with pytest.raises(BadInput, match=words):
        started(deathmatch_v0.single_env).step(action)
    with pytest.raises(BadInput, match="the actions"):
        started(deathmatch_v0.vector_env, 2).step([action, action])


def test_an_action_beyond_its_range_is_clipped():
    far, edge = started(deathmatch_v0.single_env), started(deathmatch_v0.single_env)
    signs = np.resize([1, -1], MOTORS)
    assert np.array_equal(far.step(signs * 40.0)[0], edge.step(signs.tolist())[0])


@pytest.mark.parametrize("autoreset", ["NextStep", "SameStep"])
def test_a_limit_on_steps_truncates_as_gymnasiums_own_wrapper_does(autoreset):
    options = {"settings": SHORT, "max_episode_steps": 4}
    ours = gymnasium.make_vec(NAME, 2, autoreset_mode=autoreset, **options)
    theirs = gymnasium.make_vec(NAME, 2, "sync", vector_kwargs={"autoreset_mode": autoreset}, **options)
    ours.reset(seed=1)
    theirs.reset(seed=1)
    ends = []
    for number in range(1, 10):
        step, expected = ours.step([FORWARD] * 2), theirs.step([FORWARD] * 2)
        assert all(map(np.array_equal, step[:4], expected[:4]))
        if step[3].all():
            ends.append(number)
    assert ends == ([4, 9] if autoreset == "NextStep" else [4, 8])


def episode_length(limit):
    env = started(deathmatch_v0.single_env, max_episode_steps=limit)
    steps = 1
    while not env.step(FORWARD)[3]:
        steps += 1
    return steps


def test_a_limit_shortens_an_episode_and_never_lengthens_it():
    assert episode_length(2) == 2
    assert episode_length(1000) == episode_length(-1) == episode_length(None) > 2


def test_pettingzoos_limit_on_cycles_truncates_every_agent():
    pettingzoo = pytest.importorskip("pettingzoo", "1.28")
    env = pettingzoo.make("parallel", NAME, max_cycles=2, agents=2, settings=SHORT)
    env.reset(seed=0)
    assert [list(env.step({})[3].values()) for _ in range(2)] == [[False, False], [True, True]]
    assert env.agents == []


@pytest.mark.parametrize("limit", [0, -2, 2.5, "9"])
def test_an_impossible_limit_is_refused_by_name(limit):
    with pytest.raises(BadInput, match="max_episode_steps should be a whole number"):
        deathmatch_v0.vector_env(2, max_episode_steps=limit)


@pytest.mark.parametrize("seed", [np.arange(254, 257), np.uint8(254), np.array(254), (254, 255, 256), range(254, 257)])
def test_seeds_of_any_type_of_integer_give_the_same_matches(seed):
    expected = [started(deathmatch_v0.single_env, seed=own).state() for own in (254, np.int64(255), 256)]
    assert np.array_equal(started(deathmatch_v0.vector_env, 3, seed=seed).state(), expected)


@pytest.mark.parametrize("seed", [-1, 1.5, "12", [1, -1], np.ones(2), np.ones((2, 2), int), np.arange(3)])
@pytest.mark.parametrize("kind", ["single_env", "parallel_env", "vector_env"])
def test_a_seed_that_cannot_be_used_is_refused(kind, seed):
    arguments = [] if kind == "single_env" else [2]
    with pytest.raises(BadInput, match="seed"):
        started(getattr(deathmatch_v0, kind), *arguments, seed=seed)


def test_the_configurations_seed_holds_where_a_list_gives_none():
    env = deathmatch_v0.vector_env(2, settings=SHORT | {"seed": 30})
    env.reset(seed=[7, None])
    assert np.array_equal(env.state(), started(deathmatch_v0.vector_env, 2, seed=[7, 31]).state())
