"""Rules that confirm a closed form for a limit, an integral or a sum.

In each goal `context` gives the hypotheses on the parameters; its conclusion plays no part. The
goal says that wherever they hold, the object exists and equals `value`, which is defined.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import fmpq

from harness.formulas.derivatives import derivative
from harness.formulas.expression import (
    ONE,
    ZERO,
    Expression,
    combined,
    number,
    substituted,
    variable,
)
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import Condition, Goal
from harness.proofs.rules.analytic.bounds import tightened
from harness.proofs.rules.analytic.limits import limit
from harness.proofs.rules.analytic.regions import LOW, Region, Span
from harness.proofs.rules.analytic.regularity import smoothness
from harness.proofs.rules.definedness import definedness, is_whole

_NEAR = number(fmpq(1, 2**40))
_MOST_NEW_TERMS = 4


@dataclass(frozen=True)
class LimitIs:
    """As the variable `name` falls to zero."""

    context: Goal
    f: Expression
    name: str
    value: Expression


@dataclass(frozen=True)
class IntegralIs:
    """An end that is None is −∞ on the left and +∞ on the right. At an end it may be improper."""

    context: Goal
    f: Expression
    name: str
    low: Expression | None
    high: Expression | None
    value: Expression


@dataclass(frozen=True)
class SumIs:
    """`high` is None for a series."""

    context: Goal
    f: Expression
    name: str
    low: Expression
    high: Expression | None
    value: Expression


def _require_fresh(name: str, context: Goal, *others: Expression | None) -> None:
    taken = context.integers.union(context.variables, *(f.variables for f in others if f))
    require(name not in taken, "the bound variable must be new")


def limit_of(context: Goal, f: Expression, name: str) -> Expression:
    """The limit as `name` falls to zero, wherever f is defined near there."""
    names = sorted(f.variables.union(context.variables) - {name})
    box = (*map(Span, names), Span(name, (ZERO, ONE)))
    regions = tightened(Region(f, "=", box, context.hypotheses, context.integers))
    return limit(regions[0], name, LOW)


def leading_terms(goal: LimitIs) -> list[Goal]:
    """The limit is read off the leading terms, if the function is defined on the way there."""
    _require_fresh(goal.name, goal.context, goal.value)
    t, found = variable(goal.name), limit_of(goal.context, goal.f, goal.name)
    near = goal.context.given(Condition(t, ">"), Condition(_NEAR - t, ">"))
    return [
        goal.context.showing(found - goal.value, "="),
        *definedness(near, goal.f),
        *(g for f in (found, goal.value) for g in definedness(goal.context, f)),
    ]


def approaching(f: Expression, name: str, end: Expression | None, side: int) -> Expression:
    """f at the distance t inside an end, where `side` is 1 for a lower end and −1 for an upper."""
    t = variable(name)
    return substituted(f, {name: -side / t if end is None else end + side * t})


def _primitive(goal: IntegralIs, inside: Goal, primitive: Expression) -> Iterator[Goal]:
    """That it is smooth there, and has the integrand as its derivative."""
    slope = derivative(primitive, goal.name)
    yield inside.showing(slope - goal.f, "=")
    for f in (primitive, slope, goal.f):
        yield from definedness(inside, f)
    yield from (replace(inside, conclusion=c) for c in smoothness(primitive, goal.name))


def antiderivative(goal: IntegralIs, primitive: Expression) -> list[Goal]:
    """The fundamental theorem of calculus, on a closed interval with its ends in either order."""
    low, high, t = goal.low, goal.high, variable(goal.name)
    if low is None or high is None:
        raise Rejected("the ends must be finite")
    _require_fresh(goal.name, goal.context, low, high, goal.value)
    goals = [g for f in (low, high, goal.value) for g in definedness(goal.context, f)]
    for a, b in ((low, high), (high, low)):
        inside = goal.context.given(Condition(t - a, ">="), Condition(b - t, ">="))
        goals += _primitive(goal, inside, primitive)
    rise = substituted(primitive, {goal.name: high}) - substituted(primitive, {goal.name: low})
    return [goal.context.showing(rise - goal.value, "="), *goals]


def improper_antiderivative(
    goal: IntegralIs, primitive: Expression, start: Expression, finish: Expression
) -> list[Goal | LimitIs]:
    """The same on an open interval, with the limits `start` and `finish` at its ends."""
    context, name, t = goal.context, goal.name, variable(goal.name)
    _require_fresh(name, context, goal.low, goal.high, goal.value)
    ends = [(goal.low, 1), (goal.high, -1)]
    inside = context.given(*(Condition((t - end) * side, ">") for end, side in ends if end))
    return [
        context.showing(finish - start - goal.value, "="),
        *([context.showing(goal.high - goal.low, ">")] if goal.low and goal.high else []),
        *(g for f in (goal.low, goal.high, goal.value) if f for g in definedness(context, f)),
        *_primitive(goal, inside, primitive),
        LimitIs(context, approaching(primitive, name, goal.low, 1), name, start),
        LimitIs(context, approaching(primitive, name, goal.high, -1), name, finish),
    ]


def _terms(context: Goal, name: str, low: Expression, high: Expression | None) -> Goal:
    """The context, with an integer from `low` to `high`."""
    require(
        all(is_whole(end, context.integers) for end in (low, high) if end), "ends must be whole"
    )
    k = variable(name)
    inside = context.given(Condition(k - low, ">="), *([Condition(high - k, ">=")] if high else []))
    return replace(inside, integers=context.integers | {name})


def _telescoping(inside: Goal, f: Expression, name: str, partial: Expression) -> Iterator[Goal]:
    """That f(k) = G(k + 1) − G(k)."""
    following = substituted(partial, {name: variable(name) + 1})
    yield inside.showing(following - partial - f, "=")
    for part in (f, partial, following):
        yield from definedness(inside, part)


def telescoping_series(
    goal: SumIs, partial: Expression, finish: Expression
) -> list[Goal | LimitIs]:
    """If f(k) = G(k + 1) − G(k) and G tends to `finish`, the series is finish − G(low)."""
    context, name = goal.context, goal.name
    require(goal.high is None, "the sum must be infinite")
    _require_fresh(name, context, goal.low, goal.value)
    return [
        context.showing(finish - substituted(partial, {name: goal.low}) - goal.value, "="),
        *_telescoping(_terms(context, name, goal.low, None), goal.f, name, partial),
        *definedness(context, goal.value),
        LimitIs(context, approaching(partial, name, None, -1), name, finish),
    ]


def recurrence(
    goal: SumIs, counter: str, start: int, factor: Expression, partial: Expression
) -> list[Goal]:
    """Induction on n for S(n) = Σ F(n, k), after Wilf and Zeilberger.

    If F(n + 1, k) − c·F(n, k) = G(k + 1) − G(k) below the last term, then S(n + 1) − c·S(n) is a few
    terms at the ends. A closed form with the same difference, and the same first value, is S.
    """
    context, f, name, low, high = goal.context, goal.f, goal.name, goal.low, goal.high
    n = variable(counter)
    if high is None or counter not in context.integers or type(start) is not int:
        raise Rejected("the sum must be finite, and n an integer")
    _require_fresh(name, context, low, high, goal.value, factor)
    step, first = {counter: n + 1}, {counter: number(start)}
    gained = (substituted(high, step) - high).integer
    count = (substituted(high, first) - low).integer
    require(counter not in low.variables and gained in range(_MOST_NEW_TERMS), "the ends move")
    require(count in range(_MOST_NEW_TERMS), "the first sum must have a term, and few")
    steady = tuple(h for h in context.hypotheses if counter not in h.expression.variables)
    base = replace(context, hypotheses=steady)
    onward, later = base.given(Condition(n - start, ">=")), substituted(f, step)

    def total(term: Expression, origin: Expression, more: int | None) -> Expression:
        return combined(
            "add", [substituted(term, {name: origin + j}) for j in range((more or 0) + 1)]
        )

    ends = substituted(partial, {name: high}) - substituted(partial, {name: low})
    difference = ends + total(later, high, gained) - factor * substituted(f, {name: high})
    opening = substituted(total(f, low, count) - goal.value, first)
    return [
        context.showing(n - start, ">="),
        base.showing(opening, "="),
        onward.showing(substituted(goal.value, step) - factor * goal.value - difference, "="),
        *_telescoping(_terms(onward, name, low, high - 1), later - factor * f, name, partial),
        *definedness(base, opening),
        *(g for part in (goal.value, difference) for g in definedness(onward, part)),
    ]


RULES = [leading_terms, antiderivative, improper_antiderivative, telescoping_series, recurrence]
