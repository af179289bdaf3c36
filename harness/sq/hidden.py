"""The hard distributions: x is standard Gaussian, and the label depends on a hidden subspace."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from harness.gaussian.functions.callables import Floats, on_rows
from harness.gaussian.functions.steps import StepFunction
from harness.sq.arguments import ROUNDING, check_size, finite_array, unit_rows, whole_number
from harness.sq.links import as_link
from harness.sq.queries import Function, LabelTimes, Query
from harness.sq.ridges import Ridge, gaussian_norm, magnitude


class HiddenLaw(ABC):
    """A law with E[y | x] = g(Ux), for a frame U.

    If U is one unit vector, g is a link and means are exact. If U has several rows, g takes one
    point of the subspace a row, and the law can only be sampled.
    """

    def __init__(self, g: Any, frame: ArrayLike) -> None:
        self.frame = _orthonormal(frame)
        rows, self.dimension = self.frame.shape
        self.g = as_link(g) if rows == 1 else g
        self._on_rows = on_rows(self.g, rows)

    @property
    @abstractmethod
    def label_bound(self) -> float: ...

    @abstractmethod
    def _labels(self, means: Floats, rng: np.random.Generator) -> Floats: ...

    def null(self) -> Self:
        """The same law with g = 0."""
        return type(self)(StepFunction([], [0]), self.frame[0])

    def sample(self, count: int, rng: Any = None) -> tuple[Floats, Floats]:
        check_size("this sample", whole_number("count", count, 1) * self.dimension)
        rng = np.random.default_rng(rng)
        x = rng.standard_normal((count, self.dimension))
        return x, self._labels(self._on_rows(x @ self.frame.T), rng)

    def mean(self, query: Query) -> Any:
        return self._regression.inner(_factor(query))

    def magnitude(self, query: Query) -> float:
        size = magnitude(_factor(query))
        return size * self.label_bound if size and self.label_bound else 0.0

    def squared_norm(self, function: Function) -> float:
        return gaussian_norm(function) ** 2

    @cached_property
    def _regression(self) -> Ridge:
        if len(self.frame) > 1:
            raise ValueError(
                f"exact means need one hidden direction, not {len(self.frame)}; "
                "use a SamplingOracle"
            )
        return Ridge(self.g, self.frame[0])


class PlantedLaw(HiddenLaw):
    """y = +1 with probability (1 + g(Ux))/2, and otherwise −1. Under the null, y is a fair coin."""

    label_bound = 1.0

    def __init__(self, g: Any, frame: ArrayLike) -> None:
        super().__init__(g, frame)
        if len(self.frame) == 1:
            _check_bias(self.g.magnitude)

    def _labels(self, means: Floats, rng: np.random.Generator) -> Floats:
        _check_bias(np.abs(means).max())
        return np.where(rng.uniform(-1, 1, len(means)) < means, 1.0, -1.0)


class NoiselessLaw(HiddenLaw):
    """y = g(Ux). Under the null, y = 0."""

    @property
    def label_bound(self) -> float:
        return self.g.magnitude if len(self.frame) == 1 else math.inf

    def _labels(self, means: Floats, rng: np.random.Generator) -> Floats:
        return means.copy()


def hide_in_subspace(points: ArrayLike, frame: ArrayLike, rng: Any = None) -> Floats:
    """For each point z, an x with Ux = z that is standard Gaussian in all other directions."""
    frame, points = _orthonormal(frame), finite_array("points", points, 1, 2)
    points = points.reshape(len(points), -1)
    if points.shape[1] != len(frame):
        raise ValueError(f"the frame has {len(frame)} rows, but points have {points.shape[1]}")
    check_size("this sample", len(points) * frame.shape[1])
    x = np.random.default_rng(rng).standard_normal((len(points), frame.shape[1]))
    x += (points - x @ frame.T) @ frame
    return x


def _orthonormal(frame: ArrayLike) -> Floats:
    rows = np.atleast_2d(unit_rows("the rows of a frame", frame))
    if len(rows) > rows.shape[1] or np.abs(rows @ rows.T - np.eye(len(rows))).max() > 1e-6:
        raise ValueError("the rows of a frame must be orthogonal to each other")
    return rows


def _factor(query: Query) -> Function:
    if not isinstance(query, LabelTimes):
        raise TypeError(
            f"exact Gaussian means need a query LabelTimes(h), not {query!r}; "
            "a SamplingOracle takes any query"
        )
    return query.function


def _check_bias(size: float) -> None:
    if size > 1 + ROUNDING:
        raise ValueError(f"g is the mean of a ±1 label, so |g| ≤ 1, but it reaches ±{size:.7g}")
