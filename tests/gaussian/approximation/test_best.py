from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import erf, expit, ndtr

from harness.bench.suites.approximation.problems import random_step_cases
from harness.bench.suites.approximation.reference import REFERENCES
from harness.gaussian import StepFunction, best_approximation, hermite_values

x = sympy.Symbol("x")


def mean(function, breaks):
    """E[function], by adaptive quadrature that is split at the breaks."""
    points = np.unique([-12, 12, *(float(b) for b in breaks if abs(b) < 12)])

    def weighted(t):
        return float(function(t)) * np.exp(-t * t / 2) / np.sqrt(2 * np.pi)

    pairs = np.column_stack([points[:-1], points[1:]])
    return sum(quad(weighted, a, b, epsabs=1e-13, epsrel=1e-11)[0] for a, b in pairs)


@pytest.mark.parametrize("case", REFERENCES, ids=lambda case: f"{case.f}@{case.degree}")
def test_reference_values(case):
    rough = best_approximation(case.f, case.degree, certify=False)
    assert rough.error == pytest.approx(float(case.value), rel=1e-11, abs=0)
    assert (rough.certified, rough.lower, rough.upper) == (False, 0, np.inf)
    if case.degree <= 200:  # the benchmarks certify the rest
        best = best_approximation(case.f, case.degree)
        assert best.certified and case.within(*best.decimal_bounds(30))
        assert best.lower <= best.error <= best.upper <= best.lower * (1 + 1e-13)


ACTIVATIONS = {
    "tanh": (np.tanh, []),
    "gelu": (lambda t: t * ndtr(t), []),
    "silu": (lambda t: t * expit(t), []),
    "softplus": (lambda t: np.logaddexp(0, t), []),
    "elu": (lambda t: t if t > 0 else np.expm1(t), [0]),
    "mish": (lambda t: t * np.tanh(np.logaddexp(0, t)), []),
    "softsign": (lambda t: t / (1 + abs(t)), [0]),
    "hardswish": (lambda t: t * np.clip(t + 3, 0, 6) / 6, [-3, 3]),
    "sqrt|x - 1|": (lambda t: abs(t - 1) ** 0.5, [1]),
    "sin(x)/x": (lambda t: np.sinc(t / np.pi), []),
    "max(erf(x), cos(3x)) if x < 1 else pi": (
        lambda t: max(erf(t), np.cos(3 * t)) if t < 1 else np.pi,
        np.linspace(-6, 1, 57),
    ),
    "sinc(relu(x))": (lambda t: np.sinc(max(t, 0) / np.pi), [0]),
    "sinc(x^2 - 2)": (lambda t: np.sinc((t * t - 2) / np.pi), []),
    "sinc(floor(x))": (lambda t: np.sinc(np.floor(t) / np.pi), range(-8, 9)),
    "cbrt(x - 1.4)": (lambda t: np.cbrt(t - 1.4), [1.4]),
    "softsign(max(sin(x), x - 0.7))": (
        lambda t: (u := max(np.sin(t), t - 0.7)) / (1 + abs(u)),
        np.linspace(-6, 2, 65),
    ),
    "floor(x)": (np.floor, range(-8, 9)),
}


@pytest.mark.parametrize("text", ACTIVATIONS)
def test_l1_polynomial_and_witness_both_attain_the_error(text):
    f, breaks = ACTIVATIONS[text]
    best = best_approximation(text, 5)
    breaks = [*breaks, *best.witness.edges]
    assert best.certified and best.upper - best.lower < 1e-13 * best.error
    assert mean(lambda t: abs(f(t) - best.polynomial(t)), breaks) == pytest.approx(best.error, 1e-7)
    witness = best.witness
    assert np.abs(witness.hermite_coefficients(5)).max() < 1e-13
    assert max(map(abs, witness.values)) <= 1
    assert mean(lambda t: f(t) * witness(t), breaks) == pytest.approx(best.error, 1e-7)


@pytest.mark.parametrize(
    "text",
    ["elu", "gelu", "sqrt|x - 1|", "floor(x)", "sinc(relu(x))", "softsign(max(sin(x), x - 0.7))"],
)
def test_l2_is_the_orthogonal_projection(text):
    f, breaks = ACTIVATIONS[text]
    best = best_approximation(text, 3, norm=2)
    assert best.certified and best.upper - best.lower < 1e-13 * best.error
    squared = mean(lambda t: (f(t) - best.polynomial(t)) ** 2, breaks)
    assert squared == pytest.approx(best.error**2, 1e-8)
    for k in 2, 3:
        assert abs(mean(lambda t, k=k: best.witness(t) * hermite_values(t, k)[k], breaks)) < 1e-8
    assert mean(lambda t: f(t) * best.witness(t), breaks) == pytest.approx(best.error, 1e-7)


