"""A bug in the rounding step must turn the headline claim red, although the LP could hide it."""

import inspect
import runpy
from pathlib import Path

import pytest

from harness import verify
from harness.llp import rounding
from harness.results import Verdict

CLAIM = Path(__file__).parents[2] / "claims/label_proportions/algorithm/llp_two_fifths.py"
DRAW = "rng.standard_normal(len(factor)) @ factor"


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("random_halfspace", DRAW, "rng.standard_normal(factor.shape[1])"),
        ("random_halfspace", DRAW, DRAW + " @ factor.T @ factor"),
        ("random_halfspace", DRAW, "rng.random(len(factor)) @ factor"),
        ("round_once", ">=", "<="),
        ("round_once", "else -halfspace", "else halfspace"),
        ("round_until_bound", "math.ceil", "math.floor"),
    ],
)
def test_a_bug_in_the_rounding_is_caught(monkeypatch, name, right, wrong):
    function = getattr(rounding, name)
    source, namespace = inspect.getsource(function), dict(vars(rounding))
    assert right in source
    exec(source.replace(right, wrong), namespace)
    monkeypatch.setattr(function, "__code__", namespace[name].__code__)

    result = verify(runpy.run_path(str(CLAIM))["claim"], profile="quick", raises=False)
    assert result.verdict in (Verdict.FAIL, Verdict.ERROR)  # an error if redrawing gives up
