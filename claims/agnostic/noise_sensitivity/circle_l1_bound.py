"""On the circle, a Boolean function that often changes is far from trigonometric polynomials.

Take the k + 1 Chebyshev points of an arc of length δ, and their alternating sum S with the weights
1, 2, ..., 2, 1. S nearly kills a polynomial of low degree. If B differs at the two ends of the arc
then S(B) is 2 modulo 4, so |S(B − p)| ≥ 1. The weights total 2k; integrate over all arcs.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal
from harness.gaussian import ArcFunction, best_circle_approximation

claim = Claim(
    "circle-l1-bound",
    statement=r"Let $B$ take values $\pm 1$ on the circle, with $P_B(\delta)$ the probability that "
    r"$B(\theta) \ne B(\theta + \delta)$. If $p$ has trigonometric degree at most $d \ge 1$, then "
    r"$\|B - p\|_1 \ge P_B(\delta) / (2k)$ for every integer $k \ge 3 + \ln d$ and every "
    r"$0 \le \delta \le k / (2d)$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Proposition 3.7",
    uses=["chebyshev-top-coefficient"],
    unchecked="Every measurable function and every degree. The checks take unions of arcs, up to "
    "degree 12, each against its certified least error over all polynomials.",
)

TURNS = st.integers(0, 999).map(lambda n: Fraction(n, 1000))
ARC_ENDS = st.sets(TURNS, min_size=2, max_size=8).filter(lambda ends: len(ends) % 2 == 0)
HALF_CIRCLE = {0, Fraction(1, 2)}


@claim.for_each(k=range(1, 11))
@claim.mutant("the ends have full weight", end=2)
def sum_detects_a_change_modulo_four(k: int, end: int = 1) -> Relation:
    """Over all sign patterns, S(B) is 2 modulo 4 if the ends differ, and 0 if they agree."""
    weights = [(-1) ** m * (end if m in (0, k) else 2) for m in range(k + 1)]
    outcomes = {
        (signs[0] != signs[-1], sum(w * s for w, s in zip(weights, signs, strict=True)) % 4)
        for signs in product((1, -1), repeat=k + 1)
    }
    return equal(outcomes, {(True, 2), (False, 0)})


@claim.for_all(ends=ARC_ENDS, d=st.integers(1, 12), share=st.fractions(0, 1, max_denominator=100))
@claim.budget(cases=60)
@claim.example(ends={0, Fraction(1, 1000)}, d=1, share=1)
@claim.example(ends={Fraction(j, 8) for j in range(8)}, d=4, share=1)
@claim.mutant("no factor 1/(2k)", divided=False, at={"ends": HALF_CIRCLE, "d": 1, "share": 1})
@claim.mutant("no limit on the angle", reach=12, at={"ends": HALF_CIRCLE, "d": 11, "share": 1})
def best_error_exceeds_the_bound(
    ends: set[Fraction], d: int, share: Fraction, divided: bool = True, reach: int = 1
) -> Relation:
    """For unions of arcs, at any share of the allowed angle, against the optimum."""
    B, k = ArcFunction.alternating(ends), math.ceil(3 + math.log(d))
    turns = reach * share * Fraction(k, 2 * d) / Fraction(710, 113)  # just over 2π
    bound = B.sensitivity(turns=turns) / (2 * k if divided else 1)
    return at_least(best_circle_approximation(B, d, tolerance=1e-2).enclosure, bound)


@claim.for_each(d=[1, 2, 3, 6])
@claim.mutant("the parity of the degree is ignored", least_odd=lambda d: d + 2)
def half_circle_has_error_of_order_one_over_d(
    d: int, least_odd: Callable[[int], int] = lambda d: d + 1 + d % 2
) -> Relation:
    """sign(sin θ) has error 1/N, with N the least odd number above d: the order 1/d is right."""
    best = best_circle_approximation(ArcFunction.square_wave(1), d)
    return equal(best.enclosure, Fraction(1, least_odd(d)), atol=1e-7)
