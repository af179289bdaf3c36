"""The Loewner order, for each kind of entry."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import sympy
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import Claim, at_most, loewner_at_least, loewner_at_most, reals, verify
from harness.strategies import psd_matrices

TINY = Fraction(1, 10**40)


def verdict_of(a, b, **tolerances):
    claim = Claim("matrices")
    claim.check(lambda: loewner_at_most(a, b, **tolerances))
    claim.check(lambda: loewner_at_least(b, a, **tolerances))
    first, second = verify(claim, raises=False).checks
    assert first.verdict == second.verdict
    return first


@pytest.mark.parametrize(
    ("a", "b", "verdict", "evidence"),
    [
        (0, [[1, 1], [1, 1]], "pass", "exact"),
        (0, [[1, 1], [1, 1 - TINY]], "fail", "exact"),
        (0, [[0, TINY], [TINY, 0]], "fail", "exact"),
        (0, [[1, 2], [2, 1]], "fail", "exact"),  # though every entry is larger
        ([[0, 1], [1, 0]], 1, "pass", "exact"),  # though some entry is not
        (0, [[1, 4], [0, 1]], "fail", "exact"),
        (0, np.array([[2, -1], [-1, 2]]), "pass", "exact"),
        (0, sympy.Matrix([[1, sympy.sqrt(2)], [sympy.sqrt(2), 2]]), "pass", "exact"),
        (0, [[arb.pi(), 3], [3, 3]], "pass", "certified"),
        (0, [[arb.const_e(), 3], [3, 3]], "fail", "certified"),
        (0, [[arb(1, 1e-9), 1], [1, 1]], "undecided", "certified"),
        (0, np.outer([0.1, 0.7, 1e5], [0.1, 0.7, 1e5]), "pass", "numeric"),
        (0, np.array([[1, 1j], [-1j, 1]]), "pass", "numeric"),
        (0, np.array([[1, 1.001j], [-1.001j, 1]]), "fail", "numeric"),
        (1e-30 * np.eye(2), 1e-30 * np.array([[2, 1.001], [1.001, 2]]), "fail", "numeric"),
    ],
)
def test_verdicts(a, b, verdict, evidence):
    result = verdict_of(a, b)
    assert (result.verdict, result.evidence) == (verdict, evidence)


@pytest.mark.parametrize("kind", [Fraction, float, arb])
def test_atol_shifts_by_the_identity(kind):
    b = [[kind(1), kind(2)], [kind(2), kind(1)]]
    assert [verdict_of(0, b, atol=t).verdict for t in (0.99, 1.01)] == ["fail", "pass"]


@settings(max_examples=60)
@given(st.lists(st.integers(-1, 1), min_size=9, max_size=9), st.integers(0, 1))
def test_elimination_agrees_with_sympy(entries, shift):
    factor = sympy.Matrix(3, 3, entries)
    matrix = factor * factor.T - sympy.diag(0, shift, 0)
    assert (verdict_of(0, matrix).verdict == "pass") == matrix.is_positive_semidefinite


@pytest.mark.parametrize("sides", [(1, 2), ([1, 2], 0), (np.eye(2), np.eye(3)), ([[1, 2], [3]], 0)])
def test_sides_must_be_square_matrices(sides):
    assert "square matrices of one size" in verdict_of(*sides).message


@pytest.mark.parametrize(("weight", "scope"), [(1, "proved"), (Fraction(999, 1000), None)])
def test_symbols_are_proved_or_refuted(claim, run, weight, scope):
    @claim.check(x=reals(), y=reals())
    def rank_one(x, y):
        return loewner_at_most(
            sympy.Matrix([[x * x, x * y], [x * y, y * y]]), x * x + weight * y * y
        )

    assert (run().verdict, run().scope) == ("pass" if scope else "fail", scope)


def power(a, exponent):
    values, vectors = np.linalg.eigh(a)
    return vectors * values.clip(0) ** exponent @ vectors.T


@pytest.mark.parametrize(("exponent", "verdict"), [(0.5, "pass"), (1.01, "fail")])
def test_only_powers_up_to_one_are_operator_monotone(claim, run, exponent, verdict):
    claim.for_all(a=psd_matrices(3), b=psd_matrices(3))(
        lambda a, b: loewner_at_most(power(a, exponent), power(a + b, exponent))
    )
    assert run().verdict == verdict


def test_overflow_inside_a_library_skips_the_case(claim, run):
    claim.for_all(a=psd_matrices(2))(lambda a: at_most(2, np.trace(scipy.linalg.expm(a))))
    result = run(profile="quick")
    assert result.verdict == "pass" and "floats overflow" in result.notes[0]
