"""Listed and single cases, and what their records say."""

import pytest
import sympy as sp

from harness import (
    Claim,
    at_least,
    at_most,
    integers,
    reals,
    verify,
)

UNIT = reals(0, 1)


def test_nothing_compared_is_weak(claim):
    claim.for_each(n=[])(lambda n: at_most(n, 1))
    claim.check(lambda: (relation for relation in ()))
    claim.for_all(x=UNIT)(lambda x: (relation for relation in ()))
    assert [check.verdict for check in verify(claim, raises=False).checks] == ["weak"] * 3
    assert verify(Claim("empty"), raises=False).verdict == "weak"


def test_a_claim_has_its_worst_verdict_and_verify_raises_with_both_sides(claim):
    claim.check(lambda: at_most(0, 1))
    claim.check(lambda: 1 / 0)
    claim.for_all(n=integers(0, 1000))(lambda n: at_most(n, 16))
    with pytest.raises(AssertionError, match=r"(?s)n = 17.*left: +17.*right: 16") as failure:
        verify(claim)
    assert failure.value.result.verdict == "fail"


def test_for_each_crosses_rows_with_axes_and_iterators_last(claim, run):
    seen = []

    @claim.for_each({"a": 1, "b": 2}, {"a": 3, "b": 4}, c=iter("xy"))
    @claim.mutant("reversed", sign=-1)
    def ordered(a, b, c, sign=1):
        seen.append((a, b, c))
        return at_most(sign * a, sign * b)

    assert run().verdict == "pass"
    assert seen[:4] == [(1, 2, "x"), (1, 2, "y"), (3, 4, "x"), (3, 4, "y")]


def test_the_tightest_case_is_reported_for_each_relation(claim, run):
    @claim.for_each(n=[0, 1, 4, 2])
    def two(n):
        yield at_most(n * n, 5 * n, label="square")
        yield at_least(n + 2, 1)

    square, other = run().tightest
    assert (square.label, square.case, square.slack) == ("square", {"n": "4"}, 0.2)
    assert (other.case, other.left, other.right) == ({"n": "0"}, "2", "1")


def test_the_scope_says_what_a_pass_covers(claim):
    claim.check(lambda: at_most(0, 1))
    claim.for_each(n=[1, 2])(lambda n: at_most(0, n))
    claim.for_all(n=integers(0, 9))(lambda n: at_most(0, n))
    claim.check(n=integers(0, 9))(lambda n: at_most(0, n))
    claim.for_each(n=[2, 4])(lambda n: at_most(0, sp.Symbol("y", real=True) ** n))
    claim.for_all(x=UNIT)(lambda x: at_most(0, x))
    claim.check(lambda rng: at_most(rng.random(), 1))
    claim.check(x=UNIT)(lambda x: at_most(0, x))
    claim.check(lambda: at_most(0, sp.Symbol("y", real=True) ** 2))
    claim.check(lambda: at_most(1, 0))
    scopes = [check.scope for check in verify(claim, raises=False, profile="quick").checks]
    assert scopes == [*["listed"] * 5, *["sampled"] * 2, *["proved"] * 2, None]


def test_the_word_return_in_a_label_is_no_return(claim, run):
    @claim.for_each(n=[0, 1, 2])
    def waits(n):
        for k in range(n):
            yield at_most(k, n, label="return time")

    assert run().verdict == "pass"
