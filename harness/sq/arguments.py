"""Refusals of bad input, in words that name the argument."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Comparisons forgive this much in floats, and nothing in exact numbers.
ROUNDING = 1e-9
MOST_ENTRIES = 2**27


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, numbers.Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def check_tolerance(tolerance: Any) -> None:
    if not (isinstance(tolerance, numbers.Real) and 0 < float(tolerance) < math.inf):
        raise ValueError(f"the tolerance must be a positive number, not {tolerance!r}")


def check_size(what: str, entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise ValueError(
            f"{what} would take about 10^{math.log10(entries):.1f} numbers; "
            f"the limit is {MOST_ENTRIES:,}"
        )


def finite_array(name: str, values: ArrayLike, *axes: int) -> NDArray[np.float64]:
    """The values as floats, with one of the given numbers of axes."""
    array = np.asarray(values, dtype=float)
    if array.ndim not in axes or not array.size:
        wanted = " or ".join(map(str, axes))
        raise ValueError(f"{name} must be a non-empty array with {wanted} axes, not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def unit_rows(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """One unit vector or a matrix of them, as a copy without the rounding error of its length."""
    array = finite_array(name, values, 1, 2)
    lengths = np.linalg.norm(array, axis=-1, keepdims=True)
    worst = lengths.flat[np.abs(lengths - 1).argmax()]
    if abs(worst - 1) > 1e-6:
        raise ValueError(f"{name} must have unit length, not {worst:.7g}")
    return array / lengths


def rounding(values: Any) -> float:
    """What a comparison of these values should forgive."""
    array = np.asarray(values)
    inexact = array.dtype.kind == "f" or (
        array.dtype == object and any(isinstance(value, float) for value in array.flat)
    )
    return ROUNDING if inexact else 0


def widened(array: NDArray[Any]) -> NDArray[Any]:
    """Narrow integers would overflow in products, and booleans would not add."""
    return array.astype(np.int64) if array.dtype.kind in "biu" else array
