from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import best_constant
from harness.statements.scale import Scale

ANSWERS = [
    ("(1+d) log(1+d) - d >= C d^2", "C", ["0 <= d <= 1"], "0.386294", "0.386295", "C = 0.386294"),
    ("t (1 - normcdf(t)) <= C", "C", ["t >= 0"], "0.169972", "0.169971", "C = 0.169971"),
    ("a^2 + b^2 + c^2 >= C(ab + bc + ca)", "C", ["a, b, c >= 0"], "1", "1.00001", "C = exactly 1"),
    ("log(n)^3 <= n^0.1", "N", ["n >= N"], "2.07646e65", "2.07645e65", "N = 2.07645e65"),
    ("2^n >= n^2", "N", ["n integer", "n >= N"], "4", "3", "N = 4"),
    ("x^2 (1 - x) <= C", "C", ["0 <= x <= 1"], "4/27", "0.148148", "C = exactly 4/27"),
    ("sin x <= C x", "C", ["x > 0"], "1", "0.999999", "C = 1"),
    ("e^x <= 1 + 2x", "delta", ["0 <= x <= delta"], "1.25643", "1.25644", "δ = 1.25643"),
    ("x log x >= c", "c", ["x > 0"], "-0.36788", "-0.367879", "c = -0.367879"),
]


@pytest.mark.parametrize(("statement", "name", "given", "holds", "fails", "answer"), ANSWERS)
def test_the_best_constant(statement, name, given, holds, fails, answer):
    best = best_constant(statement, name, given)
    assert (best.holds_at, best.fails_at, best.scope) == (
        Fraction(holds),
        Fraction(fails),
        "proved",
    )
    assert str(best) == answer and best.failing.verdict == "fail"


def test_no_value_works():
    best = best_constant("n log n <= C n", "C", ["n >= 2"])
    assert best.holds_at is None and "grows without bound" in str(best)


def test_every_value_works():
    best = best_constant("x^2 + C >= 0", "C", ["C > 0"])
    assert best.fails_at is None and best.holds_at is not None


def test_the_unknown_must_be_a_variable():
    with pytest.raises(ValueError, match="not among"):
        best_constant("x <= C", "K")


@given(st.integers(-(10**8), 10**8), st.integers(2, 10**8), st.booleans())
def test_the_scale_is_ordered_and_can_be_bisected(index, distance, is_whole):
    scale = Scale(is_whole)
    assert scale.index(scale.value(index)) == index and scale.value(index) < scale.value(index + 1)
    assert index < scale.between(index, index + distance) < index + distance
