"""The prover's way in: from a goal to systems, and from their fate to an outcome."""

from contextlib import suppress

from harness.formulas.expression import Expression, TooLarge
from harness.proofs.certificate import Rejected, Step
from harness.proofs.goal import Goal
from harness.proofs.provers.algebraic.moves import Solved
from harness.proofs.provers.algebraic.sampling import probe
from harness.proofs.provers.algebraic.search import refute_as_given
from harness.proofs.provers.algebraic.witnesses import original_point, violates
from harness.proofs.provers.attempt import Budget, Exhausted, Stuck, Witness
from harness.proofs.rules.algebraic.translation import Translation, as_polynomials, is_algebraic

ABSTRACT_UNITS = 20  # for a goal whose other functions are taken as unknowns
ABSTRACT_PROBES = 20


def prove(goal: Goal, budget: Budget) -> Step | Witness | Stuck:
    foreign = _foreign_parts(goal.conclusion.expression)
    varying = {part for part in foreign if part.varies}
    others = [_foreign_parts(h.expression) for h in goal.hypotheses]
    kept = tuple(k for k, parts in enumerate(others) if {p for p in parts if p.varies} <= varying)
    if varying:
        budget = budget.share(ABSTRACT_UNITS)
    try:
        systems = Translation(goal, kept, budget.spend).systems()
        for system in systems if varying else ():
            probe(system, ABSTRACT_PROBES)
        premises = tuple(refute_as_given(system, budget) for system in systems)
        return Step(as_polynomials.__name__, (kept,), premises)
    except Solved as solved:
        if varying:
            return Stuck()
        return _from_solution(goal, solved, is_exact=not (foreign or any(others)))
    except (Exhausted, TooLarge, RecursionError):
        count = len(goal.variables)
        reason = f"the algebraic methods ran out of work in {count} variable{'s' * (count != 1)}"
    except (Rejected, ArithmeticError, LookupError, ValueError):
        reason = "no algebraic method applies"
    return Stuck("" if varying else reason)


def _from_solution(goal: Goal, solved: Solved, *, is_exact: bool) -> Witness | Stuck:
    """If the systems say less than the goal does, their solution may be no counterexample."""
    with suppress(ArithmeticError, ValueError, Rejected):
        point = original_point(goal, solved)
        if (is_exact and not goal.integers) or violates(goal, point):
            return Witness(point)
    if is_exact and goal.integers:
        return Stuck("it fails if the integers are taken as reals")
    return Stuck("it needs more than algebra")


def _foreign_parts(f: Expression) -> set[Expression]:
    """The outermost parts that are not algebraic."""
    found, seen, pending = set(), set(), [f]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            if is_algebraic(node):
                pending += node.args
            else:
                found.add(node)
    return found
