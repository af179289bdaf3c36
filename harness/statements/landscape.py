"""A goal in floats: where its hypotheses hold, and how near its conclusion comes to failing.

Points are the rows of an array, so that one pass over a formula serves hundreds of them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import fmpq_poly

from harness.formulas.expression import Expression, apply, combined, operands, polynomial
from harness.formulas.floats import Batch
from harness.proofs.bounds import End, as_bound, bounds
from harness.proofs.goal import Condition, Goal

NEWTON_STEPS = 12
ON_CONSTRAINT = 1e-12  # relative to the size of its terms
_STEP = 1e-7  # of a finite difference
_TO_THE_WALL = 0.95  # one step of Newton's method goes at most this share of the way to a bound


@dataclass(frozen=True)
class Sample:
    points: np.ndarray
    # The conclusion's gap over the size of its terms. It is infinite where the point says nothing.
    margins: np.ndarray
    gaps: np.ndarray
    sizes: np.ndarray
    is_hole: np.ndarray  # the hypotheses hold, but floats have no value for the conclusion

    def __getitem__(self, rows: np.ndarray) -> "Sample":
        return Sample(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Sample") -> "Sample":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Sample(*map(np.concatenate, pairs))


class Landscape:
    def __init__(self, goal: Goal, rng: np.random.Generator) -> None:
        self.goal, self.rng = goal, rng
        self.bounds = bounds(goal)
        self.names = list(self.bounds)
        self.is_whole = np.array([name in goal.integers for name in self.names], dtype=bool)
        ends = [(b.low, b.high) for b in self.bounds.values()]
        self.low = np.array([_inside(low, 1) for low, _ in ends])
        self.high = np.array([_inside(high, -1) for _, high in ends])
        self.low = np.where(self.is_whole, np.ceil(self.low), self.low)
        self.high = np.where(self.is_whole, np.floor(self.high), self.high)
        self.constraints = [h for h in goal.hypotheses if not as_bound(h)]
        self.has_equations = any(c.sign == "=" for c in self.constraints)

    def batch(self, points: np.ndarray, noise: np.random.Generator | None = None) -> Batch:
        columns = dict(zip(self.names, points.T, strict=True))
        return Batch(columns or {"": np.zeros(len(points))}, noise)

    def clipped(self, points: np.ndarray) -> np.ndarray:
        points = np.where(self.is_whole, np.round(points), points) if self.goal.integers else points
        return np.minimum(np.maximum(points, self.low), self.high)

    def room(self, points: np.ndarray) -> np.ndarray:
        """The natural length of a step in each coordinate, which is 0 at a bound."""
        return np.minimum(np.minimum(points - self.low, self.high - points), abs(points) + 1e-300)

    def sample(self, points: np.ndarray) -> Sample:
        """The points are first moved onto the hypotheses, where that can be done."""
        points = self.clipped(points)
        is_feasible = np.isfinite(points).all(axis=1) & (self.low <= self.high).all()
        if self.constraints:
            points = self._projected(points)
            is_feasible &= self.meets(points, self.constraints)
        f, batch = self.goal.conclusion.expression, self.batch(points)
        gaps, sizes = batch(f), batch(size_of(f))
        if self.goal.conclusion.sign in ("=", "!="):
            gaps = abs(gaps) * (-1 if self.goal.conclusion.sign == "=" else 1)
        margins = np.where(sizes > 0, gaps / sizes, 0)
        if (below := np.flatnonzero(is_feasible & (margins < 0))).size:
            noise = abs(self.batch(points[below], self.rng)(f) - batch(f)[below]) / sizes[below]
            floor = 1e3 * ON_CONSTRAINT if self.has_equations else 1e-14
            doubt = np.maximum(8 * noise, floor)
            margins[below] = np.where(margins[below] < -doubt, margins[below], 8 * noise)
        is_defined = np.isfinite(gaps) & np.isfinite(margins)
        margins[~(is_feasible & is_defined)] = np.inf
        return Sample(points, margins, gaps, sizes, is_feasible & np.isnan(gaps))

    def margin(self, x: np.ndarray) -> float:
        """At one point, whatever the hypotheses say."""
        f, batch = self.goal.conclusion.expression, self.batch(x[None])
        size = batch(size_of(f))[0]
        return float(abs(batch(f)[0]) / size) if size else 0.0

    def slopes(
        self, points: np.ndarray, values: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The values, and their derivatives in units of `room`, indexed by point and coordinate."""
        count, dimension = points.shape
        room = self.room(points)
        steps = np.where(self.is_whole, 1, _STEP * room)
        moved = points + np.eye(dimension + 1, dimension, -1)[:, None, :] * steps
        found = values(moved.reshape(-1, dimension)).reshape(-1, dimension + 1, count)
        changes = (found[:, 1:] - found[:, :1]).transpose(2, 0, 1)
        rates = changes * np.where(self.is_whole, room, 1 / _STEP)[:, None, :]
        return found[:, 0].T, np.where(np.isfinite(rates), rates, 0)

    def meets(self, points: np.ndarray, constraints: list[Condition]) -> np.ndarray:
        batch, met = self.batch(points), np.ones(len(points), dtype=bool)
        for constraint in constraints:
            values = batch(constraint.expression)
            slack = ON_CONSTRAINT * batch(size_of(constraint.expression))
            if constraint.sign in ("=", "!="):
                met &= abs(values) <= slack if constraint.sign == "=" else abs(values) > slack
            else:
                met &= values > slack if constraint.sign == ">" else values >= -slack / 1e3
        return met

    def _projected(self, points: np.ndarray) -> np.ndarray:
        """Gauss–Newton steps onto the equations, and just inside each inequality that fails."""
        active = [c for c in self.constraints if c.sign != "!=" and c.expression.varies]
        is_equation = np.array([c.sign == "=" for c in active])
        aims = np.array([{">": 1e-6, ">=": 1e-13}.get(c.sign, 0.0) for c in active])

        def residuals(rows: np.ndarray) -> np.ndarray:
            batch = self.batch(rows)
            return np.array([batch(c.expression) for c in active])

        points, rows = points.copy(), np.arange(len(points) * bool(active))
        for _ in range(NEWTON_STEPS if self.has_equations else NEWTON_STEPS // 4):
            if not (rows := rows[~self.meets(points[rows], self.constraints)]).size:
                break
            x = points[rows]
            values, rates = self.slopes(x, residuals)
            norms = np.sqrt((rates**2).sum(axis=2))
            is_used = (
                (is_equation | (values <= aims * norms)) & (norms > 0) & np.isfinite(values + norms)
            )
            rates = np.where(is_used[..., None], rates / norms[..., None], 0)
            wanted = np.where(is_used, 2 * aims - values / norms, 0)
            gram = rates @ rates.transpose(0, 2, 1) + 1e-12 * np.eye(len(active))
            weights = np.linalg.solve(gram, wanted[..., None]) if active[1:] else wanted[..., None]
            step = (weights * rates).sum(axis=1) * self.room(x)
            floor, ceiling = (x + _TO_THE_WALL * (end - x) for end in (self.low, self.high))
            points[rows] = self.clipped(np.minimum(np.maximum(x + step, floor), ceiling))
            rows = rows[is_used.any(axis=1)]
        return points


def _inside(end: End | None, side: int) -> float:
    """The first float of a range."""
    if end is None:
        return -side * math.inf
    x = float(end.ball)
    return x + side * max(abs(x) * 1e-15, 1e-300) if end.is_open else x


@lru_cache(maxsize=256)
def size_of(f: Expression) -> Expression:
    """The sum of the absolute values of its terms."""
    sizes = []
    for term in operands("add", f):
        if term.op == "polynomial" and term.varies:
            monomials = enumerate(term.polynomial.coeffs())
            sizes += [polynomial(fmpq_poly([0] * k + [c]), term.name) for k, c in monomials if c]
        else:
            sizes.append(term)
    return combined("add", [apply("abs", size) for size in sizes])
