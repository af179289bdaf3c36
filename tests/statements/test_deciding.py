"""`decide` and `claim.states`."""

import json
from fractions import Fraction

import pytest

from harness import Claim, decide, verify
from harness.checks.verdicts import replay_case
from harness.report.typesetting import typesetting_faults
from harness.statements.reading import read_statement

PROVED = [
    ("eˣ ≥ 1 + x", []),
    (r"\ln(1+x) \le x", ["x > -1"]),
    ("x/(1+x) <= log(1+x) <= x", ["x >= 0"]),
    ("a³ + b³ + c³ ≥ 3abc", ["a, b, c ≥ 0"]),
    ("ab <= a^p/p + b^q/q", ["a, b > 0", "p > 1", "1/p + 1/q = 1"]),
    ("(a+b)^2 = a^2 + 2ab + b^2", []),
    ("x^2 >= 1", ["x < -1 or x > 1"]),
    ("x <= 1 or x^2 > x", []),
    ("n^2 >= n", ["n integer"]),
    ("n! >= 2^n", ["n in N", "n >= 4"]),
    ("sum(1/k^2, k, 1, n) <= 2 - 1/n", ["n >= 1"]),
    ("sum(1/k, k, n + 1, 2n) >= 1/2", ["n >= 1"]),
    ("prod(1 - 1/k^2, k, 2, n) = (n + 1)/(2n)", ["n >= 1"]),
    ("sum(1/k^2, k, 1, n) <= 2", []),
    ("sum(q^k, k, 0, n) <= 1/(1 - q)", ["0 <= q < 1", "n in N"]),
    ("(-1)^n = 1", ["n even"]),
    ("log n > 900", ["n >= 10^400"]),
]
REFUTED = [
    ("2^n >= n^2", ["n a positive integer"], {"n": "3"}),
    ("x > 0", ["x in [0, 1]"], {"x": "0"}),
    ("log x < x - 1", [], {"x": "1"}),
    ("pq <= 1/5", ["p + q = 1"], {"p": "1/2", "q": "1/2"}),
    ("sin x > 0", ["1 <= x <= pi"], {"x": "pi"}),
    ("(x^3 - x - 1)^2 > 0", [], {"x": "root 1 of x^3 - x - 1"}),
    ("log(log(log(n))) <= 5", [], {"n": "10^1e65"}),
    ("exp(x) >= 1 + x + x^2/2 + 10^(-40) x", ["x >= 0"], {"x": "1e-20"}),
    ("sum(1/k, k, 1, n) <= 5", [], {"n": "83"}),
    ("pi < 3.14159", [], {}),
    ("n log n <= 100n", ["n integer"], None),
    ("x^3 + y <= 1", ["e^x + y^2 + x = 3"], None),
    ("abc <= 0.136", ["a + b + c = 0", "a^2 + b^2 + c^2 = 1"], None),
    ("cos x != x", [], None),
    ("(x - 0.123456)^2 >= 1e-18", [], None),
]


@pytest.mark.parametrize(("statement", "given"), PROVED)
def test_a_true_statement_is_proved_with_an_outline(statement, given):
    result = decide(statement, given)
    assert (result.verdict, result.scope, result.counterexample) == ("pass", "proved", None)
    assert result.proof and typesetting_faults(result._repr_latex_()) == []


@pytest.mark.parametrize(("statement", "given", "case"), REFUTED)
def test_a_false_statement_gets_a_simple_counterexample_that_replays(statement, given, case):
    claim = Claim("false")
    claim.states(statement, given=given, name="it")
    [result] = verify(claim, raises=False).checks
    assert result.verdict == "fail" and case in (None, result.counterexample.comparison.case)
    stored = json.loads(json.dumps(result.counterexample.values))
    assert replay_case("it", claim.checks["it"], stored).verdict == "fail"
    assert typesetting_faults(result._repr_latex_()) == []


def test_a_counterexample_meets_its_hypotheses_exactly():
    case = decide("1/a + 1/b + 1/c >= 9.01", ["a, b, c > 0", "a + b + c = 1"]).counterexample
    a, b, c = map(Fraction, case.comparison.case.values())
    assert a + b + c == 1 and min(a, b, c) > 0 and 1 / a + 1 / b + 1 / c < Fraction("9.01")


