"""Turn the caller's arguments into float arrays, or say what is wrong with them."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from harness.lad.layout import Matrix, laid_out

_LEAST_TAIL = 1e-6


def checked_inputs(
    A: ArrayLike | sparse.sparray, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """The matrix in its faster layout, the labels and the weights."""
    matrix: Any = A if sparse.issparse(A) else _floats("A", A)
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(f"A must be a matrix with rows and columns, not of shape {matrix.shape}")
    if sparse.issparse(matrix):
        matrix = sparse.csc_array(matrix, copy=True)
        matrix.data = _floats("A", matrix.data)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    matrix = laid_out(matrix)
    _check_finite("A", matrix)
    return matrix, one_per_row("y", y, matrix.shape), checked_weights(sample_weight, matrix.shape)


def checked_weights(sample_weight: ArrayLike | None, shape: tuple[int, ...]) -> np.ndarray:
    """A non-negative weight for each row of a matrix of this shape; ones by default."""
    if sample_weight is None:
        return np.ones(shape[0])
    weight = one_per_row("sample_weight", sample_weight, shape)
    if weight.min() < 0:
        raise ValueError(f"sample_weight[{weight.argmin()}] is negative: {weight.min()}")
    if not weight.any():
        raise ValueError("every sample_weight is zero, so there is nothing to fit")
    return weight


def one_per_row(name: str, values: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """A finite number for each row of a matrix of this shape."""
    vector = _floats(name, values)
    _check_finite(name, vector)
    if vector.shape not in ((shape[0],), (shape[0], 1)):
        raise ValueError(
            f"{name} has shape {vector.shape}, but data of shape {shape} needs ({shape[0]},)"
        )
    return vector.ravel()


def checked_tilt(quantile: float) -> float:
    """2τ − 1 for the quantile τ."""
    if not (isinstance(quantile, Real) and _LEAST_TAIL <= quantile <= 1 - _LEAST_TAIL):
        raise ValueError(
            f"quantile must lie between 0 and 1, at least {_LEAST_TAIL} from each, not {quantile!r}"
        )
    return 2 * float(quantile) - 1


def refuse_masked(name: str, values: object) -> None:
    """Conversion to an array drops a mask, and would leave whatever lies under it as data."""
    parts = values if isinstance(values, list | tuple) else (values,)
    if any(np.ma.is_masked(part) for part in parts if isinstance(part, np.ma.MaskedArray)):
        raise ValueError(f"{name} has masked entries: drop or fill them first")


def _floats(name: str, values: Any) -> np.ndarray:
    refuse_masked(name, values)
    try:
        array = values.toarray() if sparse.issparse(values) else np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("it is complex")
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from error


def _check_finite(name: str, array: Matrix) -> None:
    entries = array if isinstance(array, np.ndarray) else array.data
    if not (finite := np.isfinite(entries)).all():
        if isinstance(array, np.ndarray):
            first = np.unravel_index(finite.argmin(), array.shape)
        else:
            first = tuple(axis[finite.argmin()] for axis in array.tocoo().coords)
        raise ValueError(
            f"{name} has NaN or infinity in {finite.size - finite.sum():,} of its "
            f"{math.prod(array.shape):,} entries: {name}[{', '.join(map(str, first))}] is "
            f"{array[first]}"
        )
