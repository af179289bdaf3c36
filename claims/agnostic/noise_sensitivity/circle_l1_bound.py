"""On the circle, a Boolean function that often changes is far from trigonometric polynomials.

Take the k + 1 Chebyshev points of an arc of length δ, and their alternating sum S with the weights
1, 2, ..., 2, 1. S nearly kills a polynomial of low degree. If B differs at the two ends of the arc
then S(B) is 2 modulo 4, so |S(B − p)| ≥ 1. The weights total 2k; integrate over all arcs.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal
from harness.gaussian import ArcFunction, TrigPolynomial, best_circle_approximation
from harness.gaussian.approximation.discretized.circle import hidden_error
from harness.gaussian.circle_certificate import bracket_circle_error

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
CLOSEST = {"ends": HALF_CIRCLE, "d": 1, "turns": Fraction(238, 1000)}  # δ just below 3/2


@claim.for_each(k=range(1, 11))
@claim.mutant("the ends have full weight", {"1 if m in (0, k) else 2": "2"})
def sum_detects_a_change_modulo_four(k: int) -> Relation:
    """For k ≤ 10 and all signs, S(B) is 2 modulo 4 if the ends differ, and 0 if they agree."""
    weights = [(-1) ** m * (1 if m in (0, k) else 2) for m in range(k + 1)]
    outcomes = {
        (signs[0] != signs[-1], sum(w * s for w, s in zip(weights, signs, strict=True)) % 4)
        for signs in product((1, -1), repeat=k + 1)
    }
    return equal(outcomes, {(True, 2), (False, 0)})


@claim.for_all(ends=ARC_ENDS, d=st.integers(1, 12), turns=TURNS.map(lambda turns: turns / 2))
@claim.budget(cases=60)
@claim.example(**CLOSEST)
@claim.example(ends={0, Fraction(1, 1000)}, d=1, turns=Fraction(1, 5))
@claim.example(ends={Fraction(j, 8) for j in range(8)}, d=4, turns=Fraction(99, 1000))
@claim.mutant(
    "4.3 times as strong",
    {"(2 * k)": "(2 * k / 4.3)"},
    over={"ends": st.just(HALF_CIRCLE), "d": st.just(1)},
    at=CLOSEST,
)
@claim.mutant(
    "no limit on the angle",
    {"2 * d * delta": "0"},
    over={"ends": st.just(HALF_CIRCLE), "d": st.just(11)},
    at={"ends": HALF_CIRCLE, "d": 11, "turns": Fraction(499, 1000)},
)
def best_error_exceeds_the_bound(ends: set[Fraction], d: int, turns: Fraction) -> Relation:
    """For unions of arcs, at any angle and the least k that allows it, against the optimum."""
    B, delta = ArcFunction.alternating(ends), 2 * math.pi * turns
    k = math.ceil(max(3 + math.log(d), 2 * d * delta))
    bound = B.sensitivity(turns=turns) / (2 * k)
    return at_least(best_circle_approximation(B, d, tolerance=1e-2).enclosure, bound)


@claim.for_each(d=[1, 2, 3, 6])
@claim.mutant("the parity of the degree is ignored", {"(d + 1) | 1": "d + 2"})
def half_circle_has_error_of_order_one_over_d(d: int) -> Relation:
    """At d = 1, 2, 3 and 6, sign(sin θ) has error 1/N, with N the least odd number above d."""
    best = best_circle_approximation(ArcFunction.square_wave(1), d)
    return equal(best.enclosure, Fraction(1, (d + 1) | 1), atol=1e-7)


@claim.for_each(d=[0, 1, 4])
@claim.mutant(
    "the witness's low frequencies cost half as much", {"2 * abs(f(theta))": "abs(f(theta))"}
)
def poor_inputs_only_widen_the_bracket(d: int) -> Iterator[Relation]:
    """The certificate behind these optima, for a spoiled p and g, against sums over a fine grid."""
    f = ArcFunction([Fraction(1, 10), Fraction(3, 10), Fraction(3, 4)], [2, -1, Fraction(1, 2)])
    best = best_circle_approximation(f, d, tolerance=1e-5)
    yield equal(best.lower, best.upper, rtol=1e-5, label="good inputs")

    p = TrigPolynomial(best.polynomial.cosines + 0.1, 0.9 * best.polynomial.sines)
    edges = np.arange(1, 500) / 500
    g = ArcFunction(edges, 0.99 * best.witness(2 * np.pi * (edges + 0.001)) + 0.005)
    bracket = bracket_circle_error(f, p, g)

    theta = 2 * np.pi * (np.arange(20_000) + 0.5) / 20_000
    low = abs(np.fft.fft(g(theta), norm="forward")[np.arange(-d, d + 1)]).sum()
    lower = (f(theta) * g(theta)).mean() - 2 * abs(f(theta)).mean() * low
    yield equal(bracket.lower, lower, atol=1e-6, label="E[fg] − 2‖f‖₁·Σ|ĝ(n)|")
    yield equal(bracket.upper, abs(f(theta) - p(theta)).mean(), atol=1e-6, label="‖f − p‖₁")
    yield at_most([bracket.lower, best.upper], [best.lower, bracket.upper], label="wider")


@claim.for_each(n=[1, 2, 3])
@claim.mutant("it is one at frequency n too", {"np.zeros(n)": "np.zeros(n + 1)"})
def a_square_wave_is_its_own_witness(n: int) -> Iterator[Relation]:
    """Below its frequency n, sign(sin nθ) has error exactly 1. The bracket rounds outward from it."""
    f, zero = ArcFunction.square_wave(n), TrigPolynomial(np.zeros(n), np.zeros(n))
    bracket, error = bracket_circle_error(f, zero, f), 1
    lower, upper = Fraction(bracket.lower), Fraction(bracket.upper)
    yield at_most([lower, error], [error, upper], label="inside")
    yield at_most(upper - lower, Fraction(1, 10**15), label="narrow")


@claim.for_each(cells=[6, 10])
@claim.mutant("the residual keeps its sign on each cell", {"- abs(r.mean(axis=1))": ""})
def a_cell_hides_the_error_that_cancels_on_it(cells: int) -> Relation:
    """The solver sees only |∫(f − p)| on a cell. Its estimate of the rest agrees with a fine grid."""
    f, p = ArcFunction.square_wave(1), TrigPolynomial(np.array([0.1, 0.3]), np.array([0, 1.5]))
    starts = np.arange(cells)[:, None]
    theta = 2 * np.pi * (starts + (np.arange(2000) + 0.5) / 2000) / cells
    r = f(theta) - p(theta)
    cancelled = (abs(r).mean(axis=1) - abs(r.mean(axis=1))) / cells
    return equal(
        hidden_error(f, p, (starts + np.linspace(0, 1, 200)) / cells), cancelled, atol=1e-6
    )


@claim.for_each(values=[(2, -1), (1, -2), (-1, -2)])
@claim.mutant("the largest value is the norm", {"abs(samples)": "samples"})
def the_sup_norm_sees_both_signs(values: tuple[int, int]) -> Relation:
    """The certificate admits a witness by ‖g‖∞ ≤ 1. That norm is the largest |g| on a grid."""
    g = ArcFunction(sorted(HALF_CIRCLE), values)
    samples = g(np.linspace(0, 2 * np.pi))
    return equal(g.sup_norm, abs(samples).max())
