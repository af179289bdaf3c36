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
    unchecked="""The Cramér-Indritz bound, which is sampled for n ≤ 60 and proved for n = 1 and 3.
    That this degree also suffices rests on the decay of the Hermite coefficients, which we take
    from Fact 5.3.""",
)

claim.states(
    "exp(-x^2/2) normpdf(x) = normpdf(sqrt(2) x)",
    name="damping_rescales_the_gaussian",
    mutants={"2x for √2·x": "exp(-x^2/2) normpdf(x) = normpdf(2x)"},
)
claim.states(
    "max(abs(sqrt(2) x), abs(2x^3 - 3x)/sqrt(3)) exp(-x^2/2) <= 1",
    name="witness_is_bounded_at_degrees_one_and_three",
    mutants={"0.85 for 1": "max(abs(sqrt(2) x), abs(2x^3 - 3x)/sqrt(3)) exp(-x^2/2) <= 0.85"},
)
# The steps from the integral to the bound are proved, at every rate, in `sigmoid-hermite-decay`.
# The left side here bounds ln(1/E_1), so the error ε needs n ≥ ln²(1/ε)/5.6².
claim.states(
    "log(n)/4 + pi sqrt(2n + 2) - log(2) <= 5.6 sqrt(n)",
    given=["n >= 1"],
    name="degree_is_a_squared_logarithm",
    mutants={"5.58 for 5.6": "log(n)/4 + pi sqrt(2n + 2) - log(2) <= 5.58 sqrt(n)"},
)

LEAST_CONSTANT = 60  # as computed; the proof gives 2


def witness(x: ArrayLike, n: int) -> NDArray[np.float64]:
    """g(x) = h_n(√2·x)·e^{−x²/2}."""
    return hermite_values(np.multiply(math.sqrt(2), x), n, weight=np.exp(-np.square(x) / 2))[n]


@claim.for_each(n=[1, 3, 5, 9])
@claim.mutant("h_n(x) for h_n(√2·x)", {"sympy.sqrt(2) * x": "x"})
def witness_kills_lower_degrees(n: int) -> Relation:
    """For n = 1, 3, 5 and 9, E[g·x^j] = 0 if j < n. The damping gives x the variance ½."""
    y = sympy.Symbol("y")
    x = y / sympy.sqrt(2)
    h = symbolic_hermite([n], [sympy.sqrt(2) * x])
    return equal([symbolic_expectation(h * x**j, [y]) for j in range(n)], [0] * n)


@claim.for_all(n=integers(0, 60), x=reals(-12, 12))
@claim.mutant(
    "e^{−0.49x²} suffices", {"abs(": "np.exp(x * x / 100) * abs("}, at={"n": 60, "x": 10.7}
)
def witness_is_bounded(n: int, x: float) -> Relation:
    """|g| ≤ 1 for n ≤ 60, with equality at n = 0 and x = 0."""
    return at_most(abs(witness(x, n)), 1)


@claim.for_each(n=[1, 3, 5, 11, 21])
@claim.mutant("π for √2·π", {"arb(2).sqrt() *": ""})
def correlation_is_the_integral(n: int) -> Relation:
    """At five n up to 21, |E[sg]| = (n!)^{−1/2}·∫₀^∞ ωⁿ·e^{−ω²/2}/sinh(√2·πω) dω, by quadrature."""
    direct = hermite_expansion(lambda x: expit(x) * witness(x, n), 0).coefficients[0]
    return equal(abs(direct), float(sinh_integral(n, arb(2).sqrt() * arb.pi())), atol=1e-15)


@claim.for_all(m=integers(0, 300))
@claim.mutant("the L2 rate e^{−π√(n+1)}", {"2 * n + 2": "n + 1"})
@claim.mutant("61 for 60", {"LEAST_CONSTANT": "61"}, at={"m": 0})
@claim.budget(cases=40)
def integral_exceeds_the_stated_bound(m: int) -> Relation:
    """For n = 2m+1 ≤ 601 the integral is at least 2n^{−1/4}·e^{−π√(2n+2)}, even with 60 for 2."""
    n, pi = arb(2 * m + 1), arb.pi()
    integral = sinh_integral(2 * m + 1, arb(2).sqrt() * pi)
    return at_least(integral * n.root(4) * (pi * (2 * n + 2).sqrt()).exp(), LEAST_CONSTANT)


@claim.for_each(d=[1, 2, 5, 15])
@claim.mutant("1.8 times the correlation", {"correlation =": "correlation = 1.8 *"})
def best_error_lies_between_the_bounds(d: int) -> Iterator[Relation]:
    """At d = 1, 2, 5 and 15, the certified L1 optimum is between |E[sg]| and the L2 error."""
    error = best_approximation("sigmoid(x)", d).enclosure
    correlation = sinh_integral((d + 1) | 1, arb(2).sqrt() * arb.pi())
    yield at_least(error, correlation, label="lower bound")
    yield at_most(error, sigmoid_l2_errors(d)[d], label="upper bound")