@pytest.mark.parametrize(
    ("text", "degree", "error"),
    [
        ("sign", 1, 0.6028102749891),
        ("sign", 2001, 0.712631 * 2001**-0.25),
        ("relu", 4, 0.0680891283539),
        ("sigmoid", 15, 2.061911986819e-5),
    ],
)
def test_l2_values(text, degree, error):
    best = best_approximation(text, degree, norm=2)
    assert best.certified and best.error == pytest.approx(error, 1e-6 if degree > 99 else 1e-11)


@pytest.mark.parametrize(
    ("text", "degree", "error"),
    [
        ("sign", 0, 1),
        ("sign(x - 1.3)", 2, 2 * ndtr(-1.3)),
        ("sign(x + 2)", 4, 2 * ndtr(-2)),
        ("sign(x - 3)", 7, 2 * ndtr(-3)),
        ("sign(x - 8)", 20, 2 * ndtr(-8)),
        ("|x| < 0.01", 40, 2 * ndtr(0.01) - 1),
        ("x + (x > 3)", 5, ndtr(-3)),
    ],
)
def test_one_of_the_functions_own_pieces_can_be_optimal(text, degree, error):
    best = best_approximation(text, degree)
    assert best.certified and best.upper - best.lower < 1e-11 * error
    assert best.error == pytest.approx(error, rel=1e-12, abs=0)


@pytest.mark.parametrize("shift", [-1e-3, -1e-7, 1e-7, 1e-3])
def test_where_a_constant_stops_being_optimal(shift):
    # At degree 1 a slab is free exactly until it holds half the mass; a threshold until its quartile.
    quartile = 0.6744897501960817
    for edges in [quartile + shift], [-quartile - shift, quartile + shift]:
        best = best_approximation(StepFunction.alternating(edges), 1)
        assert best.certified and best.upper - best.lower < 1e-7 * best.error


def test_random_step_functions_are_certified():
    for f, degree in random_step_cases(30):
        best = best_approximation(f, degree)
        assert best.certified and best.upper - best.lower < 1e-9 * best.error


@given(
    st.lists(st.integers(-30, 30), min_size=1, max_size=6, unique=True),
    st.integers(0, 9),
    st.sampled_from([Fraction(1, 10**30), -3, 10**40]),
)
def test_scale_shift_and_mirror_do_not_matter(tenths, degree, factor):
    f = StepFunction.alternating(Fraction(k, 10) for k in tenths)
    image = StepFunction([-e for e in f.edges[::-1]], [factor * v + 7 for v in f.values[::-1]])
    best, other = best_approximation(f, degree), best_approximation(image, degree)
    assert best.certified and other.certified
    assert other.error == pytest.approx(float(abs(factor)) * best.error, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("text", "norm", "error"),
    [
        ("exp(-10^8 (x - 0.4)^2)", 1, np.exp(-0.08) / 2e8**0.5),
        ("1e-200 (0.4 < x < 0.41)", 1, 1e-200 * (ndtr(0.41) - ndtr(0.4))),
        ("exp(20x)", 2, np.exp(400)),
        ("sqrt((x - 1)^2)", 2, 0.08755951565975748),  # that of |x − 1|
    ],
)
def test_functions_with_extreme_or_narrow_features(text, norm, error):
    best = best_approximation(text, 6, norm)
    assert best.certified and best.error == pytest.approx(error, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("abs(sqrt((x - 0.7)^2))", "|x - 0.7|"),
        ("floor(1.5/(1 + (x - 1)^2))", "(x - 1)^2 < 0.5"),
        ("sign(sin(pi x))", "2 (floor(x) == 2 floor(x/2))"),
    ],
)
def test_breakpoints_that_are_hard_to_see(text, plain):
    best = best_approximation(text, 3)
    assert best.certified and best.error == pytest.approx(best_approximation(plain, 3).error, 1e-13)


@pytest.mark.parametrize("degree", [7, 8, 21])
@pytest.mark.parametrize("text", ["cbrt(x - 1.4)", "(x - 0.55)^(1/5)", "cbrt(x^2 - 2)"])
def test_an_infinite_slope_between_two_floats(text, degree):
    best = best_approximation(text, degree)
    assert best.certified and best.upper - best.lower < 1e-12 * best.error


@pytest.mark.parametrize("text", ["relu(x)/relu(x)", "x/floor(x)", "tanh(relu(x))/relu(x)^2"])
def test_a_division_by_zero_on_an_interval_is_refused(text):
    with pytest.raises(ValueError, match="divides by zero at x"):
        best_approximation(text, 2)


