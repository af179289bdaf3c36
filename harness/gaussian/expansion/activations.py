"""Closed forms for sign, ReLU and the sigmoid: Hermite weights and best L2 errors.

The weight at degree n is c_n², where c_n = E[f·h_n]. Balls use the current `flint.ctx.prec`.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, count, islice

from flint import arb, ctx, fmpq

from harness.gaussian.hermite import check_degree


def sign_weights(degree: int) -> list[arb]:
    """c_0², ..., c_d² of sign: c_{2m+1}² = 2·b_m/(π(2m+1)), and the even ones vanish."""
    check_degree(degree)
    weights = [arb(0)] * (degree + 1)
    for n, central in zip(range(1, degree + 1, 2), _central_binomials(), strict=False):
        weights[n] = 2 * central / (arb.pi() * n)
    return weights


def relu_weights(degree: int) -> list[arb]:
    """c_0², ..., c_d² of ReLU. As ReLU′ = (1 + sign)/2, n·c_n² is a quarter of sign's c_{n−1}²."""
    shifted = enumerate(islice(sign_weights(degree), 1, None), start=2)
    weights = [1 / (2 * arb.pi()), arb(fmpq(1, 4)), *(weight / (4 * n) for n, weight in shifted)]
    return weights[: degree + 1]


def sign_l2_error(degree: int) -> arb:
    """The least L2 distance from sign to a polynomial of at most this degree."""
    return (arb(1) - sum(sign_weights(degree))).sqrt()


def relu_l2_error(degree: int) -> arb:
    """The least L2 distance from ReLU, whose squared norm is ½, to such a polynomial."""
    return (fmpq(1, 2) - sum(relu_weights(degree))).sqrt()


def sigmoid_coefficient(n: int) -> arb:
    """c_n of the sigmoid s, from s(x) = ½ + ∫₀^∞ sin(ωx)/sinh(πω) dω."""
    check_degree(n)
    if n % 2 == 0:
        return arb(0 if n else fmpq(1, 2))
    return (-1) ** (n // 2) * sinh_integral(n, arb.pi())


def sigmoid_l2_errors(degree: int) -> list[arb]:
    """The sigmoid's least L2 errors at degrees 0..d. As s′ = s − s², its variance is ¼ − c_1."""
    check_degree(degree)
    sizes = list(_sinh_integrals(1, degree | 1, arb.pi()))
    tails = list(accumulate((-size * size for size in sizes), initial=fmpq(1, 4) - sizes[0]))
    return [tails[(d + 1) // 2].sqrt() for d in range(degree + 1)]


def sinh_integral(n: int, rate: arb) -> arb:
    """(n!)^{−1/2}·∫₀^∞ ωⁿ·e^{−ω²/2}/sinh(rate·ω) dω, for odd n and rate ≥ 1."""
    if n < 1 or n % 2 == 0 or not rate >= 1:
        raise ValueError(f"need an odd n ≥ 1 and rate ≥ 1, not n = {n} and rate = {rate}")
    return next(_sinh_integrals(n, n, rate))


def _sinh_integrals(first: int, last: int, rate: arb) -> Iterator[arb]:
    """`sinh_integral` for n = first, first + 2, ..., last, on one set of nodes.

    The integrand is even and analytic, so the trapezoid rule with step h errs by at most
    M/(e^{2πa/h} − 1), where M bounds its L1 norm on the line Im ω = a. For a = π/(2·rate) the
    modulus of sinh is cosh there and the rest is below e^{a²}, so that M = 2a·e^{a²}.
    """
    a = arb.pi() / (2 * rate)
    # The last value is about e^{−rate·√n}: aim at the working precision relative to that.
    step = arb(2 * math.pi * float(a) / (ctx.prec * math.log(2) + float(rate) * math.sqrt(last)))
    aliasing = 2 * a * (a * a).exp() / (2 * arb.pi() * a / step).expm1()
    reach = math.sqrt(last) + math.sqrt(ctx.prec)
    nodes = [k * step for k in range(1, math.ceil(reach / float(step)) + 1)]
    terms = [omega**first * (-omega * omega / 2).exp() / (rate * omega).sinh() for omega in nodes]
    for n in range(first, last + 1, 2):
        scale, at_zero = 1 / arb.fac_ui(n).sqrt(), 1 / rate if n == 1 else arb(0)
        # Past √n the integrand falls faster than e^{−ω}, so the last term bounds the omitted ones.
        error = (aliasing + scale * terms[-1]) * arb(0, 1)
        yield scale * step * (at_zero / 2 + sum(terms)) + error
        terms = [term * omega * omega for term, omega in zip(terms, nodes, strict=True)]


def _central_binomials() -> Iterator[arb]:
    """b_m = C(2m, m)/4^m for m = 0, 1, ..."""
    central = arb(1)
    for m in count(1):
        yield central
        central *= fmpq(2 * m - 1, 2 * m)
