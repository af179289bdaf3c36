"""The two losses, each with the solver that minimises it over the span of a matrix's columns."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from harness.lad import least_absolute_deviations
from harness.regression.least_squares import least_squares


@dataclass(frozen=True)
class Minimum:
    """The least weighted sum of losses over the `rank` directions that float64 tells apart."""

    coef: np.ndarray
    total: float
    rank: int
    gap: float | None


@dataclass(frozen=True)
class AbsoluteLoss:
    quantile: float = 0.5
    tolerance: float = 1e-7
    power: ClassVar[int] = 1

    def minimise(self, A: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Minimum:
        fit = least_absolute_deviations(
            A, y, weight, quantile=self.quantile, tolerance=self.tolerance
        )
        return Minimum(fit.coef, fit.loss, fit.rank, fit.gap)


@dataclass(frozen=True)
class SquaredLoss:
    power: ClassVar[int] = 2

    def minimise(self, A: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Minimum:
        return Minimum(*least_squares(A, y, weight), gap=None)
