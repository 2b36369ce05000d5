"""The tree, its shortcuts and its fans answer as a look at every triangle does."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.vectors import vec
from gamebots_sim.geometry import contact
from gamebots_sim.geometry.fans import aim_ray, cast_fan
from gamebots_sim.geometry.rays import intersect_level
from gamebots_sim.geometry.tree import build_geometry

REACH, RAYS = 900.0, 64


def clutter(rng, count, centre=0.0):
    """Triangles of all sizes, and as many rectangles along the axes."""
    places = rng.uniform(-400, 400, (2, count, 1, 3))
    loose = places[0] + rng.normal(size=(count, 3, 3)) * rng.choice([5, 40, 300], (count, 1, 1))
    axes = np.eye(3)[rng.permuted(np.tile([0, 1, 2], (count, 1)), axis=1)] * rng.integers(5, 300, (count, 3, 1))
    a = places[1, :, 0].round()
    b, c, d = a + axes[:, 0], a + axes[:, 0] + axes[:, 1], a + axes[:, 1]
    rectangles = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3, 3)
    # Each of these lies in the plane of a loose triangle and shares an edge with it. Only some pairs are convex.
    a, b, c = loose.transpose(1, 0, 2)
    beyond = (a + c) / 2 + rng.normal(0, 0.6, (count, 1)) * (c - a) + rng.uniform(0.1, 1, (count, 1)) * (a - b)
    return rng.permutation(np.concatenate([loose, np.stack([c, beyond, a], axis=1), rectangles])) + centre


def first_hit(triangles, start, direction):
    a, b, c = triangles.transpose(1, 0, 2)
    matrices = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], axis=2)
    facing = np.abs(np.linalg.det(matrices)) > 1e-9
    u, v, far = np.linalg.solve(matrices[facing], (start - a)[facing, :, None])[..., 0].T
    return far[(u >= 0) & (v >= 0) & (u + v <= 1) & (far > 0)].min(initial=REACH)


@kernel
def cast(geometry, start, directions, found):
    for ray in range(len(directions)):
        aim_ray(geometry, ray, start, vec(directions[ray]), REACH)
    cast_fan(geometry, len(directions), False)
    for ray in range(len(directions)):
        found[0, ray] = geometry.scratch[0].fan[ray].nearest
        found[1, ray] = intersect_level(geometry, start, vec(directions[ray]), REACH, False)[0]


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([1, 3, 40, 900]), st.sampled_from([0.0, 90_000.0]))
def test_a_fan_and_a_lone_ray_find_the_nearest_triangle(seed, count, centre):
    rng = np.random.default_rng(seed)
    triangles, start = clutter(rng, count, centre), rng.uniform(-300, 300, 3) + centre
    directions = np.concatenate([np.eye(3), -np.eye(3), rng.normal(size=(RAYS - 6, 3))])
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    found = np.zeros((2, RAYS))
    cast(build_geometry(triangles), tuple(start), directions, found)
    expected = [first_hit(triangles, start, direction) for direction in directions]
    assert found.tolist() == [pytest.approx(expected, abs=1e-4)] * 2


def test_a_fan_whose_rays_meet_every_box_stays_within_its_work_space():
    """As plain Python, an index that is out of bounds raises."""
    slivers = np.array([[[-500, -500, -500], [500, 500, 500], [500, 500, 499 - n / 100]] for n in range(150)])
    directions, found = np.tile([1.0, 0.0, 0.0], (RAYS, 1)), np.zeros((2, RAYS))
    cast.py_func(build_geometry(slivers), (-400.0, 100.0, 0.0), directions, found)
    assert (found == REACH).all()


@kernel
def touch(geometry, centre):
    feet = centre[2] - 44.0
    wall = contact.nearest_wall(geometry, centre, 25.0, feet + 2.0, feet + 35.0, feet + 88.0)
    return contact.floor_and_ceiling(geometry, centre, 25.0, feet + 35.0), wall


def touch_every_face(faces, centre):
    feet, floor, ceiling, gap = centre[2] - 44.0, -np.inf, np.inf, 25.0
    for face in faces:
        low, high = contact._heights_over_disc(face, centre, 25.0) if face.walkable else (np.inf, -np.inf)
        if high <= feet + 35:
            floor = max(floor, high)
        elif low > feet + 35:
            ceiling = min(ceiling, low)
        bottom = feet + (35 if face.walkable else 2)
        if face.is_box and face.walkable and bottom < face.low[2] < feet + 88:  # The body may be within its outline.
            gap = min(gap, np.hypot(*contact.gap_to_box(face, centre)[:2]))
        gap = min(gap, np.hypot(*contact._gap_to_slice(face, centre, bottom, feet + 88)[:2]))
    return floor, ceiling, gap


@pytest.mark.parametrize("count", [10, 120])
def test_a_body_meets_the_same_floor_ceiling_and_wall_through_the_shortcuts(count):
    rng = np.random.default_rng(count)
    geometry, touched = build_geometry(clutter(rng, count)), 0
    faces = geometry.faces
    for place in faces["corners"][rng.integers(len(faces), size=150), 1] + rng.normal(0, 30, (150, 3)):
        near = ((faces["low"] < place + 200) & (faces["high"] > place - 200)).all(axis=1)
        *heights, gap = touch_every_face(faces[near], tuple(place))
        found, wall = touch(geometry, tuple(place))
        in_reach = place[2] - 119, place[2] + 119
        assert np.clip(found, *in_reach) == pytest.approx(np.clip(heights, *in_reach))
        assert np.hypot(*wall[:2]) == pytest.approx(gap)
        touched += gap < 25
    assert touched > 30


@pytest.mark.slow
def test_the_answers_are_the_same_on_a_processor_with_no_wide_vectors(tmp_path):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NEATBOTS_CACHE_DIR": str(tmp_path)}
    words = [sys.executable, "-m", "pytest", "-n0", "-p", "no:cacheprovider", __file__]
    done = subprocess.run(words, env=os.environ | generic, capture_output=True, text=True)
    assert done.returncode == 0 and "4 passed" in done.stdout, done.stdout
