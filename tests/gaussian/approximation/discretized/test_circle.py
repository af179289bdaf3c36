import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.gaussian import ArcFunction, TrigPolynomial, best_circle_approximation
from harness.gaussian.circle_certificate import bracket_circle_error, circle_distance

HALF_CIRCLE = ArcFunction.square_wave(1)
ZERO = ArcFunction([0], [0])
ANGLES = 2 * np.pi * (np.arange(200_000) + 0.5) / 200_000


@pytest.mark.parametrize(
    ("f", "degree", "known"),
    [
        (HALF_CIRCLE, 0, 1),
        (HALF_CIRCLE, 2, Fraction(1, 3)),
        (HALF_CIRCLE, 21, Fraction(1, 23)),
        (ArcFunction.alternating([Fraction(1, 7), Fraction(9, 14)]), 5, Fraction(1, 7)),
        (ArcFunction([0, 0.5], [2**-30, -(2**-30)]), 1, Fraction(2**-30) / 3),
        (ArcFunction.square_wave(16), 15, 1),
        (ArcFunction.square_wave(16), 16, Fraction(1, 3)),
        (ArcFunction.alternating([0, Fraction(1, 1000)]), 5, Fraction(1, 500)),
    ],
)
def test_known_errors_are_enclosed_tightly(f, degree, known):
    best = best_circle_approximation(f, degree)
    assert best.lower <= known <= best.upper
    assert best.upper - best.lower <= 1e-7 * known


@settings(max_examples=15)
@given(
    st.dictionaries(st.floats(0, 0.999), st.integers(-3, 3), min_size=1, max_size=6),
    st.integers(0, 8),
)
def test_the_polynomial_and_the_witness_attain_the_bracket(arcs, degree):
    f = ArcFunction(*zip(*sorted(arcs.items()), strict=True))
    best = best_circle_approximation(f, degree)
    assert best.upper - best.lower <= 1e-7 * best.upper + 1e-11
    error = pytest.approx(best.error, abs=1e-3)
    assert np.abs(f(ANGLES) - best.polynomial(ANGLES)).mean() == error
    assert (f(ANGLES) * best.witness(ANGLES)).mean() == error


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(-9, 0))
def test_perturbed_inputs_still_enclose_the_truth(seed, exponent):
    best, size = best_circle_approximation(HALF_CIRCLE, 3), 10.0**exponent
    noise = size * np.random.default_rng(seed).standard_normal((2, 4))
    p = TrigPolynomial(best.polynomial.cosines + noise[0], best.polynomial.sines + noise[1])
    # Drifting towards f raises the correlation, which only the penalty can undo.
    edges = best.witness.edges
    g = (1 - size) * np.array(best.witness.values) + size * np.array(
        list(map(HALF_CIRCLE.at_turn, edges))
    )
    bracket = bracket_circle_error(HALF_CIRCLE, p, ArcFunction(edges, g.clip(-1, 1)))
    assert bracket.lower <= Fraction(1, 5) <= bracket.upper


def test_a_witness_of_one_degree_less_proves_nothing_false():
    lower, best = (best_circle_approximation(HALF_CIRCLE, degree) for degree in (2, 3))
    assert bracket_circle_error(HALF_CIRCLE, best.polynomial, lower.witness).lower <= Fraction(1, 5)


def test_norms_with_simple_double_and_antipodal_roots():
    sine = TrigPolynomial(np.zeros(4), np.array([0, 0, 0, 1.0]))
    assert float(circle_distance(ZERO, sine)) == pytest.approx(2 / math.pi, rel=1e-14)
    assert float(circle_distance(ZERO, TrigPolynomial.fejer(7))) == pytest.approx(1, rel=1e-14)


def test_derivatives():
    assert TrigPolynomial.fejer(10).derivative(2)(0) == pytest.approx(-220)
    assert TrigPolynomial(np.zeros(3), np.array([0, 0, 1.0])).derivative()(0) == 2


def test_sensitivity_is_exact_and_wraps_round():
    arc = ArcFunction.alternating([Fraction(-1, 10), Fraction(1, 10)])
    assert arc.sensitivity(turns=Fraction(1, 30)) == Fraction(1, 15)
    assert arc.sensitivity(turns=Fraction(-1, 2)) == Fraction(2, 5)
    assert arc.sensitivity(turns=1) == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ArcFunction([0, math.pi], [1, -1]), "fractions of a turn"),
        (lambda: ArcFunction([0], [1, -1]), "each arc"),
        (lambda: ArcFunction.alternating([0.1]), "odd number"),
        (lambda: best_circle_approximation(HALF_CIRCLE, 10**4), "past the limit"),
        (lambda: best_circle_approximation(HALF_CIRCLE, 1, tolerance=0), "tolerance"),
        (
            lambda: bracket_circle_error(ZERO, TrigPolynomial.fejer(1), ArcFunction([0], [2])),
            "witness",
        ),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_witness_with_low_moments_pays_the_whole_proved_penalty():
    """At degree 0 the mean 0.01 of the witness costs 2‖f‖₁ times that."""
    witness = ArcFunction(HALF_CIRCLE.edges, [0.91, -0.89])
    zero = TrigPolynomial(np.zeros(1), np.zeros(1))
    assert bracket_circle_error(HALF_CIRCLE, zero, witness).lower == pytest.approx(0.9 - 2 * 0.01)
