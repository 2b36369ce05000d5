"""Plans the traces that map a level's empty space, and turns their results into triangles.

A trace asks the server how far a line goes before it hits the level. This module does no I/O: it yields the traces that
it needs, and is sent their distances.

Space is sampled on a lattice. From a point known to be empty, two traces along an axis show the whole empty stretch of
that line, and every lattice point on it is then known to be empty too. This spreads from the nav points until every
such point lies on a known stretch along all three axes.
"""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec
from gamebots_sim.maps.voxels import split_quads, surface_of

SPACING = np.array([32.0, 32.0, 96.0])  # The lattice's step along x, y and z, in UU.
OFF_ROUND = 0.37  # An offset in UU that keeps traces out of the seams that lie at round coordinates.
HEIGHT_STEP = 8.0  # Floors and ceilings are rounded to this step.
MARGINS = np.array([[-800, -800, -500], [800, 800, 900]])  # The scan stops this many UU beyond the nav points.
X, Y, Z = range(3)
# What follows is fitted to scans of the built-in levels and of seven of the game's, to estimate a scan's length.
SQUARE = 64.0  # The floor is counted in squares of this many UU a side.
NEAR_POINT = 450.0  # A square is taken to be floor if it is within this many UU of a nav point.
STOREY = 400.0  # Heights are divided into storeys of this many UU, and each has its own squares.
TRACES_PER_SQUARE = 6.8
# For the fourth wave of traces and those after it, how many more usually follow for each of its own.
FOLLOWING = {3: 2.1, 4: 3.2, 5: 0.4}
FOLLOWING_LATER = 0.7

Cell = tuple[int, int, int]
Line = tuple[int, int, int]  # A line is an axis, and the lattice's coordinates along the other two.


class Probe(NamedTuple):
    """A trace to request, from `start` towards `end`."""

    start: Vec
    end: Vec


