"""The range of each variable, as far as a goal's hypotheses state it outright."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx

from harness.formulas.balls import Undefined, is_finite, value
from harness.formulas.expression import Expression
from harness.proofs.goal import Condition, Goal
from harness.proofs.rules.analytic.bounds import threshold
from harness.proofs.rules.analytic.regions import INWARD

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


@lru_cache(maxsize=256)
def as_bound(condition: Condition) -> tuple[str, int, End] | None:
    """For ax + b ≥ 0: the variable, the sign of a, and the end −b/a."""
    if condition.sign == "!=" or (found := threshold(condition.expression)) is None:
        return None
    name, side, at = found
    try:
        with ctx.workprec(_PRECISION):
            ball = arb(value(at, {}))
    except Undefined:
        return None
    end = End(at, ball, condition.sign == ">")
    return (name, INWARD[side], end) if is_finite(ball) else None
