"""Looks for a negative value of a function on boxes, within a fixed number of evaluations.

The budget is a count, never a time, so that a verdict does not depend on the machine. No single
method suits smooth ridges, kinks and many local minima alike, so several take turns.

A value of 0 is an equality case. Such cases come in families that draw every descent in, so
search never builds on one: it starts again from a point well beside it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, cycle

import numpy as np
from scipy import optimize

from harness.domains.protocol import one_of
from harness.search.adaptation import adapt
from harness.search.cube import Cube
from harness.search.population import NEAR_MISS

Objective = Callable[[np.ndarray], float]

SURVEY_SHARE = 0.02
MOST_STARTS = 12
TIE = 1e-6  # a value below this, in units of their spread, is taken for an equality case
# These count rounds, of one evaluation for each coordinate.
DESCENT, ADAPTATION, SWEEP, FLIPS = 60, 130, 60, 130
# A run goes on if, at its pace over the last PATIENCE rounds, it leads within FORESIGHT times as many.
PATIENCE, FORESIGHT = 4, 10
WALLS, HALVINGS = 3, 16
SCAN_POINTS = 24
DIPS_REFINED = 3
# Starts closer than this would probably descend to the same minimum.
NEIGHBOURHOOD = 0.02
# Above this dimension, a dense matrix costs more than it saves.
MOST_DENSE = 100
GRADED = 0.3  # the share of runs that measure each coordinate by its own size
# In units of the cube around a point: the largest kick, and the first step of an adaptation.
KICK, STEP = 0.3, 0.1


def minimize(
    objective: Objective,
    cube: Cube,
    starts: Sequence[np.ndarray],
    budget: int,
    reserve: int,
    rng: np.random.Generator,
) -> None:
    """The objective is infinite where it is not defined, and ends the search by raising.

    The `reserve` is spent too while the least value is a near miss: small, but no equality case.
    """
    land = _Landscape(objective, cube, budget, reserve, rng)
    with land.allowing(MOST_STARTS + SURVEY_SHARE * budget):
        for x in chain(_distinct(starts), (land.even() for _ in range(budget))):
            land(x)
    land.calibrate()
    known = cycle(_distinct([x for _, x in sorted(land.seen, key=lambda pair: pair[0])]))
    while land.left:
        for explore in (_sweep, _adapt):
            _approach_walls(land)
            _descend(land, next(known), kicked=True)
            _descend(land, land.even())
            _flip(land)
            before = land.best
            explore(land)
            if land.best is not before:
                _descend(land, land.best)
            _descend(land, next(known), kicked=True)
            _descend(land, cube.random(rng), kicked=True)
            _descend(land, _hop(land))


def _distinct(points: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The first few. Those with new proportions come first, as scale often does not matter."""
    shapes: list[np.ndarray] = []
    new: list[np.ndarray] = []
    others: list[np.ndarray] = []
    for x in points[: 8 * MOST_STARTS]:
        shape = x / (abs(x).max() or 1)
        is_new = all(abs(shape - other).max() > 5 * NEIGHBOURHOOD for other in shapes)
        shapes += [shape] * is_new
        (new if is_new else others).append(x)
    return [*new, *others][:MOST_STARTS]


class _Spent(Exception):
    pass


class _Landscape:
    """The objective, with a record of the values seen and a limit on their number."""

    best: np.ndarray  # since the last equality case

    def __init__(
        self, objective: Objective, cube: Cube, budget: int, reserve: int, rng: np.random.Generator
    ) -> None:
        self.objective, self.cube, self.rng = objective, cube, rng
        self.budget, self.reserve, self.allowed = budget, reserve, 0
        self.seen: list[tuple[float, np.ndarray]] = []
        self.least = self.height = math.inf  # of all points, and of the best
        self.largest, self.unit = 0.0, 1.0

    def __call__(self, x: np.ndarray) -> float:
        if self.allowed <= 0:
            raise _Spent
        self.allowed -= 1
        value = math.inf if math.isnan(x[0]) else self.objective(x)
        self.least = min(self.least, value)
        if value < self.height or not self.seen:
            self.height, self.best = value, x
        self.seen.append((value, x))
        if not math.isfinite(value):
            return 2 * self.largest / self.unit + 1  # scipy's methods need a finite wall
        self.largest = max(self.largest, abs(value))
        return value / self.unit

    @property
    def left(self) -> int:
        is_near_miss = TIE * self.unit < self.least < NEAR_MISS
        return max(0, self.budget + self.reserve * is_near_miss - len(self.seen))

    def even(self) -> np.ndarray:
        return self.cube.from_cube(self.rng.random(self.cube.dimension))

    def near(self, x: np.ndarray) -> Cube:
        return self.cube.around(x, graded=self.rng.random() < GRADED)

    @contextmanager
    def allowing(self, evaluations: float) -> Iterator[None]:
        """Ends the block quietly once it has taken this many evaluations."""
        self.allowed = min(self.left, math.ceil(evaluations))
        with suppress(_Spent):
            yield
        if self.height < TIE * self.unit:
            self.height = math.inf

    def rounds(self, count: int) -> int:
        return count * (self.cube.dimension + 1)

    def calibrate(self) -> None:
        """Scale the values to vary by about 1, as first steps and tolerances assume."""
        if finite := [value for value, _ in self.seen if math.isfinite(value)]:
            self.unit = float(np.median(finite) - self.least) or 1.0

    def while_promising(self, cube: Cube, patience: int) -> Objective:
        """The objective in the cube, for one run, which it ends at a tie or when it lags."""
        stretch, lows = self.rounds(patience) + patience, [math.inf]

        def watched(u: np.ndarray) -> float:
            value = self(cube.from_cube(u.clip(0, 1)))
            lows.append(low := min(value, lows[-1]))
            if len(lows) > stretch + 1:
                earlier = lows[-1 - stretch]
                if earlier < TIE or low - FORESIGHT * (earlier - low) > self.least / self.unit:
                    raise _Spent
            return value

        return watched


