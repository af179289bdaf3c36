"""Mistakes in a claim are errors that name their cause."""

import math
import sys

import numpy as np
import pytest
import sympy as sp
from hypothesis import strategies as st

from harness import (
    Claim,
    arrays,
    at_most,
    integers,
    reals,
)
from harness.mistakes import ClaimError

UNIT = reals(0, 1)


@pytest.mark.parametrize(
    "value",
    [
        None,
        True,
        np.True_,
        0.5,
        [at_most(0, 1)],
        sp.Implies(sp.Symbol("x") > 0, sp.Symbol("x") > 5),
    ],
    ids=str,
)
def test_anything_but_a_relation_is_an_error(claim, run, value):
    claim.check(lambda: value)
    assert run().verdict == "error"
    assert "not a relation" in run().message


def test_an_early_return_is_an_error(claim, run):
    @claim.for_all(x=UNIT)
    def guarded(x):
        if x > 0.5:
            return None
        return at_most(x, 1)

    assert run().verdict == "error"


def test_a_relation_returned_from_a_generator_is_not_dropped(claim, run):
    @claim.check
    def mixed():
        yield at_most(0, 1)
        return at_most(1, 0)

    assert run().verdict == "error"


def test_relations_cannot_be_joined_with_and(claim, run):
    claim.check(lambda: at_most(1, 0) and at_most(0, 1))
    assert run().verdict == "error"


def test_exit_is_an_error(claim, run):
    claim.check(lambda: sys.exit(0))
    assert run().verdict == "error"


def test_a_violation_that_does_not_repeat_is_an_error(claim, run):
    values = iter([2, *[0] * 99])
    claim.check(lambda: at_most(next(values), 1))
    assert run().verdict == "error"
    assert run().counterexample is None


MISTAKES = {
    "unknown keyword 'y'": lambda c: [c.for_all(x=UNIT, y=UNIT)],
    "unknown keyword 'k'": lambda c: [c.for_all(x=UNIT), c.mutant("typo", k=2)],
    "unknown keyword 'z'": lambda c: [c.for_all(x=UNIT), c.mutant("typo", over={"z": UNIT})],
    "missing a required argument: 'x'": lambda c: [c.check],
    "changes nothing": lambda c: [c.for_all(x=UNIT), c.mutant("same")],
    "add one of": lambda c: [c.mutant("alone", c=2)],
    "use for_each": lambda c: [c.for_all(x=[1, 2])],
    "unpack a list": lambda c: [c.for_each([{"x": 1}])],
    "a symbol ranges over": lambda c: [c.check(x=st.floats())],
    "x=2 is outside": lambda c: [c.for_all(x=UNIT), c.example(x=2)],
    "in `at`, x=3 is outside": lambda c: [c.for_all(x=UNIT), c.mutant("m", c=0, at={"x": 3})],
    "gives no value for 'x'": lambda c: [c.for_all(x=UNIT), c.example(c=2)],
}


@pytest.mark.parametrize(("cause", "decorators"), MISTAKES.items(), ids=MISTAKES)
def test_a_mistake_names_its_cause_and_the_users_line(claim, run, cause, decorators):
    def check(x, c=1):
        return at_most(x, c)

    for decorator in decorators(claim):
        decorator(check)
    result = run()
    assert result.verdict == "error"
    assert cause in result.message
    assert result.message.startswith(f"{__file__}:{check.__code__.co_firstlineno}: ")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: reals(1, 0),
        lambda: reals(0, math.nan),
        lambda: integers(0.2, 0.8),
        lambda: arrays(0, 0, 1),
        lambda: Claim(""),
        lambda: Claim("x").for_each(n=3),
        lambda: Claim("x").budget(cases=0),
    ],
)
def test_mistakes_that_are_refused_at_once(mistake):
    with pytest.raises(ClaimError):
        mistake()


def test_a_forgotten_yield_is_an_error(claim, run):
    @claim.check
    def forgetful():
        at_most(1, 0)
        yield at_most(0, 1)

    assert run().verdict == "error" and "never judged" in run().message
