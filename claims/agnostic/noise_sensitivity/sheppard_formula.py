"""Noise at an angle δ changes the sign of a Gaussian with probability δ/π.

The pair is y cos θ + z sin θ at two angles δ apart. On that circle the sign changes at two opposite
points, which by symmetry are uniform, and each falls between the two angles with chance δ/2π.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, mean_of, rationals, reals
from harness.gaussian import ArcFunction, StepFunction, ball_noise_sensitivity
from harness.gaussian.balls import ball

claim = Claim(
    "sheppard-formula",
    statement=r"Two standard Gaussians of correlation $\cos \delta$, for $0 \le \delta \le \pi$, "
    r"differ in sign with probability $\delta / \pi$. At the noise rate $\rho = 1 - \cos \delta$ "
    r"this is at least $\sqrt{2 \rho} / \pi$.",
    source="Sheppard (1899)",
    unchecked="Every angle: the checks take finitely many.",
)

SIGN = StepFunction.alternating([0])
SHARES = st.fractions(0, 1, max_denominator=1000)  # of the angle π


@claim.for_all(start=st.fractions(0, 1, max_denominator=100), share=SHARES)
@claim.mutant("only one change of sign", changes=1, at={"start": 0, "share": 1})
def holds_on_each_circle(start: Fraction, share: Fraction, changes: int = 2) -> Relation:
    """Any half circle differs from its turn by δ on exactly the share δ/π of the circle."""
    half = ArcFunction.alternating([start, start + Fraction(1, 2)])
    return equal(half.sensitivity(turns=Fraction(share, 2)), Fraction(changes * share, 2))


@claim.for_all(share=SHARES)
@claim.example(share=1)
@claim.mutant("only one change of sign", changes=1, at={"share": Fraction(1, 2)})
def matches_the_bivariate_integral(share: Fraction, changes: int = 2) -> Relation:
    """Owen's integral for the bivariate normal law, in Arb, gives δ/π."""
    sensitivity = ball_noise_sensitivity(SIGN, angle=arb.pi() * ball(share))
    return equal(sensitivity, Fraction(changes * share, 2), atol=1e-25)


@claim.for_all(rate=rationals(Fraction(1, 1000), 2, max_denominator=1000))
@claim.budget(cases=50)
@claim.mutant("the square root is an upper bound", compare=at_most, at={"rate": 1})
def exceeds_the_square_root_of_the_rate(
    rate: Fraction, compare: Callable[[arb, arb], Relation] = at_least
) -> Relation:
    """The familiar √(2ρ)/π is the limit for small rates, and falls short at every rate."""
    return compare(ball_noise_sensitivity(SIGN, rate=rate), ball(2 * rate).sqrt() / arb.pi())


@claim.for_all(delta=reals(0, np.pi))
@claim.budget(cases=20)
@claim.mutant("only one change of sign", changes=1, at={"delta": np.pi / 2})
def matches_sampled_pairs(delta: float, rng: np.random.Generator, changes: int = 2) -> Relation:
    """The frequency of a change among 100,000 correlated pairs is within 0.025 of δ/π."""
    y, z = rng.standard_normal((2, 100_000))
    changed = SIGN(y) != SIGN(y * np.cos(delta) + z * np.sin(delta))
    return equal(mean_of(changed, 0, 1), changes * delta / (2 * np.pi), atol=0.025)
