import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq

from harness.gaussian import BoxFunction, Intersection, SignProduct, StepFunction
from harness.gaussian.functions.boxes import as_box_function


def test_a_piece_includes_its_left_end():
    f = StepFunction([0, 1], [5, 6, 7])
    np.testing.assert_equal(f([[-1, 0], [1, np.nan]]), [[5, 6], [7, np.nan]])
    assert StepFunction.alternating([1, -1]).values == (1, -1, 1)


def test_every_spelling_of_a_fraction_stays_exact():
    spellings = [Fraction(1, 3), fmpq(1, 3), sympy.Rational(1, 3)]
    assert len({StepFunction([edge], np.array([0, 1])) for edge in spellings}) == 1
    assert StepFunction([1 / 3], [0, 1]) != StepFunction([Fraction(1, 3)], [0, 1])


def test_sign_has_the_known_coefficients():
    sign = StepFunction.alternating([0])
    with ctx.workprec(128):
        balls = sign.ball_hermite_coefficients(41)
        for m in (0, 1, 20):
            square = 2 * arb(math.comb(2 * m, m)) / 4**m / (arb.pi() * (2 * m + 1))
            assert abs(balls[2 * m + 1] - (-1) ** m * square.sqrt()) < 1e-30
    np.testing.assert_allclose(sign.hermite_coefficients(41), list(map(float, balls)), atol=1e-15)


def test_far_pieces_keep_their_digits():
    f = StepFunction([-20, -19, 19, 20], range(5))
    with ctx.workprec(400):
        np.testing.assert_allclose(f.masses(), list(map(float, f.ball_masses())), rtol=1e-12)
    assert StepFunction([], [3]).hermite_coefficients(2).tolist() == [3, 0, 0]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: StepFunction([1, 1], [0, 1, 2]), "must increase"),
        (lambda: StepFunction([0], [1]), "need 2 values"),
        (lambda: StepFunction([math.inf], [0, 1]), "finite"),
        (lambda: StepFunction([0], [0, math.nan]), "finite"),
        (lambda: BoxFunction([[0], [0]], [1, 2]), "shape"),
        (lambda: Intersection([]), "at least one"),
        (lambda: Intersection([0], copies=0), "positive integer"),
        (lambda: Intersection.balanced(1), "at least 2"),
        (lambda: SignProduct([0, 0])(np.zeros((4, 3))), "2 coordinates"),
        (lambda: as_box_function(Intersection.balanced(3)), "exact thresholds"),
    ],
)
def test_bad_input_is_named(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()


@pytest.mark.parametrize("shape", [Intersection, SignProduct])
def test_tables_and_refinements_are_the_same_function(shape):
    f = shape([Fraction(1, 3), -0.5, 1])
    table = as_box_function(f).refined([[-1, 1], [-0.5], []])
    points = np.random.default_rng(0).standard_normal((500, 3))
    np.testing.assert_equal(table(points), f(points))
    np.testing.assert_allclose(table.hermite_coefficients(4), f.hermite_coefficients(4), atol=1e-15)
