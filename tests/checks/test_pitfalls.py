"""Ordinary ways of writing a claim that could let a false one pass or a true one fail."""

import functools
import math
import random
from decimal import Decimal
from fractions import Fraction

import hypothesis
import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq, fmpq_poly, fmpz_poly
from hypothesis import strategies as st

from harness import (
    assume,
    at_least,
    at_most,
    equal,
    integers,
    less_than,
    mean_of,
    rationals,
    reals,
    verify,
)
from harness.checks.verdicts import replay_case
from harness.mistakes import ClaimError
from harness.strategies import probability_vectors

X, UNIT = sp.Symbol("x"), reals(0, 1)
A, B = sp.symbols("A B", commutative=False)

ONE_CASE = {
    "a cancelled ball and a float": (lambda: at_most(arb(10) ** 60 + 7 - arb(10) ** 60, 0.5), "fail"),
    "a wide ball and a float": (lambda: at_most(arb(0, 100), 0.5), "undecided"),
    "a wide ball and an array": (lambda: at_most(arb(0, 100), np.ones(2)), "undecided"),
    "a wide ball and a mean": (lambda: at_most(mean_of(np.zeros(999), 0, 1), arb(1, 2)), "undecided"),
    "tiny mpmath": (lambda: equal(mpmath.exp(-1000), mpmath.exp(-2000)), "fail"),
    "tiny decimals": (lambda: at_most(Decimal("1e-400"), Decimal("1e-500")), "fail"),
    "a tiny fraction": (lambda: at_most(Fraction(1, 2**1100), 0.0), "fail"),
    "tiny sympy": (lambda: at_most(sp.exp(-800), 0.5 * sp.exp(-900)), "fail"),
    "tiny and equal": (lambda: less_than(mpmath.exp(-1000), mpmath.exp(-1000)), "undecided"),
    "a fine rtol": (lambda: equal(Decimal("1.00000000000000000001"), Decimal(1), rtol=1e-30), "fail"),
    "huge mpmath": (lambda: at_most(mpmath.factorial(200), mpmath.mpf(200) ** 200), "pass"),
    "a huge integer and a float": (lambda: at_most(2.5, math.factorial(200)), "pass"),
    "infinite mpmath": (lambda: at_most(1, mpmath.inf), "pass"),
    "too long to print": (lambda: at_most(10**5000 * sp.sqrt(2), 2), "fail"),
    "the default rtol, stated": (lambda: equal(arb.pi(), Fraction("3.141592653589793"), rtol=1e-9), "pass"),
    "sets in other forms": (lambda: equal({1 / (sp.sqrt(2) - 1), 3}, {sp.sqrt(2) + 1, 3}), "pass"),
    "sets of other constants": (lambda: equal({sp.sqrt(2), 3}, {sp.sqrt(3), 3}), "fail"),
    "keys in other forms": (lambda: equal({sp.GoldenRatio: 2}, {(1 + sp.sqrt(5)) / 2: 2}), "pass"),
    "sets within atol": (lambda: equal({0.1 + 0.2}, {0.3}, atol=1e-9), "pass"),
    "a constant polynomial": (lambda: equal(fmpq_poly([fmpq(1, 2)]), Fraction(1, 2)), "pass"),
    "two kinds of polynomial": (lambda: equal(fmpz_poly([1, 1]), X + 1), "error"),
    "a residual": (lambda: equal(0.1 + 0.2 - 0.3, 0), "pass"),
    "a small number is no residual": (lambda: at_most(1e-13, 0), "fail"),
    "single precision": (lambda: equal(np.float32(0.1) * 3, 0.3), "pass"),
    "an event never seen": (lambda: less_than(0, mean_of(np.zeros(1000), 0, 1)), "undecided"),
    "symbols that do not commute": (lambda: equal(A * B, B * A), "error"),
    "a skipped check": (lambda: pytest.skip("later"), "error"),
}  # fmt: skip

SYMBOLIC = {
    "a float and a far root": (reals(0, math.inf), lambda x: at_most(x**2, 0.5e9 * x + 1), "fail"),
    "a float and a far crossing": (reals(1, math.inf), lambda x: at_most(sp.log(x), x**0.01 + 20), "fail"),
    "== on a symbol": (integers(1, 50), lambda x: equal(1 if x % 2 == 0 else 0, 0), "fail"),
    "gcd of symbols": (integers(1, 50), lambda x: equal(sp.gcd(x, x + 2), 1), "fail"),
    "another x": (UNIT, lambda x: equal(X**2, x**2), "pass"),
    "a bound typed as 5/6": (reals(0, 5 / 6), lambda x: at_most(6 * x, 5), "pass"),
    "a rounded bound": (reals(0, math.sqrt(2)), lambda x: at_most(x * x, 2), "pass"),
}  # fmt: skip


@pytest.mark.parametrize(("relation", "verdict"), ONE_CASE.values(), ids=ONE_CASE)
def test_one_case(claim, run, relation, verdict):
    claim.check(relation)
    assert run().verdict == verdict, run().message


