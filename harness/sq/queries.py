"""What a learner may ask.

A query is a function q(x, y) of arrays, with a row of x for each label. It returns one value per
point, or one column per query to ask several at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.sq.arguments import widened

Function = Callable[[NDArray[Any]], Any]
Query = Callable[[NDArray[Any], NDArray[Any]], Any]


@dataclass(frozen=True)
class LabelTimes:
    """The query y·h(x).

    With ±1 labels every query is a(x) + y·h(x), and a(x) says nothing about the labels.
    """

    function: Function

    def __call__(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        return (per_point(self.function(x), len(y)).T * y).T


def per_point(values: Any, count: int) -> NDArray[Any]:
    """What a query returned, as an array with a row per point."""
    array = np.asarray(values)
    if array.ndim == 0:
        array = np.full(count, values)
    if array.ndim > 2 or len(array) != count or not array.size:
        raise ValueError(
            f"a query must return one value or one row for each of the {count} points, "
            f"not shape {array.shape}"
        )
    if not np.isfinite(array.astype(float, copy=False)).all():
        raise ValueError("a query returned NaN or an infinite value")
    return widened(array)
