"""Relations between expressions: proved, refuted by a witness in the domain, or left undecided."""

import math

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from harness import Claim, at_least, at_most, equal, integers, less_than, rationals, reals, verify

R, UNIT, HALF_LINE = reals(), reals(0, 1), reals(0, math.inf)
k = sp.Symbol("k", integer=True)

TRUE = {
    "an expansion": (R, lambda x: equal((x + 1) ** 2, x**2 + 2 * x + 1)),
    "erf and erfc": (R, lambda x: equal(sp.erf(x) + sp.erfc(x), 1)),
    "a double angle": (R, lambda x: equal(sp.sin(2 * x), 2 * sp.sin(x) * sp.cos(x))),
    "a square": (R, lambda x: at_least(x**2 - 2 * x + 1, 0)),
    "irrational double roots": (R, lambda x: at_least(x**4 - 4 * x**2 + 4, 0)),
    "only on the domain": (UNIT, lambda x: at_most(x**2, x)),
    "only on integers": (integers(), lambda x: at_least(x**2, x)),
    "up to a decimal bound": (reals(0, 0.1), lambda x: at_most(10 * x, 1)),
    "up to an irrational bound": (reals(0, sp.pi), lambda x: less_than(x**2, 10)),
    "an irrational coefficient": (R, lambda x: at_least(x**2 + 2, 2 * sp.sqrt(2) * x)),
    "a rational function": (R, lambda x: at_most(2 * x / (1 + x**2), 1)),
    "a finite domain": (integers(4, 60), lambda x: at_most(x**2, 2**x)),
    "a root on the half-line": (HALF_LINE, lambda x: equal(sp.sqrt(x**2), x)),
    "a sum": (integers(1, math.inf), lambda x: equal(sp.Sum(2 * k - 1, (k, 1, x)), x**2)),
    "an integral": (reals(1, 2), lambda x: equal(sp.Integral(k**2, (k, 0, x)), x**3 / 3)),
    "a square root": (HALF_LINE, lambda x: at_most(sp.sqrt(x), (1 + x) / 2)),
    "by bisection": (reals(0, 9), lambda x: at_most(x * sp.exp(-x), Rational(37, 100))),
    "degree 60": (reals(-1, 1), lambda x: at_most(sp.chebyshevt(30, x) ** 2, 1)),
    "beside a pole": (HALF_LINE, lambda x: at_least(x + 1 / x, 2)),
    "within atol": (UNIT, lambda x: equal(x**2, x, atol=Rational(1, 4))),
    "a matrix": (R, lambda x: equal(sp.Matrix([[1, x], [0, 1]]) ** 2, sp.Matrix([[1, 2 * x], [0, 1]]))),
}  # fmt: skip

FALSE = {
    "is_negative is None": (R, lambda x: at_least(x**2 - 3 * x + 1, 0)),
    "a narrow dip": (R, lambda x: at_least((7 * x - 3) ** 2, Rational(1, 10**60))),
    "degree 43": (reals(-1, 1), lambda x: at_most(sp.chebyshevt(41, x) * (1000 - x**2), Rational(999_99, 100))),
    "just inside an end": (reals(1, 2), lambda x: at_least((x - 1) * (1000 * x - 1001), 0)),
    "equal sides, strictly": (R, lambda x: less_than((x + 1) ** 2, x**2 + 2 * x + 1)),
    "the last integer": (integers(0, 5), lambda x: less_than(2**x, 32)),
    "between two poles": (UNIT, lambda x: at_least(1 / ((7 * x - 3) * (7000 * x - 3001)), 0)),
    "far away": (R, lambda x: at_most(x**3, 10**30 * x**2 + 1)),
    "touching at a root": (R, lambda x: less_than(0, (x**2 - 2) ** 2)),
    "touching at a cubic root": (R, lambda x: less_than(0, (x**3 - x - 1) ** 2)),
    "at the upper end": (UNIT, lambda x: less_than(x, 1)),
    "beside a pole": (reals(-1, 5), lambda x: at_least(1 / x, -100)),
    "between integers": (R, lambda x: at_least(x**2, x)),
    "one large integer": (integers(), lambda x: less_than(0, (x - 123456) ** 2)),
    "a root on the line": (R, lambda x: equal(sp.sqrt(x**2), x)),
    "a transcendental bound": (reals(0, 50), lambda x: at_most(x * sp.exp(-x), Rational(3678, 10**4))),
    "a tiny difference": (UNIT, lambda x: equal(sp.sin(x) ** 2 + sp.cos(x) ** 2, 1 + x / 10**50)),
    "a fraction": (rationals(0, 1), lambda x: at_most(x * (1 - x), Rational(1, 5))),
    "past atol": (UNIT, lambda x: equal(x**2, x, atol=Rational(1, 5))),
}  # fmt: skip


@pytest.mark.parametrize(("domain", "relation"), TRUE.values(), ids=TRUE)
def test_true_statements_are_proved(claim, run, domain, relation):
    claim.check(x=domain)(relation)
    result = run()
    assert (result.verdict, result.evidence) == ("pass", "exact"), result.message
    assert result.scope == ("listed" if domain.every(2000) else "proved")