def test_a_pass_says_where_it_is_tight_what_it_needs_and_what_it_assumes():
    result = decide("sin x <= x + 0 sqrt(y)", ["0 <= x <= 5"])
    assert (result.tightest[0].case["x"], result.tightest[0].slack) == ("0", 0)
    needs = {h.text: bool(h.fails_without) for h in result.hypotheses}
    assert needs == {"0 ≤ x": True, "x ≤ 5": False}
    assert result.notes == ["meant where the sides are defined: y ≥ 0"]
    [tight] = decide("x e^(-x) <= 0.37", ["x >= 0"]).tightest
    assert tight.case == {"x": "1"} and tight.slack == pytest.approx(0.00573, rel=1e-3)


def test_what_is_not_proved_says_so():
    result = decide("gamma(x + 1/2)^2 <= gamma(x) gamma(x + 1)", ["x > 0"], profile="quick")
    assert (result.verdict, result.scope) == ("pass", "sampled") and "not proved" in result.message
    assert decide("n^2 <= 9n", ["n in {1, ..., 9}"]).scope == "listed"


@pytest.mark.parametrize(
    ("statement", "given"),
    [("x > 5", ["x > 1", "x < 0"]), ("x > 5", ["x^2 + 1 = 0"]), ("n > 5", ["n integer", "0 < n < 1"]),
     ("sqrt(-1 - x^2) > 5", []), ("log(-1) > 0", [])],
)  # fmt: skip
def test_a_statement_about_no_point_is_weak(statement, given):
    assert decide(statement, given, profile="quick").verdict == "weak"


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("0 < a, b < 1", "0 < a, 0 < b, a < 1, b < 1"),
        ("0 < a, 0 < b", "0 < a, 0 < b"),
        ("a + b = 1, a, b > 0", "a + b = 1, a > 0, b > 0"),
        (r"a \in (0, \infty) \text{ and } b \in \mathbb{Z}_{\ge 0}", "b ∈ ℤ, a > 0, b ≥ 0"),
        ("a, b are positive integers", "a ∈ ℤ, b ∈ ℤ, a > 0, b > 0"),
        ("a in {-1, 1}; b != 0", "a = −1 or a = 1, b ≠ 0"),
        ("-inf < a <= 1", "a ≤ 1"),
    ],
)
def test_hypotheses_are_read_as_people_write_them(given, read):
    assert str(read_statement("a <= b", [given])) == f"a ≤ b for {read}"
    assert str(read_statement(f"a <= b for {given}")) == f"a ≤ b for {read}"


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [("x + 1", [], "no comparison"), ("", [], "empty"), ("x > 0", ["x"], "expected a comparison"),
     ("x > 0, y > 0", [], "ambiguous"), ("x^100000 > 0", [], "limit"), ("9^9^9 > x", [], "limit"),
     ("sum(k, k, 1, n) > k", [], "outside its sum"), ("x/0 > 1", [], "divides by zero"), ("x > 0", [5], "text"),
     ("e^(ix) = cos x + i sin x", ["x real"], "complex"), ("e^(ix) = cos x + i sin x for x in R", [], "complex"),
     ("e^(i pi) = -1", [], "complex"), ("E[X^2] <= E[X]^2", [], "unknown function 'E'"),
     ("__import__('os') > 0", [], "unknown|expected")],
)  # fmt: skip
def test_bad_input_is_refused(statement, given, cause):
    with pytest.raises(ValueError, match=cause):
        decide(statement, given)


@pytest.mark.parametrize(
    "text",
    ["i^2 >= 0 for i real", "i^2 >= 0 for i in R", "i^2 >= i for i integer", "i^2 + j^2 >= 2ij", "n[n + 2] >= -1",
     r"\frac{d + 1}{dn} > 0 for d, n > 0", "E(x + 1) >= E for E, x >= 0"],
)  # fmt: skip
def test_a_letter_that_is_plainly_a_variable_is_not_refused(text):
    assert decide(text).scope == "proved"


def test_a_claim_shows_its_formulas_and_needs_its_mutants_refuted():
    claim = Claim("chord")
    mutants = {"tighter": "sin x <= 0.99x", "any x": "sin x <= x for x real", "true": "sin x <= 2x"}
    claim.states("sin x <= x", given=["x >= 0"], mutants=mutants)
    result = verify(claim, raises=False)
    assert result.statement == r"$\sin\left(x\right) \le x$ for $x \ge 0$."
    assert result.verdict == "weak"
    assert [mutant.refuted for mutant in result.checks[0].mutants] == [True, True, False]
