"""Proofs that never cut the box: factor, transform, differentiate, and begin again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import substituted
from harness.proofs.certificate import Step
from harness.proofs.provers.analytic import samples, shapes
from harness.proofs.provers.analytic.samples import is_plausible, seen_signs, steady_sign
from harness.proofs.provers.analytic.search import Search, first
from harness.proofs.rules.analytic import algebra, calculus, cases, enclosures
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region
from harness.proofs.rules.analytic.regularity import evaluated_parts
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous

ENCLOSE = Step("enclose")
Attempts = Iterator[Step | None]

_TAYLOR_ORDERS = (3, 12)
_MOST_SIZE = 2500
_LIMIT_WEIGHT = 25


def by_enclosure(search: Search, goal: Region) -> Step | None:
    """Taylor's theorem in one variable, or the mean value form in several."""
    names = goal.expression.variables
    if not names or any(None in span.ends for span in goal.box if span.name in names):
        return None
    if len(names) > 1:
        search.charge(goal, 3 * len(names))
        return search.by(enclosures.mean_value_form, goal)
    return first(search.by(enclosures.taylor_form, goal, order) for order in _TAYLOR_ORDERS)


def touches_zero(goal: Region) -> bool:
    """Whether the expression seems to be zero, or undefined, at a corner."""
    values = samples.corners(goal.box, goal.expression.variables).of(goal.expression)
    return any(value.contains(0) for value in values)


@dataclass(frozen=True)
class Chain:
    """`in_fewer` takes over a goal with fewer than `width` variables, and may cut its box."""

    search: Search
    depth: int
    width: int
    in_fewer: Callable[[Region], Step | None]

    @property
    def deeper(self) -> "Chain":
        return replace(self, depth=self.depth - 1)

    def prove(self, goal: Region, is_factor: bool = False) -> Step | None:
        search = self.search
        if goal in search.proved or search.failed.get(goal, -1) >= self.depth:
            return search.proved.get(goal)
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        before = search.interruptions
        step = first(self._attempts(goal, is_factor)) if is_plausible(goal) else None
        if step:
            search.proved[goal] = step
        elif search.interruptions == before:
            search.failed[goal] = self.depth
        return step

    def _attempts(self, goal: Region, is_factor: bool) -> Attempts:
        search, f = self.search, goal.expression
        if goal.sign == "=" or not f.varies or samples.seems_zero(goal, f):
            search.form(goal)
            yield search.by(algebra.cancel, goal)
        if goal.sign == "!=":
            yield search.by(cases.one_way, goal, steady_sign(goal, f), then=self.prove)
        elif goal.sign == "=":
            if f.varies:
                yield search.by(cases.both_ways, goal, then=self.deeper.prove)
        elif goal.hypotheses or goal.integers:
            yield search.by(cases.forget, goal, then=self.prove)
            if not is_factor and (form := search.form(goal)):
                yield self._by_factors(goal, form)
        elif not f.varies:
            if not is_factor and (form := search.form(goal)):
                yield self._by_factors(goal, form)
        elif len(f.variables) < self.width:
            yield self.in_fewer(goal)
        elif f.size <= _MOST_SIZE:
            is_touching = touches_zero(goal)
            if not is_touching:
                yield by_enclosure(search, goal)
            if self.depth > 0:
                yield from self._opened(goal, is_factor)

    def _opened(self, goal: Region, is_factor: bool) -> Attempts:
        search, f = self.search, goal.expression
        for switch in evaluated_parts(f) if f.switches else ():
            if switch.op in ("abs", "max", "where"):
                yield from (
                    search.by(cases.one_branch, goal, switch, w, then=self.prove) for w in (0, 1)
                )
                break
        ends = [(s.name, side) for s in goal.box for side in (LOW, HIGH) if s.closed[side]]
        ends = [end for end in ends if end[0] in f.variables]
        if not ends:
            yield from self._on_open_box(goal, is_factor)
        elif search.goals(calculus.by_continuity, goal) is not None:
            yield search.by(calculus.by_continuity, goal, then=self.prove)
        else:
            yield search.by(cases.peel, goal, *ends[0], then=self.prove)

    def _on_open_box(self, goal: Region, is_factor: bool) -> Attempts:
        f = goal.expression
        form = None if is_factor and not shapes.has_hard_atoms(f) else self.search.form(goal)
        if form is None:
            if not is_factor:
                yield self.search.by(algebra.cancel, goal) if None in seen_signs(goal, f) else None
            yield from self._by_calculus(goal)
        elif not form.factors:
            yield self.search.by(algebra.cancel, goal)
        elif is_factor or shapes.is_irreducible(goal, form):
            yield from self._irreducible(goal, form)
        elif shapes.loses_atoms_by_derivative(form):
            yield from self._by_calculus(goal)
            yield self._by_factors(goal, form)
        else:
            yield self._by_factors(goal, form)
            if self.width > 1 and not form.value.bottom.is_one():
                yield from self._by_calculus(goal)

    def _by_factors(self, goal: Region, form: Form) -> Step | None:
        signs = tuple(
            steady_sign(goal, form.ring.write(p)) if k % 2 else 1 for p, k in form.factors
        )
        return self.search.by(algebra.sign_factors, goal, signs, then=lambda g: self.prove(g, True))

    def _irreducible(self, goal: Region, form: Form) -> Attempts:
        """The transformations that lead somewhere come before plain differentiation."""
        search, deeper = self.search, self.deeper
        moves = list(shapes.transformations(goal, form))
        search.charge(goal, 2 * len(moves))
        for is_urgent in (True, False):
            for move in moves:
                if move.is_urgent == is_urgent:
                    last = deeper._undivided if move.rule is algebra.divide_by else None
                    yield search.by(move.rule, goal, *move.arguments, then=deeper.prove, last=last)
            if is_urgent:
                yield from self._by_calculus(goal)

    def _undivided(self, goal: Region) -> Step | None:
        """Factoring would only clear the divisor again."""
        return first(self._by_calculus(goal))

    def _by_calculus(self, goal: Region) -> Attempts:
        f, turning = goal.expression, []
        for name in sorted(f.variables):
            self.search.charge(goal, 6)
            try:
                direction = steady_sign(goal, derivative(f, name))
            except NoDerivative:
                continue
            if direction:
                yield from self._monotone(goal, name, LOW if direction > 0 else HIGH)
            else:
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
            values = samples.inside(goal.box).of(substituted(goal.expression, {name: end}))
            if any(value.is_finite() for value in values):
                return False
        self.search.charge(goal, _LIMIT_WEIGHT)
        return True

    def _curved(self, goal: Region, name: str) -> Attempts:
        search, prove = self.search, self.deeper.prove
        slope = derivative(goal.expression, name)
        search.charge(goal, 20)
        bend = steady_sign(goal, derivative(slope, name))
        if bend < 0:
            limits = tuple(self._needs_limit(goal, name, side) for side in (LOW, HIGH))
            yield search.by(calculus.concave, goal, name, limits, then=prove)
        elif bend > 0 or self.width > 1:
            for floor in shapes.zeros(search, goal.about(slope, "="), name):
                if bend > 0:
                    yield search.by(calculus.valley, goal, name, floor, True, then=prove)
                if self.width > 1:
                    yield search.by(calculus.valley, goal, name, floor, False, then=prove)
