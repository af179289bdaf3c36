"""Proofs that do not cut the box: factor, transform, differentiate, and begin again."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from harness.formulas.derivatives import NoDerivative, derivative
from harness.proofs.certificate import Step
from harness.proofs.provers.analytic import samples, shapes, solving
from harness.proofs.provers.analytic.closing import ENCLOSE, by_algebra, by_enclosure, by_identity
from harness.proofs.provers.analytic.samples import is_plausible, steady_sign, touches_zero
from harness.proofs.provers.analytic.search import Search, first
from harness.proofs.rules.analytic import algebra, calculus, cases
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, put
from harness.proofs.rules.analytic.regularity import evaluated_parts
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous

Attempts = Iterator[Step | None]

_MOST_SIZE = 2500
_LIMIT_WEIGHT = 25


class Chain(NamedTuple):
    """`bisect` takes over a goal with fewer than `width` variables, or one that has a margin."""

    search: Search
    depth: int
    width: int
    bisect: Callable[[Region, bool], Step | None]
    is_first: bool = True
    ancestors: tuple[tuple[Region, bool], ...] = ()

    @property
    def deeper(self) -> "Chain":
        return Chain(self.search, self.depth - 1, self.width, self.bisect, False, self.ancestors)

    def prove(self, goal: Region, is_factor: bool = False) -> Step | None:
        search = self.search
        if goal in search.proved or search.failed.get(goal, -1) >= self.depth:
            search.cutoffs += search.failed.get(goal, 0) < 100
            return search.proved.get(goal)
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        interruptions, cutoffs = search.interruptions, search.cutoffs
        if not is_plausible(goal) or (goal, is_factor) in self.ancestors:
            return None
        below = self._replace(ancestors=(*self.ancestors, (goal, is_factor)))
        step = first(below._attempts(goal, is_factor))
        if step:
            search.proved[goal] = step
        elif search.interruptions == interruptions:
            search.failed[goal] = self.depth if search.cutoffs > cutoffs else 100
        return step

    def _attempts(self, goal: Region, is_factor: bool) -> Attempts:
        search, f = self.search, goal.expression
        if goal.sign == "=" or not f.varies or samples.seems_zero(goal, f):
            yield by_identity(search, goal)
        if goal.sign == "!=":
            yield search.by(cases.one_way, goal, steady_sign(goal, f), then=self.prove)
        elif self.depth <= 0 and goal.sign == "=":
            search.cutoffs += 1
        elif goal.sign == "=":
            yield search.by(cases.both_ways, goal, then=self.deeper.prove)
        elif goal.hypotheses or goal.integers:
            yield search.by(cases.forget, goal, then=self.prove)
            if not is_factor and (form := search.form(goal)):
                yield self._by_factors(goal, form)
        elif 0 < len(f.variables) < self.width:
            yield self.bisect(goal, False)
        elif f.size <= _MOST_SIZE:
            if not touches_zero(goal):
                yield by_enclosure(search, goal)
                if len(f.variables) == 1 and goal.is_bounded and not self.is_first:
                    yield self.bisect(goal, True)
            yield from self._opened(goal, is_factor)

    def _opened(self, goal: Region, is_factor: bool) -> Attempts:
        search, f = self.search, goal.expression
        for switch in evaluated_parts(f) if f.switches else ():
            if switch.op in cases.SWITCHES:
                for way in (0, 1):
                    yield search.by(cases.one_branch, goal, switch, way, then=self.prove)
                break
        spans = [span for span in goal.box if span.name in f.variables]
        ends = [(span.name, side) for span in spans for side in (LOW, HIGH) if span.closed[side]]
        if not ends:
            yield from self._on_open_box(goal, is_factor)
        elif search.goals(calculus.by_continuity, goal) is not None:
            yield search.by(calculus.by_continuity, goal, then=self.prove)
        else:
            yield search.by(cases.peel, goal, *ends[0], then=self.prove)

    def _on_open_box(self, goal: Region, is_factor: bool) -> Attempts:
        f = goal.expression
        is_hard = shapes.has_hard_atoms(f) or (not goal.is_bounded and shapes.oscillates(f))
        form = self.search.form(goal) if is_hard or not is_factor else None
        if form is None:
            yield by_algebra(self.search, goal)
            yield from self._by_calculus(goal)
        elif not form.factors:
            yield self.search.by(algebra.cancel, goal)
        elif is_factor or shapes.is_irreducible(goal, form):
            yield by_algebra(self.search, goal)
            yield from self._irreducible(goal, form)
        elif shapes.loses_atoms_by_derivative(form) or (
            self.width > 1 and shapes.only_clears_bottom(goal, form)
        ):
            yield from self._by_calculus(goal)
            yield self._by_factors(goal, form)
        else:
            yield self._by_factors(goal, form)
            if (
                self.width > 1
                and not form.value.bottom.is_one()
                and shapes.factor_signs(goal, form)
            ):
                yield from self._by_calculus(goal)

    def _by_factors(self, goal: Region, form: Form | None) -> Step | None:
        if form is None or (signs := shapes.factor_signs(goal, form)) is None:
            return None
        prove = partial(self.prove, is_factor=True)
        return self.search.by(algebra.sign_factors, goal, signs, then=prove)

    def _irreducible(self, goal: Region, form: Form) -> Attempts:
        """The transformations that lead somewhere come before plain differentiation."""
        search, deeper = self.search, self.deeper
        if self.depth <= 0:
            search.cutoffs += 1
            return
        moves = list(shapes.transformations(goal, form))
        search.charge(goal, 2 * len(moves))
        for is_urgent in (True, False):
            for move in moves:
                if move.is_urgent == is_urgent:
                    last = self._undivided if move.rule is algebra.divide_by else None
                    yield search.by(move.rule, goal, *move.arguments, then=deeper.prove, last=last)
            if is_urgent:
                yield from self._by_calculus(goal)

    def _undivided(self, goal: Region) -> Step | None:
        """Factoring would only clear the divisor again."""
        return first(self._by_calculus(goal))

    def _by_calculus(self, goal: Region) -> Attempts:
        f, turning = goal.expression, []
        if self.depth <= 0:
            self.search.cutoffs += 1
            return
        for name in sorted(f.variables):
            self.search.charge(goal, 6, name)
            try:
                direction = steady_sign(goal, derivative(f, name))
            except NoDerivative:
                continue
            if direction:
                yield from self._monotone(goal, name, LOW if direction > 0 else HIGH)
            elif self.width > 1 or self.is_first:
                turning.append(name)
        for name in turning:
            yield from self._curved(goal, name)

    def _monotone(self, goal: Region, name: str, side: int) -> Attempts:
        as_limit = self._needs_limit(goal, name, side)
        for is_steep in (False, True) if goal.sign == ">" else (False,):
            arguments = name, side, as_limit, is_steep
            yield self.search.by(calculus.monotone, goal, *arguments, then=self.deeper.prove)

    def _needs_limit(self, goal: Region, name: str, side: int) -> bool:
        end = goal.span(name).ends[side]
        if end is not None:
            values = samples.inside(goal.box).of(put(goal.expression, name, end))
            if any(value.is_finite() for value in values):
                return False
        self.search.charge(goal, _LIMIT_WEIGHT, (name, side))
        return True

    def _curved(self, goal: Region, name: str) -> Attempts:
        search, deeper = self.search, self.deeper
        slope = derivative(goal.expression, name)
        search.charge(goal, 15, name)
        bends = samples.seen_signs(goal, derivative(slope, name))
        if 1 not in bends:
            limits = tuple(self._needs_limit(goal, name, side) for side in (LOW, HIGH))
            yield search.by(calculus.concave, goal, name, limits, then=deeper.prove)
        elif -1 not in bends or self.width > 1:
            if (floor := solving.zero(search, goal.about(slope, "="), name)) is None:
                return
            if -1 not in bends:
                yield search.by(calculus.valley, goal, name, floor, True, then=deeper.prove)
            if self.width > 1:
                last = deeper._factored
                yield search.by(
                    calculus.valley, goal, name, floor, False, then=deeper.prove, last=last
                )

    def _factored(self, goal: Region) -> Step | None:
        return self._by_factors(goal, self.search.form(goal))
