"""Laws on finitely many labelled points, where every query has an exact mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.sq.arguments import finite_array, rounding, whole_number, widened
from harness.sq.queries import Function, Query, per_point
from harness.sq.rationals import Scaled


@dataclass(frozen=True, init=False, eq=False)
class FiniteLaw:
    """The pair (points[i], labels[i]) has probabilities[i]; by default all are equally likely.

    A data set is such a law. With integers and fractions throughout, all means are exact.
    """

    points: NDArray[Any]
    labels: NDArray[Any]
    probabilities: NDArray[Any]

    def __init__(
        self, points: ArrayLike, labels: ArrayLike, probabilities: ArrayLike | None = None
    ) -> None:
        count = len(finite_array("labels", labels, 1))
        if probabilities is None:
            exact = not (rounding(points) or rounding(labels))
            probabilities = np.full(count, Fraction(1, count) if exact else 1 / count)
        object.__setattr__(self, "points", widened(np.array(points)))
        object.__setattr__(self, "labels", widened(np.array(labels)))
        object.__setattr__(self, "probabilities", _probabilities(probabilities))
        if not self.points.shape[:1] == self.probabilities.shape == (count,):
            raise ValueError(
                f"{count} labels need as many points and probabilities, not arrays of shapes "
                f"{self.points.shape} and {self.probabilities.shape}"
            )

    @classmethod
    def planted(cls, bias: ArrayLike, weights: ArrayLike | None = None) -> "FiniteLaw":
        """Point i has probability weights[i], and its label ±1 has mean bias[i]."""
        if np.abs(finite_array("the bias", bias, 1)).max() > 1:
            raise ValueError("the bias is the mean of a ±1 label, so it must lie in [-1, 1]")
        bias = np.asarray(bias)
        count = len(bias)
        weights = np.full(count, Fraction(1, count)) if weights is None else np.asarray(weights)
        if weights.shape != bias.shape:
            raise ValueError(f"{count} points need as many weights, not shape {weights.shape}")
        points, labels = np.tile(np.arange(count), 2), np.repeat([1, -1], count)
        return cls(points, labels, weights[points] * (1 + labels * bias[points]) * Fraction(1, 2))

    @property
    def dimension(self) -> int:
        return self.points[0].size

    @property
    def label_bound(self) -> float:
        return float(np.abs(self.labels[self._weights.numerators > 0]).max())

    def sample(self, count: int, rng: Any = None) -> tuple[NDArray[Any], NDArray[Any]]:
        weights = self._weights.floats
        count = whole_number("count", count, 0)
        drawn = np.random.default_rng(rng).choice(len(weights), count, p=weights)
        return self.points[drawn], self.labels[drawn]

    def mean(self, query: Query) -> Any:
        return self._weights @ Scaled.of(self._values(query))

    def magnitude(self, query: Query) -> Any:
        return np.abs(self._values(query)).max()

    def squared_norm(self, function: Function) -> Any:
        return self._weights @ Scaled.of(self._values(lambda x, y: function(x))).squared()

    @cached_property
    def _weights(self) -> Scaled:
        return Scaled.of(self.probabilities)

    def _values(self, query: Query) -> NDArray[Any]:
        return per_point(query(self.points, self.labels), len(self.labels))


def pairwise_correlations(laws: Sequence[FiniteLaw], reference: FiniteLaw) -> NDArray[Any]:
    """The matrix of χ(A, B) = Σ A·B/D − 1, where D is the reference.

    The laws may list their pairs in any order, and a pair more than once.
    """
    base = _masses(reference)
    rows = []
    for position, masses in enumerate(map(_masses, laws)):
        if outside := masses.keys() - base.keys():
            raise ValueError(
                f"law {position} gives mass to {outside.pop()}, where the reference has none"
            )
        rows.append([masses.get(pair, 0) - mass for pair, mass in base.items()])
    # Σ (A − D)(B − D)/D is the same number, without the cancellation against 1.
    differences = np.array(rows).reshape(len(rows), len(base))
    ratios = differences * np.array([Fraction(1) / mass for mass in base.values()])
    return Scaled.of(ratios) @ Scaled.of(differences.T)


def _masses(law: FiniteLaw) -> dict[tuple[Any, ...], Any]:
    masses: dict[tuple[Any, ...], Any] = {}
    points = law.points.reshape(len(law.points), -1).tolist()
    for x, y, mass in zip(points, law.labels.tolist(), law.probabilities.tolist(), strict=True):
        if mass:
            masses[*x, y] = masses.get((*x, y), 0) + mass
    return masses


def _probabilities(values: ArrayLike) -> NDArray[Any]:
    floats = finite_array("probabilities", values, 1)
    slack = rounding(values)
    array = floats if slack else np.array(values, dtype=object)
    if array.min() < 0:
        raise ValueError(f"probabilities must be non-negative, not {array.min()}")
    total = array.sum()
    if abs(total - 1) > slack:
        raise ValueError(f"probabilities must sum to 1, not {total}")
    return array / total if slack else array
