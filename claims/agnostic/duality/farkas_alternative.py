"""Either a witness exists or a good polynomial does, never both.

The witness's constraints are linear: E[fg] ≥ ε, E[pg] = 0 for each polynomial p of degree at most
d, and E[hg] ≥ −‖h‖₁ for each h, which says |g| ≤ 1. A combination of them that reads 0 ≥ 1 is, up
to scale, a polynomial with ‖f − p‖₁ < ε. On finitely many points this is Farkas' lemma.

Under the Gaussian, Fan's theorem asks in addition that the combinations form a closed cone. They do
when ε is below the best error, which bounds the multiplier of f. At equality they need not.
"""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers, less_than, rationals
from harness.gaussian.approximation.discretized.finite_duality import finite_optimum
from harness.gaussian.balls import ball, ball_density
from harness.gaussian.functions.steps import StepFunction

claim = Claim(
    "farkas-alternative",
    statement=r"""In our finite form, on finitely many weighted points and for every $f$, $d$ and
    $\varepsilon$, exactly one of these exists: a function $g$ with $|g| \le 1$ and
    $E[fg] \ge \varepsilon$ that is orthogonal to the polynomials of degree at most $d$, or such a
    polynomial $p$ with $E|f - p| < \varepsilon$. Our addition: under the Gaussian, the cone of the
    constraints on $g$ need not be closed when $\varepsilon$ is the best error.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 2.2, Lemma C.1, Corollary C.2",
    unchecked="The infinite system: the Hahn-Banach theorem, and closedness below the best error.",
)

Table = dict[int, tuple[int, int]]  # point: (weight, value of f)
tables = st.dictionaries(
    st.integers(-8, 8), st.tuples(st.integers(1, 5), st.integers(-3, 3)), min_size=3, max_size=9
)
SIGN = {-2: (1, -1), -1: (1, -1), 1: (1, 1), 2: (1, 1)}

claim.states(
    "0 < a erf(a/sqrt(2)) - sqrt(2/pi) (1 - exp(-a^2/2)) <= a^2/sqrt(2 pi)",
    given="a > 0",
    name="the_gap_at_multiplier_one_over_a_is_positive_and_vanishes",
    mutants={
        "0.398 for φ(0)": "a erf(a/sqrt(2)) - sqrt(2/pi) (1 - exp(-a^2/2)) <= 0.398 a^2",
    },
)


@claim.for_all(table=tables, d=integers(0, 3), shift=rationals(-1, 1, max_denominator=4))
@claim.example(table=SIGN, d=1, shift=Fraction(0))
@claim.mutant(
    "the witness can be rounded to ±1",
    {"best.witness": "[1 if g >= 0 else -1 for g in best.witness]"},
)
@claim.mutant("a polynomial exists at the best error too", {"shift > 0": "shift >= 0"})
@claim.budget(cases=50)
def one_alternative_exists(table: Table, d: int, shift: Fraction) -> Iterator[Relation]:
    """With ε below, at or above the best error, the witness or the polynomial is verified."""
    weights, values = zip(*table.values(), strict=True)
    best = finite_optimum(list(table), weights, values, d)
    epsilon = best.error + shift
    if shift > 0:
        error = sum(w * abs(f - best.polynomial(x)) for x, (w, f) in table.items())
        yield less_than(error, epsilon, label="polynomial's error")
        return
    rows = list(zip(table, weights, values, best.witness, strict=True))
    moments = [sum(w * g * x**j for x, w, _, g in rows) for j in range(d + 1)]
    yield at_most([abs(g) for g in best.witness], 1, label="witness's size")
    yield equal(moments, [0] * (d + 1), label="witness's moments")
    yield at_least(sum(w * f * g for _, w, f, g in rows), epsilon, label="witness's correlation")


@claim.for_all(
    table=tables, d=integers(0, 3), nudge=st.lists(rationals(-1, 1), min_size=5, max_size=5)
)
@claim.mutant(
    "polynomials of degree d+1",
    {"best.polynomial": "finite_optimum(list(table), weights, values, d + 1).polynomial"},
    at={"table": SIGN, "d": 0, "nudge": [0] * 5},
)
@claim.budget(cases=50)
def alternatives_exclude_each_other(table: Table, d: int, nudge: list[Fraction]) -> Relation:
    """No polynomial of degree d, however near the best one, errs by less than E[fg]."""
    weights, values = zip(*table.values(), strict=True)
    best = finite_optimum(list(table), weights, values, d)
    p = {x: best.polynomial(x) + sum(nudge[j] * x**j / 8**j for j in range(d + 1)) for x in table}
    correlation = sum(w * f * g for w, f, g in zip(weights, values, best.witness, strict=True))
    return at_least(sum(w * abs(f - p[x]) for x, (w, f) in table.items()), correlation)


@claim.for_each(multiplier=[1, 10, 1000, 10**6])
@claim.mutant(
    "the same one percent below the best error", {"slope - epsilon": "slope - epsilon * 99 / 100"}
)
def cone_is_not_closed_at_the_best_error(multiplier: int) -> Iterator[Relation]:
    """For f = x, no polynomials and ε = E|x|, the gap E|1 + λf| − λε nears 0 but stays above it.

    The formula above is a times this gap, for a = 1/λ.
    """
    epsilon, a = (2 / arb.pi()).sqrt(), ball(Fraction(1, multiplier))
    mean, slope = StepFunction.alternating([Fraction(-1, multiplier)]).ball_hermite_coefficients(1)
    gap = mean + multiplier * (slope - epsilon)
    formula = a * (a / arb(2).sqrt()).erf() + epsilon * (-(a**2) / 2).expm1()
    yield equal(a * gap, formula, atol=1e-25, label="the formula")
    yield less_than(0, gap, label="outside the cone")
    yield at_most(multiplier * gap, ball_density(0), label="inside its closure")
