"""Gaussian moments in Arb, and the passage between powers of x and Hermite polynomials.

Everything goes through the generating function Σ He_k(y)·tᵏ/k! = exp(yt − t²/2), so each passage is
one product of polynomials, and shares no code with the solver's recurrence. It cancels up to two
bits a degree, which `precision` allows for.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import mul

from flint import arb, arb_mat, arb_poly, ctx

from harness.gaussian.approximation.model.cells import Cell
from harness.gaussian.balls import ball_cdf, ball_density


def precision(degree: int, bits: int) -> int:
    """The working precision that leaves `bits` after the cancellation at this degree."""
    return bits + 2 * degree + 64


def bits_above(value: arb, unit: arb) -> int:
    """About log₂|value/unit|, or 0 if that is negative."""
    mantissa, exponent = (value.abs_upper() / unit).mid().man_exp()
    return max(0, int(exponent) + mantissa.bit_length())


def step_moments(edges: Sequence[arb], values: Sequence[arb], degree: int) -> list[arb]:
    """E[g·xᵏ] for k = 0..degree, where g takes the values between the edges."""
    jumps = [b - a for a, b in pairwise(values)]
    mean = values[-1] - sum(jump * ball_cdf(x) for jump, x in zip(jumps, edges, strict=True))
    weights = [jump * ball_density(x) for jump, x in zip(jumps, edges, strict=True)]
    return _by_parts(mean, _power_sums(weights, edges, degree))


def cell_moments(cell: Cell, degree: int, tolerance: arb) -> list[arb]:
    """∫ q·xᵏ·φ over the cell for k = 0..degree, where q is its polynomial."""
    order = cell.polynomial.degree()
    if order < 0:
        return [arb(0)] * (degree + 1)
    # The polynomial of a narrow cell is huge away from it, and all that must cancel.
    size = arb_poly([abs(c) for c in cell.polynomial.coeffs()])(2 * abs(cell.center) + order + 1)
    with ctx.workprec(precision(degree, bits_above(size, tolerance))):
        a, b, count = cell.low, cell.high, degree + order
        ends = zip(
            _powers(ball_density(a), a, count), _powers(ball_density(b), b, count), strict=True
        )
        plain = _by_parts(ball_cdf(b) - ball_cdf(a), [left - right for left, right in ends])
        q = cell.polynomial(arb_poly([-cell.center, 1]))
        product = arb_poly([q[k] for k in range(order, -1, -1)]) * arb_poly(plain)
    return [product[order + k] for k in range(degree + 1)]


def hermite_moments(moments: Sequence[arb], dilation: arb) -> list[arb]:
    """E[f·h_k(dilation·x)] from the E[f·xᵏ]."""
    factorials = _factorials(len(moments))
    scaled = zip(moments, _powers(arb(1), dilation, len(moments)), factorials, strict=True)
    series = arb_poly([m * power / f for m, power, f in scaled]) * _gaussian_series(len(moments))
    return [series[k] * factorial.sqrt() for k, factorial in enumerate(factorials)]


def power_form(coefficients: Sequence[arb], dilation: arb) -> arb_poly:
    """Σ c_k·h_k(dilation·x) in powers of x, rounded to exact coefficients."""
    count = len(coefficients)
    factorials = _factorials(count)
    scaled = [c * factorial.sqrt() for c, factorial in zip(coefficients, factorials, strict=True)]
    series = arb_poly(scaled[::-1]) * _gaussian_series(count)
    powers = enumerate(_powers(arb(1), dilation, count))
    return arb_poly([(series[count - 1 - k] * power / factorials[k]).mid() for k, power in powers])


def _by_parts(mass: arb, boundary: list[arb]) -> list[arb]:
    """Integration by parts: m_{k+1} = k·m_{k−1} + boundary_k."""
    moments = [mass]
    for k, term in enumerate(boundary):
        moments.append(term + k * moments[k - 1] if k else term)
    return moments


def _powers(first: arb, ratio: arb, count: int) -> list[arb]:
    return list(accumulate([ratio] * (count - 1), mul, initial=first))[:count]


def _power_sums(weights: Sequence[arb], points: Sequence[arb], count: int) -> list[arb]:
    """Σ_j w_j·x_jᵏ for k < count, as one matrix product of long and short strides in k."""
    if not points or not count:
        return [arb(0)] * count
    stride = math.isqrt(count) + 1
    long = [_powers(w, x**stride, stride) for w, x in zip(weights, points, strict=True)]
    short = [_powers(arb(1), x, stride) for x in points]
    return (arb_mat(long).transpose() * arb_mat(short)).entries()[:count]


def _factorials(count: int) -> list[arb]:
    return list(accumulate(range(1, count), mul, initial=arb(1)))


def _gaussian_series(count: int) -> arb_poly:
    """exp(−t²/2) up to degree count − 1."""
    terms = [arb(1), arb(0)]
    for k in range(2, count):
        terms.append(-terms[k - 2] / k)
    return arb_poly(terms)
