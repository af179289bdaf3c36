"""Statements that the prover settles, the traps on the way, and what a proof looks like."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from flint import fmpq, fmpq_poly

from harness.formulas.expression import X, root
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import check
from harness.proofs.goal import Condition, Goal
from harness.proofs.provers.algebraic import outline, prove
from harness.proofs.provers.algebraic.witnesses import violates
from harness.proofs.provers.attempt import Budget, Stuck, Witness
from harness.proofs.rules import algebraic
from tests.proofs.algebraic.goals import outcome
from tests.proofs.reading import goal as read

# Each is sharp, so it is false once its greater side loses a little.
SHARP = [
    "x^60 + 59 >= 60*x",
    "x^2 + 2 >= 2*sqrt(2)*x",
    "x^2 + y^2 + z^2 >= x*y + y*z + z*x",
    "x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2",
    "a^3 + b^3 + c^3 >= 3*a*b*c | a, b, c >= 0",
    "a/(b + c) + b/(a + c) + c/(a + b) >= 3/2 | a, b, c > 0",
    "a*b*c >= (a + b - c)*(b + c - a)*(a + c - b) | a + b > c; b + c > a; a + c > b",
    "1 >= 27*a*b*c | a, b, c > 0; a + b + c = 1",
    "a + b + c >= 3 | a, b, c > 0; a*b*c = 1",
    "sqrt(a) + sqrt(b) >= sqrt(a + b)",
    "a/3 + 2*b/3 >= a^(1/3)*b^(2/3)",
    "sqrt(a^2 + 1) + sqrt(b^2 + 1) >= sqrt((a + b)^2 + 4)",
    "2*sqrt(2*(a + b + c + d)) >= sqrt(a + b) + sqrt(b + c) + sqrt(c + d) + sqrt(d + a) | a, b, c, d > 0",
    "((L - m)/(L + m))^2 >= (1 - h*x)^2 | 0 < m <= x <= L; h = 2/(m + L)",
    "(m + L)^2/(4*m*L) >= (p*a + (1 - p)*b)*(p/a + (1 - p)/b) | 0 < m <= a <= L; m <= b <= L; 0 <= p <= 1",
    "a + sqrt(b) >= x | x^2 <= a*x + b; a, b >= 0",
    "sqrt(2) >= x + y | x^2 + y^2 <= 1",
    "2 >= x + y | x^3 + y^3 = 2",
    "1 >= a*x + b*y + c*z | a^2 + b^2 + c^2 = 1; x^2 + y^2 + z^2 = 1",
    "abs(x - y) >= abs(max(x, 0) - max(y, 0))",
    "x^2/2 >= piecewise((x^2/2, abs(x) <= d), (d*abs(x) - d^2/2, true)) | d > 0",
]

TRUE = [
    "x^4 + y^4 + 1 > 2*x*y",
    "x^2 + x*y + y^2 > 0 | x != 0",
    "x^4 + y^4 + z^4 > x*y*z*(x + y - z)/2 | z != 0",
    "x^2 + y^2 + 1 != x*y",
    "x^2 > 2 | x > sqrt(2)",
    "(x^30 - sqrt(2)*x - 1)^2 + (x^2 - 2)^2 > 0",
    "x^2 + y^2 > 3 | x^2 = 2; y^3 - y = 1",
    "x^2 + y^2 >= 1/8 | sqrt(x) + sqrt(y) = 1",
    "x^2 + y^2 + x*y > 0 | x^3 + y^3 + x*y = 1",
    "x^2 + y^2 > 1/9 | sqrt(x^2 + x*y + 1) + y^2 = 3",
    "a/sqrt(b^2 + 3) + b/sqrt(c^2 + 3) + c/sqrt(a^2 + 3) >= 3/2 | a, b, c > 0; a + b + c = 3",
    "x = y | x^3 + x = y^3 + y",
    "1/(x*(x + 1)) = 1/x - 1/(x + 1)",
    "cbrt(x)^3 = x",
    "sqrt(2) + sqrt(3) = sqrt(5 + 2*sqrt(6))",
    "sqrt(2) + sqrt(3) > pi",
    "x^4 - pi*x + 3 >= 0",
    "exp(x)^2 + 1 >= 2*exp(x)",
    "x^2 >= x | x >= 1; sin(y) > x/2",
    "x > 5 | x^2 + y^2 < 1; x*y > 1",
    # Dependent radicals have no norm.
    "sqrt(x^2 + y^2 + 1)*sqrt(2) = sqrt(2*x^2 + 2*y^2 + 2)",
    # A constant radical is known to be positive.
    "sqrt(2)*x + sqrt(3)*y > 0 | x > 0; y >= 0",
    # An odd root of a negative number is undefined.
    "x^(1/3) >= 0",
    "x/x = 1",
    # Factors with large coefficients.
    "(10^40*x - 3*y + 1)^2*(10^41*y - 7*x)^2 >= 0",
]

# Each fails only on a thin set, or in a case that is easily lost.
TRAPS = [
    "x >= 1 | x^2*(x - 1) >= 0",
    "x + y >= 1 | (x^2 + y^2)*(x + y - 1) >= 0",
    "x + sqrt(x^2*(x - 1)) >= 1",
    "x + y + sqrt((x^2 + y^2)*(x + y - 1)) >= 1",
    "x + y >= 1 + 0*sqrt(-(x - y)^2)",
    "(x - y)^2*(x^2 + 1) > 0",
    "y >= 0 | (x - 1)^2*y >= 0",
    "x = 1 | a*x = a",
    "x + y > 0 | x^2 + y^2 = x^3 + y^3; x, y >= 0",
    "x*y < 1 | 0 <= x <= 1; 0 <= y <= 1",
    "x + y > 2 | x >= 1; y >= 1",
    "(x*y - 1)^2 + (x - y)^2 > 0",
    "x > 1/2 | y^2 = x^2*(x - 1)",
    "x^2/x > 0",
    "sqrt(x^2) = x",
    "sqrt(x^2 + y^2)*sqrt(2) != sqrt(2*x^2 + 2*y^2)",
    "x^2 + y^2 - x*y > 0 | x, y >= 0",
    "where(x > 0, 1/x, 0) > 0 | x >= 0",
    "x^0 = 0 | x = 0",
    "2 > 3",
]


def steps(step):
    yield step
    for premise in step.premises:
        yield from steps(premise)


def weakened(goal):
    smaller = goal.conclusion.expression - fmpq(1, 10**9)
    return replace(goal, conclusion=Condition(smaller, ">="))


@pytest.fixture(scope="module")
def proofs():
    return {text: outcome(read(text), 4000) for text in SHARP + TRUE}


@pytest.mark.parametrize("text", SHARP + TRUE)
def test_a_true_statement_is_proved(text, proofs):
    assert isinstance(proofs[text], Step)
    assert outline(read(text), proofs[text])


def test_every_rule_is_used(proofs):
    used = {step.rule for proof in proofs.values() for step in steps(proof)}
    assert used == {rule.__name__ for rule in algebraic.RULES}


@pytest.mark.parametrize("text", SHARP)
def test_a_barely_false_statement_is_not_proved(text, proofs):
    goal = weakened(read(text))
    assert not isinstance(outcome(goal, 200), Step)
    with pytest.raises(Rejected):
        check(goal, proofs[text])


@pytest.mark.parametrize("text", TRAPS)
def test_a_trap_gives_a_counterexample(text):
    found = outcome(read(text))
    assert isinstance(found, Witness)
    assert violates(read(text), found.point) or "sqrt(2)" in text


def test_no_certificate_proves_a_trap(proofs):
    for goal in map(read, TRAPS):
        for proof in proofs.values():
            with pytest.raises(Rejected):
                check(goal, replace(proof, arguments=(range(len(goal.hypotheses)),)))


def damaged(step):
    """The certificate with one step missing, misnamed, or given nonsense."""
    yield replace(step, rule="by_authority")
    yield replace(step, arguments=(None,) * max(1, len(step.arguments)))
    yield replace(step, premises=step.premises[1:] if step.premises else (step,))
    if step.rule == "sum_of_squares":
        (first, *others), *rest = step.arguments
        yield replace(step, arguments=((replace(first, weight=2 * first.weight), *others), *rest))
    if step.premises:
        for premise in damaged(step.premises[0]):
            yield replace(step, premises=(premise, *step.premises[1:]))


@pytest.mark.parametrize("text", SHARP[2:11])
def test_a_damaged_certificate_is_rejected(text, proofs):
    for proof in damaged(proofs[text]):
        with pytest.raises(Rejected):
            check(read(text), proof)


def test_a_cone_that_repeats_its_ancestor_stays_open():
    goal = read("x^2 + 2*y^2 >= 2*sqrt(2)*x*y + x*y/10^9 | x, y > 0")
    assert isinstance(outcome(goal), Witness)
    golden = read("(x^2 - x*y - y^2)^2 >= x^4/10^30 | x, y > 0")
    proof = Step("as_polynomials", ((0, 1),), (Step("difference_substitution", (-1, 12)),))
    with pytest.raises(Rejected):
        check(golden, proof)


def test_a_quadratic_form_in_many_variables_is_settled_exactly():
    names = [f"x_{k}" for k in range(25)]
    total, squares = " + ".join(names), " + ".join(f"{x}^2" for x in names)
    assert isinstance(outcome(read(f"({total})^2 <= 25*({squares})"), 100), Step)
    false = read(f"({total})^2 <= 24.999*({squares})")
    assert violates(false, outcome(false, 100).point)


@pytest.mark.parametrize("sign", [">=", ">"])
def test_one_variable_is_always_settled(sign):
    random = Random(0)
    for _ in range(4):
        p = " + ".join(f"({random.randint(-9, 9)})*x^{k}" for k in range(29))
        goal = read(f"(x^29 + {p} + sqrt(2))^2*(x^2 + 1) {sign} 0")
        assert isinstance(outcome(goal), Step if sign == ">=" else Witness)


def test_a_root_is_an_exact_constant():
    plastic = root(fmpq_poly([-1, -1, 0, 1]), 0)
    assert isinstance(outcome(Goal(Condition(plastic**5 - plastic**4 - 1, "="))), Step)
    above = (Condition(X - plastic, ">="),)
    assert isinstance(outcome(Goal(Condition(X**3 - X - 1, ">="), above)), Step)
    assert isinstance(outcome(Goal(Condition(X**3 - X - 1, ">"), above)), Witness)


def test_being_stuck_has_a_reason_only_for_an_algebraic_goal():
    assert outcome(read("exp(x) >= 1 + x")) == Stuck("")
    assert "integers" in outcome(read("n^2 >= n | n integer")).reason
    assert "more than algebra" in outcome(read("x > 0 | log(x + 1) > 0")).reason
    assert "ran out" in outcome(read("(a + b + c + d + f)^200 >= a^200 | a, b, c, d, f > 0")).reason


def test_the_work_does_not_depend_on_what_ran_before():
    budgets = [Budget(500), Budget(500)]
    first, second = (prove(read(SHARP[14]), budget) for budget in budgets)
    assert first == second
    assert budgets[0].left == budgets[1].left


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a*b <= a^2/(2*t) + t*b^2/2 | t > 0", "= (a − b·t)²/(2·t), and the signs"),
        ("x^2 + x*y + y^2 >= 0", "x² + x·y + y² = (2·x + y)²/4 + 3·y²/4"),
        ("a^(1/3)*b^(2/3) <= a/3 + 2*b/3", "(a + 2·b)·(a − b)² < 0"),
        ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "Compare the squares of a + b and sqrt(a² + b²)"),
        ("x^60 + 59 >= 60*x", "By isolation of the real roots, in 2 steps."),
    ],
)
def test_the_outline_shows_the_proof(text, line):
    assert line in "\n".join(outline(read(text), outcome(read(text))))


def test_a_simple_proof_loads_no_numerical_library():
    script = (
        "import sys; from harness.formulas.expression import X; from harness.proofs.goal import *;"
        "from harness.proofs.provers import algebraic, attempt;"
        "algebraic.prove(Goal(Condition(X**4 - X + 1, '>')), attempt.Budget(100));"
        "assert not {'scipy', 'clarabel', 'sympy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
