"""A Boolean function that is sensitive to noise is far in L1 from every polynomial of low degree.

For independent Gaussians y and z, every point of the circle x(θ) = y cos θ + z sin θ is a standard
Gaussian, and points at an angle δ have correlation cos δ. On that circle a polynomial of degree d
is a trigonometric polynomial of degree d. So the bound for the circle applies; average over y, z.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_least, equal, rationals, reals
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


def least_k(d: int) -> int:
    return math.ceil(3 + math.log(d))


@claim.check(delta=reals(0, 3))
@claim.mutant("the angle is the noise rate", correlation=lambda delta: 1 - delta)
def circle_points_have_correlation_cos_delta(
    delta: sympy.Symbol, correlation: Callable[[sympy.Expr], sympy.Expr] = sympy.cos
) -> Iterator[Relation]:
    """E[h_n(x(0))·h_n(x(δ))] = cosⁿδ, as for standard Gaussians of correlation cos δ."""
    y, z = sympy.symbols("y z")
    turned = y * sympy.cos(delta) + z * sympy.sin(delta)
    for n in range(1, 5):
        pair = symbolic_hermite([n], [y]) * symbolic_hermite([n], [turned])
        yield equal(symbolic_expectation(pair, over=[y, z]), correlation(delta) ** n)


@claim.for_each(index=[(1, 0), (1, 1), (0, 3), (2, 2)])
@claim.mutant("the degree is the largest single power", degree=max)
def degree_is_kept_on_each_circle(
    index: tuple[int, int], degree: Callable[[tuple[int, int]], int] = sum
) -> Relation:
    """In w = e^{iθ}, a Hermite product of degree d along x(θ) has the frequencies −d to d only."""
    w, y, z = sympy.Symbol("w"), sympy.symbols("y:2"), sympy.symbols("z:2")
    circle = [y[i] * (w + 1 / w) / 2 + z[i] * (w - 1 / w) / (2 * sympy.I) for i in range(2)]
    terms = symbolic_hermite(index, circle).as_ordered_terms()
    return equal(max(abs(term.as_coeff_exponent(w)[1]) for term in terms), degree(index))


@claim.for_all(
    edges=st.sets(rationals(-3, 3), min_size=1, max_size=5),
    d=st.integers(1, 12),
    spare=st.integers(0, 4),
    share=st.fractions(0, 1, max_denominator=100),
)
@claim.budget(cases=60)
@claim.example(edges={Fraction(-1, 100), Fraction(1, 100)}, d=1, spare=0, share=1)
@claim.mutant("no factor 1/(2k)", divided=False, at={"edges": {0}, "d": 1, "spare": 3, "share": 1})
def best_error_exceeds_the_bound(
    edges: set[Fraction], d: int, spare: int, share: Fraction, divided: bool = True
) -> Relation:
    """For ±1 steps, at any allowed k and any share of the allowed angle, against the optimum."""
    f, k = StepFunction.alternating(edges), least_k(d) + spare
    delta = share * Fraction(k, 2 * d)
    assume(delta <= math.pi)
    bound = ball_noise_sensitivity(f, angle=delta) / (2 * k if divided else 1)
    return at_least(best_approximation(f, d).enclosure, bound)


@claim.for_each(d=[1, 15, 255])
@claim.mutant("no limit on the angle", limited=False, at={"d": 255})
def holds_for_sign_at_high_degree(d: int, limited: bool = True) -> Relation:
    """The error of sign falls like 1/√d, below 1/(2k): only the small angle saves the bound."""
    sign, k = StepFunction.alternating([0]), least_k(d)
    delta = Fraction(k, 2 * d) if limited else math.pi
    bound = ball_noise_sensitivity(sign, angle=delta) / (2 * k)
    return at_least(best_approximation(sign, d).enclosure, bound)


@claim.for_each(shape=[Intersection, SignProduct], d=[2, 4], k=[5, 12])
@claim.mutant("no factor 1/(2k)", divided=False)
def holds_in_two_variables(
    shape: type[Intersection | SignProduct], d: int, k: int, divided: bool = True
) -> Relation:
    """For a quadrant and for sign(xy), against a certified bracket of the optimum."""
    f = shape([0, 0])
    bound = ball_noise_sensitivity(f, angle=Fraction(k, 2 * d)) / (2 * k if divided else 1)
    return at_least(best_grid_approximation(f, d, cells=24).enclosure, bound)
