import math

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr

from harness.gaussian import Intersection, SignProduct, StepFunction, hermite_expansion


@settings(max_examples=25)
@given(st.floats(-4, 4), st.integers(0, 60))
def test_an_undeclared_jump_is_found(threshold, degree):
    found = hermite_expansion(lambda x: np.sign(x - threshold), degree).coefficients
    known = StepFunction.alternating([threshold]).hermite_coefficients(degree)
    np.testing.assert_allclose(found, known, atol=1e-13)


def test_degrees_past_the_overflow_of_gauss_hermite_rules():
    found = hermite_expansion(lambda x: np.sign(x - 0.7), 1500).coefficients
    known = StepFunction.alternating([0.7]).hermite_coefficients(1500)
    np.testing.assert_allclose(found, known, atol=1e-14)


@pytest.mark.parametrize(
    ("f", "mean"),
    [
        (np.abs, math.sqrt(2 / math.pi)),
        (lambda x: 1e-200 * np.abs(x), 1e-200 * math.sqrt(2 / math.pi)),
        (lambda x: x < 40, 1),
        (lambda x: x > 12, math.erfc(12 / math.sqrt(2)) / 2),
        (lambda x: np.exp(20 * x - 200), 1),
        (lambda x: np.exp(-(x**2 + 2 * x) / 2), math.exp(1 / 4) / math.sqrt(2)),
        (lambda x: np.log(np.abs(x)), -(np.euler_gamma + math.log(2)) / 2),
        (lambda x: 3, 3),
    ],
)
def test_kinks_far_mass_and_scale(f, mean):
    assert hermite_expansion(f, 0).coefficients[0] == pytest.approx(mean, rel=1e-12, abs=0)


def test_the_sigmoid_has_its_known_coefficients():
    found = hermite_expansion(lambda x: 1 / (1 + np.exp(-x)), 3).coefficients
    np.testing.assert_allclose(found, [0.5, 0.2066209641419, 0, -0.02547325790732], atol=1e-13)


def test_a_thin_slab_is_integrated_once_its_ends_are_given():
    slab = StepFunction([0.4, 0.4001], [0, 1, 0])
    found = hermite_expansion(lambda x: slab(x), 3, kinks=slab.edges).coefficients
    np.testing.assert_allclose(found, slab.hermite_coefficients(3), rtol=1e-9)


@pytest.mark.parametrize("normal", [[0.6, 0.8], [1 / 3, 2 / 3, 2 / 3]])
def test_an_oblique_halfspace_has_the_weights_of_sign(normal):
    found = hermite_expansion(lambda x: np.sign(x @ normal - 0.7), 3, variables=len(normal))
    known = StepFunction.alternating([0.7]).hermite_coefficients(3)
    np.testing.assert_allclose(found.weights(), known**2, atol={2: 1e-11, 3: 1e-7}[len(normal)])


def test_rounding_noise_in_a_small_residual_is_not_chased():
    mean = hermite_expansion(lambda x: np.abs((1 + 1e-7 * x) - 1), 0).coefficients[0]
    assert mean == pytest.approx(1e-7 * math.sqrt(2 / math.pi), rel=1e-8, abs=0)


def test_a_declared_jump_is_not_bisected():
    calls, edge = [], 1.1774100225154744
    hermite_expansion(lambda x: calls.append(x) or np.sign(x - edge), 2, kinks=[edge])
    assert len(calls) < 10


def test_the_tip_of_an_oblique_corner_is_not_lost():
    def wedge(x):
        return (x @ [0.6, 0.8] > 1) & (x @ [0.8, -0.6] > -0.3)

    mean = hermite_expansion(wedge, 0, variables=2).coefficients[0]
    assert mean == pytest.approx(ndtr(-1) * ndtr(0.3), abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "mean"),
    [
        ("relu(x)", 1 / math.sqrt(2 * math.pi)),
        ("0.4 < x < 0.4001", ndtr(0.4001) - ndtr(0.4)),
        ("exp(-10^4 (x - 0.4)^2)", math.exp(-0.16e4 / (2e4 + 1)) / math.sqrt(2e4 + 1)),
        ("log(|x|)", -(np.euler_gamma + math.log(2)) / 2),
        (sympy.exp(3 * sympy.Symbol("t")), math.exp(4.5)),
    ],
)
def test_expressions_bring_their_own_break_points(formula, mean):
    assert hermite_expansion(formula, 2).coefficients[0] == pytest.approx(mean, rel=1e-10)


def test_closed_forms_agree_with_integration_and_reach_many_variables():
    f = Intersection([0.3, -1])
    integrated = hermite_expansion(lambda x: f(x), 5, variables=2).coefficients
    np.testing.assert_allclose(hermite_expansion(f, 5).coefficients, integrated, atol=1e-10)
    weights = hermite_expansion(SignProduct([0], copies=5), 5).weights()
    np.testing.assert_allclose(weights, [0, 0, 0, 0, 0, (2 / math.pi) ** 5], atol=1e-15)


def test_a_polynomial_is_its_own_expansion():
    def p(x):
        return x[:, 0] ** 2 * x[:, 1] - 3 * x[:, 1]

    points = np.random.default_rng(0).standard_normal((20, 2))
    np.testing.assert_allclose(hermite_expansion(p, 3, variables=2)(points), p(points), atol=1e-11)


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        (lambda x: 1 / x, {}, "does not converge"),
        (lambda x: 1 / np.abs(x**2 - 2), {}, "does not converge"),
        (lambda x: np.exp(x**2 / 2), {}, "grows too fast"),
        ("x*y", {}, "second variable"),
        (np.sqrt, {}, "not finite"),
        (np.abs, {"variables": 2}, "one value a point"),
        (np.abs, {"variables": 4}, "1, 2 or 3 variables"),
        (np.abs, {"degree": 10**6}, "past the limit"),
        (SignProduct([0, 0]), {"variables": 3}, "has 2 variable"),
        (SignProduct([0], copies=1000), {"degree": 5}, "too many coefficients"),
    ],
)
def test_bad_input_is_named(f, options, cause):
    with pytest.raises(ValueError, match=cause):
        hermite_expansion(f, **{"degree": 2, **options})
