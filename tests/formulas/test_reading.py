"""Text in each notation, and the values of what it means."""

import math

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.formulas.balls import Undefined, is_finite, value
from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import substituted, variable
from harness.formulas.floats import Batch
from harness.formulas.integrals import enclose_integral
from harness.formulas.printing import printed
from harness.formulas.reader import read
from harness.formulas.terms import Term


def built(op, *args, text=""):
    return Term(op, tuple(args), text)


def terms(names):
    leaves = st.one_of(
        st.sampled_from(names).map(lambda name: built("variable", text=name)),
        st.sampled_from(["1", "2", "10", "0.25", "1e-3"]).map(
            lambda text: built("number", text=text)
        ),
        st.sampled_from(["e", "pi"]).map(lambda name: built("constant", text=name)),
    )

    def larger(inner):
        unary = [
            "-",
            "sqrt",
            "abs",
            "floor",
            "exp",
            "log",
            "sin",
            "atan",
            "erf",
            "gamma",
            "factorial",
        ]
        return st.one_of(
            st.builds(built, st.sampled_from(unary), inner),
            st.builds(
                built, st.sampled_from(["+", "*", "/", "^", "max", "binomial"]), inner, inner
            ),
            st.builds(built, st.sampled_from(["+", "*"]), inner, inner, inner),
            st.builds(
                built,
                st.sampled_from(["sum", "prod"]),
                inner,
                st.just(read("k")),
                st.just(read("1")),
                st.just(read("n")),
            ),
        )

    return st.recursive(leaves, larger, max_leaves=8)


WRITTEN = terms(["x", "f", "N", "ε", "λ", "γ", "x_1", "a_12", "t_max"])
SMALL = terms(["x", "y"])
POINT = {"x": fmpq(3, 7), "y": fmpq(13, 11), "n": fmpq(3)}


@settings(max_examples=400)
@given(WRITTEN, st.sampled_from(["<", "<=", "=", ">=", "!="]), WRITTEN)
@pytest.mark.parametrize("notation", ["plain", "unicode", "latex"])
def test_printing_and_reading_give_the_same_formula(notation, left, sign, right):
    formula = built("chain", left, right, text=sign)
    assert read(printed(formula, notation)) == formula


def at_the_point(f):
    try:
        with ctx.workprec(200):
            found = value(f, POINT)
    except Undefined:
        return math.nan
    return float(arb(found)) if is_finite(found) and arb(found).rad() < 1e-20 else None


@settings(max_examples=300)
@given(SMALL)
def test_an_expression_prints_as_its_own_value(term):
    exact, again = (
        at_the_point(term.expression),
        at_the_point(read(printed(term.expression)).expression),
    )
    assert exact is None or math.isnan(exact) or again in (None, pytest.approx(exact))


@settings(max_examples=300)
@given(SMALL)
def test_floats_agree_with_balls(term):
    exact = at_the_point(term.expression)
    rounded = Batch({name: np.array([float(x)]) for name, x in POINT.items()})(term.expression)[0]
    is_comparable = (
        exact is not None and np.isfinite([exact, rounded]).all() and "floor" not in str(term)
    )
    assert not is_comparable or rounded == pytest.approx(exact, rel=1e-6, abs=1e-6)


