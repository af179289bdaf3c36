"""Mutants that edit the text of their check."""

import functools
import math
from pathlib import Path

import pytest
import sympy

from harness import assume, at_most, equal, reals
from harness.checks.editing import edited
from harness.mistakes import ClaimError

UNIT = reals(0, 1)


def sample(k, kk=10, *, z=1):
    """k + 1"""
    total = max(
        k + 1,  # the formatter's comma follows
        2 * k,
    )
    return total + kk - len("é") * k * z


@pytest.mark.parametrize(
    ("edits", "value"),
    [
        ({"k": "5"}, 15),
        ({"k+1": "100"}, 107),
        ({"max(k + 1, 2*k)": "0"}, 7),
        ({"max(": "min(", "- len('é')": "+ 2"}, 20),
        ({"k": "kk", "kk": "k"}, 13),
        ({"k": "1", "2 * k": "50"}, 59),
        ({"+ kk": ""}, 3),
        ({"k)": "k, 20)"}, 27),
        ({"return total": "return 0"}, 7),
    ],
)
def test_whole_tokens_are_replaced_everywhere_and_at_once(edits, value):
    assert edited(sample, edits)(3) == value
    assert edited(sample, edits).__doc__ == "k + 1"
    assert sample(3) == 13


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"tot": "1"}, "'tot' does not occur"),
        ({"10": "1"}, "'10' does not occur"),
        ({"comma": "1"}, "does not occur"),
        ({"": "1"}, "does not occur"),
        ({"kk": "* /"}, "does not compile"),
    ],
)
def test_a_faulty_edit_is_named(claim, run, edits, message):
    claim.for_each(k=[1])(claim.mutant("faulty", edits)(sample))
    result = run()
    assert result.verdict == "error"
    assert "mutant 'faulty'" in result.message and message in result.message


@pytest.mark.parametrize("edits", ["x", {"2": 3}, [("a", "b")]])
def test_edits_are_texts(claim, edits):
    with pytest.raises(ClaimError, match="from text to text"):
        claim.mutant("faulty", edits)


def test_a_function_without_text_is_refused():
    namespace = {}
    exec("def f(): return 1", namespace)
    for function in (namespace["f"], lambda: 1):
        with pytest.raises(ClaimError, match="needs the text"):
            edited(function, {"1": "2"})


def test_closures_and_decorators_are_kept():
    first, second, unused = 1, 2, 3

    def doubled(function):
        @functools.wraps(function)
        def wrapper():
            return 2 * function()

        return wrapper

    @doubled
    def total():
        return first + second

    assert edited(total, {"first": "10"})() == 24
    assert total() == 2 * unused
    with pytest.raises(ClaimError, match="'unused' from the enclosing"):
        edited(total, {"first": "unused"})


def test_edits_combine_with_domains_and_known_cases(claim, run):
    @claim.for_all(x=reals(-1, 1))
    @claim.mutant("no hypothesis", {"assume(x >= 0)": ""})
    @claim.mutant("needle", {"x**2": "x**2 + (x == 0.654321)"}, at={"x": 0.654321})
    @claim.mutant("cube", {"**2": "**3"}, over={"x": reals(1, 2)})
    @claim.mutant("true", {"**2": "**3"})
    def square(x):
        assume(x >= 0)
        return at_most(x**2, x)

    assert [mutant.refuted for mutant in run().mutants] == [True, True, True, False]


def test_rounding_refutes_no_edit(claim, run):
    @claim.for_all(x=UNIT)
    @claim.mutant("cancels", {"math.sin(x)": "(1e17 + math.sin(x)) - 1e17"})
    @claim.mutant("folded", {"x * 0": "0.1 + 0.2 - 0.3"})
    @claim.mutant("false", {"x * 0": "1e-6"})
    def same(x):
        yield equal(math.sin(x), math.cos(x) * math.tan(x))
        yield at_most(x * 0, 0)

    assert [mutant.refuted for mutant in run().mutants] == [False, False, True]


def test_a_symbolic_check_is_edited(claim, run):
    @claim.check(p=UNIT)
    @claim.mutant("just below", {"(1, 4)": "(249, 1000)"})
    @claim.mutant("true", {"4": "3"})
    def variance(p):
        return at_most(p * (1 - p), sympy.Rational(1, 4))

    result = run()
    assert result.scope == "proved"
    assert [mutant.refuted for mutant in result.mutants] == [True, False]


def test_the_manuals_example_passes_as_a_file(project):
    page = (Path(__file__).parents[2] / "docs/writing-claims.md").read_text("utf-8")
    example = page.partition("## Mutants")[2].split("```")[1].removeprefix("python")
    project.write("cosine.py", f"import math\nfrom harness import *\n{example}")
    status, output = project.run("verify", "cosine.py", "--profile", "quick")
    assert status == 0, output
    assert len(project.results()["cosine-near-zero"]["checks"][0]["mutants"]) == 2
