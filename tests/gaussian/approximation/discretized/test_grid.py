import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.gaussian import (
    BoxFunction,
    HermiteExpansion,
    Intersection,
    SignProduct,
    best_grid_approximation,
    multi_indices,
)
from harness.gaussian.grid_certificate import bracket_grid_error

SIGN_OF_X = BoxFunction([[0], []], [[-1], [1]])
SIGN_ERROR = 0.3990319262116  # at degree 3; a second variable cannot help


@pytest.mark.parametrize(
    ("f", "degree", "lower", "upper", "width"),
    [
        (Intersection([0, 0]), 2, 0.403593, 0.404754, 5e-4),
        (Intersection([0, 0]), 4, 0.331330, 0.335395, 1e-3),
        (Intersection([0, 0, 0]), 3, 0.234398, 0.238348, 2e-3),
    ],
)
def test_the_default_grid_narrows_known_brackets(f, degree, lower, upper, width):
    best = best_grid_approximation(f, degree)
    assert lower < best.lower < best.upper < upper
    assert best.upper - best.lower < width


@pytest.mark.parametrize(
    ("f", "degree", "known"),
    [
        (SIGN_OF_X, 3, SIGN_ERROR),
        (BoxFunction(SIGN_OF_X.edges, 1e-9 * SIGN_OF_X.values), 3, 1e-9 * SIGN_ERROR),
        (SignProduct([0, 0]), 1, 1),
        (Intersection([0, 0]), 0, 0.5),
        (BoxFunction([[], []], [[0]]), 2, 0),
    ],
)
def test_known_errors_are_enclosed(f, degree, known):
    best = best_grid_approximation(f, degree, cells=40)
    assert 0.99 * known <= best.lower <= known <= best.upper <= 1.01 * known + 1e-12


def test_the_polynomial_and_the_witness_are_what_they_claim():
    f = Intersection([0.3, -0.2])
    best = best_grid_approximation(f, 3, cells=40)
    points = np.random.default_rng(0).standard_normal((400_000, 2))
    assert np.abs(f(points) - best.polynomial(points)).mean() == pytest.approx(best.error, abs=5e-3)
    assert (f(points) * best.witness(points)).mean() == pytest.approx(best.error, abs=1e-2)
    assert np.abs(best.witness.hermite_coefficients(3)).max() < 1e-10


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(-9, 0))
def test_perturbed_inputs_still_enclose_the_truth(seed, exponent):
    best, rng = best_grid_approximation(SIGN_OF_X, 3, cells=12), np.random.default_rng(seed)
    size = 10.0**exponent
    p = best.polynomial.coefficients + size * rng.standard_normal(10)
    # Drifting towards f raises the correlation, which only the penalty can undo.
    g = (1 - size) * best.witness.values + size * SIGN_OF_X.refined(best.witness.edges).values
    bracket = bracket_grid_error(
        SIGN_OF_X,
        HermiteExpansion(best.polynomial.indices, p),
        BoxFunction(best.witness.edges, g.clip(-1, 1)),
    )
    assert bracket.lower <= SIGN_ERROR <= bracket.upper


def test_a_witness_of_one_degree_less_proves_nothing_false():
    lower, best = (best_grid_approximation(SIGN_OF_X, degree, cells=12) for degree in (2, 3))
    assert bracket_grid_error(SIGN_OF_X, best.polynomial, lower.witness).lower <= SIGN_ERROR


def test_an_unbounded_witness_is_refused():
    best = best_grid_approximation(SIGN_OF_X, 1, cells=8)
    with pytest.raises(ValueError, match="witness"):
        bracket_grid_error(SIGN_OF_X, best.polynomial, BoxFunction([[], []], [[1.5]]))


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        (np.sign, {}, "BoxFunction"),
        (Intersection([0], copies=10**9), {}, "2 or 3 variables"),
        (SIGN_OF_X, {"degree": -1}, "non-negative"),
        (SIGN_OF_X, {"degree": 21}, "past the limit"),
        (SIGN_OF_X, {"cells": 10**6}, "cells must"),
    ],
)
def test_bad_input_is_named(f, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        best_grid_approximation(f, **{"degree": 2, **options})


def test_a_witness_with_low_moments_pays_the_whole_proved_penalty():
    """Adding a mean of 0.001 to sign(xy) costs 2·3^d·E|f| times that."""
    f = BoxFunction([[0], [0]], [[1, -1], [-1, 1]])
    witness = BoxFunction(f.edges, 0.9 * f.values + 0.001)
    zero = HermiteExpansion(multi_indices(2, 1), np.zeros(3))
    assert bracket_grid_error(f, zero, witness).lower == pytest.approx(0.9 - 6 * 0.001)
