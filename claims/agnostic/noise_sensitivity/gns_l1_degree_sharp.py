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

from harness import Claim, Relation, at_least, equal, rationals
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

SHARES = st.integers(1, 99).map(lambda n: Fraction(n, 100))  # of the largest angle, π/d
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
@claim.mutant("one degree more", beyond=1, at={"d": 1, "share": Fraction(1, 3)})
@claim.mutant("the weights total s", total=1, at={"d": 1, "share": Fraction(1, 3)})
def interpolation_reproduces_the_difference(
    d: int, share: Fraction, beyond: int = 0, total: int = 2
) -> Iterator[Relation]:
    """Σ v_j·e^{inθ_j} = e^{int} − e^{−int} for every n up to d, and Σ|v_j| = 2s."""
    t = arb.pi() * ball(share) / (2 * d)
    nodes = [arb.pi() * (2 * j + 1) / (2 * d) for j in range(2 * d)]
    v = [
        (-1) ** j * (d * t).cos() * t.sin() / (d * (t.cos() - nodes[j].cos())) for j in range(2 * d)
    ]
    for n in range(d + beyond + 1):
        value = sum(weight * acb(0, n * node).exp() for weight, node in zip(v, nodes, strict=True))
        yield equal(value, acb(0, 2 * (n * t).sin()), atol=1e-30)
    yield equal(sum(map(abs, v)), total * (d * t).sin(), atol=1e-30)


@claim.for_all(ends=ARC_ENDS, d=st.integers(1, 12), share=SHARES)
@claim.budget(cases=60)
@claim.example(**THIN_ARC)
@claim.example(ends={Fraction(j, 8) for j in range(8)}, d=4, share=Fraction(1, 3))
@claim.mutant("five percent stronger", gain=Fraction(21, 20), at=THIN_ARC)
def holds_on_the_circle(
    ends: set[Fraction], d: int, share: Fraction, gain: Fraction | int = 1
) -> Relation:
    """For unions of arcs against the optimum. A thin arc comes within 4% of equality."""
    B = ArcFunction.alternating(ends)
    bound = factor(share) * ball(gain * B.sensitivity(turns=share / (2 * d)))
    return at_least(best_circle_approximation(B, d, tolerance=1e-2).enclosure, bound)


@claim.for_all(
    edges=st.sets(rationals(-3, 3), min_size=1, max_size=5), d=st.integers(1, 12), share=SHARES
)
@claim.budget(cases=60)
@claim.example(**THIN_SLAB)
@claim.mutant("twice as strong", gain=2, at=THIN_SLAB)
@claim.mutant(
    "no limit on the angle",
    over={"d": st.just(4), "share": st.integers(1, 4)},
    at={"edges": {0}, "d": 4, "share": 4},
)
def holds_on_the_line(edges: set[Fraction], d: int, share: Fraction, gain: int = 1) -> Relation:
    """For ±1 step functions of a Gaussian, against the optimum."""
    f = StepFunction.alternating(edges)
    bound = gain * factor(share) * ball_noise_sensitivity(f, angle=arb.pi() * ball(share) / d)
    return at_least(best_approximation(f, d).enclosure, bound)


@claim.for_each(length=[Fraction(1, 100), Fraction(1, 3)])
@claim.mutant("a shift shorter than the arc", shift=Fraction(1, 4))
def tight_at_degree_zero(length: Fraction, shift: Fraction = Fraction(1, 2)) -> Relation:
    """At d = 0 the factor is 1, and an arc shorter than the shift meets the bound exactly."""
    B = ArcFunction.alternating([0, length])
    return equal(best_circle_approximation(B, 0).enclosure, B.sensitivity(turns=shift), atol=1e-7)
