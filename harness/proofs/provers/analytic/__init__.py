"""A prover for identities, and for inequalities with transcendental functions.

`preparation` reduces a goal to boxes, `bisection` cuts them, and `chains` closes the pieces on which
an enclosure cannot work: those that are unbounded, or where the two sides touch.
"""

from flint import arb, ctx, fmpq

from harness.formulas.roots import simplest_between
from harness.proofs.certificate import Step
from harness.proofs.checker import PRECISION
from harness.proofs.goal import Goal
from harness.proofs.provers.analytic import cuts
from harness.proofs.provers.analytic.outlines import outline
from harness.proofs.provers.analytic.preparation import Preparation
from harness.proofs.provers.analytic.samples import Point, Samples
from harness.proofs.provers.analytic.search import INAPPLICABLE, Refuted, Search, assembled
from harness.proofs.provers.analytic.wording import obstacle
from harness.proofs.provers.attempt import Budget, Exhausted, Stuck, Witness
from harness.proofs.rules.analytic.cases import on_box

__all__ = ["outline", "prove"]


def prove(goal: Goal, budget: Budget) -> Step | Witness | Stuck:
    search = Search(budget)
    with ctx.workprec(PRECISION):
        try:
            if step := assembled(on_box, (), on_box(goal), [Preparation(search).prove]):
                return step
        except Refuted as refuted:
            return _witness(goal, refuted.point)
        except (Exhausted, RecursionError, *INAPPLICABLE):
            pass
        return Stuck(obstacle(goal, search.left_over))


def _witness(goal: Goal, point: Point) -> Witness | Stuck:
    """The search takes integers for reals, so its point must still violate the goal when rounded."""
    if not all(
        point[name].is_finite() and abs(point[name]) < cuts.LARGEST for name in goal.variables
    ):
        return Stuck("it seems to fail too far out to name a point")
    values = {name: _nearby(point[name]) for name in goal.variables}
    if all(values[name].q == 1 for name in goal.integers & values.keys()):
        return Witness(values)
    for rounding in (fmpq.floor, fmpq.ceil):
        whole = {
            name: fmpq(rounding(x)) if name in goal.integers else x for name, x in values.items()
        }
        samples = Samples({name: [arb(x)] for name, x in whole.items()}, 1)
        if samples.admitted((*goal.hypotheses, goal.conclusion.negated())):
            return Witness(whole)
    return Stuck("it seems to fail between the integers")


def _nearby(x: arb) -> fmpq:
    """A simple rational, since a sample that is not exact only stands for its neighbourhood."""
    if abs(x) < 1 / cuts.LARGEST:
        return fmpq(0)
    return simplest_between(x.lower().fmpq(), x.upper().fmpq())
