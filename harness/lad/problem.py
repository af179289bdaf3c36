"""The problem that the stages of the solver hand to each other."""

from dataclasses import dataclass

import numpy as np

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Problem:
    """Minimise Σ wᵢ|yᵢ − xᵢ·β| over β or, dually, maximise y·u over |uᵢ| ≤ wᵢ with Xᵀu = 0.

    `reach` is the norm of each row, which says how far its residual moves when β does. Polynomial
    features have heavy tails, so "a small residual" always means small beside the row's reach.
    """

    X: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    reach: np.ndarray

    def loss(self, residual: np.ndarray) -> float:
        return float(self.weight @ np.abs(residual))

    def spread(self, residual: np.ndarray) -> float:
        """The typical residual of a row whose reach is one."""
        return self.loss(residual) / float(self.weight @ self.reach)


@dataclass(frozen=True)
class Goal:
    """When to stop: at a relative duality gap, or at an absolute one that rounding would hide."""

    relative: float
    absolute: float

    def met(self, gap: float, loss: float, *, margin: float = 1) -> bool:
        return margin * gap <= self.relative * loss + self.absolute


@dataclass(frozen=True)
class Solution:
    """A point β and a dual vector u, not yet certified."""

    coef: np.ndarray
    dual: np.ndarray
    iterations: int
