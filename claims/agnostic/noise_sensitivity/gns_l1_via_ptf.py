"""A function much more sensitive than any threshold function of degree d is far from degree d.

Wherever f differs from sign p, the error |f − p| is at least 1. Noise changes f only if it changes
sign p or meets such a point at one of its two ends, so G_f ≤ 2·E|f − p| + G_{sign p}. Kane's bound
gives G_{sign p}(δ) ≤ dδ/π.
"""

from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, rationals
from harness.gaussian import (
    ArcFunction,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    best_circle_approximation,
)
from harness.gaussian.balls import ball

claim = Claim(
    "gns-l1-via-ptf",
    statement=r"Let $f$ take values $\pm 1$, with noise sensitivity $G_f(\delta)$ at correlation "
    r"$\cos \delta$. If $p$ has degree at most $d$, then "
    r"$E|f - p| \ge (G_f(\delta) - d \delta / \pi) / 2$ for every $0 \le \delta \le \pi$. The same "
    r"holds on the circle. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.5",
    uses=["kane-ptf-sensitivity"],
    unchecked="Every measurable function in every dimension. The checks take step functions on the "
    "line and the circle, each against its certified least error. For many of them the bound is "
    "negative, and says nothing.",
)

# The bound is positive only if f changes sign more often than degree d can: many edges, small d.
# It also needs δ < π/d, so half of the angles are small.
SHARES = st.builds(Fraction, st.integers(1, 100), st.sampled_from([1000, 100]))  # of the angle π
TURNS = st.integers(0, 999).map(lambda n: Fraction(n, 1000))
ARC_ENDS = st.sets(TURNS, min_size=2, max_size=20).filter(lambda ends: len(ends) % 2 == 0)
WAVE = {Fraction(j, 20) for j in range(20)}  # sign(sin 10θ)


@claim.for_all(
    edges=st.sets(rationals(-2, 2), min_size=1, max_size=6), d=st.integers(0, 4), share=SHARES
)
@claim.budget(cases=60)
@claim.example(edges={Fraction(j, 2) for j in range(-3, 4)}, d=1, share=Fraction(1, 7))
@claim.mutant("no allowance for sign p", allowance=0, at={"edges": {0}, "d": 3, "share": 1})
def holds_on_the_line(
    edges: set[Fraction], d: int, share: Fraction, allowance: int = 1
) -> Relation:
    """For ±1 step functions of a Gaussian, against the optimum."""
    f = StepFunction.alternating(edges)
    sensitivity = ball_noise_sensitivity(f, angle=arb.pi() * ball(share))
    bound = (sensitivity - ball(allowance * d * share)) / 2
    return at_least(best_approximation(f, d).enclosure, bound)


@claim.for_all(ends=ARC_ENDS, d=st.integers(0, 4), share=SHARES)
@claim.budget(cases=60)
@claim.example(ends=WAVE, d=1, share=Fraction(1, 10))
@claim.mutant(
    "the square root of the degree",
    power=0.5,
    over={"d": st.integers(0, 10)},
    at={"ends": WAVE, "d": 10, "share": Fraction(1, 10)},
)
def holds_on_the_circle(ends: set[Fraction], d: int, share: Fraction, power: float = 1) -> Relation:
    """For unions of arcs, against the optimum."""
    B = ArcFunction.alternating(ends)
    bound = (ball(B.sensitivity(turns=share / 2)) - arb(d) ** power * ball(share)) / 2
    return at_least(best_circle_approximation(B, d, tolerance=1e-2).enclosure, bound)
