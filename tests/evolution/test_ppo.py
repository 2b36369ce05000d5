import numpy as np
import pytest

from evolution import dense
from evolution.exploration import ALWAYS, Choice, Columns, Experience, Exploration
from evolution.ppo import Learner, advantages_of, choice_cross_entropy, log_chance
from evolution.settings import PpoSettings

# The first output is Gaussian. The other two are bids, of which the second counts only while input 1 is positive.
EXPLORATION = Exploration(np.full((2, 3), 0.5), np.zeros(3), np.ones(3), (Choice((1, 2), (ALWAYS, 1)),))
COLUMNS, WIDTHS = Columns.of(2, 1, 3), (2, 16, 3)


def test_advantages_are_discounted_errors_that_stop_at_the_end_of_an_episode():
    rewards, values = np.array([1.0, 2.0, 99.0, 4.0, 99.0]), np.array([0.0, 1.0, 2.0, 1.0, 6.0])
    assert advantages_of(rewards, values, [3, 2], 0.5, 0.5) == pytest.approx([1.5 + 2 / 4, 2, 0, 6, 0])


def test_gumbel_noise_makes_a_choice_a_draw_from_the_softmax_and_may_be_kept():
    button = Exploration(np.ones((2, 2)), np.array([0.75, 0.75]), np.ones(2), (Choice((0, 1), (ALWAYS,) * 2, 0.0),))
    noise = button.draw_noise(200_000, np.random.default_rng(0))
    picks = np.pad(noise + np.log([2, 5]), ((0, 0), (1, 0))).argmax(axis=1)
    assert np.bincount(picks) / len(picks) == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.01)
    assert (np.diff(noise, axis=0) == 0).all(axis=1).mean() == pytest.approx(0.75, abs=0.01)


def test_the_chance_of_an_action_leaves_out_a_bid_that_cannot_count():
    steps = np.zeros((2, COLUMNS.action.stop), np.float32)
    steps[:, 1], steps[:, COLUMNS.action] = (1, 0), (1.0, 0.0, 9.0)
    chances = log_chance(EXPLORATION, COLUMNS, steps, np.float32([[0.5, 0.0, np.log(3) / 2]] * 2), 1.0)
    assert np.asarray(chances) == pytest.approx([-0.5 + np.log(3 / 4), -0.5], abs=1e-5)


def test_a_bid_that_is_never_chosen_is_neglected_in_proportion_to_how_far_behind_it_is():
    steps = np.zeros((3, COLUMNS.action.stop), np.float32)
    steps[:2, 1] = 1
    losses = choice_cross_entropy(EXPLORATION, COLUMNS, steps, np.float32([[0, 0, 0], [0, 20, 0], [0, 20, 0]]), 1.0)
    assert np.asarray(losses) == pytest.approx([np.log(2), 20, 0], abs=1e-4)


def played(learner, rng):
    """The reward is for matching |x| with the first output, and for taking the second bid only where x is positive."""
    steps = np.zeros((1024, COLUMNS.action.stop), np.float32)
    steps[:, 0], steps[:, 1] = rng.uniform(-1, 1, len(steps)), 1
    mean = steps[:, COLUMNS.mean] = dense.forward(dense.split(learner.weights, WIDTHS), steps[:, :2])
    action = steps[:, COLUMNS.action] = mean + 0.5 * EXPLORATION.draw_noise(len(steps), rng)
    rewards = -abs(action[:, 0] - abs(steps[:, 0])) + ((action[:, 2] > action[:, 1]) == (steps[:, 0] > 0))
    return Experience(steps, rewards, [len(steps)])


def a_learner(weights=None):
    settings = PpoSettings(hidden=[16], learning_rate=0.01, cooling=80, last_noise=1, discount=0, minibatch=256)
    weights = dense.silent_weights(WIDTHS, np.random.default_rng(0)) if weights is None else weights
    return Learner(settings, WIDTHS, weights, EXPLORATION, COLUMNS, 0)


def test_the_noise_cools_evenly_from_its_first_size_to_its_last():
    settings = PpoSettings(hidden=[16], cooling=100, first_noise=0.7, last_noise=0.2)
    learner = Learner(settings, WIDTHS, a_learner().weights, EXPLORATION, COLUMNS, 0)
    shares = []
    for updates in (0, 40, 100, 300):
        learner.updates = updates
        shares.append(learner.noise_share())
    assert shares == pytest.approx([0.7, 0.5, 0.2, 0.2])


@pytest.mark.slow
def test_it_learns_what_no_direct_link_can_and_goes_on_exactly_from_its_state():
    learner, rng = a_learner(), np.random.default_rng(0)
    for _ in range(80):
        learner.update(played(learner, rng), 1.0)
    answers = dense.forward(dense.split(learner.weights, WIDTHS), np.float32([[-0.8, 1], [0, 1], [0.8, 1]]))
    assert answers[:, 0] == pytest.approx([0.8, 0, 0.8], abs=0.2)
    assert (answers[0, 1] > answers[0, 2] + 1) and (answers[2, 2] > answers[2, 1] + 1)
    (twin := a_learner(learner.weights)).restore(learner.state())
    experience = played(learner, rng)
    for one in (learner, twin):
        one.update(experience, 1.0)
    assert (twin.weights.tobytes(), twin.state()) == (learner.weights.tobytes(), learner.state())
