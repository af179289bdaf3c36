import dataclasses
import enum
import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from flint import fmpq
from hypothesis import strategies as st

from harness import at_least, at_most, reals, verify
from harness.checks.storage import restore
from harness.checks.verdicts import replay_case
from harness.gaussian.functions.steps import StepFunction


@dataclasses.dataclass
class Pair:
    left: int
    right: tuple


class Side(enum.Enum):
    LEFT = 1


ATTACK = "__import__('pathlib').Path('ran').touch()"
VALUES = [
    np.arange(5000.0),
    sp.CRootOf(sp.Symbol("x") ** 3 - sp.Symbol("x") - 1, 0),
    0.1 + 0.2,
    -math.inf,
    -(10**5000),
    Fraction(1, 3),
    fmpq(2, 7),
    1 - 2j,
    Decimal("1.50"),
    "<b>\ud800\n",
    b"\x00",
    {1: [None, (True, frozenset({2}))]},
    np.arange(6, dtype="i2").reshape(2, 3),
    np.float32(0.1),
    np.polynomial.Chebyshev([1, 0.5]),
    sp.sqrt(2) * sp.sin(sp.Symbol("x", positive=True)) + sp.pi / 3,
    sp.Matrix([[1, sp.Rational(1, 2)]]),
    StepFunction([Fraction(1, 2)], [-1, 1.5]),
    Pair(1, (2,)),
    Side.LEFT,
]


def stored(result):
    return json.loads(json.dumps(result.counterexample.values, allow_nan=False))


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_as_it_was(claim, run, value):
    claim.for_each(x=[value])(lambda x: at_most(1, 0))
    values = stored(run())
    back = restore(claim.checks["<lambda>"], values).values["x"]
    assert type(back) is type(value) and np.all(back == value)
    assert "row" not in json.dumps(values)


def test_a_listed_function_is_found_again(claim, run):
    claim.for_each(f=[math.sin, math.cos])(lambda f: at_most(f(0), 0.5))
    assert restore(claim.checks["<lambda>"], stored(run())).values == {"f": math.cos}


def test_an_unstorable_case_still_fails(claim, run):
    claim.for_all(x=st.builds(object))(lambda x: at_most(1, 0))
    assert (run().verdict, run().counterexample.values) == ("fail", None)


def test_replay_repeats_the_rng_and_the_witness(claim, run):
    claim.for_all(x=reals(0, 1))(lambda x, rng: at_most(rng.random(), 0.9))
    claim.check(x=reals())(lambda x: at_least(sp.diff(x**3, x), x))
    for result in verify(claim, raises=False).checks:
        again = replay_case(result.name, claim.checks[result.name], stored(result))
        assert again.counterexample.comparison == result.counterexample.comparison


@pytest.mark.parametrize(
    "item",
    [
        {"record": ["os", "system", {"dict": [["command", "false"]]}]},
        {"expression": ["sympify", "1"]},
        {"expression": ["sin", "__import__('os')"]},
        {"unknown": 1},
        {"Matrix": [[{"tuple": [ATTACK]}]]},
        {"expression": ["Add", {"tuple": [ATTACK]}]},
        {"expression": ["Integral", [ATTACK]]},
        {"point": {"tuple": [ATTACK]}},
        {"record": ["pstats", "FunctionProfile", {"dict": []}]},
        {"packed": ["O", [1], ""]},
        {"tuple": [ATTACK]},
        ATTACK,
    ],
)
def test_a_stored_case_cannot_call_arbitrary_code(claim, item, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claim.for_all(x=reals())(lambda x: at_most(sp.sympify(x), 1))
    result = replay_case("check", claim.checks["<lambda>"], {"x": item})
    assert result.verdict == "error" and "cannot be read" in result.message
    assert not list(tmp_path.glob("ran"))


def test_a_record_is_found_where_the_first_release_kept_it(claim):
    claim.for_each(f=[0])(lambda f: at_most(0, 1))
    state = {"dict": [{"tuple": ["edges", [0]]}, {"tuple": ["values", [1, 2]]}]}
    stored = {"f": {"record": ["harness.gaussian.steps", "StepFunction", state]}}
    assert restore(claim.checks["<lambda>"], stored).values["f"] == StepFunction([0], [1, 2])
