"""The rules for integers and closed forms: for each side condition, what would go wrong without it."""

import pytest

from harness.formulas.expression import ONE, ZERO
from harness.formulas.reader import read
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import check, remaining
from harness.proofs.provers.portfolio import prove, prove_by
from harness.proofs.rules.closed_forms import IntegralIs, LimitIs, SumIs
from harness.statements.reading import read_statement

UNITS = 400


def goal(text):
    return read_statement(text).goals[0]


def formula(text):
    return read(text).expression


NOTHING, COUNT = goal("0 = 0"), goal("0 = 0 for n in N")
N = formula("n")


def by_induction(start, factor="1", rest="0"):
    return Step("induction", ("n", start, formula(factor), formula(rest)))


RIGHT = {
    "cases": (goal("n^2 >= n for n integer"), Step("integer_cases", ("n", 0, 1))),
    "residues": (goal("n - 2floor(n/2) <= 1 for n integer"), Step("residues", ("n", 2))),
    "induction": (goal("sum(2k - 1, k, 1, n) = n^2 for n in N"), by_induction(0)),
    "a limit": (LimitIs(NOTHING, formula("sin(t)/t"), "t", ONE), Step("leading_terms")),
    "an integral": (IntegralIs(NOTHING, formula("2t"), "t", ZERO, ONE, ONE), Step("antiderivative", (formula("t^2"),))),
    "a series": (SumIs(NOTHING, formula("1/(k(k + 1))"), "k", ONE, None, ONE),
        Step("telescoping_series", (formula("-1/k"), ZERO))),
    "a recurrence": (SumIs(COUNT, N, "k", ZERO, N, formula("n(n + 1)")),
        Step("recurrence", ("n", 0, ONE, formula("k")))),
}  # fmt: skip

WRONG = {
    "cases of a real": (goal("n^2 >= n"), Step("integer_cases", ("n", 0, 1))),
    "residues of a real": (goal("n - 2floor(n/2) <= 1"), Step("residues", ("n", 2))),
    "no residues at all": (goal("n > n for n integer"), Step("residues", ("n", 0))),
    "evaluation with a variable": (goal("x >= 0"), Step("evaluate")),
    "evaluation at a near tie": (goal("exp(-10000) + pi <= pi"), Step("evaluate")),
    "induction on a real": (goal("sin(2pi n) = 0 for n >= 0"), by_induction(0)),
    "a false start": (goal("sum(1, k, 1, n) = n + 1 for n in N"), by_induction(0)),
    "a late start": (goal("n >= 5 for n in N"), by_induction(5, rest="1")),
    "a false step": (goal("n <= 5 for n in N"), by_induction(0)),
    "a negative rest": (goal("n <= 5 for n in N"), by_induction(0, rest="-1")),
    "a rest in an equation": (goal("n = 0 for n in N"), by_induction(0, rest="1")),
    "a negative factor": (goal("(-1)^n >= 0 for n in N"), by_induction(0, factor="-1")),
    "a zero factor, strictly": (goal("max(1 - n, 0) > 0 for n in N"), by_induction(0, factor="0")),
    "a gap in the chain": (goal("1/(3 - n) >= 0 for n in N"), by_induction(0, rest="1/((3 - n)(2 - n))")),
    "an undefined rest": (goal("n <= 5 for n in N"), by_induction(0, rest="sqrt(-1 - n)")),
    "a hypothesis that skips": (goal("(n - 1)(n - 4) >= 0 for n in N, n != 1, n != 0"), by_induction(0, rest="2n - 4")),
    "a sum that is still empty": (goal("sum(1, k, 5, n) = n for n in N"), by_induction(0)),
    "a negative margin": (goal("-1 >= 0"), Step("with_margin", (-ONE,))),
    "an undefined margin": (goal("x >= 0"), Step("with_margin", (formula("sqrt(x)^2"),))),
    "a margin in an equation": (goal("x^2 = 0"), Step("with_margin", (ZERO,))),
    "not equal": (goal("n != 5 for n in N"), by_induction(0, rest="1")),
    "a wrong limit": (LimitIs(NOTHING, formula("sin(t)/t"), "t", ZERO), Step("leading_terms")),
    "a limit of nothing": (LimitIs(NOTHING, formula("1 + 0 log(-t)"), "t", ONE), Step("leading_terms")),
    "a wrong primitive": (IntegralIs(NOTHING, formula("t"), "t", ZERO, ONE, ONE),
        Step("antiderivative", (formula("t^2"),))),
    "across a pole": (IntegralIs(NOTHING, formula("1/t^2"), "t", -ONE, ONE, -2 * ONE),
        Step("antiderivative", (formula("-1/t"),))),
    "backwards across it": (IntegralIs(NOTHING, formula("1/t^2"), "t", ONE, -ONE, 2 * ONE),
        Step("antiderivative", (formula("-1/t"),))),
    "improperly across it": (IntegralIs(NOTHING, formula("1/t^2"), "t", None, None, ZERO),
        Step("improper_antiderivative", (formula("-1/t"), ZERO, ZERO))),
    "an empty interval": (IntegralIs(NOTHING, ONE, "t", ONE, ZERO, ZERO),
        Step("improper_antiderivative", (ZERO, ZERO, ZERO))),
    "a captured variable": (IntegralIs(goal("0 = 0 for t > 5"), ONE, "t", ZERO, ONE, ZERO),
        Step("antiderivative", (ZERO,))),
    "a series through a pole": (SumIs(NOTHING, formula("1/(k(k + 1))"), "k", -2 * ONE, None, formula("-1/2")),
        Step("telescoping_series", (formula("-1/k"), ZERO))),
    "a series that diverges": (SumIs(NOTHING, ONE, "k", ZERO, None, ZERO),
        Step("telescoping_series", (formula("k"), ZERO))),
    "a recurrence from a false start": (SumIs(COUNT, N, "k", ZERO, N, formula("n(n + 1) + 1")),
        Step("recurrence", ("n", 0, ONE, formula("k")))),
    "or from a late one": (SumIs(goal("0 = 0 for n integer"), N, "k", ZERO, N, formula("n(n + 1)")),
        Step("recurrence", ("n", 0, ONE, formula("k")))),
}  # fmt: skip


@pytest.mark.parametrize(("claimed", "step"), RIGHT.values(), ids=RIGHT)
def test_a_rule_proves_what_is_true(claimed, step):
    assert prove_by(claimed, step, UNITS)


@pytest.mark.parametrize(("claimed", "step"), WRONG.values(), ids=WRONG)
def test_a_rule_proves_nothing_false(claimed, step):
    assert not prove_by(claimed, step, UNITS)


def test_a_certificate_fits_only_its_own_goal_and_only_whole():
    true = goal("sum(1/k^2, k, 1, n) <= 2 - 1/n for n >= 1")
    proof = prove(true, UNITS)
    check(true, proof)
    damaged = [
        Step(proof.rule, proof.arguments, proof.premises[1:]),
        Step("trust_me"),
        Step(proof.rule, (None,)),
    ]
    for claimed, step in [
        (goal("sum(1/k^2, k, 1, n) <= 1.6 - 1/n for n >= 1"), proof),
        *((true, s) for s in damaged),
    ]:
        with pytest.raises(Rejected):
            check(claimed, step)
    with pytest.raises(Rejected, match="another kind"):
        remaining(true, Step("leading_terms"))