@pytest.mark.parametrize("certify", [True, False])
@pytest.mark.parametrize("norm", [1, 2])
def test_an_error_too_small_to_resolve_is_bounded_from_above(norm, certify):
    best = best_approximation("sin", 200, norm, certify=certify)
    assert best.negligible and best.certified == certify and 0 < best.error < 1e-100
    assert not best_approximation("sin", 60, norm, certify=certify).negligible


def test_errors_far_below_floating_point():
    best = best_approximation("gelu", 100)
    assert best.certified and 0 < best.upper - best.lower < 1e-38 and best.error < 1e-24
    assert np.abs(best.residual([0.3, 1.0])).max() < 1e-23


def test_more_digits_whatever_the_callers_precision():
    with ctx.workprec(20):
        best = best_approximation("sign", 1, digits=40)
        assert ctx.prec == 20
    with ctx.workprec(300):
        exact = 2 * arb(2).log().sqrt().erf() - 1
        assert best.enclosure.contains(exact) and best.enclosure.rad() < 1e-40


def test_a_polynomial_is_its_own_approximation():
    best = best_approximation("x^2 - 1/3", 4)
    assert (best.error, best.lower, best.upper, best.certified) == (0, 0, 0, True)
    assert best.polynomial([[0, 3]]) == pytest.approx(np.array([[-1 / 3, 26 / 3]]))
    irrational = best_approximation("pi x^2", 2)
    assert irrational.certified and irrational.upper < 1e-100


def test_a_high_degree_polynomial_can_be_evaluated():
    best = best_approximation("sign(x - 0.7)", 1000, certify=False)
    roots = np.array([float(edge) for edge in best.witness.edges if 0.71 < abs(edge) < 3])
    assert best.polynomial(roots) == pytest.approx(np.sign(roots), abs=1e-9)


@pytest.mark.parametrize("norm", [1, 2])
def test_an_unbounded_function_is_solved_but_says_it_is_not_certified(norm):
    best = best_approximation("log|x|", 0, norm)
    assert (best.certified, best.lower, best.upper) == (False, 0, np.inf)
    median = np.log(0.6744897501960817)
    l1 = mean(lambda t: abs(np.log(abs(t)) - median), [0, -np.exp(median), np.exp(median)])
    assert best.error == pytest.approx(l1 if norm == 1 else np.pi / 8**0.5, 1e-8)


def test_sympy_text_and_steps_agree():
    forms = [
        sympy.sign(x - 0.7),
        sympy.Piecewise((-1, x < sympy.Rational(7, 10)), (1, True)),
        2 * sympy.Heaviside(10 * x - 7) - 1,
        StepFunction([Fraction(7, 10)], [-1, 1]),
    ]
    expected = best_approximation("sign(x - 0.7)", 4).decimal_bounds(22)
    assert [best_approximation(f, 4).decimal_bounds(22) for f in forms] == [expected] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("x + y", 2), "second variable 'y'"),
        ((x * sympy.Symbol("a"), 2), "second variable 'a'"),
        ((sympy.besselj(0, x), 2), "unknown name 'besselj'"),
        ((sympy.I * x, 2), "not real"),
        (("exp(x^2/2)", 2), "not integrable"),
        (("exp(x^3/1000)", 2), "not integrable"),
        (("exp(exp(x))", 2), "not integrable"),
        (("1/x", 2), "not integrable near x = 0"),
        (("1/(x - 0.3)^2", 2), "not integrable near x = 0.3"),
        (("1/(x - 50)", 2), "not integrable near x = 50"),
        (("tan(x)", 2), "not integrable"),
        (("exp(0.3x^2)", 2, 2), "not square-integrable"),
        (("sqrt(x)", 2), "not real"),
        (("log(x + 5)", 2), "not real|not integrable"),
        (("Piecewise((1, x > 0))", 2), "not defined"),
        (("abs(Piecewise((x, x > 0)))", 2), "not defined"),
        (("1e400 sign(x)", 2), "limit"),
        (("1e400 (0.4 < x < 0.41)", 2), "limit"),
        (("sign", -1), "degree must be a non-negative integer"),
        (("sign", 2.5), "degree must be a non-negative integer"),
        (("sign", 5001), "limit of 5000"),
        (("relu", 2001), "limit of 2000"),
        (("sign", 2, 3), "norm must be 1 or 2"),
    ],
)
def test_bad_input_names_its_cause_in_one_line(arguments, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        best_approximation(*arguments)
    assert "\n" not in str(caught.value)


def test_a_python_function_is_refused():
    with pytest.raises(TypeError, match="a string, a sympy expression or a StepFunction"):
        best_approximation(np.tanh, 3)
