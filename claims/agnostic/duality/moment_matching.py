"""The hard function: bounded, blind to low degrees, and as close to f as duality allows.

If |g| ≤ 1 and g is orthogonal to the polynomials of degree at most d, then each such polynomial p
has E[fg] = E[(f − p)·g] ≤ ‖f − p‖₁. Duality says that the best g and the best p meet. They do so
when g is the sign of f − p wherever f ≠ p.

The checks take p and g from the library's solvers and integrate them afresh.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
import sympy
from flint import arb_poly
from numpy.typing import NDArray
from scipy.special import ndtri

from harness import Claim, Relation, arrays, at_least, at_most, equal, integers
from harness.gaussian import BoxFunction, best_approximation, best_grid_approximation
from harness.gaussian.approximation.certificate import l1_bounds
from harness.gaussian.balls import ball, ball_cdf, ball_density
from harness.gaussian.expansion.coefficients import hermite_expansion
from harness.gaussian.functions.steps import StepFunction, cell_moments
from harness.gaussian.grid_certificate import bracket_grid_error
from harness.gaussian.hermite import hermite_values
from harness.gaussian.polynomials import symbolic_hermite
from harness.sq import Link
from harness.strategies import step_functions

claim = Claim(
    "moment-matching",
    statement=r"""Let $f$ be integrable under the standard Gaussian, and let $E_d(f)$ be the least
    $\|f - p\|_1$ over polynomials of degree at most $d$. In our form, some $g$ with $|g| \le 1$ is
    orthogonal to all these polynomials and has $E[fg] = E_d(f)$. If $f$ takes the values $\pm 1$,
    then $E|f - g| = 1 - E_d(f)$.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Proposition 2.1, Proposition 4.1",
    uses=["farkas-alternative"],
    unchecked="All f, degrees and dimensions: existence in general needs the Hahn-Banach theorem.",
)

Floats = NDArray[np.float64]
x = sympy.Symbol("x", real=True)
φ = sympy.exp(-(x**2) / 2) / sympy.sqrt(2 * sympy.pi)

SIGN = StepFunction([0], [-1, 1])

claim.states(
    "g (f - p) <= abs(f - p)",
    given="abs(g) <= 1",
    name="a_bounded_witness_correlates_at_most_the_error",
    mutants={"|g| ≤ 1.01": "g (f - p) <= abs(f - p) for abs(g) <= 1.01"},
)
claim.states(
    "abs(f - g) = 1 - f g",
    given=["f^2 = 1", "abs(g) <= 1"],
    name="distance_from_a_sign_is_one_less_the_product",
    mutants={"f need only be near ±1": "abs(f - g) = 1 - f g for 0.99 <= f^2 <= 1, abs(g) <= 1"},
)


def upper_tail(n: int) -> sympy.Expr:
    """The integral of h_n·φ from x to ∞, as a check below confirms."""
    if n == 0:
        return (1 - sympy.erf(x / sympy.sqrt(2))) / 2
    return symbolic_hermite([n - 1], [x]) * φ / sympy.sqrt(n)


def mean(integrand: Callable[[Floats], Floats], *steps: StepFunction) -> float:
    """The Gaussian mean by adaptive quadrature, cut at the edges of the given step functions."""
    kinks = [float(edge) for step in steps for edge in step.edges]
    # The tolerance is relative, and a tiny f − p is mostly rounding: adding 1 makes it absolute.
    return hermite_expansion(lambda t: 1 + integrand(t), 0, kinks=kinks).coefficients[0] - 1


@claim.for_each(n=range(7))
@claim.mutant("the same formula for the lower tail", {"-upper_tail": "upper_tail"})
def moments_of_a_step_have_a_closed_form(n: int) -> Relation:
    """For n ≤ 6, a jump at x adds h_{n−1}(x)·φ(x)/√n to E[g·h_n], with the library's h_n."""
    return equal(-upper_tail(n).diff(x), symbolic_hermite([n], [x]) * φ)


