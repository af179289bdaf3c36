"""A check that asks about a symbol's form is not proved, however far away it goes wrong."""

import pytest
import sympy

from harness import Claim, equal, integers, verify


def outcome(function):
    claim = Claim("form")
    claim.check(n=integers(1, 10**6))(function)
    [result] = verify(claim, raises=False).checks
    return result.verdict, result.scope


@pytest.mark.parametrize(
    "false",
    [
        lambda n: equal(1 if n == 5000 else 0, 0 * n),
        lambda n: equal(0 if 2 * n != 5000 else 1, 0 * n),
        lambda n: equal(int(n in (5000, 6000)), 0 * n),
        lambda n: equal(0 if (n + 1) % 5000 else 1, 0 * n),
        lambda n: equal(sympy.gcd(n, 10007), 1),
        lambda n: equal(sympy.Matrix([[n - 5000]]).rank(), 1),
    ],
)
def test_a_question_about_form_leaves_no_proof(false):
    assert outcome(false) == ("undecided", None)
    assert "__bool__" not in vars(sympy.Expr)


def test_comparisons_that_no_value_changes_leave_the_proof():
    def true(n):
        assert n != "n" and {n + 1: 2}[1 + n] == 2
        return equal((n + 1) ** 2, n**2 + 2 * n + 1)

    assert outcome(true) == ("pass", "proved")