@settings(max_examples=200)
@given(SMALL)
def test_derivatives_agree_with_differences(term):
    f, h = term.expression, fmpq(1, 10**20)
    try:
        slope = at_the_point(derivative(f, "x"))
    except NoDerivative:
        slope = None
    difference = at_the_point((substituted(f, {"x": variable("x") + h}) - f) / h)
    assert (
        None in (slope, difference)
        or math.isnan(slope + difference)
        or slope == pytest.approx(difference, abs=1e-6)
    )


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2ab", "2*a*b"),
        ("nlogn + xe^x", "n*log(n) + x*e^x"),
        ("p(1 - p) + abc(a + b + c)", "p*(1 - p) + a*b*c*(a + b + c)"),
        ("x₁² + x1 + x_{1}", "x_1^2 + x_1 + x_1"),
        (r"\varepsilon + epsilon + ϵ", "eps + eps + eps"),
        ("sin²x + sin 2x cos x + log(n)³", "sin(x)^2 + sin(2*x)*cos(x) + log(n)^3"),
        (r"$\tfrac12\sqrt[3]{x}\,\mathrm{e}^{-x}$.", "1/2*x^(1/3)*e^(-x)"),
        (r"\left\lvert x\right\rvert + ||x| - 1|", "abs(x) + abs(abs(x) - 1)"),
        (
            r"\log_2 n + \binom nk + n! + \lceil x \rceil",
            "log(n, 2) + binomial(n, k) + n! + ceil(x)",
        ),
        (r"\sum_{k=1}^n 1/k + 1", "sum(1/k, k, 1, n) + 1"),
        (r"\Phi(t) + \Gamma(x) + \gamma(1 - \gamma)", "normcdf(t) + gamma(x) + gamma*(1 - gamma)"),
        (r"\max\{a, b\} − ½", "max(a, b) - 1/2"),
    ],
)
def test_spellings(text, plain):
    assert printed(read(text), "plain") == plain


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/2x", "ambiguous.*1/2▸x"),
        ("a/bc", "ambiguous"),
        ("e^2x", "ambiguous"),
        ("x^1/2", "ambiguous"),
        ("log x/2", "ambiguous"),
        ("√ab", "ambiguous"),
        (r"2\frac12", "ambiguous"),
        ("(x + 1", r"unbalanced.*column 7"),
        ("x + 1)", "unbalanced"),
        ("(x + 1]", "unbalanced"),
        ("a[k] + 1", "unknown function 'a'"),
        ("Pr[X > 1]", "unknown function 'Pr'"),
        (r"\mathbb E X^2", "expectation"),
        ("𝔼 X", "expectation"),
        (r"\int_0^1 x dx", "integral"),
        (r"\operatorname{Var} X", "unknown function 'Var'"),
        (r"\frac{d}{dx} x^2", "derivative"),
        (r"\frac{d^2 y}{dx^2}", "derivative"),
        ("d/(dx) x", "derivative"),
        ("[x] + 1", "ambiguous.*floor"),
        (r"\{x\}", "ambiguous.*floor"),
        ("1 + H(p)", "unknown function 'H'.*column 5"),
        ("f(x + 1)", "unknown function 'f'"),
        ("sqr(x + 1)", "did you mean 'sqrt'"),
        (r"\E x", r"unknown macro \\E"),
        ("x mod 2", "unknown name"),
        ("max(x)", "does not take 1"),
        (r"\sum_{k=1}^n a_k", "sequence"),
        (r"\sum_{k=1}^\infty 1/k", "∞"),
        ("(" * 500 + "x" + ")" * 500, "nested too deeply"),
        ("x+" * 20_000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_text_shows_its_cause_and_place(text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        read(text)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("sum(k, k, 3, 1)", 0), ("prod(k, k, 3, 1)", 1), ("0^0", 1), ("(-2)^3", -8), ("(9/4)^(3/2)", fmpq(27, 8)),
     ("binomial(n, n + 1)", 0), ("n!", 6), ("floor(7x)", 3), ("sum(sum(j, j, 1, k), k, 1, n)", 10)],
)  # fmt: skip
def test_exact_values(text, expected):
    assert value(read(text).expression, POINT) == expected


@pytest.mark.parametrize(
    "text", ["0*log(-x)", "(-x)^y", "1/(7x - 3)", "asin(y)", "sum(k, k, 1, x)", "(-n)!"]
)
def test_undefined_values(text):
    with pytest.raises(Undefined):
        value(read(text).expression, POINT)


def test_substitution_captures_no_bound_variable():
    f = substituted(read("sum(x*k, k, 1, 2)").expression, {"x": variable("k")})
    assert value(f, {"k": fmpq(10)}) == 30


def test_integrals_are_enclosed_across_kinks_and_not_across_poles():
    with ctx.workprec(128):
        ball = enclose_integral(read("|sin x|").expression, "x", arb(0), 3 * arb.pi(), {})
        assert ball.contains(6) and ball.rad() < 1e-12
        assert not enclose_integral(read("1/x^2").expression, "x", arb(-1), arb(1), {}).is_finite()
