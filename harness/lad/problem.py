"""The problem that the stages of the solver hand to each other."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from harness.lad.sparse_design import SparseDesign

EPSILON = float(np.finfo(float).eps)

Columns = TypeVar("Columns", bound=np.ndarray | SparseDesign)


def tilted_loss(residual: np.ndarray, weight: np.ndarray, tilt: float) -> float:
    """Σ wᵢ(|rᵢ| + tilt·rᵢ). At tilt = 2τ − 1 it is twice the pinball loss of the quantile τ."""
    if tilt:
        return float(weight.dot(np.maximum((tilt + 1) * residual, (tilt - 1) * residual)))
    return float(weight.dot(np.abs(residual)))


@dataclass(frozen=True)
class Problem(Generic[Columns]):
    """Minimise the tilted loss of y − Xβ or, dually, maximise y·u over |uᵢ/wᵢ − tilt| ≤ 1, Xᵀu = 0.

    `reach` is the norm of each row, which says how far its residual moves when β does. Polynomial
    features have heavy tails, so "a small residual" always means small beside the row's reach.
    """

    X: Columns
    y: np.ndarray
    weight: np.ndarray
    reach: np.ndarray
    tilt: float

    def loss(self, residual: np.ndarray) -> float:
        return tilted_loss(residual, self.weight, self.tilt)

    def spread(self, residual: np.ndarray) -> float:
        """The typical residual of a row whose reach is one."""
        return float(self.weight.dot(np.abs(residual)) / self.weight.dot(self.reach))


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