@claim.for_each(edge=[-8, -1, 1, 8])
@claim.mutant("1 − Φ in floats will do", {"ball_cdf(-edge)": "ball(1 - float(ball_cdf(edge)))"})
def a_far_cell_keeps_its_mass(edge: int) -> Relation:
    """A witness has jumps far out. The masses on both sides of one agree with Arb, in ratio."""
    # As balls, since a comparison of floats would forgive the cancellation as rounding.
    below, above = map(ball, cell_moments([edge], 0)[0])
    return equal([below / ball_cdf(edge), above / ball_cdf(-edge)], 1, atol=1e-12)


@claim.for_each(n=[0, 1, 2])
@claim.mutant("degree 3 is killed too", over={"n": [3]})
@claim.mutant("the Gauss-Hermite nodes 0, ±√3 will do", {"* a for": "* sympy.sqrt(3) for"})
def witness_for_sign_kills_moments_exactly(n: int) -> Relation:
    """At degree 2 the jumps of g round to 0 and ±√(2 ln 2), which make E[g·h_n] exactly zero."""
    g, a = best_approximation("sign(x)", 2).witness, sympy.sqrt(2 * sympy.log(2))
    edges = [Fraction(edge / float(a)).limit_denominator(10**9) * a for edge in g.edges]
    jumps = np.diff([sympy.Rational(value) for value in (0, *g.values)])
    tails = [int(n == 0), *(upper_tail(n).subs(x, edge) for edge in edges)]
    return equal(sympy.expand(jumps @ tails), 0)


@claim.for_all(f=step_functions(), d=integers(0, 8))
@claim.example(f=SIGN, d=2)
@claim.mutant(
    "degree d+1 is killed too", {"hermite_coefficients(d)": "hermite_coefficients(d + 1)"}
)
@claim.mutant("|g| ≤ 0.99", {"], 1,": "], 0.99,"})
@claim.budget(cases=24)
def witness_is_bounded_and_matches_moments(f: StepFunction, d: int) -> Iterator[Relation]:
    """|g| ≤ 1, and E[g·h_n] = 0 for n ≤ d."""
    g = best_approximation(f, d, certify=False).witness
    yield at_most([abs(value) for value in g.values], 1, label="size")
    yield equal(g.hermite_coefficients(d), 0, atol=1e-9, label="moments")


@claim.for_all(f=step_functions(), d=integers(0, 8))
@claim.example(f=SIGN, d=2)
@claim.mutant(
    "the truncated Hermite expansion is best in L1", {"best.polynomial": "hermite_expansion(f, d)"}
)
@claim.budget(cases=32)
def correlation_equals_the_best_error(f: StepFunction, d: int) -> Relation:
    """E[fg] = ‖f − p‖₁, so that no witness and no polynomial is better."""
    best = best_approximation(f, d, certify=False)
    g, p = best.witness, best.polynomial
    correlation = mean(lambda t: f(t) * g(t), f, g)
    return equal(correlation, mean(lambda t: abs(f(t) - p(t)), f, g), atol=1e-9)


@claim.for_each(d=[1, 2, 3])
@claim.mutant("the mean of x² serves for its median", {"ndtri(3 / 4)": "1"})
def a_square_is_its_own_approximation_from_degree_two(d: int) -> Relation:
    """Below that the best constant is its median a², with a = Φ⁻¹(¾), and the error is 4a·φ(a)."""
    a = ndtri(3 / 4)
    return equal(best_approximation("x^2", d).error, 4 * a * float(ball_density(a)) if d < 2 else 0)


@claim.for_each(f=["sign(x)", "relu(x - 1/2)"], stretch=[0.8, 1.02], height=[1, 0.75])
@claim.mutant("any bounded g gives a lower bound", {"- delta * upper": ""})
@claim.mutant(
    "E[(f − p)·g] is an upper bound", {"at_most(error, upper": "at_most(error, correlation"}
)
def poor_guesses_still_bracket_the_best_error(
    f: str, stretch: float, height: float
) -> Iterator[Relation]:
    """Spoil the best p and g of degree 3. The certificate still holds, and is no looser than it says.

    Its lower bound is E[(f − p)·g], less a price δ = √2·Σ|E[g·h_k(√2x)]| for the moments of g.
    """
    best, link = best_approximation(f, 3), Link(f)
    edges, values = best.witness.edges, best.witness.values
    g = StepFunction([stretch * float(e) + 0.01 for e in edges], [height * v for v in values])
    lower, upper = map(float, l1_bounds(f, 3, best.polynomial.exact * stretch, g))

    def residual(t: Floats) -> Floats:
        return link(t) - stretch * best.polynomial(t)

    def moment(k: int) -> float:
        return mean(lambda t: g(t) * hermite_values(math.sqrt(2) * t, k)[k], g)

    error, correlation = mean(lambda t: abs(residual(t))), mean(lambda t: residual(t) * g(t), g)
    delta = math.sqrt(2) * sum(abs(moment(k)) for k in range(4))
    yield at_most([lower, best.error], [best.error, error], label="weak duality")
    yield at_most(error, upper, label="upper bound")
    yield at_most(upper - correlation, 4 * (error - correlation), label="its slack")
    yield equal(
        lower, max(0, (correlation - delta * upper) / (1 + delta)), atol=1e-9, label="lower bound"
    )


