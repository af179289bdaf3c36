"""The sigmoid's L1 degree is of order ln²(1/ε), like its L2 degree.

Let n be the least odd number above d, and g(x) = h_n(√2·x)·e^{−x²/2}. With y = √2·x, the product
gφ becomes a multiple of h_n(y)·φ(y), so g is orthogonal to degrees below n. By the Cramér-Indritz
bound |g| ≤ 1. Hence the best L1 error is at least |E[sg]|, a Hermite coefficient of s(y/√2) over
√2, which is known as an integral. The matching upper bound is the L2 error.
"""

import math
from collections.abc import Iterator

import numpy as np
import sympy
from flint import arb
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from harness import Claim, Relation, at_least, at_most, equal, integers, reals
from harness.gaussian import best_approximation
from harness.gaussian.expansion.activations import sigmoid_l2_errors, sinh_integral
from harness.gaussian.expansion.coefficients import hermite_expansion
from harness.gaussian.hermite import hermite_values
from harness.gaussian.polynomials import symbolic_expectation, symbolic_hermite

claim = Claim(
    "sigmoid-l1-degree-sharp",
    statement=r"""Let $n$ be the least odd number above $d$. The least $L^1$ error of the sigmoid
    at degree $d$ is at least $2 n^{-1/4} e^{-\pi\sqrt{2n+2}}$, and at most its $L^2$ error. So
    $L^1$ error $\varepsilon$ takes a degree of order $\ln^2(1/\varepsilon)$. This sharpening is
    ours; we do not claim that it is new.""",
    source="Our sharpening of Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 5.7",
    uses=["sigmoid-hermite-decay", "sigmoid-l2-degree"],
    unchecked="""All d. The Cramér-Indritz bound is sampled, not proved. That this degree also
    suffices rests on the decay of the Hermite coefficients, which we take from Fact 5.3.""",
)


def witness(x: ArrayLike, n: int, decay: float = 0.5) -> NDArray[np.float64]:
    """g(x) = h_n(√2·x)·e^{−x²/2}."""
    return hermite_values(np.multiply(math.sqrt(2), x), n, weight=np.exp(-decay * np.square(x)))[n]


@claim.for_each(n=[1, 3, 5, 9])
@claim.mutant("h_n(x) for h_n(√2·x)", squared_scale=1)
def witness_kills_lower_degrees(n: int, squared_scale: int = 2) -> Relation:
    """E[g·x^j] = 0 for j < n. The factor e^{−x²/2} turns x into a Gaussian of variance ½."""
    y = sympy.Symbol("y")
    x = y / sympy.sqrt(2)
    h = symbolic_hermite([n], [sympy.sqrt(squared_scale) * x])
    return equal([symbolic_expectation(h * x**j, [y]) for j in range(n)], [0] * n)


@claim.for_all(n=integers(0, 60), x=reals(-12, 12))
@claim.mutant("e^{−0.45x²} suffices", decay=0.45, at={"n": 60, "x": 10.5})
def witness_is_bounded(n: int, x: float, decay: float = 0.5) -> Relation:
    """|g| ≤ 1, with equality at n = 0 and x = 0."""
    return at_most(abs(witness(x, n, decay)), 1)


@claim.for_each(n=[1, 3, 5, 11, 21])
@claim.mutant("π for √2·π", squared_rate=1)
def correlation_is_the_integral(n: int, squared_rate: int = 2) -> Relation:
    """|E[sg]| = (n!)^{−1/2}·∫₀^∞ ωⁿ·e^{−ω²/2}/sinh(√2·πω) dω, against direct quadrature."""
    direct = hermite_expansion(lambda x: expit(x) * witness(x, n), 0).coefficients[0]
    integral = sinh_integral(n, arb(squared_rate).sqrt() * arb.pi())
    return equal(abs(direct), float(integral), atol=1e-15)


@claim.for_all(m=integers(0, 300))
@claim.mutant("the L2 rate e^{−π√(n+1)}", factor=1, at={"m": 100})
@claim.budget(cases=40)
def integral_exceeds_the_stated_bound(m: int, factor: int = 2) -> Relation:
    """Jensen's step: the integral is at least 2n^{−1/4}·e^{−π√(2n+2)} at n = 2m+1."""
    n, pi = arb(2 * m + 1), arb.pi()
    integral = sinh_integral(2 * m + 1, arb(2).sqrt() * pi)
    return at_least(integral * n.root(4) * (pi * (factor * (n + 1)).sqrt()).exp(), 2)


@claim.for_each(d=[1, 2, 5, 15])
@claim.mutant("π for √2·π", squared_rate=1)
def best_error_lies_between_the_bounds(d: int, squared_rate: int = 2) -> Iterator[Relation]:
    """The certified best L1 error is above the witness's correlation and below the L2 error."""
    error = best_approximation("sigmoid(x)", d).enclosure
    correlation = sinh_integral((d + 1) | 1, arb(squared_rate).sqrt() * arb.pi())
    yield at_least(error, correlation, label="lower bound")
    yield at_most(error, sigmoid_l2_errors(d)[d], label="upper bound")
