"""The range of each variable, as far as a goal's hypotheses state it outright."""

from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, ctx

from harness.formulas.balls import Undefined, is_finite, value
from harness.formulas.expression import ZERO, Expression, combined, operands
from harness.proofs.goal import Condition, Goal

_PRECISION = 256


class End(NamedTuple):
    at: Expression  # a constant
    ball: arb
    is_open: bool


@dataclass(frozen=True)
class Bounds:
    low: End | None = None
    high: End | None = None

    def whole(self) -> tuple[int | None, int | None]:
        """No integer of the range lies outside these."""
        return _least_integer(self.low, 1), _least_integer(self.high, -1)


def _least_integer(end: End | None, side: int) -> int | None:
    if end is None or not abs(end.ball) < 2**_PRECISION:
        return None
    with ctx.workprec(_PRECISION):
        edge = (side * end.ball).lower()
        return side * (int(edge.ceil().unique_fmpz()) + (end.is_open and edge.is_integer()))


def bounds(goal: Goal) -> dict[str, Bounds]:
    ends: dict[str, tuple[list[End], list[End]]] = {name: ([], []) for name in goal.variables}
    for hypothesis in goal.hypotheses:
        if found := as_bound(hypothesis):
            name, side, end = found
            ends[name][side < 0].append(end)
            if hypothesis.sign == "=":
                ends[name][side > 0].append(end)
    return {
        name: Bounds(
            max(lows, key=lambda end: (end.ball.mid(), end.is_open), default=None),
            min(highs, key=lambda end: (end.ball.mid(), not end.is_open), default=None),
        )
        for name, (lows, highs) in ends.items()
    }


def as_bound(condition: Condition) -> tuple[str, int, End] | None:
    """For ax + b ≥ 0: the variable, the sign of a, and the end −b/a."""
    f = condition.expression
    if len(f.variables) != 1 or condition.sign == "!=":
        return None
    terms = operands("add", f)
    varying = [term for term in terms if term.varies]
    if any(term.op != "polynomial" for term in varying):
        return None
    line = sum(varying, ZERO)
    if line.polynomial.degree() != 1:
        return None
    offset, slope = line.polynomial.coeffs()
    at = (combined("add", [term for term in terms if not term.varies]) + offset) * (-1 / slope)
    try:
        with ctx.workprec(_PRECISION):
            ball = arb(value(at, {}))
    except Undefined:
        return None
    end = End(at, ball, condition.sign == ">")
    return (line.name, 1 if slope > 0 else -1, end) if is_finite(ball) else None
