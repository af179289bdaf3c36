"""Noise at an angle δ changes the sign of a Gaussian with probability δ/π.

The pair is y cos θ + z sin θ at two angles δ apart. On that circle the sign changes at two opposite
points, which by symmetry are uniform, and each falls between the two angles with chance δ/2π.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st
from scipy.stats import binomtest

from harness import Claim, Relation, equal, mean_of, reals
from harness.gaussian import ArcFunction, StepFunction, ball_noise_sensitivity, noise_sensitivity
from harness.gaussian.balls import ball

claim = Claim(
    "sheppard-formula",
    statement=r"Two standard Gaussians of correlation $\cos \delta$, for $0 \le \delta \le \pi$, "
    r"differ in sign with probability $\delta / \pi$. At the noise rate $\rho = 1 - \cos \delta$ "
    r"this is at least $\sqrt{2 \rho} / \pi$.",
    source="Sheppard (1899)",
    unchecked="The formula at every angle: its checks take finitely many.",
)

claim.states(
    "acos(1 - rho) >= sqrt(2 rho)",
    given=["0 <= rho <= 2"],
    name="angle_exceeds_the_square_root_of_the_rate",
    mutants={"one percent more": "acos(1 - rho) >= 1.01 sqrt(2 rho)"},
)

SIGN = StepFunction.alternating([0])
SHARES = st.integers(0, 1000).map(lambda n: Fraction(n, 1000))  # of the angle π
PAIRS = 100_000


@claim.for_all(start=SHARES, share=SHARES)
@claim.mutant("only one change of sign", {"), share)": "), share / 2)"})
def holds_on_each_circle(start: Fraction, share: Fraction) -> Relation:
    """Any half circle differs from its turn by δ on exactly the share δ/π of the circle."""
    half = ArcFunction.alternating([start, start + Fraction(1, 2)])
    return equal(half.sensitivity(turns=Fraction(share, 2)), share)


@claim.for_each(turns=[Fraction(1, 10), Fraction(-1, 4), Fraction(7, 5)])
@claim.mutant("the turn is twice as large", {"+ float(turns)": "+ 2 * float(turns)"})
def sensitivity_counts_the_points_that_change(turns: Fraction) -> Relation:
    """The edges and the turn are multiples of 1/100, so the middles of 100 equal arcs count exactly."""
    f = ArcFunction.alternating([Fraction(n, 100) for n in (3, 20, 55, 90)])
    middles = (np.arange(100) + 0.5) / 100
    changed = f(2 * np.pi * middles) != f(2 * np.pi * (middles + float(turns)))
    return equal(f.sensitivity(turns=turns), Fraction(int(changed.sum()), 100))


@claim.for_all(share=SHARES)
@claim.example(share=1)
@claim.mutant("the rate is half as large", {"1 - delta.cos()": "(1 - delta.cos()) / 2"})
def matches_the_bivariate_integral(share: Fraction) -> Iterator[Relation]:
    """Owen's integral for the bivariate normal law, in Arb, gives δ/π at the angle and its rate."""
    delta = arb.pi() * ball(share)
    yield equal(ball_noise_sensitivity(SIGN, angle=delta), share, atol=1e-25, label="angle")
    rate = float(1 - delta.cos())
    yield equal(ball_noise_sensitivity("sign(x)", rate=rate), share, atol=1e-12, label="rate")


@claim.for_all(delta=reals(0, np.pi))
@claim.example(delta=1.0)
@claim.example(delta=2.5)  # past π/2 the interval's lower side is the wider one
@claim.budget(cases=18)
@claim.mutant("3.5 for π", {"np.pi": "3.5"}, at={"delta": 3})
def matches_sampled_pairs(delta: float, rng: np.random.Generator) -> Iterator[Relation]:
    """Among 100,000 pairs the frequency of a change is within 0.025 of δ/π, and has its margin."""
    estimate = noise_sensitivity(np.sign, angle=delta, samples=PAIRS, rng=rng)
    changes = round(estimate.value * PAIRS)
    frequency = mean_of(np.arange(PAIRS) < changes, 0, 1)
    yield equal(frequency, delta / np.pi, atol=0.025, label="frequency")
    interval = np.array(binomtest(changes, PAIRS).proportion_ci(1 - 1e-6))
    yield equal(estimate.margin, abs(interval - estimate.value).max(), rtol=1e-6, label="margin")


@claim.for_each(share=[0, 1])
@claim.mutant("an angle one percent short", {"share * np.pi": "0.99 * share * np.pi"})
def no_pair_or_every_pair_changes(share: int, rng: np.random.Generator) -> Relation:
    """At δ = 0 and δ = π the frequency is exact, over more pairs than one batch holds."""
    estimate = noise_sensitivity(np.sign, angle=share * np.pi, samples=3 * PAIRS, rng=rng)
    return equal(estimate.value, share)
