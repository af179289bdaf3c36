"""Step functions of one variable, with their Gaussian integrals in closed form."""

import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz
from numpy.typing import ArrayLike, NDArray

from harness.gaussian.balls import ball, ball_cdf, ball_density, ball_sqrt
from harness.gaussian.functions.normal import normal_cdf
from harness.gaussian.hermite import check_degree, hermite_sequence, hermite_values

Number = int | Fraction | float


@dataclass(frozen=True, init=False)
class StepFunction:
    """The function equal to values[i] from edges[i−1], included, up to edges[i].

    Integers and fractions stay exact, and a float stands for its exact binary value.
    """

    edges: tuple[Number, ...]
    values: tuple[Number, ...]

    def __init__(self, edges: Iterable[Any], values: Iterable[Any]) -> None:
        object.__setattr__(self, "edges", increasing_edges(edges))
        object.__setattr__(self, "values", tuple(map(finite_number, values)))
        if len(self.values) != len(self.edges) + 1:
            raise ValueError(
                f"{len(self.edges)} edges need {len(self.edges) + 1} values, not {len(self.values)}"
            )

    @classmethod
    def alternating(cls, edges: Iterable[Any], last: int = 1) -> "StepFunction":
        """last·∏ sign(x − edge): the function that changes sign at each edge."""
        edges = sorted(edges)
        return cls(edges, [last * (-1) ** k for k in range(len(edges), -1, -1)])

    @property
    def variables(self) -> int:
        return 1

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        pieces = np.searchsorted(np.array(self.edges, dtype=float), x, side="right")
        return np.where(np.isnan(x), np.nan, np.array(self.values, dtype=float)[pieces])

    def masses(self) -> NDArray[np.float64]:
        """The Gaussian measure of each piece."""
        return cell_moments(self.edges, 0)[0]

    def hermite_coefficients(self, degree: int) -> NDArray[np.float64]:
        """E[f·h_k] for k = 0..degree."""
        return cell_moments(self.edges, degree) @ np.array(self.values, dtype=float)

    def ball_masses(self) -> list[arb]:
        """The Gaussian measure of each piece, in Arb."""
        return ball_cell_moments(self.edges, 0)[0]

    def ball_hermite_coefficients(self, degree: int) -> list[arb]:
        """E[f·h_k] for k = 0..degree, in Arb."""
        values = [ball(value) for value in self.values]
        return [
            sum(value * moment for value, moment in zip(values, moments, strict=True))
            for moments in ball_cell_moments(self.edges, degree)
        ]


def cell_moments(edges: Iterable[Any], degree: int) -> NDArray[np.float64]:
    """Entry [k, i] is ∫h_k·φ over the i-th of the cells into which the edges cut the line.

    For k ≥ 1 an antiderivative is −h_{k−1}·φ/√k.
    """
    check_degree(degree)
    ends = np.array([-np.inf, *edges, np.inf], dtype=float)
    left, right, inner = ends[:-1], ends[1:], ends[1:-1]
    # Subtracting within the nearer tail keeps the digits of a far cell.
    masses = np.where(
        left > 0, normal_cdf(-left) - normal_cdf(-right), normal_cdf(right) - normal_cdf(left)
    )
    density = np.exp(-(inner**2) / 2) / math.sqrt(2 * math.pi)
    tails = np.zeros((degree, len(ends)))
    tails[:, 1:-1] = hermite_values(inner, degree, weight=density)[:-1]
    return np.vstack([masses, -np.diff(tails) / np.sqrt(np.arange(1, degree + 1))[:, None]])


def ball_cell_moments(edges: Iterable[Any], degree: int) -> list[list[arb]]:
    """`cell_moments` in Arb. The edges may be balls."""
    check_degree(degree)
    points = [ball(edge) for edge in edges]
    moments = [[b - a for a, b in pairwise([arb(0), *map(ball_cdf, points), arb(1)])]]
    sequences = [
        hermite_sequence(x, degree, weight=ball_density(x), sqrt=ball_sqrt) for x in points
    ]
    for k in range(1, degree + 1):
        tails, root = [arb(0), *map(next, sequences), arb(0)], ball_sqrt(k)
        moments.append([(a - b) / root for a, b in pairwise(tails)])
    return moments


def increasing_edges(edges: Iterable[Any]) -> tuple[Number, ...]:
    """The edges as plain numbers, which must increase strictly."""
    checked = tuple(map(finite_number, edges))
    for left, right in pairwise(checked):
        if left >= right:
            raise ValueError(f"edges must increase, but {left} is followed by {right}")
    return checked


def finite_number(number: Any) -> Number:
    """The same number as a Python int, Fraction or finite float."""
    if isinstance(number, numbers.Rational | fmpq | fmpz):
        exact = Fraction(int(number.numerator), int(number.denominator))
        return exact.numerator if exact.denominator == 1 else exact
    if isinstance(number, numbers.Real) and math.isfinite(number):
        return float(number)
    raise ValueError(f"expected a finite integer, fraction or float, not {number!r}")
