"""Sums, integrals and limits, and checks on which sympy or Python acts on a symbol's form."""

import pytest
from sympy import (
    Abs,
    Derivative,
    Eq,
    Function,
    I,
    Integral,
    KroneckerDelta,
    Limit,
    Matrix,
    Mod,
    Ne,
    Piecewise,
    Poly,
    Product,
    Rational,
    Sum,
    Symbol,
    binomial,
    cos,
    diff,
    exp,
    expand,
    factorial,
    integrate,
    log,
    oo,
    pi,
    simplify,
    sin,
    sqrt,
    summation,
)  # fmt: skip

from harness import assume, at_least, at_most, equal, integers, less_than, reals

k, t = Symbol("k", integer=True), Symbol("t", real=True)
LINE, COUNT, FEW = {"x": reals()}, {"n": integers(0)}, {"n": integers(0, 10)}
JUMP = Piecewise((t, t <= 1), (t + 4, True))
f = Function("f")


def alternating(n):
    return Sum((-1) ** k * binomial(n, k), (k, 0, n))


CASES = {
    "a sum added up": (FEW, lambda n: equal(alternating(n), KroneckerDelta(n, 0)), "listed"),
    "its closed form": (FEW, lambda n: equal(alternating(n), 0), "fail"),
    "the same for all n": (COUNT, lambda n: equal(alternating(n), 0), "fail"),
    "an empty sum": (FEW, lambda n: at_least(Sum(k**2, (k, 2, n)), 0), "listed"),
    "induction": (COUNT, lambda n: equal(Sum(k**3, (k, 1, n)), (n * (n + 1) / 2) ** 2), "proved"),
    "a product": (COUNT, lambda n: equal(Product(1 + 1 / k, (k, 1, n)), n + 1), "proved"),
    "with a parameter": (COUNT | LINE, lambda n, x: equal((1 - x) * Sum(x**k, (k, 0, n)), 1 - x ** (n + 1)), "proved"),
    "binomial coefficients": (COUNT, lambda n: equal(Sum(binomial(n, k), (k, 0, n)), 2**n), "proved"),
    "factorials": (COUNT, lambda n: at_most(binomial(2 * n, n), 4**n), "proved"),
    "a series": ({}, lambda: equal(Sum(1 / k**2, (k, 1, oo)), pi**2 / 6), "listed"),
    "a series that sympy gets wrong": ({},
        lambda: equal(Sum(factorial(2 * k) / factorial(2 * k + 2), (k, 0, oo)), log(2)), "not fail"),
    "an antiderivative": (LINE, lambda x: equal(Integral(t**2, (t, 0, x)), x**3 / 3), "proved"),
    "an improper one": ({"x": reals(1, 9)}, lambda x: equal(Integral(exp(-x * t), (t, 0, oo)), 1 / x), "proved"),
    "the Gaussian": ({}, lambda: equal(Integral(exp(-(t**2)), (t, -oo, oo)), sqrt(pi)), "listed"),
    "a wrong Gaussian": ({}, lambda: equal(Integral(exp(-(t**2)), (t, -oo, oo)), sqrt(2 * pi)), "fail"),
    "kinks": ({}, lambda: equal(Integral(Abs(sin(t)), (t, 0, 3 * pi)), 6), "listed"),
    "sympy's value for them": ({}, lambda: equal(Integral(Abs(sin(t)), (t, 0, 3 * pi)), 2), "fail"),
    "across a pole": ({}, lambda: equal(Integral(1 / t**2, (t, -1, 1)), -2), "not pass"),
    "a limit": ({}, lambda: equal(Limit(sin(t) / t, t, 0), 1), "listed"),
    "at a jump": ({}, lambda: equal(Limit(JUMP, t, 1, "+"), 1), "not pass"),
    "past the jump": ({}, lambda: equal(Limit(JUMP, t, 1, "+"), 5), "not fail"),
    "from both sides": ({}, lambda: equal(Limit(Abs(t) / t, t, 0, "+-"), 1), "not pass"),
    "at a special parameter": ({"x": reals(0, 2)}, lambda x: equal(Limit(x * t / (x * t + 1), t, oo), 1), "not pass"),
    "a derivative": (LINE, lambda x: equal(Derivative(sin(x) ** 2, x), sin(2 * x)), "proved"),
    "of a piecewise": (LINE, lambda x: equal(Derivative(Piecewise((sin(x), Ne(x, 0)), (0, True)), x), cos(x)),
        "not fail"),
    "integrate in the check": ({}, lambda: equal(integrate(Abs(sin(t)), (t, 0, 3 * pi)), 2), "not pass"),
    "and its correction": ({}, lambda: equal(integrate(Abs(sin(t)), (t, 0, 3 * pi)), 6), "not fail"),
    "summation in the check": (COUNT, lambda n: equal(summation((-1) ** k * binomial(n, k), (k, 0, n)), 0), "not pass"),
    "simplify in the check": (FEW, lambda n: equal(simplify(alternating(n)), 0), "not pass"),
    "Mod, which sympy rewrites": ({"n": integers(0, 100)}, lambda n: less_than(Mod(2 * Mod(n, 4), 8), 4), "fail"),
    "a true one": ({"n": integers(0, 100)}, lambda n: at_most(Mod(2 * Mod(n, 3), 10), 4), "listed"),
    "remainders": (COUNT, lambda n: at_most(Mod(n**2, 4), 1), "proved"),
    "a branch on one value": ({"n": integers(0, 999)}, lambda n: equal(1 if n == 777 else 0, 0), "fail"),
    "a branch that is true either way": (COUNT, lambda n: at_most(1 if n % 2 else 0, 1), "undecided"),
    "a branch beside a derivative": (COUNT | LINE, lambda n, x: equal(diff(x**2, x), 2 * x if n % 2 else 0), "fail"),
    "a generic rank": (LINE, lambda x: equal(Matrix([[1, x], [x, 1]]).rank(), 2), "fail"),
    "subs takes a variable": (LINE, lambda x: equal((x**2).subs(x, -x) + x.subs(x, 1), x**2 + 1), "proved"),
    "so do coeff and Poly": (LINE, lambda x: equal(expand((1 + x) ** 4).coeff(x, 1), Poly(x**4, x).degree()), "proved"),
    "complex numbers": (LINE, lambda x: equal(exp(I * x), cos(x) + I * sin(x)), "proved"),
    "a complex logarithm": (LINE, lambda x: equal(log(x**2), 2 * log(x)), "fail"),
    "an unknown function": (LINE, lambda x: equal((f(x) + 1) ** 2, f(x) ** 2 + 2 * f(x) + 1), "proved"),
    "which may be complex": (LINE, lambda x: at_least(f(x) ** 2, 0), "not pass"),
    "an undefined region": (LINE, lambda x: at_least(sqrt(1000 - x), 0), "error"),
    "far beyond floats": ({"n": integers(1)}, lambda n: at_most(n * log(n), 1000 * n), "fail"),
    "a float's rounding": (LINE, lambda x: equal(x * 0.1 * 3 - 0.3 * x, 0), "sampled"),
}  # fmt: skip


