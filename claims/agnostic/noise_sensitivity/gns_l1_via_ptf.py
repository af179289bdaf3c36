"""A function much more sensitive than any threshold function of degree d is far from degree d.

Noise changes f only if it changes sign(p − t), or if f differs from sign(p − t) at one of the two
ends. So G_f ≤ 2·Pr[f ≠ sign(p − t)] + dδ/π, by Kane's bound. Now draw t uniformly from [−1, 1].
The chance that f ≠ sign(p − t) at a point is then at most half of the error |f − p| there.
"""

from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least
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
    r"$E|f - p| \ge G_f(\delta) - d \delta / \pi$ for every $0 \le \delta \le \pi$. The same "
    r"holds on the circle. The constants are ours, and $d = 0$ can give equality.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.5",
    uses=["kane-ptf-sensitivity"],
    unchecked="Every measurable function in every dimension. The checks take step functions on the "
    "line and the circle, each against its certified least error. For many of them the bound is "
    "negative, and says nothing.",
)

# The left side is twice the chance that f ≠ sign(p − t).
claim.states(
    "1 - f clip(p, -1, 1) <= abs(f - p)",
    given=["f^2 = 1"],
    name="a_random_threshold_errs_rarely",
    mutants={"one percent tighter": "1 - f clip(p, -1, 1) <= 0.99 abs(f - p)"},
)

# The bound is positive only if f changes sign more often than degree d can: many edges, small d.
# It also needs δ < π/d, so half of the angles are small.
SHARES = st.builds(Fraction, st.integers(1, 100), st.sampled_from([1000, 100]))  # of the angle π
POINTS = st.integers(-200, 200).map(lambda n: Fraction(n, 100))
TURNS = st.integers(0, 999).map(lambda n: Fraction(n, 1000))
ARC_ENDS = st.sets(TURNS, min_size=2, max_size=20).filter(lambda ends: len(ends) % 2 == 0)
WAVE = {Fraction(j, 20) for j in range(20)}  # sign(sin 10θ)
OPPOSITE_SIGNS = {"edges": {0}, "d": 0, "share": 1}  # equality
SHORT_ARC = {"ends": {0, Fraction(1, 10)}, "d": 0, "share": 1}  # equality


@claim.for_all(edges=st.sets(POINTS, min_size=1, max_size=6), d=st.integers(0, 4), share=SHARES)
@claim.budget(cases=60)
@claim.example(**OPPOSITE_SIGNS)
@claim.example(edges={Fraction(j, 2) for j in range(-3, 4)}, d=1, share=Fraction(1, 7))
@claim.mutant(
    "no allowance for sign p",
    {"- ball(d * share)": ""},
    over={"edges": st.just({0})},
    at={"edges": {0}, "d": 3, "share": 1},
)
@claim.mutant(
    "one percent stronger",
    {"bound = G": "bound = 1.01 * G"},
    over={"edges": st.just({0}), "d": st.just(0)},
    at=OPPOSITE_SIGNS,
)
def holds_on_the_line(edges: set[Fraction], d: int, share: Fraction) -> Relation:
    """For ±1 step functions of a Gaussian, against the optimum."""
    f = StepFunction.alternating(edges)
    G = ball_noise_sensitivity(f, angle=arb.pi() * ball(share))
    bound = G - ball(d * share)
    return at_least(best_approximation(f, d).enclosure, bound, atol=1e-12)


@claim.for_all(ends=ARC_ENDS, d=st.integers(0, 4), share=SHARES)
@claim.budget(cases=60)
@claim.example(**SHORT_ARC)
@claim.example(ends=WAVE, d=1, share=Fraction(1, 10))
@claim.mutant(
    "one percent stronger",
    {"B.sensitivity": "1.01 * B.sensitivity"},
    over={"d": st.just(0)},
    at=SHORT_ARC,
)
@claim.mutant(
    "0.6d for d",
    {"d * share": "0.6 * d * share"},
    over={"ends": st.just(WAVE), "d": st.just(10), "share": st.just(Fraction(1, 10))},
)
def holds_on_the_circle(ends: set[Fraction], d: int, share: Fraction) -> Relation:
    """For unions of arcs, against the optimum. At d = 0 a short arc gives equality."""
    B = ArcFunction.alternating(ends)
    bound = B.sensitivity(turns=share / 2) - d * share
    best = best_circle_approximation(B, d, tolerance=1e-2 if d else 1e-9)
    return at_least(best.enclosure, bound, atol=1e-8)
