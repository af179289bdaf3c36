"""One relation at a time: its verdict and its evidence."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from flint import acb, arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from harness import at_least, at_most, equal, less_than, mean_of
from harness.checks.judging import Status, judge
from harness.checks.judging.balls import enclose
from harness.checks.judging.samples import MISS_PROBABILITY, confidence_interval
from harness.formulas.from_sympy import _CONSTANTS

TINY = Fraction(1, 10**40)
COINS = np.arange(100_000) % 2
ints = np.array
FUNCTIONS = """sin cos tan cot sec csc asin acos atan acot sinh cosh tanh coth sech csch asinh acosh atanh erf erfc
erfi erfinv gamma loggamma factorial zeta floor ceiling frac sign sinc Heaviside exp log Abs"""

CASES = {
    "integers": (lambda: at_most(1, 1), "pass", "exact"),
    "integers, strictly": (lambda: less_than(1, 1), "fail", "exact"),
    "at least": (lambda: at_least(1, 2), "fail", "exact"),
    "no tolerance on fractions": (lambda: equal(1, 1 + TINY), "fail", "exact"),
    "a stated atol on fractions": (lambda: equal(1, 1 + TINY, atol=1e-40), "pass", "exact"),
    "past a stated atol": (lambda: equal(1, 1 + 2 * TINY, atol=1e-40), "fail", "exact"),
    "a stated rtol on integers": (lambda: equal(1000, 1001, rtol=1e-3), "pass", "exact"),
    "past a stated rtol": (lambda: equal(1000, 1002, rtol=1e-3), "fail", "exact"),
    "huge integers": (lambda: at_most(10**5000 + 1, 10**5000), "fail", "exact"),
    "flint rationals": (lambda: equal(fmpq(6, 2), fmpz(3)), "pass", "exact"),
    "flint matrices": (lambda: equal(fmpq_mat([[1, 2]]), sp.Matrix([[1, 3]])), "fail", "exact"),
    "flint polynomials": (lambda: equal(fmpq_poly([1, 1]) ** 2, fmpq_poly([1, 2, 1])), "pass", "exact"),
    "sets": (lambda: equal({1, 2}, {2, 1}), "pass", "exact"),
    "other sets": (lambda: equal({1, 2}, {1}), "fail", "exact"),
    "sets of floats": (lambda: equal({(0.5,)}, {(0.5,)}), "pass", "numeric"),
    "tuples": (lambda: equal((1, 2), (1, 3)), "fail", "exact"),
    "tuples of other lengths": (lambda: equal((1, 2), (1,)), "fail", "exact"),
    "a float in a tuple": (lambda: equal((1, 0.1 + 0.2), (1, 0.3)), "pass", "numeric"),
    "a float in a loose element": (lambda: at_most([0.5, 2], 2), "pass", "numeric"),
    "dicts": (lambda: equal({"a": 1, "b": 2}, {"b": 2, "a": 1}), "pass", "exact"),
    "dicts with other keys": (lambda: equal({"a": 1}, {"b": 1}), "fail", "exact"),
    "a list against a number": (lambda: at_most([1, Fraction(5, 2)], 2), "fail", "exact"),
    "irrational constants": (lambda: less_than(sp.pi**sp.E, sp.E**sp.pi), "pass", "exact"),
    "nearly an integer": (lambda: equal(sp.exp(sp.pi * sp.sqrt(163)), 640320**3 + 744), "fail", "exact"),
    "nested roots": (lambda: equal(sp.sqrt(5 + 2 * sp.sqrt(6)), sp.sqrt(2) + sp.sqrt(3)), "pass", "exact"),
    "equal constants, strictly": (lambda: less_than(sp.log(6), sp.log(2) + sp.log(3)), "fail", "exact"),
    "an infinite limit": (lambda: equal(sp.oo, 3), "fail", "exact"),
    "a float slipped in": (lambda: equal(sp.pi * 3 ** (3 / 2), sp.pi * sp.sqrt(27)), "pass", "numeric"),
    "rounding": (lambda: at_most(0.1 + 0.2, 0.3), "pass", "numeric"),
    "past rtol": (lambda: at_most(1 + 2e-9, 1.0), "fail", "numeric"),
    "within rtol": (lambda: at_least(1.0, 1 + 5e-10), "pass", "numeric"),
    "small numbers differ": (lambda: equal(math.exp(-30), math.exp(-60)), "fail", "numeric"),
    "strict by rounding only": (lambda: less_than(0.3, 0.1 + 0.2), "undecided", "numeric"),
    "strict at zero": (lambda: less_than(np.array([0.0, 1.0]), np.array([0.0, 2.0])), "fail", "numeric"),
    "both sides overflow": (lambda: at_most(np.exp(1e3), np.exp(2e3)), "pass", "numeric"),
    "both sides overflow, reversed": (lambda: at_least(np.exp(1e3), np.exp(2e3)), "fail", "numeric"),
    "below infinity": (lambda: less_than(1e308, math.inf), "pass", "numeric"),
    "above infinity": (lambda: at_most(math.inf, 1), "fail", "numeric"),
    "infinity, strictly": (lambda: less_than(math.inf, math.inf), "fail", "numeric"),
    "an infinite element": (lambda: at_most(np.array([0, math.inf]), 5), "fail", "numeric"),
    "a gap that overflows": (lambda: at_most(1.7e308, -1.7e308), "fail", "numeric"),
    "one bad element": (lambda: at_most(np.array([[1.0, 3], [0, 0]]), 2), "fail", "numeric"),
    "small beside a large element": (lambda: at_most(np.array([1e-20, 1]), np.array([0, 2])), "fail", "numeric"),
    "noise hides no violation": (lambda: at_most(np.array([1e-20, 2.1]), np.array([0, 2])), "fail", "numeric"),
    "nor in a list": (lambda: at_most([1e-20, 2.1], [0.0, 2.0]), "fail", "numeric"),
    "numpy integers": (lambda: equal(ints([1, 2**62]), ints([1, 2**62 + 1])), "fail", "numeric"),
    "unsigned integers": (lambda: at_most(ints([1, 3], "u1"), ints([2, 2], "u1")), "fail", "numeric"),
    "complex floats": (lambda: equal(np.exp(1j * np.pi), -1), "pass", "numeric"),
    "decimals": (lambda: equal(Decimal("0.1"), 0.1), "pass", "numeric"),
    "a pandas series": (lambda: at_most(pd.Series([1.0, 3.0]), 2), "fail", "numeric"),
    "a ball against a float": (lambda: at_most(arb.pi(), 3.2), "pass", "numeric"),
    "balls": (lambda: at_most(arb.pi(), Fraction(22, 7)), "pass", "certified"),
    "balls, reversed": (lambda: at_least(arb.pi(), Fraction(22, 7)), "fail", "certified"),
    "a ball and a constant": (lambda: less_than(arb(2).sqrt(), sp.sqrt(3)), "pass", "certified"),
    "balls at equality": (lambda: at_most(arb(2).sqrt() ** 2, 2), "undecided", "certified"),
    "equal balls need atol": (lambda: equal(arb(2).sqrt() ** 2, 2), "undecided", "certified"),
    "equal balls with atol": (lambda: equal(arb(2).sqrt() ** 2, 2, atol=1e-30), "pass", "certified"),
    "a ball wider than atol": (lambda: equal(arb(0, 1e-3), 0, atol=1e-4), "undecided", "certified"),
    "disjoint balls": (lambda: equal(arb.pi(), Fraction(355, 113)), "fail", "certified"),
    "complex balls": (lambda: equal(acb(0, arb.pi()).exp(), -1, atol=1e-30), "pass", "certified"),
    "rising precision": (lambda: less_than(1, 1 + arb(-1000).exp()), "pass", "certified"),
    "an unbounded ball": (lambda: at_most(arb(0, math.inf), 1), "undecided", "certified"),
    "few samples": (lambda: equal(mean_of(COINS[:10], 0, 1), 0.99), "undecided", "statistical"),
    "a wrong mean": (lambda: equal(mean_of(COINS, 0, 1), 0.55, atol=0.01), "fail", "statistical"),
    "a right mean": (lambda: equal(mean_of(COINS, 0, 1), 0.5, atol=0.02), "pass", "statistical"),
    "an interval wider than atol": (lambda: equal(mean_of(COINS, 0, 1), 0.5, atol=0.005), "undecided", "statistical"),
    "a mean below a bound": (lambda: at_most(mean_of(COINS, 0, 1), 0.52), "pass", "statistical"),
    "a mean not above it": (lambda: at_least(mean_of(COINS, 0, 1), 0.52), "fail", "statistical"),
    "two means": (lambda: less_than(mean_of(COINS, 0, 2), mean_of(2 * COINS, 0, 2)), "pass", "statistical"),
}  # fmt: skip

ERRORS = {
    "NaN": (lambda: at_most(math.nan, 1), "not a number"),
    "NaN on the right": (lambda: at_most(np.ones(3), np.array([2, np.nan, 1])), "not a number"),
    "NaN in a set": (lambda: equal({math.nan}, {math.nan}), "nan"),
    "a NaN ball": (lambda: at_most(arb(-1).sqrt(), 1), "NaN"),
    "sympy's NaN": (lambda: equal(sp.nan, sp.nan), "not a number"),
    "empty arrays": (lambda: equal(np.array([]), np.array([])), "empty"),
    "empty lists": (lambda: at_most([], 1), "empty"),
    "shapes that broadcast": (lambda: equal(np.ones(3), np.ones((3, 1))), "do not match"),
    "lists that broadcast": (lambda: equal([1, 1], [[1, 1], [1, 1]]), "do not match"),
    "lists of other lengths": (lambda: equal([1, 1], [1]), "do not match"),
    "booleans": (lambda: equal(True, True), "boolean"),
    "numpy booleans": (lambda: equal(np.all([1]), 1), "boolean"),
    "an implication": (lambda: equal(sp.Implies(sp.Symbol("x") > 0, sp.Symbol("x") > 5), 1), "cannot compare"),
    "ordered sets": (lambda: at_most({1}, {1, 2}), "only `equal`"),
    "ordered complex numbers": (lambda: at_most(1j, 2), "no order"),
    "None": (lambda: equal(None, None), "cannot compare"),
    "a negative tolerance": (lambda: equal(1, 1, atol=-1), "atol"),
    "an infinite tolerance": (lambda: equal(1, 2, rtol=math.inf), "rtol"),
    "an unbounded sample": (lambda: at_most(mean_of([0, 2], 0, 1), 1), "outside"),
    "a NaN sample": (lambda: at_most(mean_of([0, math.nan], 0, 1), 1), "outside"),
    "no samples": (lambda: at_most(mean_of([], 0, 1), 1), "non-empty"),
}  # fmt: skip


@pytest.mark.parametrize(("relation", "verdict", "evidence"), CASES.values(), ids=CASES)
def test_verdict_and_evidence(claim, run, relation, verdict, evidence):
    claim.check(relation)
    result = run()
    assert (result.verdict, result.evidence) == (verdict, evidence), result.message


@pytest.mark.parametrize(("relation", "cause"), ERRORS.values(), ids=ERRORS)
def test_what_cannot_be_judged_is_an_error_at_the_users_line(claim, run, relation, cause):
    claim.check(relation)
    result = run()
    assert result.verdict == "error"
    assert cause in result.message
    assert result.message.startswith(f"{__file__}:{relation.__code__.co_firstlineno}: ")


def test_the_weakest_relation_gives_the_evidence(claim, run):
    @claim.check
    def mixed():
        yield equal(1, 1)
        yield at_most(0.5, 1)
        yield at_most(arb(1), 2)

    assert run().evidence == "numeric"


def test_precision_is_restored(claim, run):
    claim.check(lambda: at_most(arb.pi(), 4))
    with ctx.workprec(77):
        run()
        assert ctx.prec == 77


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(-9, 9)), min_size=1, max_size=5))
@pytest.mark.parametrize("relate", [at_most, at_least, less_than, equal])
def test_an_array_is_as_bad_as_its_worst_element(relate, pairs):
    whole = judge(relate(*np.array(pairs).T), None)
    assert whole.status == max(judge(relate(a, b), None).status for a, b in pairs)


@pytest.mark.parametrize("p", [0.001, 0.1, 0.5, 0.97])
def test_the_interval_misses_a_coins_mean_no_more_often_than_stated(p):
    n = 400
    intervals = [confidence_interval(mean_of(np.arange(n) < k, 0, 1)) for k in range(n + 1)]
    missed = [k for k, (low, high) in enumerate(intervals) if not low <= p <= high]
    assert 1e-8 * MISS_PROBABILITY < binom.pmf(missed, n, p).sum() <= MISS_PROBABILITY
    assert MISS_PROBABILITY * 10**7 <= 1e-6


def test_a_small_variance_narrows_the_interval():
    low, high = confidence_interval(mean_of(5 + COINS / 100, 0, 10))
    assert 5.005 - 0.01 < low < 5.005 - 0.007 and 5.005 + 0.007 < high < 5.005 + 0.01


def test_slack_is_the_gap_over_the_larger_side():
    assert judge(at_most(3, 4), None).slack == 0.25
    assert judge(at_least(3.0, 4.0), None).slack == -0.25
    assert judge(at_most(arb(3), 4), None).slack == 0.25
    assert (
        judge(at_most(3.0, 4.0, atol=1), None).slack
        == judge(at_most(3, 4, atol=1), None).slack
        == 0.25
    )
    assert judge(at_most(3, 4), None).status is Status.HOLDS


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_the_interval_scales_with_the_samples(unit):
    samples = 0.4 + COINS / 5
    scaled = confidence_interval(mean_of(unit * samples, 0, unit))
    assert np.divide(scaled, unit) == pytest.approx(confidence_interval(mean_of(samples, 0, 1)))


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_arb_and_sympy_mean_the_same_function(name):
    value = getattr(sp, name)(sp.Rational(12 if name == "acosh" else 3, 7), evaluate=False)
    assert complex(enclose(value)) == pytest.approx(complex(value.doit()), rel=1e-12)


def test_arb_and_sympy_mean_the_same_constants():
    numbers = [c for c in _CONSTANTS if isinstance(c, sp.Expr)]
    assert [complex(enclose(c)) for c in numbers] == pytest.approx(list(map(complex, numbers)))
