import math

import numpy as np
import pytest
import sympy
from flint import arb, ctx

from harness.gaussian import hermite_features, hermite_values, multi_indices
from harness.gaussian.balls import ball, ball_power, ball_sqrt, float_bounds
from harness.gaussian.hermite import feature_count, hermite_sequence


def reference(k, x):
    """h_k from Arb's own Hermite function."""
    return (ball(x) / arb(2).sqrt()).hermite_h(k) / ball_sqrt(2**k * math.factorial(k))


@pytest.mark.parametrize("x", [-3.5, 0.25, 12.0])
def test_floats_and_balls_match_an_independent_formula(x):
    with ctx.workprec(1000):
        balls = list(hermite_sequence(ball(x), 300, sqrt=ball_sqrt))
        for k in (1, 2, 7, 98, 300):
            assert balls[k].overlaps(reference(k, x))
            assert hermite_values(x, 300)[k] == pytest.approx(float(reference(k, x)), rel=1e-11)


def test_the_same_recurrence_runs_in_sympy():
    x = sympy.Symbol("x")
    *_, last = hermite_sequence(x, 4, sqrt=sympy.sqrt)
    assert sympy.expand(last - (x**4 - 6 * x**2 + 3) / sympy.sqrt(24)) == 0


def test_a_weight_keeps_high_degrees_finite():
    x = np.linspace(-37, 37, 101)
    assert np.abs(hermite_values(x, 3000, weight=np.exp(-(x**2) / 4))).max() <= 1


def test_multi_indices_are_graded_and_complete():
    assert multi_indices(2, 2).tolist() == [[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    expected = [index for index in np.ndindex(6, 6, 6, 6) if sum(index) <= 5]
    expected.sort(key=lambda index: (-sum(index), index), reverse=True)
    assert list(map(tuple, multi_indices(4, 5))) == expected
    assert feature_count(10, 4) == 1001


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    ("rows", "variables", "degree"),
    [(0, 2, 2), (5, 1, 9), (5, 3, 0), (5, 0, 2), (70, 10, 4), (9000, 2, 3)],
)
def test_features_are_the_products(rows, variables, degree, order):
    points = np.random.default_rng(0).standard_normal((rows, variables))
    values, axes = hermite_values(points, degree), np.arange(variables)
    products = [values[index, :, axes].prod(axis=0) for index in multi_indices(variables, degree)]
    features = hermite_features(points, degree, order=order)
    np.testing.assert_allclose(features, np.transpose(products), rtol=1e-13)
    assert features.flags[order]


@pytest.mark.parametrize("degree", [-1, 2.5, "3"])
def test_a_bad_degree_is_named(degree):
    with pytest.raises(ValueError, match="non-negative integer"):
        hermite_features(np.zeros((2, 2)), degree)


def test_a_ball_around_zero_has_powers():
    assert ball_power(arb(0, 0.5), 3).contains(arb(-0.125))
    assert ball_power(arb(0), 0) == 1


def test_float_bounds_round_outward():
    with ctx.workprec(200):
        lower, upper = float_bounds(arb(1) / 3)
        assert lower < arb(1) / 3 < upper
