"""A goal whose variables range over a box."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from harness.formulas.expression import Expression, substituted, variable
from harness.formulas.ranges import INFINITY, Interval, is_defined, value_range
from harness.proofs.certificate import require
from harness.proofs.goal import Condition, Sign

LOW, HIGH = 0, 1
INWARD = {LOW: 1, HIGH: -1}


class Span(NamedTuple):
    """The range of a variable. Its ends are constants in strict order, or None for infinity."""

    name: str
    ends: tuple[Expression | None, Expression | None] = (None, None)
    closed: tuple[bool, bool] = (False, False)

    def with_end(self, side: int, end: Expression | None, closed: bool) -> Span:
        if INWARD[side] > 0:
            return Span(self.name, (end, self.ends[HIGH]), (closed, self.closed[HIGH]))
        return Span(self.name, (self.ends[LOW], end), (self.closed[LOW], closed))

    @property
    def interior(self) -> Span:
        return Span(self.name, self.ends)

    @property
    def hull(self) -> Interval:
        low, high = self.ends
        return Interval(
            -INFINITY if low is None else enclosure(low).low,
            INFINITY if high is None else enclosure(high).high,
        )

    def holds(self, value: Expression | None = None) -> tuple[Condition, ...]:
        """The conditions for a value, by default the variable, to lie in the span."""
        value = value or variable(self.name)
        return tuple(
            Condition((value - end) * INWARD[side], ">=" if self.closed[side] else ">")
            for side, end in enumerate(self.ends)
            if end is not None
        )


Box = tuple[Span, ...]


class Region(NamedTuple):
    """A `Goal` about the points of a box: it speaks only of those where it is defined."""

    expression: Expression
    sign: Sign
    box: Box
    hypotheses: tuple[Condition, ...] = ()
    integers: frozenset[str] = frozenset()

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (Condition(self.expression, self.sign), *self.hypotheses)

    @property
    def bounds(self) -> tuple[Condition, ...]:
        return tuple(c for span in self.box for c in span.holds())

    @property
    def bare(self) -> Region:
        """About the whole box."""
        return Region(self.expression, self.sign, self.box)

    @property
    def is_bounded(self) -> bool:
        """In the variables of the expression."""
        return not any(None in s.ends for s in self.box if s.name in self.expression.variables)

    def about(self, expression: Expression, sign: Sign) -> Region:
        """Another conclusion about the same points."""
        return Region(expression, sign, self.box, self.hypotheses, self.integers)

    def assuming(self, *conditions: Condition) -> Region:
        return self._replace(hypotheses=(*self.hypotheses, *conditions))

    def span(self, name: str) -> Span:
        return {span.name: span for span in self.box}[name]

    def within(self, span: Span) -> Region:
        box = tuple(span if old.name == span.name else old for old in self.box)
        return Region(self.expression, self.sign, box, self.hypotheses, self.integers)

    def at(self, name: str, value: Expression, span: Span | None = None) -> Region:
        """With a value for a variable, whose name may pass to a new real variable in `span`."""
        box = tuple(old for old in self.box if old.name != name) + ((span,) if span else ())
        given = tuple(Condition(put(h.expression, name, value), h.sign) for h in self.hypotheses)
        f = put(self.expression, name, value)
        return Region(f, self.sign, box, given, self.integers - {name})


@lru_cache(maxsize=2048)
def put(f: Expression, name: str, value: Expression) -> Expression:
    """f with a value for one variable. It is defined, and the same, wherever f is at that value."""
    return substituted(f, {name: value})


@lru_cache(maxsize=4096)
def enclosure(constant: Expression) -> Interval:
    require(not constant.varies and is_defined(constant, {}), "the point is a real constant")
    return value_range(constant, {})


def is_before(first: Expression | None, second: Expression | None) -> bool:
    """Whether first < second is certain. None is −∞ on the left and +∞ on the right."""
    if first is None or second is None:
        return True
    if first.rational is not None and second.rational is not None:
        return first.rational < second.rational
    return enclosure(first).high < enclosure(second).low


def is_inequality(goal: Region) -> bool:
    return goal.sign in (">=", ">")
