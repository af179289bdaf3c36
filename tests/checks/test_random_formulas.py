"""Random true and false statements, judged against evaluation at high precision."""

import math
import random
from types import SimpleNamespace

import mpmath
import pytest
import sympy as sp

from harness import Claim, at_most, decide, reals, verify

UNARY = [
    "exp(-{0})",
    "log(1 + {0})",
    "sqrt({0})",
    "atan({0})",
    "{0}**2",
    "(1 - cos({0}))",
    "tanh({0})",
]
BINARY = ["({0} + {1})", "({0} * {1})", "({0} / (1 + {1}))"]
# Each holds for u ≥ 0 with equality at 0, and loses its digits to cancellation near there.
LEMMAS = [
    ("log(1 + {0})", "{0}"),
    ("{0} / (1 + {0})", "log(1 + {0})"),
    ("1 - cos({0})", "{0}**2 / 2"),
    ("sqrt(1 + {0}) - 1", "{0} / 2"),
    ("1 - exp(-{0})", "{0}"),
    ("(1 + {0})**2 - 1 - 2 * {0}", "{0}**2"),
]
NAMES = "exp", "log", "sqrt", "atan", "cos", "tanh"


def formula(rng, depth):
    """It is never negative for x ≥ 0."""
    if not depth:
        return rng.choice(["x", "x", "(x / 3)", "(7 * x)"])
    return rng.choice(UNARY + BINARY).format(formula(rng, depth - 1), formula(rng, depth - 1))


def function(text, library):
    return eval(f"lambda x: {text}", {name: getattr(library, name) for name in NAMES})


def statement(seed):
    """A true lemma, or a twin that is false at a known point by a thousandth."""
    rng = random.Random(seed)
    left, right = (side.format(u) for u in [formula(rng, 2)] for side in rng.choice(LEMMAS))
    top, is_true = rng.choice([1, 10, 1000]), seed % 2 == 0
    with mpmath.workdps(120):
        a, b = (function(side, mpmath)(mpmath.mpf(1) / 2) for side in (left, right))
        assert a <= b * (1 + mpmath.mpf(10) ** -100)
        if not is_true:
            right = f"({right}) * {int(a / b * 999_000_000)} / 1000000000"
    return SimpleNamespace(left=left, right=right, top=top, is_true=is_true)


def is_violated(case, x):
    with mpmath.workdps(1500):
        point = mpmath.mpf(sp.Rational(x).p) / sp.Rational(x).q
        return function(case.left, mpmath)(point) > function(case.right, mpmath)(point)


@pytest.mark.parametrize("seed", range(60))
def test_in_floats(seed):
    case, claim = statement(seed), Claim("random")
    left, right = function(case.left, math), function(case.right, math)
    claim.for_all(x=reals(0, case.top))(lambda x: at_most(left(x), right(x)))
    if not case.is_true:
        claim.example(x=0.5)(*[check.function for check in claim.checks.values()])
    [result] = verify(claim, seed=seed, profile="quick", raises=False).checks
    assert result.verdict == ("pass" if case.is_true else "fail"), (case, result.message)
    assert case.is_true or is_violated(case, result.counterexample.values["x"])


@pytest.mark.parametrize("seed", range(100, 124))
def test_with_symbols_and_as_text(seed):
    case, claim = statement(seed), Claim("random")
    left, right = function(case.left, sp), function(case.right, sp)
    claim.check(x=reals(0, case.top))(lambda x: at_most(left(x), right(x)))
    typed = decide(f"{case.left} <= {case.right}", [f"0 <= x <= {case.top}"], profile="quick")
    for result in (typed, *verify(claim, raises=False, profile="quick").checks):
        assert result.verdict in (("pass", "undecided") if case.is_true else ("fail",)), case
        assert case.is_true or is_violated(case, result.counterexample.comparison.case["x"])
