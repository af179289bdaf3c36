"""Global minimization over the unit cube, within a fixed number of evaluations.

The budget is a count, never a time, so that a verdict does not depend on the machine. No single
method suits smooth ridges, kinks and many local minima alike, so several take turns.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice

import numpy as np
from scipy import optimize

from harness.search.cube import Cube

Objective = Callable[[np.ndarray], float]

SURVEY_SHARE = 0.15
# The evaluations that one turn may take, for each coordinate.
TURN = 60
SCAN_POINTS = 24
DIPS_REFINED = 3
POPULATION = 16
# Starts closer than this would probably descend to the same minimum.
NEIGHBOURHOOD = 0.02
# Above this dimension, a dense quasi-Newton matrix costs more than it saves.
MOST_DENSE = 100


def minimize(
    objective: Objective,
    cube: Cube,
    starts: Sequence[np.ndarray],
    budget: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """The best point found. The objective is infinite where it is not defined."""
    land, samples = _Landscape(objective, cube.dimension, budget), survey(cube, rng)
    with land.allowing(len(starts) + SURVEY_SHARE * budget):
        for u in chain(starts, samples):
            land(u)
    land.calibrate()
    fresh = chain(land.distinct_best(), samples)
    while land.left:
        for explore in (_sweep, _tumble, _evolve):
            # Step off any face or axis of symmetry, where the gradient vanishes.
            _descend(land, cube, 0.99 * next(fresh) + 0.01 * rng.random(cube.dimension))
            before = land.best
            with land.allowing(TURN * (cube.dimension + 1)):
                explore(land, cube, rng)
            if land.best is not before:
                _descend(land, cube, land.best)
            _descend(land, cube, next(fresh))
            _descend(land, cube, _hop(land.best, rng))
    return land.best


def survey(cube: Cube, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Uniform points, mixed with the places where extremes tend to hide."""
    n, origin = cube.dimension, cube.to_cube(cube.origin)
    while True:
        yield rng.random(n)
        corner = rng.integers(2, size=n).astype(float)
        anchor = origin if rng.random() < 0.5 else corner
        yield anchor + (rng.random(n) - anchor) * 10 ** (-12 * rng.random() ** 2)
        yield rng.random(n)
        if n > 1:
            yield corner if rng.random() < 0.5 else np.full(n, rng.random())
            sparse = np.where(rng.random(n) < 0.5, corner, rng.random(n))
            yield np.where(rng.random(n) < rng.random(), sparse, origin)


class _Spent(Exception):
    pass


class _Landscape:
    """The objective, with a record of the values seen and a limit on their number."""

    best: np.ndarray

    def __init__(self, objective: Objective, dimension: int, budget: int) -> None:
        self.bounds = [(0, 1)] * dimension
        self.objective, self.left, self.allowed = objective, budget, 0
        self.seen: list[tuple[float, np.ndarray]] = []
        self.least, self.largest, self.unit = math.inf, 0.0, 1.0

    def __call__(self, u: np.ndarray) -> float:
        if self.allowed <= 0 or math.isnan(u.sum()):
            raise _Spent
        self.allowed, self.left = self.allowed - 1, self.left - 1
        u = u.clip(0, 1)
        value = self.objective(u)
        if value < self.least or not self.seen:
            self.least, self.best = value, u
        self.seen.append((value, u))
        if not math.isfinite(value):
            return 2 * self.largest / self.unit + 1  # scipy's methods need a finite wall
        self.largest = max(self.largest, abs(value))
        return value / self.unit

    @contextmanager
    def allowing(self, evaluations: float) -> Iterator[None]:
        """Ends the block quietly once it has taken this many evaluations."""
        self.allowed = min(self.left, math.ceil(evaluations))
        with suppress(_Spent):
            yield

    def calibrate(self) -> None:
        """Scale the values to vary by about 1, as first steps and tolerances assume."""
        if finite := [value for value, _ in self.seen if math.isfinite(value)]:
            self.unit = float(np.median(finite) - self.least) or 1.0

    def distinct_best(self) -> Iterable[np.ndarray]:
        """The best quarter of the points, in order, without those next to a better one."""
        taken: list[np.ndarray] = []
        for _, u in sorted(self.seen, key=lambda pair: pair[0])[: len(self.seen) // 4 + 1]:
            if all(abs(u - other).max() > NEIGHBOURHOOD for other in taken):
                taken.append(u)
                yield u


def _descend(land: _Landscape, cube: Cube, start: np.ndarray) -> None:
    """Quasi-Newton descent, which also makes good progress along a kink."""
    method = "SLSQP" if cube.dimension <= MOST_DENSE else "L-BFGS-B"
    options = {"eps": cube.resolution}
    with land.allowing(TURN * (cube.dimension + 1)):
        optimize.minimize(land, start, method=method, bounds=land.bounds, tol=1e-7, options=options)


def _hop(u: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A point nearby, with a few coordinates drawn anew."""
    redrawn = rng.random(u.size) < max(1 / u.size, rng.random() / 2)
    return np.where(redrawn, rng.random(u.size), rng.normal(u, NEIGHBOURHOOD).clip(0, 1))


def _tumble(land: _Landscape, cube: Cube, rng: np.random.Generator) -> None:
    """A simplex needs no gradient, so steps and plateaus do not stop it."""
    if cube.dimension <= MOST_DENSE:
        options = {"adaptive": cube.dimension > 2}
        optimize.minimize(
            land, land.best, method="Nelder-Mead", bounds=land.bounds, tol=1e-9, options=options
        )


def _sweep(land: _Landscape, cube: Cube, rng: np.random.Generator) -> None:
    """Scan each axis from end to end, which jumps between the minima of a sum of terms."""
    origin = cube.to_cube(cube.origin)
    for axis in rng.permutation(cube.dimension):
        _scan(land, axis, [origin[axis], *rng.choice(land.best, 2)], rng.random())


def _scan(land: _Landscape, axis: int, special: list[float], offset: float) -> None:
    base = land.best

    def along(t: float) -> float:
        return land(np.where(np.arange(base.size) == axis, t, base))

    grid = np.unique([0, 1, *special, *((np.arange(SCAN_POINTS) + offset) / SCAN_POINTS)])
    values = np.array([along(t) for t in grid])
    dips = 1 + np.flatnonzero((values[1:-1] < values[:-2]) & (values[1:-1] < values[2:]))
    if len(dips) > 1:
        for dip in sorted(dips, key=values.__getitem__)[:DIPS_REFINED]:
            around = grid[dip - 1], grid[dip + 1]
            optimize.minimize_scalar(along, bounds=around, options={"maxiter": 6})


def _evolve(land: _Landscape, cube: Cube, rng: np.random.Generator) -> None:
    """Cross the best points found so far with each other and with new ones."""
    elders = list(islice(land.distinct_best(), POPULATION // 2))
    population = np.vstack([*elders, rng.random((POPULATION - len(elders), cube.dimension))])
    optimize.differential_evolution(
        land, land.bounds, init=population, rng=rng, polish=False, tol=1e-9
    )
