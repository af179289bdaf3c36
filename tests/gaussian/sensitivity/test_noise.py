import math

import numpy as np
import pytest
import sympy
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.gaussian import (
    BoxFunction,
    Intersection,
    SignProduct,
    StepFunction,
    ball_noise_sensitivity,
    noise_sensitivity,
)
from harness.gaussian.functions.boxes import as_box_function

SIGN = StepFunction.alternating([0])
SLAB = StepFunction.alternating([-0.01, 0.01])
THREE_LABELS = StepFunction([-1, 0, 0.3, 1], [0, 1, 2, 0, 1])


@pytest.mark.parametrize(
    ("f", "angle", "known"),
    [
        (SIGN, 1e-12, 1e-12 / math.pi),
        (SIGN, 0, 0),
        ("|x| < 0.01", 0.2, 0.0153170821736),
        ("sign(x^3)", 1, 1 / math.pi),
        (SLAB, 0.2, 0.0153170821736),
        (StepFunction([], [1]), 1, 0),
        (StepFunction([0], [1, 1]), 1, 0),
        (THREE_LABELS, math.pi, 1),
        (Intersection.balanced(2), 0.1, 0.03132438270017),
        (Intersection.balanced(10), 0.1, 0.0523546303253),
        (Intersection.balanced(1000), 0.1, 0.09218495877162),
        (SignProduct([0], copies=4), 0.1, 0.115673224202),
        (SignProduct([0], copies=3), math.pi / 2, 0.5),
        (SignProduct([0], copies=3), math.pi, 1),
        (SignProduct([0], copies=4), math.pi, 0),
    ],
)
def test_known_values_in_floats_and_balls(f, angle, known):
    expected = pytest.approx(known, rel=1e-10, abs=1e-15 * angle)
    assert float(noise_sensitivity(f, angle=angle)) == expected
    with ctx.workprec(128):
        enclosure = ball_noise_sensitivity(f, angle=angle)
    assert float(enclosure) == expected
    assert enclosure.rad() < 1e-12


@pytest.mark.parametrize(
    ("formula", "edges"),
    [
        ("x/abs(x)", [0]),
        ("pi*sign(x - 0.7)", [0.7]),
        ("sign(x^2 - 2)", [-math.sqrt(2), math.sqrt(2)]),
        ("sign(sin(x))", math.pi * np.arange(-5, 6)),
        (sympy.Heaviside(sympy.exp(sympy.Symbol("t")) - 2), [math.log(2)]),
    ],
)
def test_expressions_get_the_closed_form(formula, edges):
    known = noise_sensitivity(StepFunction.alternating(edges), angle=0.3)
    assert noise_sensitivity(formula, angle=0.3).value == pytest.approx(known.value, rel=1e-13)


def test_a_ball_does_not_guess_that_a_piece_is_constant():
    with pytest.raises(ValueError, match="rational number"):
        ball_noise_sensitivity("x/abs(x)", angle=1)


def test_rate_is_one_minus_the_cosine_of_the_angle():
    assert noise_sensitivity(SIGN, rate=0.5).value == pytest.approx(1 / 3)
    assert noise_sensitivity(SIGN, rate=2).value == pytest.approx(1)
    assert noise_sensitivity(SIGN, rate=2e-20).value == pytest.approx(
        2e-10 / math.pi, rel=1e-14, abs=0
    )


@settings(max_examples=40)
@given(st.sets(st.floats(-8, 8), min_size=1, max_size=4), st.floats(0, math.pi))
def test_floats_balls_and_tables_agree(edges, angle):
    f = StepFunction.alternating(edges)
    value = pytest.approx(noise_sensitivity(f, angle=angle).value, abs=1e-14)
    with ctx.workprec(128):
        assert float(ball_noise_sensitivity(f, angle=angle)) == value
    assert noise_sensitivity(BoxFunction([f.edges], f.values), angle=angle).value == value


@pytest.mark.parametrize("angle", [0.05, 1.0, 2.5])
@pytest.mark.parametrize(
    "f", [THREE_LABELS, Intersection([0.5, 1], copies=2), SignProduct([0, 0.1, 1])]
)
def test_sampling_confirms_the_closed_forms(f, angle):
    known = noise_sensitivity(f, angle=angle)
    sampled = noise_sensitivity(lambda x: f(x), angle=angle, variables=f.variables, samples=200_000)
    assert (known.samples, sampled.samples) == (0, 200_000)
    assert abs(sampled.value - known.value) <= sampled.margin < 0.006
    if f.variables > 1:
        table = noise_sensitivity(as_box_function(f), angle=angle)
        assert table.value == pytest.approx(known.value)


def test_an_estimate_of_zero_is_not_called_certain():
    sampled = noise_sensitivity(lambda x: x > 6, angle=0.1, samples=1000)
    assert sampled.value == 0
    assert sampled.margin == pytest.approx(1 - 5e-7 ** (1 / 1000))


def test_far_thresholds_and_huge_counts_keep_their_digits():
    with ctx.workprec(128):
        for f in (StepFunction.alternating([-20, 20.01]), Intersection.balanced(10**99)):
            known = float(ball_noise_sensitivity(f, angle=0.01))
            assert noise_sensitivity(f, angle=0.01).value == pytest.approx(known, rel=1e-9, abs=0)
        assert ball_noise_sensitivity(THREE_LABELS, angle=arb.pi()).contains(1)
        assert ball_noise_sensitivity(SignProduct([0] * 3), angle=arb.pi() / 2).contains(0.5)


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        (SIGN, {}, "either angle"),
        (SIGN, {"angle": 1, "rate": 1}, "either angle"),
        (SIGN, {"angle": 4}, r"\[0, π\]"),
        (SIGN, {"angle": math.nan}, r"\[0, π\]"),
        (SIGN, {"rate": -0.1}, r"\[0, 2\]"),
        ("relu(x)", {"angle": 1}, "piecewise constant"),
        ("sign(x*y)", {"angle": 1}, "second variable"),
        (np.tanh, {"angle": 1}, "few values"),
        (np.sign, {"angle": 1, "samples": 0}, "positive integer"),
        (np.sign, {"angle": 1, "variables": 2}, "one value a point"),
    ],
)
def test_bad_input_is_named(f, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        noise_sensitivity(f, **options)
