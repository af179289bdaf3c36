"""Polynomials of high degree approximate like band-limited functions.

Near the origin, a polynomial of degree d that matters in L^q of the Gaussian oscillates with
frequency up to σ = √(2d/q). So for a function that is singular only at 0, the best error approaches
A_σ, its L^q(dx) distance from the entire functions of exponential type σ, times φ(0)^{1/q}.

Sign and ReLU have transforms of modulus J/|ω|^r, with (J, r) = (2, 1) and (1, 2). In L2, A_σ is
the tail of the transform. In L1 it is J·K_r/σ^r, with Favard's constants K_1 = π/2 and K_2 = π²/8.
"""

import math
from fractions import Fraction
from functools import reduce
from itertools import accumulate

from flint import arb

from harness import Claim, Relation, at_most, integers
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball_density, ball_sqrt
from harness.gaussian.expansion.activations import relu_weights, sign_weights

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


def predicted_error(f: str, q: int, sigma: arb) -> arb:
    """φ(0)^{1/q}·A_σ."""
    jump, r = JUMP_AND_ORDER[f]
    if q == 1:
        favard = {1: arb.pi() / 2, 2: arb.pi() ** 2 / 8}[r]
        return ball_density(0) * jump * favard / sigma**r
    return jump * (ball_density(0) / (arb.pi() * (2 * r - 1) * sigma ** (2 * r - 1))).sqrt()


@claim.for_each(f=["sign", "relu"], d=[1, 2, 9, 10, 40, 41])
@claim.mutant("σ² two percent smaller", {"2 * d": "1.96 * d"})
@claim.mutant("σ = 2√d", {"2 * d": "4 * d"})
def l1_error_approaches_favards(f: str, d: int) -> Relation:
    """At six degrees up to 41, the certified L1 optimum is within 2/d of the prediction."""
    ratio = best_approximation(f"{f}(x)", d).enclosure / predicted_error(f, 1, ball_sqrt(2 * d))
    return at_most(d * abs(ratio - 1), 2)


@claim.for_each({"f": "sign", "rate": Fraction(1, 4)}, {"f": "relu", "rate": Fraction("0.54")})
@claim.mutant("σ² a thousandth larger", {"ball_sqrt(d)": "ball_sqrt(1.001 * d)"})
@claim.mutant("a rate ten percent smaller", {"rate": "0.9 * rate"})
def l2_error_approaches_the_fourier_tail(f: str, rate: Fraction) -> Relation:
    """At every d up to 2,000 the L2 error is within rate/d of the prediction, relatively."""
    norm, weights = (1, sign_weights) if f == "sign" else (1 / 2, relu_weights)
    errors = [(norm - kept).sqrt() for kept in accumulate(weights(2000))]
    ratios = {d: errors[d] / predicted_error(f, 2, ball_sqrt(d)) for d in range(1, 2001)}
    return at_most(reduce(arb.max, (d * abs(ratio - 1) for d, ratio in ratios.items())), rate)


@claim.for_all(m=integers(4, 100))
@claim.mutant("d + 1.9 for d + 2", {"d + 2": "d + 1.9"})
@claim.budget(cases=20)
def shifted_degree_predicts_sign_to_three_digits(m: int) -> Relation:
    """For odd d from 9 to 201, √(d+2) times the L1 error of sign is within 0.1% of √π/2."""
    d = 2 * m + 1
    scaled = math.sqrt(d + 2) * best_approximation("sign(x)", d, certify=False).error
    return at_most(abs(scaled / (math.sqrt(math.pi) / 2) - 1), 0.001)