@pytest.mark.parametrize(("domain", "relation"), FALSE.values(), ids=FALSE)
def test_false_statements_get_a_witness_in_the_domain(claim, run, domain, relation):
    claim.check(x=domain)(relation)
    result = run()
    assert (result.verdict, result.evidence) == ("fail", "exact"), result.message
    assert domain.contains(sp.sympify(result.counterexample.comparison.case["x"].lstrip("≈")))


@pytest.mark.parametrize("seed", range(3))
def test_an_identity_that_sympy_doubts_never_fails(claim, run, seed):
    p = sp.Symbol("p", positive=True)
    claim.check(lambda: equal(sp.atan(p) + sp.atan(1 / p), sp.pi / 2))
    assert run(seed).verdict in ("pass", "undecided")


def test_a_witness_respects_the_assumptions_of_ones_own_symbol(claim, run):
    n, p = sp.Symbol("n", even=True), sp.Symbol("p", positive=True)

    @claim.check
    def even_and_positive():
        yield less_than(0, (n - 3) ** 2)
        yield less_than(0, p**3 + p)

    assert run().verdict in ("pass", "undecided")


def test_no_proof_and_no_witness_is_undecided(claim, run):
    claim.check(x=R)(lambda x: at_most(sp.besselj(0, x), 1))
    assert run().verdict == "undecided"


def test_an_integral_that_sympy_gets_wrong_refutes_nothing(claim, run):
    t = sp.Symbol("t", real=True)

    @claim.check(a=reals(-2, -1))
    def gaussian(a):
        integral = sp.Integral(sp.exp(a * (t**2 + 2 * t)), (t, -sp.oo, sp.oo))
        return equal(integral, sp.exp(-a) * sp.sqrt(-sp.pi / a))

    assert run().verdict in ("pass", "undecided")


@pytest.mark.parametrize(("c", "verdict"), [(1, "pass"), (Rational(10001, 10000), "fail")])
def test_a_quadratic_form_in_three_variables(claim, run, c, verdict):
    @claim.check(x=R, y=R, z=R)
    def squares(x, y, z):
        return at_least(x**2 + y**2 + z**2, c * (x * y + y * z + z * x))

    assert run().verdict == verdict


@pytest.mark.parametrize(("top", "verdict"), [(1, "pass"), (Rational(101, 100), "fail")])
def test_a_polynomial_on_a_box(claim, run, top, verdict):
    claim.check(x=reals(0, top), y=UNIT)(lambda x, y: at_most(x + y, 1 + x * y))
    assert run().verdict == verdict


@pytest.mark.parametrize(("factor", "verdict"), [(27, "pass"), (26, "fail")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_float_among_symbols_is_never_exact(claim, run, factor, verdict, order):
    claim.check(x=reals(1, 2))(lambda x: equal(*[3 ** (3 / 2) * x, sp.sqrt(factor) * x][::order]))
    result = run()
    assert (result.verdict, result.evidence) == (verdict, "numeric")


def test_a_mutants_at_is_a_value_for_the_symbols(claim, run):
    @claim.check(x=UNIT)
    @claim.mutant("refuted there", c=2, at={"x": 0.5})
    @claim.mutant("false elsewhere", c=2, at={"x": 0})
    def derivative(x, c=3):
        return equal(sp.diff(x**3, x), c * x**2)

    assert [mutant.refuted for mutant in run().mutants] == [True, False]


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=5), st.integers(-4, 3), st.booleans())
def test_polynomials_with_known_roots_are_decided(roots, lo, strict):
    claim = Claim("roots")
    relate = less_than if strict else at_most
    claim.check(x=reals(lo, lo + 2))(
        lambda x: relate(0, sp.expand(math.prod(x - root for root in roots)))
    )
    least = min(math.prod(lo + step / 2 - root for root in roots) for step in range(5))
    holds = least > 0 if strict else least >= 0
    assert verify(claim, raises=False).verdict == ("pass" if holds else "fail")


def test_a_dip_that_search_misses_is_not_proved_away(claim, run):
    @claim.check(x=UNIT)
    def needle(x):
        return at_least(1 - 2 * sp.exp(-(10**20) * (x - 1 / sp.pi) ** 2), 0)

    assert run().verdict in ("undecided", "fail")


def test_sympys_word_makes_no_tie(claim, run, monkeypatch):
    monkeypatch.setattr(sp, "simplify", lambda _: sp.S.Zero)
    claim.check(lambda: equal(sp.erf(50), 1))
    assert run().verdict == "undecided"


def test_roots_of_unity_sum_to_zero(claim, run):
    claim.check(lambda: equal(sum(sp.exp(2 * sp.pi * sp.I * j / 7) for j in range(7)), 0))
    assert run().verdict == "pass"


def test_an_algebraic_tie_is_exact(claim, run):
    claim.check(
        lambda: equal(sp.cos(sp.pi / 7) * sp.cos(2 * sp.pi / 7) * sp.cos(3 * sp.pi / 7) * 8, 1)
    )
    assert run().verdict == "pass"
