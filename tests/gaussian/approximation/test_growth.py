from random import Random

import numpy as np
import pytest
from flint import arb, ctx

from harness.formulas.ranges import value_at
from harness.gaussian import best_approximation
from harness.gaussian.approximation.model.growth import Tail
from harness.gaussian.functions.inputs import as_expression

LEAVES = ["x", "0.3 - x", "x^2 - 9x", "x^3/50 + 40", "exp(-x)", "exp(x - x^2/9)", "sin(x)", "2"]
FORMS = [
    *["{} + {}", "({}) - ({})", "({})({})", "max({}, {})", "({})/(1 + ({})^2)", "sqrt(abs({}))"],
    *["abs({})^pi", "log(1 + abs({}))", "exp(cbrt({}))", "1/sigmoid({})", "floor({})"],
    *[f"{name}({{}})" for name in ("softsign", "gelu", "silu", "softplus", "elu", "sinc", "atan")],
]


def composition(random, depth):
    if depth == 0:
        return random.choice(LEAVES)
    return random.choice(FORMS).format(*(composition(random, depth - k) for k in (1, depth)))


def test_values_on_a_tail_lie_within_their_bounds():
    random, compared = Random(0), 0
    with ctx.workprec(200):
        for _ in range(300):
            text = composition(random, random.randint(1, 3))
            f, end = as_expression(text), random.choice([-30, -8, 8, 30])
            tail = Tail(end)
            (low, high), scale = tail.growth(f)
            for x in (arb(end * stretch) for stretch in (1, 1.1, 3, 40)):
                value = value_at(f, x)
                assert not (value < tail.of(f).low or value > tail.of(f).high), text
                factor = value / scale.at(abs(x))
                assert not (factor < low or factor > high), text
                compared += factor.is_finite() and (high - low).is_finite()
    assert compared > 900


@pytest.mark.parametrize(
    "text",
    [
        *["1/(2 + softsign(x))", "exp(2 softsign(x)^3)", "softsign(x sin(x))", "1/(1 + silu(x))"],
        *["log(sigmoid(x))", "1/sigmoid(x)", "log(2 + gelu(x))", "abs(x)^pi", "x^40 + exp(x)"],
        *["exp(exp(-10^9 x^2))", "x exp(-(x - 200)^2) + abs(x)"],
    ],
)
def test_tails_that_intervals_cannot_bound_are_certified(text):
    assert best_approximation(text, 4, norm=2).certified


def test_a_tail_that_cancels_is_not_taken_for_a_heavy_one():
    x, weights = np.polynomial.hermite_e.hermegauss(80)
    deviation = np.cov(np.log(np.logaddexp(0, x)), aweights=weights, ddof=0) ** 0.5
    assert best_approximation("log(softplus(x))", 0, norm=2).error == pytest.approx(deviation)
    with pytest.raises(ValueError, match="not integrable"):
        best_approximation("exp(exp(x - 130))", 0)
