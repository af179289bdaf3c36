"""A check that asks about a symbol's form is not proved, however far away it goes wrong."""

import functools
from fractions import Fraction

import numpy as np
import pytest
import sympy

from harness import Claim, equal, integers, verify

T = sympy.Symbol("t")


def outcome(function):
    claim = Claim("form")
    claim.check(n=integers(1, 10**6))(function)
    [result] = verify(claim, raises=False).checks
    return result.verdict, result.scope


def by_pattern(n):
    match n / 5000:
        case sympy.Integer():
            return equal(1, 0 * n)
    return equal(0, 0 * n)


def by_exception(n):
    try:
        is_large = bool(n > 5000)
    except TypeError:
        is_large = False
    return equal(int(is_large), 0 * n)


def never(question):
    return lambda n: equal(1 if question(n) else 0, 0 * n)


@functools.cache
def chebyshev(k, x):
    return x**k if k < 2 else 2 * x * chebyshev(k - 1, x) - chebyshev(k - 2, x)


def printing(n):
    print(n + 1)
    return equal(sympy.expand(n * (n + 1)), n**2 + n, label=f"at {n}")


def filling(n):
    matrix = sympy.zeros(2)
    matrix[0, 1] = matrix[1, 0] = n
    assert matrix.shape == (2, 2) and len(matrix) == 4 and matrix.is_symmetric()
    return equal(matrix.T.det(), -(n**2))


@pytest.mark.parametrize(
    "false",
    [
        lambda n: equal(1 if n == 5000 else 0, 0 * n),
        lambda n: equal(0 if 2 * n != 5000 else 1, 0 * n),
        lambda n: equal(int(n in (5000, 6000)), 0 * n),
        lambda n: equal(0 if (n + 1) % 5000 else 1, 0 * n),
        lambda n: equal(sympy.gcd(n, 10007), 1),
        lambda n: equal(sympy.Matrix([[n - 5000]]).rank(), 1),
        never(lambda n: isinstance(n / 5000, sympy.Integer)),
        never(lambda n: not isinstance(n, sympy.Symbol) and n > 5000),
        never(lambda n: type(n / 5000) is sympy.Integer),
        never(lambda n: (n / 5000).is_integer),
        never(lambda n: (n / 5000).is_Integer),
        never(lambda n: sympy.floor(1 + n / 5000).is_even),
        never(lambda n: (n - 5000).is_positive),
        never(lambda n: getattr(n - 5000, "is_" + "zero")),
        never(lambda n: n.is_number and n > 5000),
        never(lambda n: not n.free_symbols and n > 5000),
        never(lambda n: (n / 5000).func is sympy.Integer),
        never(lambda n: (n - 5000) is sympy.S.Zero),
        never(lambda n: n in {5000, 6000}),
        never(lambda n: {5000: 1}.get(n)),
        never(lambda n: len(str(n)) > 4),
        never(lambda n: (n - 5000).equals(0)),
        never(lambda n: sympy.ask(sympy.Q.positive(n - 5000))),
        never(lambda n: sympy.Matrix([n - 5000]).is_zero_matrix),
        never(lambda n: sympy.degree((n - 5000) * T + 1, T) < 1),
        by_pattern,
        by_exception,
    ],
)
def test_a_question_about_form_leaves_no_proof(false):
    assert outcome(false) == ("undecided", None)
    assert "__bool__" not in vars(sympy.Expr) and "__getattribute__" not in vars(sympy.Basic)
    assert globals().keys().isdisjoint({"isinstance", "type"})


@pytest.mark.parametrize(
    "true",
    [
        lambda n: equal(n if n.is_positive and n.is_integer else 0, n),
        lambda n: equal(n if isinstance(n, sympy.Expr) and not isinstance(n, float) else 0, n),
        lambda n: equal(n if int is int and isinstance(int, type) else 0, n),
        lambda n: equal(chebyshev(3, n), 4 * n**3 - 3 * n),
        lambda n: equal(np.sum(np.array([n, 1]) * Fraction(1, 2)), (n + 1) / 2),
        lambda n: equal(sympy.Poly((n + 1) ** 2, n).degree() * n, 2 * n),
        lambda n: equal((n >= T).lhs, n),
        printing,
        filling,
    ],
)
def test_an_answer_that_holds_for_every_value_leaves_the_proof(true):
    assert outcome(true) == ("pass", "proved")


def test_comparisons_that_no_value_changes_leave_the_proof():
    def true(n):
        assert n != "n" and {n + 1: 2}[1 + n] == 2
        return equal((n + 1) ** 2, n**2 + 2 * n + 1)

    assert outcome(true) == ("pass", "proved")
