"""Polynomials of high degree approximate like band-limited functions.

Near the origin, a polynomial of degree d that matters in L^q of the Gaussian oscillates with
frequency up to σ = √(2d/q). So for a function that is singular only at 0, the best error approaches
A_σ, its L^q(dx) distance from the entire functions of exponential type σ, times φ(0)^{1/q}.

Sign and ReLU have transforms of modulus J/|ω|^r, with (J, r) = (2, 1) and (1, 2). In L2, A_σ is
the tail of the transform. In L1 it is J·K_r/σ^r, with Favard's constants K_1 = π/2 and K_2 = π²/8.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from harness import Claim, Relation, at_most, integers
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball_density, ball_sqrt
from harness.gaussian.expansion.activations import relu_l2_error, sign_l2_error

claim = Claim(
    "ganzburg-limit",
    statement=r"""Let $f$ be sign or ReLU, $q$ be 1 or 2, and $\sigma = \sqrt{2d/q}$. Let
    $A_\sigma$ be the distance in $L^q(dx)$ from $f$ to the entire functions of exponential type
    $\sigma$. At each degree $d \ge 1$ that we computed, the least Gaussian $L^q$ error of $f$ is
    $(2\pi)^{-1/(2q)} A_\sigma$ times a factor within $2/d$ of 1. This working form and its rate
    are ours, and we have not proved them.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Fact 5.1",
    unchecked="""The limit itself, other functions and other q. The rate is computed, up to degree
    41 in L1 (201 for sign) and 2,000 in L2. Favard's theorem is taken as known.""",
)

JUMP_AND_ORDER = {"sign": (2, 1), "relu": (1, 2)}


def predicted_error(f: str, q: int, d: int, stretch: Fraction | int = 1) -> arb:
    """φ(0)^{1/q}·A_σ, with σ² = 2d/q multiplied by `stretch`."""
    (jump, r), sigma = JUMP_AND_ORDER[f], ball_sqrt(stretch * Fraction(2 * d, q))
    if q == 1:
        favard = {1: arb.pi() / 2, 2: arb.pi() ** 2 / 8}[r]
        return ball_density(0) * jump * favard / sigma**r
    return jump * (ball_density(0) / (arb.pi() * (2 * r - 1) * sigma ** (2 * r - 1))).sqrt()


@claim.for_each(f=["sign", "relu"], d=[1, 2, 9, 10, 40, 41])
@claim.mutant("σ = √d", stretch=Fraction(1, 2))
@claim.mutant("σ = 2√d", stretch=2)
def l1_error_approaches_favards(f: str, d: int, stretch: Fraction | int = 1) -> Relation:
    """The certified L1 optimum is within 2/d of the prediction, relatively."""
    ratio = best_approximation(f"{f}(x)", d).enclosure / predicted_error(f, 1, d, stretch)
    return at_most(d * abs(ratio - 1), 2)


@claim.for_all(d=integers(1, 2000))
@claim.example(d=2000)
@claim.mutant("σ² one percent larger", stretch=Fraction(101, 100))
def l2_error_approaches_the_fourier_tail(d: int, stretch: Fraction | int = 1) -> Iterator[Relation]:
    """The tail of the Hermite weights is within 2/d of the prediction, relatively."""
    for f, error in (("sign", sign_l2_error(d)), ("relu", relu_l2_error(d))):
        yield at_most(d * abs(error / predicted_error(f, 2, d, stretch) - 1), 2, label=f)


@claim.for_all(m=integers(4, 100))
@claim.mutant("d + 1 for d + 2", shift=1)
@claim.budget(cases=20)
def shifted_degree_predicts_sign_to_three_digits(m: int, shift: int = 2) -> Relation:
    """For odd d ≥ 9, √(d+2) times the L1 error of sign is within 0.1% of the limit √π/2."""
    d = 2 * m + 1
    scaled = math.sqrt(d + shift) * best_approximation("sign(x)", d, certify=False).error
    return at_most(abs(scaled / (math.sqrt(math.pi) / 2) - 1), 0.001)
