"""Before bisection: use equations, take switches apart, and turn constraints into a box."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations
from typing import Any

from harness.formulas.expression import Expression, apply, substituted, variable
from harness.proofs.certificate import Step
from harness.proofs.provers.analytic import samples, shapes
from harness.proofs.provers.analytic.bisection import Bisection, look_for_witness
from harness.proofs.provers.analytic.closing import ENCLOSE, by_identity
from harness.proofs.provers.analytic.search import INAPPLICABLE, Plan, Refuted, Search, assembled
from harness.proofs.rules.analytic import algebra, cases, substitutions
from harness.proofs.rules.analytic.normal_form import MOST_WORK, USUAL_WORK
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region
from harness.proofs.rules.analytic.regularity import evaluated_parts
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous

_MOST_RIVALS = 2
_MOST_SWITCHES = 8

# The old variables in terms of the new ones, for each goal that a change may leave last.
Changes = Sequence[dict[str, Expression]]


@dataclass(frozen=True)
class Preparation:
    search: Search
    stretches: int = 4  # how many more times the box may be reshaped

    def prove(self, goal: Region) -> Step | None:
        search = self.search
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        search.left_over = goal
        if step := self._identity(goal):
            return step
        look_for_witness(goal, samples.inside(goal.box), False)
        for stage in (self._equations, self._switches, self._exclusions):
            if plans := list(stage(goal)):
                return search.rivals(plans)
        plain = [lambda: Bisection(search).prove(goal)]
        return search.rivals(
            [*self._subtractions(goal), *self._reshapings(goal), *plain, *self._diagonals(goal)]
        )

    def _identity(self, goal: Region) -> Step | None:
        has_values = samples.seen_signs(goal, goal.expression) & {-1, 1}
        if has_values and not goal.integers:
            return None
        search = self.search
        is_small = search.form(goal) is not None
        step = by_identity(search, goal)
        for work in (
            () if is_small or (has_values and goal.sign != "=") else (USUAL_WORK * 8, MOST_WORK)
        ):
            if step is None and search.budget.left > work / 1000:
                search.budget.spend(work / 1000)
                step = search.by(algebra.cancel, goal, work)
        return step

    def _cases(
        self, rule: Callable[..., Any], goal: Region, *arguments: Any, changes: Changes = ()
    ) -> Step | None:
        """Apply a rule. A witness against one of its goals is mapped back, or else dropped."""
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

    def _equations(self, goal: Region) -> Iterator[Plan]:
        equations = [i for i, h in enumerate(goal.hypotheses) if h.sign == "="]
        options = []
        for index in equations:
            h = goal.hypotheses[index].expression
            for first, second in (
                permutations(sorted(h.variables), 2) if len(h.variables) == 2 else ()
            ):
                if (
                    self.search.goals(substitutions.on_circle, goal, index, first, second)
                    is not None
                ):
                    t = variable(first)
                    change = {first: apply("cos", t), second: apply("sin", t)}
                    yield partial(
                        self._cases,
                        substitutions.on_circle,
                        goal,
                        index,
                        first,
                        second,
                        changes=[change],
                    )
                    return
            for name in sorted(h.variables):
                if (
                    goals := self.search.goals(substitutions.solve_for, goal, index, name)
                ) is not None:
                    if samples.is_plausible(goals[0]):
                        options.append((_untidiness(goals[1:]), index, name))
            if options:
                break
        for _, index, name in sorted(options)[:_MOST_RIVALS]:
            changes = [{name: value} for value in substitutions.solutions(goal, index, name)[1]]
            yield partial(self._cases, substitutions.solve_for, goal, index, name, changes=changes)

    def _switches(self, goal: Region) -> Iterator[Plan]:
        nodes = (node for c in goal.conditions for node in evaluated_parts(c.expression))
        switches = [node for node in nodes if node.op in cases.SWITCHES]
        if 0 < len(switches) <= _MOST_SWITCHES:
            yield partial(self._cases, cases.both_branches, goal, switches[0])

    def _exclusions(self, goal: Region) -> Iterator[Plan]:
        for index, h in enumerate(goal.hypotheses):
            if h.sign == "!=":
                if goal.sign != ">=" or h.expression.polynomial.degree() == 1:
                    yield partial(self._cases, cases.either_sign, goal, h.expression)
                else:
                    yield partial(self._cases, cases.forget, goal, _others(goal, index))
                return

    def _subtractions(self, goal: Region) -> Iterator[Plan]:
        """As in a step of an induction, where a multiple of a hypothesis is taken from the goal."""
        for h in goal.hypotheses if self.stretches else ():
            if h.sign in (">", ">=") and shapes.is_transcendental(h.expression):
                m = shapes.multiplier(self.search, goal, h.expression)
                if m is not None and samples.steady_sign(goal, m) > 0:
                    yield partial(self._subtracted, goal, m * h.expression)

    def _subtracted(self, goal: Region, part: Expression) -> Step | None:
        after = Preparation(self.search, 0)
        with suppress(Refuted):
            return self.search.by(algebra.add_up, goal, part, then=after.prove)
        return None

    def _reshapings(self, goal: Region) -> Iterator[Plan]:
        options = []
        for span in goal.box if self.stretches else ():
            bounds = self._bounds(goal, span.name)
            if bounds:
                ends = [
                    None if end is None else (end, ">=" if closed else ">")
                    for end, closed in zip(span.ends, span.closed, strict=True)
                ]
                low, high = (
                    bounds[side][1] if side in bounds else ends[side] for side in (LOW, HIGH)
                )
                arguments = span.name, low, high, _others(goal, *(i for i, _ in bounds.values()))
                if (
                    goals := self.search.goals(substitutions.stretch, goal, *arguments)
                ) is not None:
                    options.append((_untidiness(goals[-1:]), arguments))
        after = Preparation(self.search, self.stretches - 1)
        for _, arguments in sorted(options, key=lambda option: option[0])[:_MOST_RIVALS]:
            change = {arguments[0]: substitutions.stretched(*arguments[:3])}
            yield partial(after._cases, substitutions.stretch, goal, *arguments, changes=[change])

    def _bounds(self, goal: Region, name: str) -> dict[int, tuple[int, substitutions.Limit]]:
        """For each side, a hypothesis that bounds the variable by others, and the bound."""
        found: dict[int, tuple[int, substitutions.Limit]] = {}
        for index, h in enumerate(goal.hypotheses):
            if h.sign in (">", ">=") and {name} < h.expression.variables:
                self.search.charge(goal.about(h.expression, "="), 6)
                with suppress(*INAPPLICABLE):
                    a, k, b = substitutions.binomial_form(goal, h.expression, name)
                    bound = b * (-1 / a)
                    if k == 1 and is_evident(goal.about(a, "!=")):
                        slope = samples.steady_sign(goal, (variable(name) - bound))
                        found.setdefault(LOW if slope > 0 else HIGH, (index, (bound, h.sign)))
        return found

    def _diagonals(self, goal: Region) -> Iterator[Plan]:
        """Equality where two variables agree becomes equality on a face."""
        names = sorted(goal.expression.variables)
        for first, second in combinations(names, 2) if self.stretches and len(names) <= 4 else ():
            gap = variable(first) - variable(second)
            self.search.charge(goal, 3)
            on_diagonal = substituted(goal.expression, {first: variable(second)})
            if not samples.steady_sign(goal, gap) and not samples.seen_signs(goal, on_diagonal) & {
                -1,
                1,
            }:
                after = Preparation(self.search, self.stretches - 1)
                yield partial(after._cases, cases.either_sign, goal, gap)
                return


def _others(goal: Region, *indices: int) -> tuple[int, ...]:
    return tuple(i for i in range(len(goal.hypotheses)) if i not in indices)


def _untidiness(goals: list[Region]) -> float:
    """Fewer cases, fewer hypotheses and fewer infinite ends are better."""
    return sum(1 + len(g.hypotheses) + sum(s.ends.count(None) for s in g.box) / 4 for g in goals)
