"""Linear threshold functions whose labels never depend on rounding."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

Points = Any  # a row for each point: a numpy array, or a scipy `csr_array`

EPSILON = float(np.finfo(float).eps)
SMALLEST = float(np.finfo(float).smallest_subnormal)
LEAST_SPREAD = 1e-300  # a column that varies less counts as constant: its weight would overflow
BLOCK_ROWS = 4096


def dense(points: Points) -> np.ndarray:
    return points.toarray() if sparse.issparse(points) else points


def exact_score(point: np.ndarray, coef: np.ndarray, intercept: float) -> Fraction:
    """<coef, point> + intercept, with every float read as the rational that it is."""
    terms = zip(point.tolist(), coef.tolist(), strict=True)
    return sum((Fraction(x) * Fraction(r) for x, r in terms if x and r), Fraction(intercept))


def rounding_allowance(
    points: Points, coef: np.ndarray, intercept: float | np.ndarray
) -> np.ndarray:
    """A bound on the floating-point error of `points @ coef + intercept`, in any order of sums."""
    blocks = range(0, points.shape[0], BLOCK_ROWS)
    sizes = np.concatenate([abs(points[i : i + BLOCK_ROWS]) @ np.abs(coef) for i in blocks])
    underflow = SMALLEST * np.count_nonzero(coef)
    return (len(coef) + 2) * EPSILON * (sizes + np.abs(intercept)) + underflow


@dataclass(frozen=True, eq=False)
class Halfspace:
    """The function x -> pos(<coef, x> + intercept), where pos(a) is 1 if a > 0 and else 0."""

    coef: np.ndarray
    intercept: float

    @classmethod
    def from_lifted(cls, normal: np.ndarray) -> Halfspace:
        """The halfspace with this normal, on points that have a coordinate 1 appended."""
        return cls(np.asarray(normal[:-1], dtype=float), float(normal[-1]))

    @property
    def lifted(self) -> np.ndarray:
        return np.append(self.coef, self.intercept)

    def __neg__(self) -> Halfspace:
        return Halfspace(-self.coef, -self.intercept)

    def rough_scores(self, points: Points) -> np.ndarray:
        return points @ self.coef + self.intercept

    def scores(self, points: Points) -> np.ndarray:
        """<coef, x> + intercept for each row. Scores too small to trust are redone exactly."""
        scores = self.rough_scores(points)
        allowance = rounding_allowance(points, self.coef, self.intercept)
        for row in np.flatnonzero(np.abs(scores) < allowance):
            exact = exact_score(dense(points[row : row + 1])[0], self.coef, self.intercept)
            scores[row] = float(exact) or SMALLEST * ((exact > 0) - (exact < 0))
        return scores

    def labels(self, points: np.ndarray) -> np.ndarray:
        return (self.scores(points) > 0).astype(int)

    def with_margin(self, points: np.ndarray) -> Halfspace:
        """The same labels with no point on the boundary: shift by half the least positive score."""
        scores = self.scores(points)
        least = scores[scores > 0].min() if (scores > 0).any() else 1.0
        return Halfspace(self.coef, self.intercept - float(least) / 2)
