"""The features of movement, on paths whose values follow from arithmetic."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.recordings.humanness.features import FIGHTING, MOVING, SAMPLE, describe, windows_of


def walk(headings, yaws=None, speed=440.0, heights=0.0):
    """`headings` has the degrees of each of 40 ticks' runs, and `yaws` those of the 41 views."""
    headings = np.radians(np.broadcast_to(headings, 40))
    places = np.append(0, np.cumsum(np.exp(1j * headings) * speed / 4))
    samples = np.zeros(41, SAMPLE)
    samples["location"] = np.column_stack([places.real, places.imag, np.broadcast_to(heights, 41)])
    samples["yaw"] = np.radians(0.0 if yaws is None else yaws)
    return samples


def features_of(samples, features=MOVING):
    (row,) = describe(windows_of([samples]), features)
    return {name: value * feature.scale for (name, feature), value in zip(features.items(), row)}


@pytest.mark.parametrize(("heading", "name"), [(0, "ahead"), (-45, "diagonal"), (90, "sideways"), (180, "backwards")])
def test_motion_is_classed_by_its_angle_to_the_view(heading, name):
    found = features_of(walk(heading))
    assert found[name] == 100 and found["still"] == 0 and found["onward"] == pytest.approx(100, abs=0.1)


@pytest.mark.parametrize(("speed", "name"), [(0, "still"), (176, "slow"), (300, "brisk")])
def test_speed_is_classed(speed, name):
    assert features_of(walk(0, speed=speed))[name] == 100


def test_a_view_that_turns_a_tick_before_the_path_leads_and_one_that_turns_after_it_trails():
    headings, ticks = np.where(np.arange(40) < 20, 0, 60), np.arange(41)
    assert features_of(walk(headings, np.where(ticks < 20, 0, 60)))["lead"] > 0.9
    assert features_of(walk(headings, np.where(ticks < 21, 0, 60)))["lead"] < -0.9


def test_a_steady_turn_has_its_rate_across_the_wrap_of_the_yaw():
    found = features_of(walk(0, (np.arange(41) * 20 + 180) % 360 - 180))
    assert (found["usual_turn"], found["winding"], found["wobble"]) == pytest.approx((80, 1, 0))


def test_a_jump_counts_and_stairs_and_a_drop_do_not():
    seconds = (np.arange(41) - 10) / 4
    jump = (340 * seconds - 475 * seconds**2).clip(0)
    drop = (-475 * seconds.clip(0) ** 2).clip(-400)
    assert [round(features_of(walk(0, heights=one))["jumps"]) for one in (jump, drop, np.arange(41) * 50)] == [6, 0, 0]
    assert features_of(walk(0, heights=drop))["airborne"] > 0


def test_what_tells_only_of_the_recording_changes_no_feature():
    rng, plain = np.random.default_rng(0), walk(0)
    bursts = walk(0, rng.uniform(-0.2, 0.2, 41), 440 + rng.uniform(-20, 150, 40), heights=900)
    assert features_of(bursts) == pytest.approx(features_of(plain), abs=0.1)
    fastest, faster = (features_of(walk(0, np.arange(41) * turn)) for turn in (82.4, 120))
    assert faster["fast_turn"] == pytest.approx(fastest["fast_turn"], abs=0.1)


@given(st.integers(0, 2**32), st.floats(-180, 180), st.booleans())
def test_features_are_the_same_on_a_turned_or_mirrored_level(seed, angle, mirrored):
    rng, sign = np.random.default_rng(seed), -1 if mirrored else 1
    headings, yaws = np.cumsum(rng.normal(0, 25, 40)), np.cumsum(rng.normal(0, 20, 41))
    moved = walk(sign * headings + angle, sign * yaws + angle)
    assert features_of(moved, FIGHTING) == pytest.approx(features_of(walk(headings, yaws), FIGHTING), abs=1e-6)


def test_windows_do_not_overlap_or_span_two_stretches():
    assert len(windows_of([np.zeros(length, SAMPLE) for length in (40, 41, 80, 81)])) == 0 + 1 + 1 + 2
