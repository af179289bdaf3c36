"""A well-conditioned basis for the span of the columns: the columns themselves, if they will do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.lad.dependence import gram_whitening, whitening
from harness.lad.gram import Gram, factored_gram
from harness.lad.layout import column_sizes, row_sizes
from harness.lad.sparse_design import BlockGram, SparseDesign

# Past this scale, a Gram matrix would leave the range of single precision.
_WIDEST_SCALE = 1e9
# Newton's systems grow much worse than the first, so the columns serve only up to this condition.
_NATURAL_CONDITION = 1e6
# Low enough that the rounding of long single-precision sums cannot pass for independence.
_SINGLE_CONDITION = 1e4
# No weighted row counts for less than this share of the average, so none is left off the path.
_LEAST_REACH = 0.05


@dataclass(frozen=True)
class Basis:
    """Columns X in the span of A, the reach of their rows, and XᵀQX for Q = weight / reach.

    `to_columns` gives the coefficients on A of the same fitted values. `is_whole` is false if
    X lacks directions of A that were lost to rounding.
    """

    X: np.ndarray | SparseDesign
    reach: np.ndarray
    gram: Gram | BlockGram
    to_columns: Callable[[np.ndarray], np.ndarray]
    is_whole: bool = True


def natural_basis(A: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> Basis | None:
    """The columns, whitened by their Gram matrix if need be. None if that is not safe."""
    used = sizes > 0
    means = sizes[used] / weight.sum()
    if len(A) < A.shape[1] or means.max() > _WIDEST_SCALE or means.min() < 1 / _WIDEST_SCALE:
        return None
    reach, gram = _measured(A, weight, np.where(used, sizes, np.inf))
    condition = 1 if gram.single else gram.condition()
    if condition < _NATURAL_CONDITION:
        return Basis(A, reach, gram, lambda coef: coef)
    transform = gram_whitening(A, weight / reach, gram.matrix, sizes)
    return None if transform is None else _transformed(A, weight, transform, is_whole=True)


def whitened_basis(A: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> Basis:
    """Singular vectors of the weighted, unit-free matrix, less those at the level of rounding."""
    transform, _, is_whole = whitening(A, weight, sizes)
    return _transformed(A, weight, transform, is_whole=is_whole)


def scaled_reach(row_size: np.ndarray, weight: np.ndarray) -> np.ndarray:
    return np.maximum(row_size * (len(weight) / weight.dot(row_size)), _LEAST_REACH / weight)


def _transformed(
    A: np.ndarray, weight: np.ndarray, transform: np.ndarray, *, is_whole: bool
) -> Basis:
    X = (transform.T @ A.T).T
    return Basis(X, *_measured(X, weight, column_sizes(X, weight)), transform.dot, is_whole)


def _measured(X: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, Gram]:
    reach = scaled_reach(row_sizes(X, sizes), weight)
    return reach, factored_gram(X, weight / reach, _SINGLE_CONDITION)
