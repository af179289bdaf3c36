"""Before bisection: try for an identity, reduce the goal to boxes, and set rival plans going."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from harness.formulas.expression import Expression
from harness.proofs.certificate import Step
from harness.proofs.provers.analytic import bisection, reductions, samples, shapes, solving
from harness.proofs.provers.analytic.bisection import look_for_witness
from harness.proofs.provers.analytic.closing import ENCLOSE, by_identity
from harness.proofs.provers.analytic.reductions import Reduction
from harness.proofs.provers.analytic.search import Plan, Refuted, Search, assembled
from harness.proofs.rules.analytic import algebra
from harness.proofs.rules.analytic.normal_form import MOST_WORK, USUAL_WORK
from harness.proofs.rules.analytic.regions import Region, is_inequality
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous

_LARGER_WORKS = (USUAL_WORK * 8, MOST_WORK)


@dataclass(frozen=True)
class Preparation:
    search: Search
    reshapings: int = 4  # how many more are allowed, since they could go on for ever

    def prove(self, goal: Region) -> Step | None:
        search = self.search
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        search.left_over = goal
        if step := self._identity(goal):
            return step
        look_for_witness(goal, samples.inside(goal.box), False)
        for kind in (reductions.equations, reductions.switches, reductions.exclusions):
            if plans := [partial(self._reduced, goal, each) for each in kind(search, goal)]:
                return search.rivals(plans)
        return search.rivals(list(self._plans(goal)))

    def _plans(self, goal: Region) -> Iterator[Plan]:
        search, after = self.search, Preparation(self.search, self.reshapings - 1)
        for kind in (reductions.floors, reductions.stretches) if self.reshapings else ():
            yield from (partial(after._reduced, goal, each) for each in kind(search, goal))
        is_opaque = shapes.has_opaque_parts(goal.expression)
        if is_opaque and self.reshapings:
            yield partial(self._in_factors, goal)
        yield from bisection.plans(search, goal)
        for h in goal.hypotheses if self.reshapings and is_inequality(goal) else ():
            if h.sign in (">", ">=") and shapes.is_transcendental(h.expression):
                yield partial(self._less_hypothesis, goal, h.expression)
        if self.reshapings and len(goal.expression.variables) > 1:
            for each in reductions.diagonals(search, goal):
                yield partial(after._reduced, goal, each)
            if not is_opaque:
                yield partial(self._in_factors, goal)

    def _identity(self, goal: Region) -> Step | None:
        """Samples are not integers, so they may deny an identity that holds for those."""
        search = self.search
        is_denied = bool(samples.seen_signs(goal, goal.expression) & {-1, 1})
        if is_denied and not (goal.integers and shapes.needs_integers(goal.expression)):
            return None
        step = by_identity(search, goal)
        if search.form(goal) is None and (goal.sign == "=" or not is_denied):
            for work in _LARGER_WORKS:
                if step is None and search.budget.left > work / 1000:
                    search.budget.spend(work / 1000)
                    step = search.by(algebra.cancel, goal, work)
        return step

    def _reduced(self, goal: Region, reduction: Reduction) -> Step | None:
        """A witness against a goal that is left is mapped back, or else dropped."""
        rule, arguments, changes = reduction
        goals = self.search.goals(rule, goal, *arguments)
        if goals is None:
            return None
        try:
            return assembled(rule, arguments, goals, [self.prove] * len(goals))
        except Refuted as refuted:
            point = samples.Samples({name: [x] for name, x in refuted.point.items()}, 1)
            for change in changes or [{}]:
                columns = {**point.columns, **{name: point.of(f) for name, f in change.items()}}
                look_for_witness(goal.assuming(*goal.bounds), samples.Samples(columns, 1), True)
            return None
        finally:
            if changes:  # what is left is reported in the variables of the statement
                self.search.left_over = goal

    def _less_hypothesis(self, goal: Region, h: Expression) -> Step | None:
        """As in a step of an induction, where a multiple of a hypothesis is taken from the goal."""
        m = solving.multiplier(self.search, goal, h)
        if m is not None and samples.steady_sign(goal, m) > 0:
            return self.search.by(algebra.add_up, goal, m * h, then=self._aside)
        return None

    def _in_factors(self, goal: Region) -> Step | None:
        """Enclosures suffer from terms that cancel: in several variables, or if those are sums."""
        form = self.search.form(goal)
        if form is None or form.expression.size > 2 * goal.expression.size:
            return None
        if not (signs := shapes.factor_signs(goal, form)) or form.expression is goal.expression:
            return None
        return self.search.by(algebra.sign_factors, goal, signs, then=self._aside)

    def _aside(self, goal: Region) -> Step | None:
        """For a goal that is enough but not needed, so that its failure refutes nothing."""
        with suppress(Refuted):
            return Preparation(self.search, min(self.reshapings - 1, 1)).prove(goal)
        return None