@pytest.mark.parametrize(("domain", "relation", "verdict"), SYMBOLIC.values(), ids=SYMBOLIC)
def test_symbolic(claim, run, domain, relation, verdict):
    claim.check(x=domain)(relation)
    assert run().verdict == verdict, run().message


def test_a_sampled_symbolic_pass_does_not_claim_its_whole_domain(claim, run):
    claim.check(x=UNIT)(lambda x: at_most(x * (1 - x), 0.25))
    assert "sampled points" in run().coverage


def test_a_small_integer_domain_is_enumerated(claim, run):
    claim.for_all(n=integers(3, 400))(
        lambda n: equal(int(pow(2, n - 1, n) == 1), int(sp.isprime(n)))
    )
    assert run().counterexample.comparison.case == {"n": "341"}


def test_preconditions_hide_nothing(claim):
    @claim.for_all(t=reals(0, 10))
    def too_late(t):
        yield at_most(t, 5)
        assume(t <= 5)

    @claim.for_all(t=reals(0, 10))
    def returns(t):
        if t > 5:
            return
        yield at_most(t, 5)

    @claim.for_each(n=range(100))
    def rare(n):
        assume(n == 0)
        return equal(n, 0)

    checks = verify(claim, raises=False).checks
    assert [check.verdict for check in checks] == ["fail", "error", "weak"]
    assert "99 skipped" in checks[2].coverage


def test_no_check_or_relation_vanishes(claim):
    def bound(t):
        return at_most(t, -1)

    @claim.check
    def drops_a_helpers_relation():
        bound(0)
        yield at_most(0, 1)

    @claim.for_all(t=UNIT)
    @hypothesis.example(t=0.123)
    def foreign_example(t):
        return at_most(t, 1)

    claim.for_all(t=UNIT)
    assert [check.verdict for check in verify(claim, raises=False).checks] == ["error"] * 3
    for bare in (claim.for_each, claim.for_all):
        with pytest.raises(ClaimError):
            bare(bound)


def test_another_decorator_may_stand_between_ours(claim, run):
    @claim.mutant("tighter", c=0.5)
    @functools.cache
    @claim.for_all(t=UNIT)
    def cached(t, c=1):
        return at_most(t, c)

    assert run().mutants[0].refuted


@pytest.mark.parametrize("order", [1, -1])
def test_rounding_is_judged_alike_in_any_order_and_with_any_label(claim, order):
    sizes = [10.0**-k for k in range(16)][::order]

    @claim.for_each(t=sizes)
    @claim.mutant("true", k=1)
    def loose(t, k=2):
        return at_most(math.log(1 + t), k * t)

    claim.for_each(t=sizes)(lambda t: at_most(math.log(1 + t), t, label=f"t = {t}"))
    assert [check.verdict for check in verify(claim, raises=False).checks] == ["weak", "pass"]


@pytest.mark.parametrize("draw", [np.random.random, random.random])
def test_global_generators_differ_by_case_replay_and_are_restored(claim, run, draw):
    claim.for_all(n=st.integers())(lambda n: at_most(draw(), 0.9))
    before = random.getstate(), np.random.get_state()[1].tolist()
    failed = run().counterexample
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    assert replay_case("", claim.checks["<lambda>"], failed.values).counterexample == failed


def test_a_mapped_function_is_shown_and_replayed(claim, run):
    claim.for_all(f=reals(0, 9).map(lambda a: lambda x: a * x))(lambda f: at_most(f(1), 2.5))
    failed = run().counterexample
    assert failed.comparison.case == {"f": "<lambda> made from 3.0"}
    assert replay_case("", claim.checks["<lambda>"], failed.values).verdict == "fail"


def test_mapped_balls_gain_precision(claim, run):
    claim.for_all(x=integers(1, 5).map(lambda n: arb(n).sqrt()))(
        lambda x: less_than(x, x + arb(2) ** -200)
    )
    assert run(profile="quick").verdict == "pass"


def test_a_changed_matrix_does_not_reach_the_next_case(claim, run):
    @claim.for_each(m=[sp.Matrix([[1]])], k=[1, 2, 3])
    def in_place(m, k):
        m[0, 0] += 1
        return equal(m[0, 0], 2)

    assert run().verdict == "pass"


def test_values_that_live_only_inside_hypothesis_can_fail(claim, run):
    claim.for_all(r=st.randoms())(lambda r: at_most(r.random(), 0.5))
    assert run().verdict == "fail", run().message


def test_given_cases_take_the_domains_type_and_stay_inside_it(claim):
    claim.example(q=0.1)(claim.for_all(q=rationals(0, 1))(lambda q: at_least(q, 0)))
    claim.example(p=np.array([2.0, 0]))(
        claim.for_all(p=probability_vectors(2))(lambda p: at_most(p[0], 1))
    )
    claim.mutant("true on the list", c=3, at={"n": 5})(
        claim.for_each(n=[1, 2])(lambda n, c=9: at_most(n, c))
    )
    exact, outside, off_the_list = verify(claim, raises=False, profile="quick").checks
    assert (exact.verdict, exact.evidence) == ("pass", "exact")
    assert "outside" in outside.message and "not among" in off_the_list.message
