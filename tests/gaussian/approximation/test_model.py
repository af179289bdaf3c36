import pytest
from flint import acb, arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.formulas.ranges import (
    INFINITY,
    Interval,
    value_at,
    value_range,
)
from harness.gaussian.approximation.model.cells import piecewise_model
from harness.gaussian.approximation.model.tails import window
from harness.gaussian.approximation.projection import hermite_coefficients
from harness.gaussian.balls import ball_cdf, ball_density
from harness.gaussian.functions.inputs import as_expression

UNARY = [
    "sin({})",
    "atan({})",
    "erf({})",
    "abs({})",
    "sigmoid({})",
    "({})^2",
    "({})^3",
    "sign({})",
    "floor({})",
    "sqrt(abs({}))",
    "1/(1 + ({})^2)",
    "log(1 + abs({}))",
]
BINARY = ["({}) - ({})", "({}) ({})", "max({}, {})"]
texts = st.recursive(
    st.sampled_from(["x", "x - 0.7", "-2x", "pi", "x^2 - 1"]),
    lambda inner: st.builds(str.format, st.sampled_from(UNARY + BINARY), inner, inner),
    max_leaves=6,
)


@settings(max_examples=300)
@given(texts, st.floats(-5, 5), st.sampled_from([1e-3, 0.5, 4, None]), st.floats(0, 1))
def test_ranges_hold_the_values(text, low, length, share):
    f = as_expression(text)
    with ctx.workprec(200):
        high = INFINITY if length is None else arb(low + length)
        bounds = value_range(f, Interval(arb(low), high))
        value = value_at(f, arb(low + share * (length or 1e3)))
    assert not (value < bounds.low or value > bounds.high)


@pytest.mark.parametrize("norm", [1, 2])
@pytest.mark.parametrize("text", ["x^6 - x", "exp(3x)", "exp(x^2/8)", "x log(1 + x^2)", "sigmoid"])
def test_the_tail_bound_is_above_the_tail(text, norm):
    f = as_expression(text)
    width, bound = window(f, norm, arb(1e-6), 2)
    # A midpoint sum is below the integral of a convex tail.
    points = [side * (width + (k + 0.5) / 16) for side in (-1, 1) for k in range(100)]
    tail = sum(abs(value_at(f, arb(x))) ** norm * ball_density(x) / 16 for x in points)
    assert tail.root(norm) < bound < 1e-6


@pytest.mark.parametrize("bits", [12, 30, 90])
def test_the_distance_covers_the_error_of_the_mean(bits):
    with ctx.workprec(200):
        half = arb(1) / 2
        third_root = arb(3).sqrt()
        means = {
            "exp(x)": half.exp(),
            "cos(3x)": (-9 * half).exp(),
            "gelu": 1 / (2 * arb.pi().sqrt()),
            "sqrt|x|": arb(2).root(4) * arb(0.75).gamma() / arb.pi().sqrt(),
            "x^2 > 3": 2 * ball_cdf(-third_root),
            "exp(x) > 2": ball_cdf(-arb(2).log()),
            "sin(x)/x": (arb.pi() / 2).sqrt() * half.sqrt().erf(),
            "1/(1 + x^2)": ((arb.pi() / 2).sqrt() * half.exp() * acb(half.sqrt()).erfc()).real,
        }
        for text, mean in means.items():
            model = piecewise_model(as_expression(text), 1, bits)
            assert (
                abs(hermite_coefficients(model, 0)[0] - mean) < model.distance < 2.0 ** (9 - bits)
            )


@pytest.mark.parametrize("text", ["sigmoid(5x)", "|x - tanh x|", "cbrt(x - 0.3)", "sin(x)/x"])
def test_the_distance_covers_a_coarse_models_error(text):
    f = as_expression(text)
    model, points = piecewise_model(f, 1, 14), [arb((k + 0.5) / 64) for k in range(-400, 400)]
    with ctx.workprec(100):
        errors = [value_at(f, x) - (c := model.cell_at(x)).polynomial(x - c.center) for x in points]
        error = sum(abs(e) * ball_density(x) / 64 for e, x in zip(errors, points, strict=True))
    assert error < model.distance < 0.01
