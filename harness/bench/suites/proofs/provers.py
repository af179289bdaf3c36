"""Each prover says whether a lemma is true, or None if it cannot tell."""

from harness.bench.suites.proofs import smtlib
from harness.bench.suites.proofs.statements import Lemma
from harness.formulas.printing import printed
from harness.proofs.goal import Condition, Goal
from harness.results import Verdict
from harness.statements.reading import read_statement

_TRUTH = {"unsat": True, "sat": False}


def with_harness(lemma: Lemma) -> bool | None:
    from harness import decide

    result = decide(lemma.conclusion, given=lemma.given)
    return False if result.verdict is Verdict.FAIL else True if result.scope == "proved" else None


def with_z3(lemma: Lemma) -> bool | None:
    import z3

    solver = z3.Solver()
    solver.from_string(smtlib.negation(_goal(lemma)))
    return _TRUTH.get(str(solver.check()))


def with_cvc5(lemma: Lemma) -> bool | None:
    import cvc5

    try:
        script = smtlib.negation(_goal(lemma))
    except smtlib.Unsupported:
        return None
    is_algebraic = not any(word in script for word in ("exp", "sin", "cos", "arctan", "real.pi"))
    logic = "QF_NRA" if is_algebraic else "QF_NRAT"
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{script}", "goal")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return _TRUTH.get(str(solver.checkSat()))


def with_triples(lemma: Lemma) -> bool | None:
    """It proves weak inequalities from weak hypotheses, and refutes nothing."""
    import sympy
    import triples

    goal = _goal(lemma)
    names = {name: sympy.Symbol(name) for name in goal.variables}
    names |= {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min}

    def side(condition: Condition) -> sympy.Expr:
        return sympy.sympify(printed(condition.expression, "plain"), locals=names)

    if goal.conclusion.sign != ">=":
        return None
    inequalities = [side(h) for h in goal.hypotheses if h.sign in (">=", ">")]
    equations = [side(h) for h in goal.hypotheses if h.sign == "="]
    solution = triples.sum_of_squares(side(goal.conclusion), inequalities, equations)
    return None if solution is None else True


def _goal(lemma: Lemma) -> Goal:
    (goal,) = read_statement(lemma.conclusion, lemma.given).goals
    return goal
