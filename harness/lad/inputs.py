"""Turn the caller's arguments into float arrays, or say what is wrong with them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse


def checked_inputs(
    A: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix, the labels and the weights. A contiguous float64 matrix is not copied."""
    matrix = _finite_floats("A", A)
    if matrix.ndim != 2 or not matrix.size:
        raise ValueError(f"A must be a matrix with rows and columns, not of shape {matrix.shape}")
    if not matrix.flags.forc:
        matrix = matrix.copy()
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
    vector = _finite_floats(name, values)
    if vector.shape not in ((shape[0],), (shape[0], 1)):
        raise ValueError(
            f"{name} has shape {vector.shape}, but data of shape {shape} needs ({shape[0]},)"
        )
    return vector.ravel()


def _finite_floats(name: str, values: ArrayLike) -> np.ndarray:
    if sparse.issparse(values):
        raise TypeError(f"{name} is sparse, and this is a dense solver: pass {name}.toarray()")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries: drop or fill them first")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("it is complex")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from error
    if not (finite := np.isfinite(array)).all():
        first = np.unravel_index(finite.argmin(), array.shape)
        raise ValueError(
            f"{name} has NaN or infinity in {array.size - finite.sum():,} of its {array.size:,} "
            f"entries: {name}[{', '.join(map(str, first))}] is {array[first]}"
        )
    return array
