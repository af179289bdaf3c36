"""Functions of several variables that are constant on boxes with sides along the axes."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from harness.gaussian.functions.callables import Floats
from harness.gaussian.functions.steps import Number, cell_moments, finite_number, increasing_edges
from harness.gaussian.hermite import multi_indices


@dataclass(frozen=True, init=False, eq=False)
class BoxFunction:
    """The function equal to values[i, j, ...] where x_0 is in piece i of edges[0], and so on.

    The values are floats. As in a `StepFunction`, each piece includes its left end.
    """

    edges: tuple[tuple[Number, ...], ...]
    values: Floats

    def __init__(self, edges: Iterable[Iterable[Any]], values: ArrayLike) -> None:
        object.__setattr__(self, "edges", tuple(map(increasing_edges, edges)))
        object.__setattr__(self, "values", np.array(values, dtype=float))
        self.values.setflags(write=False)
        shape = tuple(len(axis) + 1 for axis in self.edges)
        if self.values.shape != shape:
            raise ValueError(f"these edges need values of shape {shape}, not {self.values.shape}")
        if not np.isfinite(self.values).all():
            raise ValueError("the values must be finite")

    @property
    def variables(self) -> int:
        return len(self.edges)

    def __call__(self, points: ArrayLike) -> Floats:
        columns = np.moveaxis(_points(points, self.variables), -1, 0)
        pieces = [
            np.searchsorted(np.array(axis, dtype=float), column, side="right")
            for axis, column in zip(self.edges, columns, strict=True)
        ]
        return self.values[tuple(pieces)]

    def hermite_coefficients(self, degree: int) -> Floats:
        """E[f·H_J] for each row J of `multi_indices`."""
        tensor = self.values
        for axis in self.edges:
            tensor = np.tensordot(tensor, cell_moments(axis, degree), (0, 1))
        return tensor[tuple(multi_indices(self.variables, degree).T)]

    def refined(self, edges: Iterable[Iterable[Number]]) -> "BoxFunction":
        """The same function on the grid that has these edges besides its own."""
        merged = [sorted({*own, *new}) for own, new in zip(self.edges, edges, strict=True)]
        pieces = [
            [0, *(bisect_right(own, edge) for edge in axis)]
            for own, axis in zip(self.edges, merged, strict=True)
        ]
        return BoxFunction(merged, self.values[np.ix_(*pieces)])


@dataclass(frozen=True, init=False)
class _Thresholds:
    """One threshold for each variable. `copies` repeats the list, for very many variables."""

    thresholds: tuple[Number | arb, ...]
    copies: int

    def __init__(self, thresholds: Iterable[Any], copies: int = 1) -> None:
        numbers = tuple(t if isinstance(t, arb) else finite_number(t) for t in thresholds)
        if not numbers:
            raise ValueError("at least one threshold is needed")
        if not isinstance(copies, int | np.integer) or copies < 1:
            raise ValueError(f"copies must be a positive integer, not {copies!r}")
        object.__setattr__(self, "thresholds", numbers)
        object.__setattr__(self, "copies", int(copies))

    @property
    def variables(self) -> int:
        return len(self.thresholds) * self.copies

    def _below(self, points: ArrayLike) -> Any:
        points = _points(points, self.variables)
        return points < np.tile([float(t) for t in self.thresholds], self.copies)

    def _product_coefficients(self, degree: int, below: float, above: float) -> Floats:
        """The Hermite coefficients of a product with one factor for each threshold."""
        factors = [cell_moments([float(t)], degree) @ [below, above] for t in self.thresholds]
        powers = multi_indices(self.variables, degree)
        return np.array(factors * self.copies)[np.arange(self.variables), powers].prod(axis=1)


class Intersection(_Thresholds):
    """An intersection of orthogonal halfspaces: +1 where every x_i < t_i, and −1 elsewhere."""

    @classmethod
    def balanced(cls, count: int) -> Self:
        """`count` halfspaces that each cut off the mass 1/count. The threshold is a ball."""
        if count < 2:
            raise ValueError(f"a balanced intersection needs at least 2 halfspaces, not {count}")
        return cls([arb(2).sqrt() * (arb(2) / count).erfcinv()], count)

    def __call__(self, points: ArrayLike) -> Floats:
        return np.where(self._below(points).all(axis=-1), 1.0, -1.0)

    def hermite_coefficients(self, degree: int) -> Floats:
        """E[f·H_J] for each row J of `multi_indices`."""
        coefficients = self._product_coefficients(degree, 1, 0) * 2
        coefficients[0] -= 1
        return coefficients


class SignProduct(_Thresholds):
    """The product of sign(x_i − t_i), a polynomial threshold function."""

    def __call__(self, points: ArrayLike) -> Floats:
        return np.where(self._below(points).sum(axis=-1) % 2, -1.0, 1.0)

    def hermite_coefficients(self, degree: int) -> Floats:
        """E[f·H_J] for each row J of `multi_indices`."""
        return self._product_coefficients(degree, -1, 1)


def as_box_function(f: Intersection | SignProduct) -> BoxFunction:
    """The same function, as a table of its 2^variables values."""
    balls = [t for t in f.thresholds if isinstance(t, arb) and not t.is_exact()]
    if balls:
        raise ValueError(f"a grid needs exact thresholds, not the ball {balls[0]}")
    edges = [[float(t) if isinstance(t, arb) else t] for t in f.thresholds * f.copies]
    corners = np.meshgrid(*[[-math.inf, math.inf]] * f.variables, indexing="ij")
    return BoxFunction(edges, f(np.stack(corners, axis=-1)))


def _points(points: ArrayLike, variables: int) -> Floats:
    points = np.asarray(points, dtype=float)
    if points.shape[-1:] != (variables,):
        raise ValueError(f"expected points with {variables} coordinates, not shape {points.shape}")
    if np.isnan(points).any():
        raise ValueError("the points contain NaN")
    return points
