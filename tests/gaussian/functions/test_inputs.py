import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq
from scipy.special import erf, expit, ndtr

from harness.formulas.ranges import value_at
from harness.gaussian.functions.inputs import as_expression

x = np.array([-3.7, -1.1, -0.3, 0.2, 0.9, 2.6, 6.5])
MEANINGS = [
    (["x^2", "x**2", "x²", "x x", "X^2", "t*t", "pow(z, 2)"], x**2),
    (["-x^2", "−x²", "-(x)(x)"], -(x**2)),
    (["2^-x^2"], 2 ** -(x**2)),
    (["2^3^2 x"], 512 * x),
    (["2x^2 - 3(x + 1)", "2·x×x - 3[x + 1]"], 2 * x**2 - 3 * (x + 1)),
    (["x/2/4", "1/8 x", "1.25e-1x", ".125x", "Rational(1, 8) x"], x / 8),
    (["relu(x)", "ReLU", "max(x, 0)", "Max(0, x)", "x (x > 0)", "np.maximum(x, 0)"], x.clip(0)),
    (["x if x >= 0 else 0", "Piecewise((0, x < 0), (x, True))", "where(x > 0, x, 0)"], x.clip(0)),
    (["abs(x)", "|x|", "Abs(x)", "sqrt(x^2)", "x sign(x)", "√(x²)"], abs(x)),
    (["2|x - 1| + ||x| - 1|"], 2 * abs(x - 1) + abs(abs(x) - 1)),
    (["|x||x + 1|"], abs(x * (x + 1))),
    (["sigmoid(x)", "1/(1 + e^-x)", "1/(1+exp(-x))", "logistic x"], expit(x)),
    (["x sin x", "xsinx", "xsin(x)", "sin(x) x"], x * np.sin(x)),
    (["sin 2x cos x"], np.sin(2 * x) * np.cos(x)),
    (["sin^2(x)", "sin(x)^2", "sin²x"], np.sin(x) ** 2),
    (["sin(pi x)", "sin(πx)"], np.sin(np.pi * x)),
    (
        ["0 < x < 1", "(x > 0) & (x < 1)", "x > 0 and x ≤ 1", "not (x < 0 or x > 1)"],
        (x > 0) & (x < 1),
    ),
    (["(x < 0) | (x > 1)", "x < 0 | x > 1"], (x < 0) | (x > 1)),
    (["x^(1/3)", "cbrt(x)"], np.cbrt(x)),
    (["x^(2/3)"], np.cbrt(x) ** 2),
    (["log(|x|, 2)", "log2|x|", "ln|x|/ln 2"], np.log2(abs(x))),
    (["heaviside(x)", "step"], x > 0),
    (["min(x, 1, -x)"], -abs(x)),
    (["floor(x) + 2 ceil(x)"], np.floor(x) + 2 * np.ceil(x)),
    (["tanh", "sinh(x)/cosh(x)", "sinh(x) sech(x)"], np.tanh(x)),
    (["tan x + atan x + asinh x"], np.tan(x) + np.arctan(x) + np.arcsinh(x)),
    (["erf(x)", "1 - erfc(x)"], erf(x)),
    (["GELU", "x normcdf(x)"], x * ndtr(x)),
    (["SiLU", "swish"], x * expit(x)),
    (["softplus", "log1p(exp(x))"], np.logaddexp(0, x)),
    (["elu", "elu(x, 1)"], np.where(x > 0, x, np.expm1(x))),
    (["selu"], 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))),
    (["leaky_relu(x)", "LeakyReLU(x, 0.01)"], np.maximum(x, x / 100)),
    (["relu6", "clip(x, 0, 6)"], x.clip(0, 6)),
    (["hardtanh"], x.clip(-1, 1)),
    (["hard_sigmoid"], (x / 6 + 0.5).clip(0, 1)),
]


def values(f):
    with ctx.workprec(100):
        return [float(value_at(as_expression(f), arb(point))) for point in x.tolist()]


@pytest.mark.parametrize(("spellings", "expected"), MEANINGS, ids=[row[0][0] for row in MEANINGS])
def test_spellings_mean_what_people_mean(spellings, expected):
    for text in spellings:
        assert values(text) == pytest.approx(1.0 * expected, abs=1e-12), text


def test_sympy_expressions_and_their_printed_forms():
    s = sympy.Symbol("s", real=True)
    for f in (
        sympy.Piecewise(
            (s**2, (s > -1) & (s <= 0.5)), (sympy.E, (s < -2) | (s > 2)), (s / 3, True)
        ),
        sympy.Max(s, 0, s**3 - 1) + sympy.Min(sympy.tanh(s), 0.25) * sympy.Heaviside(s),
        sympy.sqrt(2) * sympy.Abs(s) ** 1.5 + sympy.exp(-(s**2)) / sympy.pi,
    ):
        expected = [float(f.subs(s, point)) for point in x]
        assert values(f) == pytest.approx(expected) == values(str(f))


def test_decimals_are_exact():
    assert as_expression("0.1 + 0.2 - 0.3").rational == 0
    assert as_expression("1e-30").rational == fmpq(1, 10**30)
    assert as_expression(sympy.Float(0.7)).rational == fmpq(7, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x y", "second variable 'y'"),
        ("rleu(x)", "unknown name 'rleu'.*did you mean 'relu'"),
        ("f(x)", "unknown name 'f'"),
        ("(x", r"expected '\)'"),
        ("x 2", "expected an operator"),
        ("x +", "expected a number"),
        ("sin^-1(x)", "whole power"),
        ("max(x)", "does not take 1"),
        ("1/(x - x)", "divides by zero"),
        ("9^9^9", "limit"),
        ("x^9^9", "limit"),
        ("sin(x)^1e9", "limit"),
        ("1e999999999", "limit"),
        ("x+" * 20_000 + "x", "limit"),
        ("softsign(" * 40 + "x" + ")" * 40, "limit"),
        ("(" * 2000 + "x" + ")" * 2000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        as_expression(text)


def test_text_is_never_run_as_python(tmp_path):
    mark = tmp_path / "mark"
    for text in f"open({str(mark)!r}, 'w')", "__import__('math').pi", "x.real", "(lambda: 1)()":
        with pytest.raises(ValueError, match=r"unknown name|expected"):
            as_expression(text)
    assert not mark.exists()