def _descend(land: _Landscape, x: np.ndarray, *, kicked: bool = False) -> None:
    """Quasi-Newton descent. A kick takes the start off a tie, a face or an axis of symmetry."""
    cube, rng = land.near(x), land.rng
    if kicked:
        x = x + KICK * rng.random() ** 2 * cube.units * rng.uniform(-1, 1, x.size)
    method = "SLSQP" if cube.dimension <= MOST_DENSE else "L-BFGS-B"
    with land.allowing(land.rounds(DESCENT)):
        optimize.minimize(
            land.while_promising(cube, PATIENCE),
            cube.to_cube(cube.mirrored(x)),
            method=method,
            bounds=[(0, 1)] * cube.dimension,
            tol=1e-7,
            options={"eps": cube.resolution},
        )


def _approach_walls(land: _Landscape) -> None:
    """Bisect from good points towards rejected ones, as a bound is often tight at a precondition."""
    outside = [x for value, x in land.seen if value == math.inf and not math.isnan(x[0])]
    # Runs crowd their points together, so the earliest points are the most varied.
    inside = [x for value, x in land.seen if value < math.inf][: 3 * MOST_STARTS]
    with land.allowing(WALLS * HALVINGS):
        for _ in range(WALLS if inside and outside else 0):
            good, bad = one_of(inside, land.rng), one_of(outside, land.rng)
            for _ in range(HALVINGS):
                land(middle := good / 2 + bad / 2)
                good, bad = (middle, bad) if land.seen[-1][0] < math.inf else (good, middle)


def _hop(land: _Landscape) -> np.ndarray:
    """The best point, with a few coordinates drawn anew."""
    size, rng = land.best.size, land.rng
    return np.where(rng.random(size) < max(1 / size, rng.random() / 2), land.even(), land.best)


def _adapt(land: _Landscape) -> None:
    if land.cube.dimension <= MOST_DENSE:
        cube = land.near(land.best)
        with land.allowing(land.rounds(ADAPTATION)):
            objective = land.while_promising(cube, 8 * PATIENCE)
            adapt(objective, cube.to_cube(land.best), STEP * cube.unit_share, land.rng)


def _flip(land: _Landscape) -> None:
    """If the best point is nearly a corner, walk from corner to corner, from many starts."""
    low, high, rng = land.cube.low, land.cube.high, land.rng
    place = land.cube.to_cube(land.best)
    [axes] = np.nonzero(np.minimum(place, 1 - place) < 1e-3)
    if len(axes) < max(4, 0.7 * place.size):
        return
    with land.allowing(land.rounds(FLIPS)):
        while True:
            x = land.best.copy()
            x[axes] = np.where(rng.random(len(axes)) < 0.5, low[axes], high[axes])
            value, idle = land(x), 0
            for axis in cycle(rng.permutation(axes)):
                y = x.copy()
                y[axis] = low[axis] + high[axis] - x[axis]
                x, value, idle = (y, new, 1) if (new := land(y)) < value else (x, value, idle + 1)
                if idle >= len(axes):
                    break


def _sweep(land: _Landscape) -> None:
    """Scan each axis from end to end, which jumps between the minima of a sum of terms."""
    cube, rng = land.cube, land.rng
    origin = cube.to_cube(cube.origin)
    with land.allowing(land.rounds(SWEEP)):
        for axis in rng.permutation(cube.dimension):
            _scan(land, axis, [origin[axis], *rng.choice(cube.to_cube(land.best), 2)], rng.random())


def _scan(land: _Landscape, axis: int, special: list[float], offset: float) -> None:
    base = land.best
    is_moved = np.arange(base.size) == axis

    def along(t: float) -> float:
        return land(np.where(is_moved, land.cube.from_cube(np.full(base.size, t)), base))

    grid = np.unique([0, 1, *special, *((np.arange(SCAN_POINTS) + offset) / SCAN_POINTS)])
    values = np.array([along(t) for t in grid])
    dips = 1 + np.flatnonzero((values[1:-1] < values[:-2]) & (values[1:-1] < values[2:]))
    if len(dips) > 1:
        for dip in sorted(dips, key=values.__getitem__)[:DIPS_REFINED]:
            around = grid[dip - 1], grid[dip + 1]
            optimize.minimize_scalar(along, bounds=around, options={"maxiter": 6})
