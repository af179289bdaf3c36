"""Hermite features of data in raw units."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import psutil

from harness.gaussian.hermite import check_degree, feature_count, hermite_features
from harness.regression.variables import informative_variables

MAX_DEGREE = 200

_GAUSSIAN_QUARTILE_RANGE = 1.349
_QUANTILE_SAMPLE = 4096
_BLOCK_ENTRIES = 2**20


@dataclass(frozen=True, eq=False)
class HermiteFeatures:
    """All Hermite products up to a total degree, in z = (x − center) / scale.

    The polynomials of a given degree are the same in any units, so `center` and `scale` only
    decide the conditioning. `variables` lists the columns in use; the others are ignored.
    """

    degree: int
    variables: np.ndarray
    center: np.ndarray
    scale: np.ndarray

    @classmethod
    def adapted_to(cls, X: np.ndarray, weight: np.ndarray, degree: int) -> "HermiteFeatures":
        """Scale by quartiles, which no outlier moves, and stretch short-tailed columns.

        A Hermite polynomial of degree d oscillates on about ±√(2d). On a shorter range the
        features are nearly dependent: at degree 20, uniform data has condition 1e15 unstretched.
        """
        check_degree(degree)
        if degree > MAX_DEGREE:
            raise ValueError(f"degree {degree} is past the limit of {MAX_DEGREE}")
        variables = informative_variables(X)
        _check_memory(len(X), len(variables), degree)
        X = X.T[variables].T
        sample = slice(None, None, 1 + len(X) // _QUANTILE_SAMPLE)
        low, center, high = np.quantile(
            X[sample], [0.25, 0.5, 0.75], axis=0, weights=weight[sample], method="inverted_cdf"
        )
        furthest = np.maximum(X.max(axis=0) - center, center - X.min(axis=0))
        stretched = furthest / math.sqrt(2 * max(degree, 1))
        spread = np.where(high > low, (high - low) / _GAUSSIAN_QUARTILE_RANGE, np.inf)
        return cls(degree, variables, center, np.minimum(spread, stretched))

    def matrix(self, X: np.ndarray) -> np.ndarray:
        """A row per row of X, and a column per row of `multi_indices`."""
        with np.errstate(over="raise"):
            try:
                z = (X[:, self.variables] - self.center) / self.scale
                return hermite_features(z, self.degree, order="F")
            except FloatingPointError:
                raise ValueError(
                    f"features of degree {self.degree} overflow: X has entries as large as "
                    f"{np.abs(X).max():.3g}, too far from the bulk of the training data"
                ) from None

    def evaluate(self, X: np.ndarray, coef: np.ndarray) -> np.ndarray:
        """The polynomial at each row, a block at a time so that memory stays bounded."""
        blocks = np.array_split(X, min(len(X), 1 + len(X) * len(coef) // _BLOCK_ENTRIES))
        return np.concatenate([self.matrix(block) @ coef for block in blocks])


def _check_memory(rows: int, variables: int, degree: int) -> None:
    """A fit holds the matrix, at worst a whitened copy and part of that, and some square ones."""
    columns = feature_count(variables, degree)
    needed = 8 * columns * (3 * rows + 8 * min(rows, columns)) + 8 * columns * min(rows, 256)
    available = psutil.virtual_memory().available
    if needed > available:
        count = f"{columns:,}" if columns < 10**15 else f"{Decimal(columns):.3g}"
        raise ValueError(
            f"degree {degree} in {variables} variables gives {count} features. Fitting them on "
            f"{rows:,} rows needs about {Decimal(needed) / 10**9:.3g} GB of memory, and "
            f"{available / 1e9:.3g} GB is available. Lower the degree or use fewer variables."
        )
