"""Tries the provers in turn, and has the checker confirm what they find."""

from contextlib import suppress
from typing import Any

from harness.formulas.expression import TooLarge, parts
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import check, remaining
from harness.proofs.goal import Goal
from harness.proofs.provers import algebraic, analytic, integers
from harness.proofs.provers.attempt import Budget, Exhausted, Stuck, Witness
from harness.proofs.rules.closed_forms import LimitIs

_EVALUATE, _WRITE_OUT = Step("evaluate"), Step("write_out")
_ALGEBRAIC = ("polynomial", "add", "mul", "abs", "max", "where")
_FIRST_SHARE = 60  # units


def prove(goal: Goal, units: float) -> Step | Witness | Stuck:
    """A step that is returned has been checked."""
    try:
        result = _search(goal, Budget(units))
        if isinstance(result, Step):
            check(goal, result)
    except Exhausted:
        return Stuck("the work allowed for a proof ran out")
    except (Rejected, TooLarge) as error:
        return Stuck(str(error))
    return result


def prove_by(goal: Any, step: Step, units: float) -> bool:
    """Whether a closed form is proved, and checked, starting with this step."""

    def premise(subgoal: Any, budget: Budget) -> Step | Witness | Stuck:
        if isinstance(subgoal, LimitIs):
            return integers.by(Step("leading_terms"), subgoal, budget, _search, _search, 0)
        return _search(subgoal, budget)

    with suppress(Exhausted, Rejected, TooLarge):
        if isinstance(proof := integers.by(step, goal, Budget(units), premise, premise, 0), Step):
            check(goal, proof)
            return True
    return False


def _search(goal: Goal, budget: Budget) -> Step | Witness | Stuck:
    if goal.integers.isdisjoint(goal.variables):
        return _over_reals(goal, budget)
    result = _over_reals(goal, budget.share(min(_FIRST_SHARE, budget.left / 4)))
    return result if isinstance(result, Step) else integers.prove(goal, budget, _over_reals)


def _over_reals(goal: Goal, budget: Budget) -> Step | Witness | Stuck:
    """Each prover gets a little work first, since either may be much the quicker."""
    if not all(c.expression.varies for c in (goal.conclusion, *goal.hypotheses)):
        with suppress(Rejected):
            remaining(goal, _EVALUATE)
            return _EVALUATE
    if any(part.op in ("sum", "prod") for part in parts(goal.conclusion.expression)):
        [plain] = remaining(goal, _WRITE_OUT)
        if plain != goal:
            budget.spend(plain.conclusion.expression.size / 50)
            return integers.by(_WRITE_OUT, goal, budget, _over_reals, _over_reals, 0)
    provers, stuck = [algebraic.prove, analytic.prove], Stuck()
    if not _is_algebraic(goal):
        provers.reverse()
    shares = [_FIRST_SHARE] * 2 * (budget.left > 8 * _FIRST_SHARE) + [
        0.8 * budget.left,
        budget.left,
    ]
    for position, share in enumerate(shares):
        result = provers[position % 2](goal, budget.share(share))
        if not isinstance(result, Stuck):
            return result
        stuck = result if result.reason and (position % 2 == 0 or not stuck.reason) else stuck
    return stuck


def _is_algebraic(goal: Goal) -> bool:
    nodes = [node for node in parts(goal.conclusion.expression) if node.varies]
    return all(
        node.op in _ALGEBRAIC or (node.op == "power" and node.args[1].rational is not None)
        for node in nodes
    )
