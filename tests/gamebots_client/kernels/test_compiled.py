import logging
import math
import re

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.kernels import progress
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.linking import PRIVATE
from gamebots_client.kernels.vectors import arc_tangent, cos_and_sin
from gamebots_sim.geometry import lanes

EIGHT = st.lists(st.floats(-1e6, 1e6, width=32), min_size=8, max_size=8)


def work_lanes(one, other, queue):
    a, b = lanes.load(one), lanes.load(other)
    bits = lanes.at_most(a, b)
    lanes.store(one, lanes.times(lanes.minus(lanes.greater(a, b), lanes.lesser(a, b)), lanes.spread(2.0)))
    return lanes.append_lanes(queue, 1, 100, bits), lanes.first_lane(bits | 256)


compiled_lanes = kernel(work_lanes)


@pytest.mark.parametrize("work", [work_lanes, compiled_lanes])
@given(EIGHT, EIGHT)
def test_lanes_do_the_same_compiled_or_not(work, one, other):
    a, b, queue = np.float32(one), np.float32(other), np.full(9, -1, np.int32)
    lower, gaps = np.flatnonzero(a <= b), 2 * np.abs(a - b)
    count, first = work(a, b, queue)
    assert (queue[:count].tolist(), first, a.tolist()) == ([-1, *100 + lower], [*lower, 8][0], gaps.tolist())


def test_lanes_become_vector_instructions():
    fresh = numba.njit(work_lanes)
    fresh(np.zeros(8, np.float32), np.zeros(8, np.float32), np.zeros(9, np.int32))
    assert "fsub <8 x float>" in fresh.inspect_llvm(fresh.signatures[0])


@inner
def deepest(value):
    return value + 1


@inner
def called_first(value):
    return deepest(value) * 2


def test_a_private_copy_of_a_function_never_has_the_name_of_a_shared_one():
    """LLVM's loader would let another kernel call it, though its arguments may have been rearranged."""
    assert numba.njit(lambda value: called_first(value))(1) == 4
    context = numba.core.registry.cpu_target.typing_context
    (template,) = context.resolve_value_type(called_first).templates
    (overload,) = next(found for found, _ in template._impl_cache.values() if found).overloads.values()
    defined = {one.name: one.linkage.name for one in overload.library._get_module_for_linking().functions}
    assert [name.startswith(PRIVATE) for name, linkage in defined.items() if linkage == "internal"] == [True]


@kernel
def compiled_arc_tangent(y, x):
    return arc_tangent(y, x)


@given(st.floats(-1e9, 1e9, allow_subnormal=False), st.floats(-1e9, 1e9, allow_subnormal=False))
def test_the_arc_tangent_is_the_librarys(y, x):
    if max(abs(x), abs(y)) > 1e-290 or x == y == 0:
        assert compiled_arc_tangent(y, x) == pytest.approx(math.atan2(y, x), abs=1e-15)


def test_the_arc_tangent_is_right_all_round_the_circle():
    angles = np.linspace(-3.14, 3.14, 3001)
    assert [compiled_arc_tangent(math.sin(one), math.cos(one)) for one in angles] == pytest.approx(angles, abs=2e-15)
    assert math.isnan(compiled_arc_tangent(math.nan, math.nan))


@kernel
def compiled_cos_and_sin(angle):
    return cos_and_sin(angle)


def test_the_cosine_and_sine_are_the_librarys_at_any_angle():
    for angle in [*np.linspace(-14, 14, 3001), 1e9, -1e100]:
        expected = pytest.approx((math.cos(angle), math.sin(angle)), abs=1e-14)
        assert compiled_cos_and_sin(angle) == cos_and_sin(angle) == expected
    assert compiled_cos_and_sin(0.0) == (1, 0)
    assert math.isnan(compiled_cos_and_sin(math.nan)[0])


def test_compiling_is_announced_once_and_then_now_and_again(monkeypatch, caplog):
    monkeypatch.setattr(progress._Progress, "noted_at", None)
    monkeypatch.setattr(progress._Progress, "compiled", 0)
    with caplog.at_level(logging.INFO, progress.log.name):
        for now in (100.0, 101.0, 107.0, 108.0):
            monkeypatch.setattr(progress.time, "monotonic", lambda now=now: now)
            progress.note_work()
            progress.note_done()
    assert re.fullmatch(r"Compiling\. .*\nStill compiling \(kernels done: 2\)\.", "\n".join(caplog.messages))