@claim.for_each(reach=[3, 6, 7])
@claim.mutant(
    "the correlation bounds the error", {"at_least(upper": "at_least(100 - 400 * ball_cdf(-reach)"}
)
def a_witness_that_errs_far_out_still_gives_a_bound(reach: int) -> Relation:
    """For sign and p = −100 the error is 100. A g that turns to −1 at ±L misses 400·Φ(−L) of it."""
    g = StepFunction([-reach, reach], [-1, 1, -1])
    _, upper = l1_bounds(SIGN, 0, arb_poly([-100]), g, bits=16)
    return at_least(upper, 100)


@claim.for_all(f=step_functions(boolean=True), d=integers(0, 8))
@claim.example(f=SIGN, d=2)
@claim.mutant("the L2 error for the L1 error", {"norm=1": "norm=2"})
@claim.budget(cases=24)
def witness_is_close_to_a_boolean_function(f: StepFunction, d: int) -> Relation:
    """E|f − g| = 1 − E_d(f) when f takes the values ±1."""
    g = best_approximation(f, d, certify=False).witness
    error = best_approximation(f, d, norm=1, certify=False).error
    return equal(mean(lambda t: abs(f(t) - g(t)), f, g), 1 - error, atol=1e-9)


@claim.for_all(quadrants=arrays((2, 2), -1, 1), d=integers(1, 4))
@claim.example(quadrants=np.array([[-1.0, -1.0], [-1.0, 1.0]]), d=2)
@claim.mutant("degree d in each variable is killed", {"np.add": "np.maximum"})
@claim.budget(cases=12)
def duality_holds_in_two_variables(quadrants: Floats, d: int) -> Iterator[Relation]:
    """For f constant on each quadrant, E[fg] on a grid is within 0.01 of a bound on ‖f − p‖₁."""
    f = BoxFunction([[0], [0]], quadrants)
    best = best_grid_approximation(f, d, cells=40)
    g = best.witness
    rows, columns = (cell_moments(edges, d) for edges in g.edges)
    moments = (rows @ g.values @ columns.T)[np.add.outer(range(d + 1), range(d + 1)) <= d]
    correlation = rows[0] @ (f.refined(g.edges).values * g.values) @ columns[0]
    yield at_most(abs(g.values), 1, label="size")
    yield equal(moments, 0, atol=1e-9, label="moments")
    yield equal(correlation, best.lower, atol=1e-9, label="lower bound")
    yield at_most(correlation, best.upper, label="weak duality")
    yield equal(correlation, best.upper, atol=0.01, label="upper bound")


@claim.for_each(d=[1, 2])
@claim.mutant("‖p‖₂ ≤ ‖p‖₁", {"3**d": "1"})
def a_poor_witness_pays_for_its_moments_in_two_variables(d: int) -> Relation:
    """Add 10⁻³ to a witness. The bound loses that times ‖p‖₂ ≤ 3^d·‖p‖₁ ≤ 2·3^d·E|f|."""
    f, offset = BoxFunction([[0], [0]], [[-0.5, -0.5], [-0.5, 1]]), 1e-3
    best = best_grid_approximation(f, d, cells=8)
    g = BoxFunction(best.witness.edges, best.witness.values / 2 + offset)
    correlation = best.lower / 2 + offset * f.values.mean()
    bound = correlation - offset * 2 * 3**d * abs(f.values).mean()
    return equal(bracket_grid_error(f, best.polynomial, g).lower, bound)