@pytest.mark.parametrize(("domains", "check", "expected"), CASES.values(), ids=CASES)
def test_the_verdict_and_its_scope(claim, run, domains, check, expected):
    claim.check(**domains)(check)
    result = run(profile="quick")
    if expected.startswith("not "):
        assert result.verdict in {"pass", "fail", "undecided"} - {expected[4:]}, result.message
    else:
        assert (result.scope or result.verdict) == expected, result.message


def test_assume_declares_a_hypothesis(claim, run):
    @claim.check(p=reals(0, 1), q=reals(0, 1))
    @claim.mutant("a fifth", c=Rational(1, 5))
    def product(p, q, c=Rational(1, 4)):  # noqa: B008
        assume(Eq(p + q, 1))
        return at_most(p * q, c)

    result = run()
    assert (result.verdict, result.scope) == ("pass", "proved") and result.proof
    assert sum(map(Rational, result.mutants[0].counterexample.comparison.case.values())) == 1


@pytest.mark.parametrize("hypothesis", [lambda x: x > 2, lambda x: x == 7])
def test_a_hypothesis_that_nothing_meets_is_weak(claim, run, hypothesis):
    claim.check(x=reals(0, 1))(lambda x: assume(hypothesis(x)) and at_most(x, -1))
    assert run(profile="quick").verdict == "weak"
