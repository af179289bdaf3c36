"""A Boolean function that is sensitive to noise is far in L1 from every polynomial of low degree.

For independent Gaussians y and z, every point of the circle x(θ) = y cos θ + z sin θ is a standard
Gaussian, and points at an angle δ have correlation cos δ. On that circle a polynomial of degree d
is a trigonometric polynomial of degree d. So the bound for the circle applies; average over y, z.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal, reals
from harness.gaussian import (
    Intersection,
    SignProduct,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    best_grid_approximation,
)
from harness.gaussian.polynomials import symbolic_expectation, symbolic_hermite

claim = Claim(
    "noise-sensitivity-degree",
    statement=r"Let $f$ take values $\pm 1$, and let $G_f(\delta)$ be the probability that it "
    r"differs on two standard Gaussians of correlation $\cos \delta$. If $p$ has degree at most "
    r"$d \ge 1$, then $E|f - p| \ge G_f(\delta) / (2k)$ for every integer $k \ge 3 + \ln d$ and "
    r"every $0 \le \delta \le k / (2d)$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.5",
    uses=["circle-l1-bound"],
    unchecked="Every measurable function in every dimension. The checks take step functions in one "
    "and two variables, each against its certified least error over all polynomials.",
)

POINTS = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
ANGLES = st.integers(0, 314).map(lambda n: Fraction(n, 100))
THIN_SLAB = {"edges": {0, Fraction(1, 100)}, "d": 1, "delta": Fraction(3, 2)}
WIDE_ANGLE = {"edges": {0}, "d": 3, "delta": 3}  # k = 18


def least_k(d: int, delta: Fraction) -> int:
    """The least k that the theorem allows at this angle, which gives its strongest bound."""
    return max(math.ceil(3 + math.log(d)), math.ceil(2 * d * delta))


@claim.check(delta=reals(0, 3))
@claim.mutant("the angle is the noise rate", {"sympy.cos(delta) ** n": "(1 - delta) ** n"})
def circle_points_have_correlation_cos_delta(delta: sympy.Symbol) -> Iterator[Relation]:
    """For n = 1 to 4, E[h_n(x(0))·h_n(x(δ))] = cosⁿδ, as for Gaussians of correlation cos δ."""
    y, z = sympy.symbols("y z")
    turned = y * sympy.cos(delta) + z * sympy.sin(delta)
    for n in range(1, 5):
        pair = symbolic_hermite([n], [y]) * symbolic_hermite([n], [turned])
        yield equal(symbolic_expectation(pair, over=[y, z]), sympy.cos(delta) ** n)


@claim.for_each(index=[(1, 0), (1, 1), (0, 3), (2, 2)])
@claim.mutant("the degree is the largest single power", {"sum(index)": "max(index)"})
def degree_is_kept_on_each_circle(index: tuple[int, int]) -> Relation:
    """In w = e^{iθ}, four Hermite products of degree d ≤ 4 have the frequencies −d to d only."""
    w, y, z = sympy.Symbol("w"), sympy.symbols("y:2"), sympy.symbols("z:2")
    circle = [y[i] * (w + 1 / w) / 2 + z[i] * (w - 1 / w) / (2 * sympy.I) for i in range(2)]
    terms = symbolic_hermite(index, circle).as_ordered_terms()
    return equal(max(abs(term.as_coeff_exponent(w)[1]) for term in terms), sum(index))


@claim.for_all(edges=st.sets(POINTS, min_size=1, max_size=5), d=st.integers(1, 12), delta=ANGLES)
@claim.budget(cases=60)
@claim.example(**THIN_SLAB)
@claim.example(**WIDE_ANGLE)
@claim.mutant("G/2 for G/(2k)", {"(2 * k)": "2"}, over={"edges": st.just({0})}, at=WIDE_ANGLE)
@claim.mutant(
    "6.1 times as strong",
    {"(2 * k)": "(2 * k / 6.1)"},
    over={"edges": st.just(THIN_SLAB["edges"]), "d": st.just(1)},
    at=THIN_SLAB,
)
def best_error_exceeds_the_bound(edges: set[Fraction], d: int, delta: Fraction) -> Relation:
    """For ±1 steps, at any angle and the least k that allows it, against the optimum."""
    f, k = StepFunction.alternating(edges), least_k(d, delta)
    bound = ball_noise_sensitivity(f, angle=delta) / (2 * k)
    return at_least(best_approximation(f, d).enclosure, bound)


@claim.for_each(d=[1, 15, 255])
@claim.mutant("no limit on the angle", {"Fraction(k, 2 * d)": "math.pi"}, over={"d": [255]})
def holds_for_sign_at_high_degree(d: int) -> Relation:
    """At d = 255 the error of sign is below 1/(2k): only the small angle saves the bound."""
    sign, k = StepFunction.alternating([0]), math.ceil(3 + math.log(d))
    bound = ball_noise_sensitivity(sign, angle=Fraction(k, 2 * d)) / (2 * k)
    return at_least(best_approximation(sign, d, digits=6).enclosure, bound)


@claim.for_each(
    shape=[Intersection, SignProduct], d=[2, 4], delta=[Fraction(5, 8), Fraction(5, 4), 3]
)
@claim.mutant("13 times as strong", {"(2 * k)": "(2 * k / 13)"})
def holds_in_two_variables(
    shape: type[Intersection | SignProduct], d: int, delta: Fraction
) -> Relation:
    """For a quadrant and for sign(xy), at d = 2 and 4, against a certified bracket."""
    f, k = shape([0, 0]), least_k(d, delta)
    bound = ball_noise_sensitivity(f, angle=delta) / (2 * k)
    return at_least(best_grid_approximation(f, d, cells=24).enclosure, bound)
