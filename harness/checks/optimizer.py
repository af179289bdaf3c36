"""Global minimization over the unit cube, within a fixed number of evaluations.

The budget is a count, never a time, so that a verdict does not depend on the machine. No single
method suits smooth ridges, kinks and many local minima alike, so several take turns.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from scipy import optimize

from harness.checks.box import Box

Objective = Callable[[np.ndarray], float]

SURVEY_SHARE = 0.2


class _Spent(Exception):
    pass


class _Landscape:
    """The objective, with a record of the values seen and a limit on their number."""

    def __init__(self, objective: Objective, budget: int) -> None:
        self.objective, self.budget, self.limit = objective, budget, budget
        self.points: list[np.ndarray] = []
        self.values: list[float] = []
        self.worst = 0.0

    def __call__(self, u: np.ndarray) -> float:
        if len(self.values) >= self.limit or math.isnan(u.sum()):
            raise _Spent
        u = u.clip(0, 1)
        value = self.objective(u)
        self.points.append(u)
        self.values.append(value)
        if not math.isfinite(value):
            return 2 * self.worst + 1  # scipy's methods need a finite wall
        self.worst = max(self.worst, abs(value))
        return value

    @property
    def left(self) -> int:
        return self.budget - len(self.values)

    def best(self, since: int = 0) -> np.ndarray:
        return self.points[since + int(np.argmin(self.values[since:]))]

    def spend(self, evaluations: float, method: Callable[[], object]) -> None:
        self.limit = min(self.budget, len(self.values) + math.ceil(evaluations))
        with suppress(_Spent):
            method()


def survey(box: Box, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Uniform points, mixed with the places where extremes tend to hide."""
    n, origin = box.dimension, box.to_cube(box.origin)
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


def minimize(
    objective: Objective,
    box: Box,
    starts: Sequence[np.ndarray],
    budget: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """The best point found. The objective is infinite where it is not defined."""
    land, n = _Landscape(objective, budget), box.dimension
    points = survey(box, rng)
    land.spend(budget, lambda: [land(u) for u in starts])
    land.spend(max(1, SURVEY_SHARE * budget), lambda: [land(u) for u in points])
    order = iter(np.argsort(land.values))
    while land.left:
        mark = len(land.values)
        index = next(order, None)
        start = next(points) if index is None else land.points[index]
        land.spend(40 * (n + 1), lambda: _descend(land, start))  # noqa: B023
        land.spend(40 * (n + 1), lambda: _tumble(land, land.best(mark)))  # noqa: B023
    return land.best()


def _descend(land: _Landscape, start: np.ndarray) -> None:
    bounds = optimize.Bounds(0, 1)
    optimize.minimize(land, start, method="SLSQP", bounds=bounds, tol=1e-12)


def _tumble(land: _Landscape, start: np.ndarray) -> None:
    bounds = optimize.Bounds(0, 1)
    optimize.minimize(land, start, method="Nelder-Mead", bounds=bounds, tol=1e-10)
