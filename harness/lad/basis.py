"""A well-conditioned basis for the span of the columns: the columns themselves, if they will do."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from harness.lad.gram import Gram, factored_gram, row_blocks

# Past these limits, a Gram matrix would lose its digits or leave the range of single precision.
WORST_CONDITION = 1e9
_WIDEST_SCALE = 1e9
# Low enough that the rounding of long single-precision sums cannot pass for independence.
_SINGLE_CONDITION = 1e4
# Singular values this far below the largest are what rounding leaves of an exact dependence.
RANK_TOLERANCE = 1e-14
# No weighted row counts for less than this share of the average, so none is left off the path.
_LEAST_REACH = 0.05
_QR_PANEL = 32
_TINY = 1e-300


@dataclass(frozen=True)
class Basis:
    """X = A·transform, the reach of its rows, and XᵀQX for Q = weight / reach."""

    X: np.ndarray
    reach: np.ndarray
    gram: Gram
    transform: np.ndarray | None

    def to_columns(self, coef: np.ndarray) -> np.ndarray:
        """The coefficients on A of the same fitted values."""
        return coef if self.transform is None else self.transform @ coef


def column_sizes(A: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Σᵢ wᵢ|aᵢⱼ| for each column j."""
    return sum((weight[rows] @ np.abs(A[rows]) for rows in row_blocks(*A.shape)), np.zeros(1))


def natural_basis(A: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> Basis | None:
    """The columns as they are, or None if they are dependent, ill-conditioned or wildly scaled."""
    means = sizes / weight.sum()
    if len(A) < A.shape[1] or means.max() > _WIDEST_SCALE or means.min() < 1 / _WIDEST_SCALE:
        return None
    basis = _measured(A, weight, sizes, None)
    return basis if basis.gram.condition() < WORST_CONDITION else None


def whitened_basis(A: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> Basis:
    """Singular vectors of the weighted, unit-free matrix, less those at the level of rounding.

    Where columns are dependent, this picks the coefficients of least scaled norm, whatever the
    order or the units of the columns.
    """
    column_scale = 1 / np.where(sizes > _TINY, sizes, np.inf)
    _, values, vectors = linalg.svd(_compress(A, weight, column_scale), full_matrices=False)
    kept = values > RANK_TOLERANCE * values[0]
    transform = vectors[kept].T / values[kept] * column_scale[:, None]
    X = A @ transform
    return _measured(X, weight, column_sizes(X, weight), transform)


def _measured(
    X: np.ndarray, weight: np.ndarray, sizes: np.ndarray, transform: np.ndarray | None
) -> Basis:
    reach = np.concatenate([np.abs(X[rows]) @ (1 / sizes) for rows in row_blocks(*X.shape)])
    reach = np.maximum(reach * (len(X) / (weight @ reach)), _LEAST_REACH / weight)
    return Basis(X, reach, factored_gram(X, weight / reach, _SINGLE_CONDITION), transform)


def _compress(A: np.ndarray, row_scale: np.ndarray, column_scale: np.ndarray) -> np.ndarray:
    """A matrix no taller than wide, with the singular values and right vectors of the scaled A."""
    rows, columns = A.shape
    if rows <= columns:
        return A * column_scale * row_scale[:, None]
    triangle = np.zeros((columns, columns), order="F")
    for part in row_blocks(rows, columns):
        block = A[part] * column_scale * row_scale[part, None]
        triangle, *_ = linalg.lapack.dtpqrt(0, min(_QR_PANEL, columns), triangle, block)
    return triangle
