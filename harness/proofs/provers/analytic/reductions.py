"""Steps that bring a goal nearer to a plain box: the candidates of each kind, best first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from harness.formulas.expression import Expression, apply, fresh_name, substituted, variable
from harness.proofs.provers.analytic import samples
from harness.proofs.provers.analytic.search import INAPPLICABLE, Search
from harness.proofs.provers.analytic.shapes import is_transcendental
from harness.proofs.rules.analytic import cases, substitutions
from harness.proofs.rules.analytic.normal_form import normal_form
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span
from harness.proofs.rules.analytic.regularity import evaluated_parts
from harness.proofs.rules.analytic.signs import is_evident
from harness.proofs.rules.analytic.substitutions import Bound

_MOST_RIVALS = 2
_MOST_SWITCHES = 8
_MOST_WITH_DIAGONALS = 4


class Reduction(NamedTuple):
    rule: Callable[..., Any]
    arguments: tuple[Any, ...]
    changes: tuple[dict[str, Expression], ...] = ()  # old variables in terms of new, case by case


def equations(search: Search, goal: Region) -> Iterator[Reduction]:
    """For the first equation that can be used."""
    for index, h in enumerate(goal.hypotheses):
        if h.sign != "=":
            continue
        names = sorted(h.expression.variables)
        if len(names) == 2 and search.goals(substitutions.on_circle, goal, index, *names):
            t = variable(names[0])
            change = {names[0]: apply("cos", t), names[1]: apply("sin", t)}
            yield Reduction(substitutions.on_circle, (index, *names), (change,))
            return
        options = []
        for name in names:
            goals = search.goals(substitutions.solve_for, goal, index, name)
            if goals and samples.is_plausible(goals[0]):
                options.append((_untidiness(goals[1:]), name))
        for _, name in sorted(options)[:_MOST_RIVALS]:
            changes = tuple({name: x} for x in substitutions.solutions(goal, index, name)[1])
            yield Reduction(substitutions.solve_for, (index, name), changes)
        if options:
            return


def switches(search: Search, goal: Region) -> Iterator[Reduction]:
    """Simple ones come first, since they often settle the others."""
    tests = {s: cases.ways(s)[0][0].expression for s in _evaluated(goal, cases.SWITCHES)}
    if 0 < len(tests) <= _MOST_SWITCHES:
        switch = min(tests, key=lambda s: is_transcendental(tests[s]))
        if len(tests[switch].variables) > 1:
            seen = samples.seen_signs(goal, tests[switch]) & {-1, 1}
            if len(seen) == 1:
                yield Reduction(cases.one_branch, (switch, int(-1 in seen)))
        yield Reduction(cases.both_branches, (switch,))


def exclusions(search: Search, goal: Region) -> Iterator[Reduction]:
    """A weak inequality seldom needs u ≠ 0, but a point that is left out is a good place to cut."""
    for index, h in enumerate(goal.hypotheses):
        if h.sign == "!=":
            if goal.sign != ">=" or h.expression.polynomial.degree() == 1:
                yield Reduction(cases.either_sign, (h.expression,))
            else:
                yield Reduction(cases.forget, (_others(goal, index),))
            return


def floors(search: Search, goal: Region) -> Iterator[Reduction]:
    for part in _evaluated(goal, ("floor",))[:1]:
        name = fresh_name("m", frozenset(span.name for span in goal.box))
        yield Reduction(cases.name_floor, (part, name))


def stretches(search: Search, goal: Region) -> Iterator[Reduction]:
    """For constraints that bound a variable by others."""
    options = []
    for span in goal.box:
        if found := _bounds(search, goal, span.name):
            low, high = (found[s][1] if s in found else _end(span, s) for s in (LOW, HIGH))
            arguments = span.name, low, high, _others(goal, *(i for i, _ in found.values()))
            if (goals := search.goals(substitutions.stretch, goal, *arguments)) is not None:
                change = {span.name: substitutions.stretched(span.name, low, high)}
                reduction = Reduction(substitutions.stretch, arguments, (change,))
                options.append((_untidiness(goals[-1:]), span.name, reduction))
    return (reduction for _, _, reduction in sorted(options)[:_MOST_RIVALS])


def _end(span: Span, side: int) -> Bound:
    end = span.ends[side]
    return None if end is None else (end, ">=" if span.closed[side] else ">")


def _bounds(search: Search, goal: Region, name: str) -> dict[int, tuple[int, Bound]]:
    """For each side, a hypothesis that bounds the variable by others, and the bound."""
    found: dict[int, tuple[int, Bound]] = {}
    for index, h in enumerate(goal.hypotheses):
        if h.sign in (">", ">=") and {name} < h.expression.variables:
            alone = Region(h.expression, "=", goal.box)
            if search.form(alone) is None:
                continue
            search.charge(alone, 6, name)
            with suppress(*INAPPLICABLE):
                a, k, b = substitutions.binomial_form(goal, h.expression, name)
                if k == 1 and is_evident(goal.about(a, "!=")):
                    form = normal_form(alone)
                    slope = samples.steady_sign(alone, a * form.ring.write(form.value.bottom))
                    found.setdefault(LOW if slope > 0 else HIGH, (index, (b * (-1 / a), h.sign)))
    return found


def diagonals(search: Search, goal: Region) -> Iterator[Reduction]:
    """Equality where two variables agree becomes equality on a face."""
    names = sorted(goal.expression.variables)
    for first, second in combinations(names, 2) if len(names) <= _MOST_WITH_DIAGONALS else ():
        gap = variable(first) - variable(second)
        search.charge(goal, 3, gap)
        if not samples.steady_sign(goal, gap):
            on_diagonal = substituted(goal.expression, {first: variable(second)})
            if samples.seen_signs(goal, on_diagonal).isdisjoint({-1, 1}):
                yield Reduction(cases.either_sign, (gap,))
                return


def _others(goal: Region, *indices: int) -> tuple[int, ...]:
    return tuple(i for i in range(len(goal.hypotheses)) if i not in indices)


def _untidiness(goals: list[Region]) -> float:
    """Fewer cases, fewer hypotheses and fewer infinite ends are better."""
    return sum(1 + len(g.hypotheses) + sum(s.ends.count(None) for s in g.box) / 4 for g in goals)


def _evaluated(goal: Region, ops: tuple[str, ...]) -> list[Expression]:
    switching = (c.expression for c in goal.conditions if c.expression.switches)
    nodes = (node for f in switching for node in evaluated_parts(f))
    return [node for node in dict.fromkeys(nodes) if node.op in ops]
