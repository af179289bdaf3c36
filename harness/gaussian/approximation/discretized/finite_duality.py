"""Best L1 approximation on finitely many weighted points, with its witness, in exact rationals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from harness.gaussian.hermite import check_degree

Rational = int | Fraction


@dataclass(frozen=True)
class FiniteOptimum:
    """A polynomial p and a witness g with Σ w·|f − p| = Σ w·f·g, so that both are optimal."""

    coefficients: tuple[Fraction, ...]  # of 1, x, x², ...
    witness: tuple[Fraction, ...]  # at each point: within [−1, 1], orthogonal to the polynomials
    error: Fraction

    def polynomial(self, x: Rational) -> Fraction:
        return _evaluate(self.coefficients, x)


def finite_optimum(
    points: Sequence[Rational], weights: Sequence[Rational], values: Sequence[Rational], degree: int
) -> FiniteOptimum:
    """Minimize Σ w_i·|f_i − p(x_i)| over the polynomials of degree at most `degree`.

    The dual simplex method: p interpolates f at d+1 nodes, g is the sign of f − p elsewhere, and
    orthogonality fixes g at the nodes. A node where |g| > 1 is exchanged for the first point whose
    residual vanishes as p moves off it. Taking the lowest index on ties (Bland) prevents cycling.
    """
    check_degree(degree)
    if not 0 < len(points) == len(weights) == len(values):
        sizes = f"{len(points)}, {len(weights)} and {len(values)}"
        raise ValueError(f"need equally many points, weights and values, at least one: got {sizes}")
    if len(set(points)) < len(points) or min(weights) <= 0:
        raise ValueError("the points must be distinct and their weights positive")
    xs, ws, fs = ([Fraction(number) for number in row] for row in (points, weights, values))
    nodes = set(range(min(degree + 1, len(xs))))
    g = [Fraction(1)] * len(xs)
    while True:
        others = [i for i in range(len(xs)) if i not in nodes]
        basis = {j: _lagrange(xs[j], [xs[i] for i in nodes - {j}]) for j in sorted(nodes)}
        at = {j: {i: _evaluate(basis[j], xs[i]) for i in others} for j in basis}
        residual = {i: fs[i] - sum(fs[j] * at[j][i] for j in nodes) for i in others}
        for i in others:
            g[i] = residual[i] / abs(residual[i]) if residual[i] else g[i]
        for j in nodes:
            g[j] = -sum(ws[i] * g[i] * at[j][i] for i in others) / ws[j]
        leaving = next((j for j in basis if abs(g[j]) > 1), None)
        if leaving is None:
            p = (sum(fs[j] * basis[j][k] for j in nodes) for k in range(len(nodes)))
            error = sum(ws[i] * abs(residual[i]) for i in others)
            return FiniteOptimum(tuple(map(Fraction, p)), tuple(g), Fraction(error))
        g[leaving] /= abs(g[leaving])
        shrinking = [i for i in others if g[i] * g[leaving] * at[leaving][i] < 0]
        _, entering = min((abs(residual[i] / at[leaving][i]), i) for i in shrinking)
        nodes ^= {leaving, entering}


def _lagrange(node: Fraction, zeros: Sequence[Fraction]) -> list[Fraction]:
    """Coefficients of the polynomial that is 1 at `node` and vanishes at `zeros`."""
    coefficients = [Fraction(1) / math.prod(node - zero for zero in zeros)]
    for zero in zeros:
        shifted = zip([Fraction(0), *coefficients], [*coefficients, Fraction(0)], strict=True)
        coefficients = [lower - zero * same for lower, same in shifted]
    return coefficients


def _evaluate(coefficients: Sequence[Fraction], x: Rational) -> Fraction:
    return sum((c * x**k for k, c in enumerate(coefficients)), Fraction(0))
