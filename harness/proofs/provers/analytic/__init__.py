"""A prover for identities, and for inequalities with transcendental functions.

`preparation` reduces a goal to boxes, `bisection` cuts them, and `chains` closes the pieces on which
an enclosure cannot work: those that are unbounded, or where the two sides touch.
"""

from contextlib import suppress

from flint import arb, ctx, fmpq

from harness.formulas.roots import simplest_between
from harness.proofs.certificate import Step
from harness.proofs.checker import PRECISION
from harness.proofs.goal import Goal
from harness.proofs.provers.analytic.explanation import obstacle, outline
from harness.proofs.provers.analytic.preparation import Preparation
from harness.proofs.provers.analytic.search import INAPPLICABLE, Refuted, Search, assembled
from harness.proofs.provers.attempt import Budget, Exhausted, Stuck, Witness
from harness.proofs.rules.analytic.cases import on_box

__all__ = ["outline", "prove"]


def prove(goal: Goal, budget: Budget) -> Step | Witness | Stuck:
    search = Search(budget)
    with ctx.workprec(PRECISION):
        with suppress(Exhausted, RecursionError, *INAPPLICABLE):
            try:
                if step := assembled(on_box, (), on_box(goal), [Preparation(search).prove]):
                    return step
            except Refuted as refuted:
                return Witness({name: _nearby(refuted.point[name]) for name in goal.variables})
        return Stuck(obstacle(goal, search.left_over))


def _nearby(x: arb) -> fmpq:
    return simplest_between(x.lower().fmpq(), x.upper().fmpq())
