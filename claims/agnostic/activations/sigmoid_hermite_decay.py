"""The sigmoid's Hermite coefficients fall like e^{−π√n}.

The sigmoid is s(x) = ½ + ∫₀^∞ sin(ωx)/sinh(πω) dω, and E[sin(ωx)·h_n] = ±ωⁿ·e^{−ω²/2}/√(n!) for odd
n. That factor concentrates at ω = √n, where 1/sinh(πω) is about 2e^{−π√n}. Jensen's inequality
turns this into the lower bound, and Laplace's method gives the constant of the upper one.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb, ctx
from scipy.special import expit

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.gaussian.expansion.activations import sigmoid_coefficient
from harness.gaussian.expansion.coefficients import hermite_expansion

claim = Claim(
    "sigmoid-hermite-decay",
    statement=r"""The Hermite coefficients of $s(x) = 1/(1 + e^{-x})$ are $c_0 = 1/2$ and $c_n = 0$
    for the other even $n$. For odd $n$ their signs alternate and, with our constants,
    $2 e^{-\pi\sqrt{n+1}} \le n^{1/4} |c_n| \le C e^{-\pi\sqrt{n}}$, where
    $C = (8\pi)^{1/4} e^{\pi^2/4}$. We have computed the upper bound, not proved it.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Fact 5.3",
    unchecked="""The integral formula, which is compared with quadrature for n ≤ 41. The upper bound
    is only computed, at some n ≤ 1,001.""",
)

claim.states(
    "sigmoid(-x) - 1/2 = -(sigmoid(x) - 1/2)",
    name="sigmoid_is_odd_about_one_half",
    mutants={"s itself is odd, so that c_0 vanishes too": "sigmoid(-x) = -sigmoid(x)"},
)
claim.states(
    "1/sinh(t) >= 2 exp(-t)",
    given=["t > 0"],
    name="kernel_exceeds_an_exponential",
    mutants={"2.01 for 2": "1/sinh(t) >= 2.01 exp(-t)"},
)
# The left side is the squared mass of ωⁿ·e^{−ω²/2}/√(n!) on ω > 0, for n = 2m + 1.
claim.states(
    "4^m factorial(m)^2/factorial(2m + 1) >= 1/sqrt(2m + 1)",
    given=["m in N"],
    name="weight_has_enough_mass",
    mutants={"one percent more": "4^m factorial(m)^2/factorial(2m + 1) >= 1.01/sqrt(2m + 1)"},
)
# Under that weight ω² has the mean s² = n + 1, so the right side has the mean e^{−rs}.
claim.states(
    "exp(-r omega) >= exp(-r s) (1 - r (omega^2 - s^2)/(2s))",
    given=["r, s > 0", "omega >= 0"],
    name="jensens_tangent",
    mutants={"2.1 for 2": "exp(-r omega) >= exp(-r s) (1 - r (omega^2 - s^2)/(2.1 s))"},
)

LEAST_CONSTANT = Fraction("17.5")  # as computed; the proof gives 2
LOST_BITS = 12  # to rounding, in a sum of some hundred terms


@claim.check
@claim.mutant("the odd coefficients are positive", {"equal(formula": "equal(abs(formula)"})
def integral_formula_gives_the_coefficients() -> Relation:
    """The integral over frequencies agrees with direct quadrature of E[s·h_n], for n ≤ 41."""
    formula = np.array([float(sigmoid_coefficient(n)) for n in range(42)])
    return equal(formula, hermite_expansion(expit, 41).coefficients, atol=1e-14)


@claim.for_each(n=[1, 3, 21, 101], bits=[24, 53])
@claim.mutant("the trapezoid rule has no error", {"rough.rad()": "0"})
def a_rough_ball_holds_the_coefficient(n: int, bits: int) -> Iterator[Relation]:
    """With few bits the rule has a long step and ends early. Its error terms make up for both."""
    with ctx.workprec(bits):
        rough = sigmoid_coefficient(n)
    fine = sigmoid_coefficient(n)
    yield at_most(abs(rough.mid() - fine), rough.rad(), label="inside")
    yield at_most(rough.rad(), abs(fine) * 2.0 ** (LOST_BITS - bits), label="radius")


@claim.for_all(m=integers(0, 500))
@claim.example(m=0)
@claim.example(m=500)
@claim.mutant("17.6 for 17.5", {"LEAST_CONSTANT": "17.6"})
@claim.mutant("seven percent below C", {"C =": "C = 0.93 *"})
@claim.budget(cases=40)
def odd_coefficients_decay_like_exp_of_a_root(m: int) -> Iterator[Relation]:
    """For n = 2m+1 ≤ 1,001 the sign is (−1)^m and both bounds hold, even with 17.5 for 2."""
    n, pi = arb(2 * m + 1), arb.pi()
    size = (-1) ** m * sigmoid_coefficient(2 * m + 1) * n.root(4)
    C = (8 * pi).root(4) * (pi**2 / 4).exp()
    yield at_least(size * (pi * (n + 1).sqrt()).exp(), LEAST_CONSTANT, label="lower bound")
    yield at_most(size * (pi * n.sqrt()).exp(), C, label="upper bound")
