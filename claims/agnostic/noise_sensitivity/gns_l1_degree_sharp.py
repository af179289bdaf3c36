"""Noise sensitivity bounds the L1 error from below, with no logarithm lost.

Put t = δ/2. Interpolation at the zeros θ_j of cos dθ writes p(t) − p(−t) = Σ v_j·p(θ_j) for every
trigonometric p of degree d, with Σ|v_j| = 2s. So Lg = g(· + t) − g(· − t) − Σ v_j·g(· + θ_j) kills
p and has norm at most 2 + 2s in L1, while |LB| ≥ 2 − 2s wherever B(θ + t) ≠ B(θ − t). Averaging
over the circles y cos θ + z sin θ carries the bound to Gaussian space.
"""

from collections.abc import Iterator
from fractions import Fraction

from flint import acb, arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal
from harness.gaussian import (
    ArcFunction,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    best_circle_approximation,
)
from harness.gaussian.balls import ball

claim = Claim(
    "gns-l1-degree-sharp",
    statement=r"Our sharpening. Let $f$ take values $\pm 1$, let $p$ have degree at most $d$, let "
    r"$0 \le \delta \le \pi / \max(d, 1)$ and put $s = \sin(d \delta / 2)$. Then "
    r"$E|f - p| \ge \frac{1 - s}{1 + s} G_f(\delta)$, where $G_f(\delta)$ is the noise sensitivity "
    r"at correlation $\cos \delta$. In particular $E|f - p| \ge G_f(\pi / (3d)) / 3$. The same "
    r"holds on the circle.",
    source="A sharpening of Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.5",
    unchecked="Every measurable function in every dimension. The checks take step functions on the "
    "line and the circle, up to degree 12, each against its certified least error.",
)

# With t = δ/2, the numerator of every v_j has one sign, so the v_j alternate.
claim.states(
    "cos(d t) sin(t) >= 0",
    given=["d >= 1", "0 <= t <= pi/(2d)"],
    name="weights_alternate_in_sign",
    mutants={
        "angles one percent longer": "cos(d t) sin(t) >= 0 for d >= 1, 0 <= t <= 1.01 pi/(2d)"
    },
)
# Here a and b are the values of B at θ ± t, and v = Σ v_j·B(θ + θ_j).
claim.states(
    "abs(a - b - v) >= 2 - 2s",
    given=["a^2 = 1", "b = -a", "abs(v) <= 2s"],
    name="operator_detects_a_change",
    mutants={"1.99 s for 2s": "abs(a - b - v) >= 2 - 1.99 s"},
)
claim.states(
    "(1 - sin(d delta/2))/(1 + sin(d delta/2)) >= 1/3",
    given=["d >= 1", "0 <= delta <= pi/(3d)"],
    name="factor_is_at_least_one_third",
    mutants={"0.334 for 1/3": "(1 - sin(d delta/2))/(1 + sin(d delta/2)) >= 0.334"},
)
# An angle δ ≤ k/(2d) is m = ⌈3k/2π⌉ steps of at most π/(3d), so the error is at least G(δ)/(3m).
claim.states(
    "3m <= 2k",
    given=["k, m integer", "k >= 3", "m < 3k/(2 pi) + 1"],
    name="implies_the_bound_with_a_logarithm",
    mutants={"strictly": "3m < 2k"},
)

SHARES = st.integers(1, 99).map(lambda n: Fraction(n, 100))  # of the largest angle, π/d
POINTS = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
TURNS = st.integers(0, 999).map(lambda n: Fraction(n, 1000))
ARC_ENDS = st.sets(TURNS, min_size=2, max_size=8).filter(lambda ends: len(ends) % 2 == 0)
THIN_ARC = {"ends": {0, Fraction(1, 1000)}, "d": 1, "share": Fraction(1, 100)}
THIN_SLAB = {"edges": {Fraction(-1, 100), Fraction(1, 100)}, "d": 1, "share": Fraction(6, 100)}


def factor(share: Fraction) -> arb:
    """(1 − s)/(1 + s) at the angle δ = share·π/d."""
    s = (ball(share) / 2).sin_pi()
    return (1 - s) / (1 + s)


@claim.for_all(d=st.integers(1, 12), share=SHARES)
@claim.budget(cases=60)
@claim.mutant("one degree more", {"d + 1": "d + 2"})
@claim.mutant("the weights total s", {"2 * (d * t).sin()": "(d * t).sin()"})
def interpolation_reproduces_the_difference(d: int, share: Fraction) -> Iterator[Relation]:
    """For d ≤ 12, Σ v_j·e^{inθ_j} = e^{int} − e^{−int} at every n up to d, and Σ|v_j| = 2s."""
    t = arb.pi() * ball(share) / (2 * d)
    nodes = [arb.pi() * (2 * j + 1) / (2 * d) for j in range(2 * d)]
    v = [
        (-1) ** j * (d * t).cos() * t.sin() / (d * (t.cos() - nodes[j].cos())) for j in range(2 * d)
    ]
    for n in range(d + 1):
        value = sum(weight * acb(0, n * node).exp() for weight, node in zip(v, nodes, strict=True))
        yield equal(value, acb(0, 2 * (n * t).sin()), atol=1e-30)
    yield equal(sum(map(abs, v)), 2 * (d * t).sin(), atol=1e-30)


@claim.for_all(ends=ARC_ENDS, d=st.integers(1, 12), share=SHARES)
@claim.budget(cases=60)
@claim.example(**THIN_ARC)
@claim.example(ends={Fraction(j, 8) for j in range(8)}, d=4, share=Fraction(1, 3))
@claim.mutant(
    "five percent stronger",
    {"factor": "1.05 * factor"},
    over={"ends": st.just(THIN_ARC["ends"]), "d": st.just(1)},
    at=THIN_ARC,
)
def holds_on_the_circle(ends: set[Fraction], d: int, share: Fraction) -> Relation:
    """For unions of arcs against the optimum. A thin arc comes within 4% of equality."""
    B = ArcFunction.alternating(ends)
    bound = factor(share) * ball(B.sensitivity(turns=share / (2 * d)))
    return at_least(best_circle_approximation(B, d, tolerance=1e-2).enclosure, bound)


@claim.for_all(edges=st.sets(POINTS, min_size=1, max_size=5), d=st.integers(1, 12), share=SHARES)
@claim.budget(cases=60)
@claim.example(**THIN_SLAB)
@claim.mutant(
    "thirty percent stronger",
    {"factor": "1.3 * factor"},
    over={"edges": st.just(THIN_SLAB["edges"]), "d": st.just(1)},
    at=THIN_SLAB,
)
@claim.mutant(
    "no limit on the angle",
    over={"edges": st.just({0}), "d": st.just(4), "share": st.integers(1, 4)},
)
def holds_on_the_line(edges: set[Fraction], d: int, share: Fraction) -> Relation:
    """For ±1 step functions of a Gaussian, against the optimum. A thin slab is 21% off."""
    f = StepFunction.alternating(edges)
    bound = factor(share) * ball_noise_sensitivity(f, angle=arb.pi() * ball(share) / d)
    return at_least(best_approximation(f, d).enclosure, bound)


@claim.for_each(length=[Fraction(1, 100), Fraction(1, 3)])
@claim.mutant("a shift just shorter than the arc", {"turns=length": "turns=0.99 * length"})
def tight_at_degree_zero(length: Fraction) -> Relation:
    """At d = 0 the factor is 1, and an arc no longer than the shift meets the bound exactly."""
    B = ArcFunction.alternating([0, length])
    return equal(best_circle_approximation(B, 0).enclosure, B.sensitivity(turns=length), atol=1e-7)
