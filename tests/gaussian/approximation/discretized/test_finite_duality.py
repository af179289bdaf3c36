from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.gaussian.approximation.discretized.finite_duality import finite_optimum

# Few distinct values make ties, and so degenerate exchanges, common.
tables = st.dictionaries(
    st.integers(-6, 6), st.tuples(st.integers(1, 3), st.integers(-1, 1)), min_size=1, max_size=11
)


def test_sign_on_four_points():
    best = finite_optimum([-2, -1, 1, 2], [Fraction(1, 4)] * 4, [-1, -1, 1, 1], 1)
    half = Fraction(1, 2)
    assert best.error == Fraction(1, 4)
    assert best.coefficients == (0, half)
    assert best.witness == (half, -1, 1, -half)


@settings(max_examples=200)
@given(tables, st.integers(0, 5))
@example(dict.fromkeys(range(10), (1, 0)), 3)
def test_polynomial_and_witness_certify_each_other(table, degree):
    weights, values = zip(*table.values(), strict=True)
    best = finite_optimum(list(table), weights, values, degree)
    rows = list(zip(table, weights, values, best.witness, strict=True))
    assert len(best.coefficients) <= degree + 1
    assert max(map(abs, best.witness)) <= 1
    assert all(sum(w * g * x**k for x, w, _, g in rows) == 0 for k in range(degree + 1))
    assert sum(w * f * g for _, w, f, g in rows) == best.error
    assert sum(w * abs(f - best.polynomial(x)) for x, w, f, _ in rows) == best.error


@pytest.mark.parametrize(
    ("points", "weights", "values", "cause"),
    [
        ([], [], [], "at least one"),
        ([0, 1], [1], [0, 0], "equally many"),
        ([0, 0], [1, 1], [0, 1], "distinct"),
        ([0, 1], [1, 0], [0, 1], "positive"),
    ],
)
def test_bad_input_is_refused(points, weights, values, cause):
    with pytest.raises(ValueError, match=cause):
        finite_optimum(points, weights, values, 1)
