"""Exact ties, peaks of waves, far tails and very long sums: what neither floats nor plain balls can settle."""

import pytest
from flint import arb, ctx

from harness import decide
from harness.formulas.balls import value
from harness.formulas.expression import number
from harness.formulas.reader import read
from harness.statements.deciding import decide_at
from harness.statements.gaussian_tails import through_erfc
from harness.statements.long_sums import with_enclosures
from harness.statements.reading import read_statement
from harness.statements.ties import is_zero

ZEROS = [
    "cos(pi/7) - cos(2pi/7) + cos(3pi/7) - 1/2",
    "tan(3pi/11) + 4sin(2pi/11) - sqrt(11)",
    "prod(sin(k pi/9), k, 1, 8) - 9/256",
    "(2 + sqrt(5))^(1/3) - (sqrt(5) - 2)^(1/3) - 1",
    "4atan(1/5) - atan(1/239) - pi/4",
    "asin(3/5) + asin(5/13) - asin(56/65)",
    "log(3 + 2sqrt(2))/2 - log(1 + sqrt(2))",
    "cos(atan(2)/2)^2 - (1 + 1/sqrt(5))/2",
]


@pytest.mark.parametrize("text", ZEROS)
def test_a_tie_is_told_from_a_gap_below_every_precision(text):
    assert is_zero(read(text).expression)
    assert not is_zero(read(f"{text} + 10^(-700)").expression)


@pytest.mark.parametrize(
    "text",
    [
        "(sqrt(2) - 1)^2000",
        "sqrt(10^1400 + 1) - 10^700",
        "log(10^700 + 1) - 700log(10)",
        "atan(10^700) - pi/2",
        "(2cos(2pi/5))^4000",
        "exp(-2000)",
        "0/(sqrt(2)sqrt(3) - sqrt(6))",
    ],
)
def test_a_tiny_or_undefined_number_is_not_zero(text):
    assert not is_zero(read(text).expression)


def test_a_tie_settles_a_statement_either_way():
    side = "cos(pi/7) - cos(2pi/7) + cos(3pi/7)"
    assert [decide(f"{side} {sign} 1/2").verdict for sign in "=<"] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("sum(1/k, k, 1, 10^40)", lambda: arb(10**40 + 1).digamma() + arb.const_euler()),
        (
            "sum(k^3, k, -10^5, 10^6)",
            lambda: arb((10**12 + 10**6) ** 2 - (10**10 + 10**5) ** 2) / 4,
        ),
        ("prod(1 + 1/k, k, 1, 10^9)", lambda: arb(10**9 + 1)),
    ],
)
def test_a_long_sum_is_enclosed_closely(text, exact):
    with ctx.workprec(128):
        ball = value(*with_enclosures(read(text).expression, {}))
        assert ball.contains(exact()) and ball.rel_accuracy_bits() > 10


@pytest.mark.parametrize("term", ["1/(k - 10^6)^2", "(-1)^k/k", "floor(k/2)"])
def test_a_term_that_is_not_smooth_gets_no_enclosure(term):
    f = read(f"sum({term}, k, 1, 10^9)").expression
    assert with_enclosures(f, {})[0] is f


def test_a_far_gaussian_tail_keeps_its_digits():
    f, point = read("3(1 - normcdf(t)) + normcdf(-t)").expression, {"t": number(1000)}
    with ctx.workprec(128):
        ball = value(through_erfc(f, point), point)
        assert ball.overlaps(2 * (1000 / arb(2).sqrt()).erfc()) and ball.rel_accuracy_bits() > 60


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("sum(1/k, k, 1, n) <= 20", ["n integer", "n >= 1"]),
        ("sum(1/(k log(k)), k, 2, n) < 5", ["n integer", "n >= 2"]),
        ("sum(1/k^2, k, 1, n) <= 1.644934", ["n integer", "n >= 1"]),
        ("sum(1/k, k, 1, n) <= 20", ["n integer", "1 <= n <= 10^9"]),
        ("1 - normcdf(t) <= exp(-0.501t^2)/2", ["t >= 0"]),
        ("normcdf(t) <= exp(-0.51t^2)/2", ["t <= 0"]),
        ("1 - normcdf(t) >= 1.001 normpdf(t)/(t + 1)", ["t >= 0"]),
        ("normcdf(t + 1) - normcdf(t) <= exp(-0.5001t^2)", ["t > 0"]),
        ("1 - tanh(x) <= 1000exp(-2.01x)", ["x >= 0"]),
        ("sin(1/x) < 1", ["x > 0"]),
        ("cos(x^2 + 1) > -1", []),
        ("sin(log(x)) < 1", ["x > 1000"]),
        ("sin(exp(x)/y) != 1", ["y > 1"]),
    ],
)
def test_it_is_refuted_and_replayed(text, given):
    result = decide(text, given)
    assert result.verdict == "fail"
    assert decide_at(read_statement(text, given), result.counterexample.values).verdict == "fail"