class Lattice:
    """The empty space that has been found so far, starting from `seeds`, an array of the nav points' locations."""

    def __init__(self, seeds: Array) -> None:
        self._origin = np.floor((seeds.min(axis=0) + MARGINS[0]) / SPACING) * SPACING
        # One layer lies at chest height.
        self._origin[Z] += np.median(seeds[:, Z] - self._origin[Z]) % SPACING[Z] - SPACING[Z] / 2
        self._origin[Z] -= self._origin[Z] % HEIGHT_STEP
        self._shape = np.ceil((seeds.max(axis=0) + MARGINS[1] - self._origin) / SPACING).astype(int)
        self._seeds = seeds
        self._stretches: dict[Line, list[tuple[float, float]]] = defaultdict(list)

    def _place(self, cell: Cell) -> Array:
        return self._origin + (np.array(cell) + 0.5) * SPACING + OFF_ROUND

    def _stretch_at(self, cell: Cell, axis: int) -> tuple[float, float] | None:
        at = self._origin[axis] + (cell[axis] + 0.5) * SPACING[axis] + OFF_ROUND
        return next((ends for ends in self._stretches.get(_line(cell, axis), ()) if ends[0] <= at <= ends[1]), None)

    def explore(self) -> Generator[list[Probe], list[float], None]:
        """Yield lists of traces until the level is mapped. Send back the distance that each trace of a list went."""
        seeds = [_cell((seed - self._origin) // SPACING) for seed in self._seeds]
        probes = [Probe(tuple(seed), tuple(self._place(cell))) for seed, cell in zip(self._seeds, seeds)]
        distances = yield probes
        waiting = {cell for cell, probe, went in zip(seeds, probes, distances) if went >= math.dist(*probe) - 0.05}
        known = set(waiting)
        while waiting:
            wanted: dict[Line, tuple[Cell, int]] = {}
            for cell in sorted(waiting):
                axes = self._axes_to_trace(cell)
                if not axes:
                    waiting.remove(cell)
                for axis in axes:
                    wanted.setdefault(_line(cell, axis), (cell, axis))
            distances = yield [probe for cell, axis in wanted.values() for probe in self._both_ways(cell, axis)]
            for (cell, axis), back, forth in zip(wanted.values(), distances[::2], distances[1::2]):
                found = set(self._note(cell, axis, back, forth)) - known
                known |= found
                waiting |= found

    def expected_traces(self, waves: list[int]) -> int:
        """Estimate how many traces the whole scan takes, given the sizes of the lists that `explore` has yielded.

        The space is found only as the scan goes, so the first estimates rest on the nav points alone.
        """
        number = len(waves) - 1
        from_wave = sum(waves) + FOLLOWING.get(number, FOLLOWING_LATER) * waves[-1]
        if number < min(FOLLOWING):
            return round(max(self._expected_from_points, from_wave))
        if number < max(FOLLOWING):  # Each estimate is about as good as the other here.
            return round(max(math.sqrt(self._expected_from_points * from_wave), sum(waves) + waves[-1]))
        return round(from_wave)

    @cached_property
    def _expected_from_points(self) -> float:
        reach = int(NEAR_POINT / SQUARE)
        steps = np.mgrid[-reach : reach + 1, -reach : reach + 1, :1].reshape(3, -1).T
        steps = steps[np.linalg.norm(steps, axis=1) * SQUARE <= NEAR_POINT]
        squares = (self._seeds // (SQUARE, SQUARE, STOREY))[:, None] + steps
        return TRACES_PER_SQUARE * len(np.unique(squares.reshape(-1, 3), axis=0))

    def _axes_to_trace(self, cell: Cell) -> list[int]:
        """Return the axes along which a cell has still to be traced.

        The vertical comes first, and the others follow only if it finds a floor. With no floor, a trace has slipped
        through a crack and out of the level.
        """
        upright = self._stretch_at(cell, Z)
        if upright is None:
            return [Z]
        return [axis for axis in (X, Y) if self._has_floor(upright) and self._stretch_at(cell, axis) is None]

    def _has_floor(self, upright: tuple[float, float]) -> bool:
        return bool(upright[0] > self._origin[Z] + 1)

    def _both_ways(self, cell: Cell, axis: int) -> list[Probe]:
        start = self._place(cell)
        ends = np.array([start, start])
        ends[:, axis] = self._origin[axis], self._origin[axis] + self._shape[axis] * SPACING[axis]
        return [Probe(tuple(start), tuple(end)) for end in ends]

    def _note(self, cell: Cell, axis: int, back: float, forth: float) -> Iterable[Cell]:
        """Record an empty stretch, and return the lattice points on it."""
        at = self._place(cell)[axis]
        self._stretches[_line(cell, axis)].append((at - back - 1e-6, at + forth + 1e-6))
        if axis == Z and not self._has_floor((at - back, at)):
            return []
        first = cell[axis] - int((back - 0.5) // SPACING[axis])
        last = cell[axis] + int((forth - 0.5) // SPACING[axis])
        steps = range(max(first, 0), min(last + 1, self._shape[axis]))
        return [_cell([*cell[:axis], step, *cell[axis + 1 :]]) for step in steps]

    def triangles(self) -> Array:
        """Return the triangles that enclose the empty space, as [triangle, corner, axis].

        Each column of the lattice is empty between its floors and ceilings. A wall that is too thin to fill a column
        becomes a flat panel.
        """
        heights = round(self._shape[Z] * SPACING[Z] / HEIGHT_STEP)
        air = np.zeros((self._shape[X], self._shape[Y], heights), bool)
        for (axis, x, y), stretches in self._stretches.items():
            if axis != Z:
                continue
            for ends in sorted(filter(self._has_floor, stretches)):
                floor, ceiling = (round((end - self._origin[Z]) / HEIGHT_STEP) for end in ends)
                air[x, y, floor:ceiling] = True
                air[x, y, max(floor - 1, 0)] = False  # A grating may be thinner than a step.
        steps = (SPACING[X], SPACING[Y], HEIGHT_STEP)
        borders = [self._origin[axis] + steps[axis] * np.arange(air.shape[axis] + 1) for axis in (X, Y, Z)]
        return np.concatenate([surface_of(air, borders), split_quads(np.array(list(self._panels())).reshape(-1, 4, 3))])

    def _panels(self) -> Iterable[Array]:
        for (axis, across, layer), stretches in self._stretches.items():
            if axis == Z:
                continue
            for _, end in stretches:
                step = int((end - OFF_ROUND - self._origin[axis]) / SPACING[axis] - 0.5)
                near, far = (_cell([n, across, layer] if axis == X else [across, n, layer]) for n in (step, step + 1))
                if self._stretch_at(far, axis) is not None:
                    middle = (self._place(near) + self._place(far)) / 2 - OFF_ROUND
                    aside, up = np.eye(3)[[1 - axis, Z]] * SPACING / 2
                    yield middle + np.array([-aside - up, aside - up, aside + up, -aside + up])


def _cell(numbers: Iterable[float]) -> Cell:
    x, y, z = map(int, numbers)
    return x, y, z


def _line(cell: Cell, axis: int) -> Line:
    first, second = (cell[other] for other in (X, Y, Z) if other != axis)
    return axis, first, second
