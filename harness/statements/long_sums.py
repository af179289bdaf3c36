"""Encloses sums and products with far too many terms to add up, such as 1 + 1/2 + … + 1/10⁵⁰.

The first terms are added. The others are taken in blocks that grow geometrically. By Taylor's
theorem a block of c terms with middle m sums to c·f(m) + c(c² − 1)/24 · f″(ξ), for some ξ in it.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import arb, ctx, fmpq

from harness.formulas.balls import PRECISIONS, Point, Undefined, value
from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import Expression, TooLarge, apply, number, substituted, variable

FIRST_TERMS = 2000
MOST_BLOCKS = 1200
MOST_BITS = 1500  # of the number of terms
_GROWTH = 1 / 32  # from one block's start to the next, if there are blocks enough


def with_enclosures(f: Expression, point: Point) -> tuple[Expression, Point]:
    """f with a new variable for each of its long sums, and the point with a ball for each."""
    balls: dict[str, arb] = {}

    def visit(node: Expression) -> Expression:
        if node.op == "integral":
            return node
        if node.op not in ("sum", "prod"):
            return node.with_args([visit(arg) for arg in node.args])
        fixed = {name: point[name] for name in node.variables}
        if any(isinstance(x, arb) for x in fixed.values()):
            return node
        ball = _enclosure(substituted(node, {name: number(x) for name, x in fixed.items()}))
        if ball is None:
            return node
        balls[name := f"sum {len(balls)}"] = ball
        return variable(name)

    return visit(f), {**point, **balls}


@lru_cache(maxsize=64)
def _enclosure(f: Expression) -> arb | None:
    term, low, high = f.args[0], f.args[1].integer, f.args[2].integer
    if low is None or high is None or high - low <= FIRST_TERMS or term.switches:
        return None
    if (high - low).bit_length() > MOST_BITS:
        return None
    with suppress(Undefined, NoDerivative, TooLarge), ctx.workprec(PRECISIONS[0]):
        first = arb(value(f.with_args([term, number(low), number(low + FIRST_TERMS - 1)]), {}))
        term = term if f.op == "sum" else apply("log", term)
        bend, rest = derivative(derivative(term, f.name), f.name), arb(0)
        for start, count in _blocks(high - low + 1):
            middle, radius = low + start + fmpq(count - 1, 2), fmpq(count - 1, 2)
            block = {f.name: arb(middle) + arb(0, 1) * radius}
            if not arb(value(term, block)).is_finite():  # it must be defined throughout
                return None
            rest += count * arb(value(term, {f.name: arb(middle)}))
            rest += fmpq(count**3 - count, 24) * arb(value(bend, block))
        total = first + rest if f.op == "sum" else first * rest.exp()
        return total if total.is_finite() else None
    return None


def _blocks(total: int) -> Iterator[tuple[int, int]]:
    """How many terms come before each, and how many it has."""
    growth = max(_GROWTH, math.expm1(math.log(total) / MOST_BLOCKS))
    start = FIRST_TERMS
    while start < total:
        count = min(start * round(1024 * growth) // 1024, total - start)
        yield start, count
        start += count
