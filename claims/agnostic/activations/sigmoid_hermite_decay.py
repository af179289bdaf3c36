"""The sigmoid's Hermite coefficients fall like e^{−π√n}.

The sigmoid is s(x) = ½ + ∫₀^∞ sin(ωx)/sinh(πω) dω, and E[sin(ωx)·h_n] = ±ωⁿ·e^{−ω²/2}/√(n!) for odd
n. That factor concentrates at ω = √n, where 1/sinh(πω) is about 2e^{−π√n}. Jensen's inequality
turns this into the lower bound, and Laplace's method gives the constant of the upper one.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy
from flint import arb
from scipy.special import expit

from harness import Claim, Relation, at_least, at_most, equal, integers, reals
from harness.gaussian.balls import ball
from harness.gaussian.expansion.activations import sigmoid_coefficient
from harness.gaussian.expansion.coefficients import hermite_expansion

claim = Claim(
    "sigmoid-hermite-decay",
    statement=r"""The Hermite coefficients of $s(x) = 1/(1 + e^{-x})$ are $c_0 = 1/2$ and $c_n = 0$
    for the other even $n$. For odd $n$ their signs alternate and, with our constants,
    $2 e^{-\pi\sqrt{n+1}} \le n^{1/4} |c_n| \le C e^{-\pi\sqrt{n}}$, where
    $C = (8\pi)^{1/4} e^{\pi^2/4}$. We have computed the upper bound, not proved it.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Fact 5.3",
    unchecked="All n. The lower bound has a proof; the upper one is only computed, for n ≤ 1,001.",
)


@claim.check(x=reals(-10, 10))
@claim.mutant("s itself is odd, so that c_0 vanishes too", centre=0)
def sigmoid_is_odd_about_one_half(
    x: sympy.Symbol, centre: Fraction | int = Fraction(1, 2)
) -> Relation:
    """s − ½ is odd, which gives the even coefficients."""
    s = 1 / (1 + sympy.exp(-x)) - centre
    return equal(s.subs(x, -x), -s)


@claim.check
@claim.mutant("the odd coefficients are positive", signed=False)
def integral_formula_gives_the_coefficients(signed: bool = True) -> Relation:
    """The integral over frequencies agrees with direct quadrature of E[s·h_n], for n ≤ 41."""
    formula = np.array([float(sigmoid_coefficient(n)) for n in range(42)])
    direct = hermite_expansion(expit, 41).coefficients
    return equal(formula if signed else abs(formula), direct, atol=1e-14)


@claim.for_all(m=integers(0, 500))
@claim.example(m=0)
@claim.example(m=500)
@claim.mutant("decay like e^{−3√n}", rate=3)
@claim.mutant("ten percent below C", share=Fraction(9, 10))
@claim.budget(cases=40)
def odd_coefficients_decay_like_exp_of_a_root(
    m: int, rate: int | None = None, share: Fraction | int = 1
) -> Iterator[Relation]:
    """Both bounds hold at n = 2m+1, and the sign is (−1)^m."""
    n, pi = arb(2 * m + 1), arb.pi()
    size = (-1) ** m * sigmoid_coefficient(2 * m + 1) * n.root(4)
    limit = ball(share) * (8 * pi).root(4) * (pi**2 / 4).exp()
    yield at_least(size * ((rate or pi) * (n + 1).sqrt()).exp(), 2, label="lower bound")
    yield at_most(size * (pi * n.sqrt()).exp(), limit, label="upper bound")
