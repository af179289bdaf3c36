"""A ball around a definite integral, from Taylor polynomials with Lagrange's remainder."""

from collections.abc import Mapping

from flint import arb, ctx

from harness.formulas.expression import Expression
from harness.formulas.ranges import Interval, around, is_defined, resolved, value_range
from harness.formulas.series import taylor

_ORDER = 16
_BITS = 64  # aimed for, whatever the precision
_POLE_BITS = 24  # a cell this narrow on which f has no bound ends the attempt
_MOST_CELLS = 1500


def enclose_integral(
    f: Expression, name: str, low: arb, high: arb, fixed: Mapping[str, arb]
) -> arb:
    """Not finite unless f is shown to be defined and bounded between the ends."""
    if not (low.is_finite() and high.is_finite()):
        return arb.nan()
    if low.mid() > high.mid():
        return -enclose_integral(f, name, high, low, fixed)
    others = {other: around(ball) for other, ball in fixed.items()}

    def values(cell: Interval) -> arb:
        box = {**others, name: cell}
        return value_range(f, box).ball if is_defined(f, box) else arb.nan()

    def integral(cell: Interval) -> arb:
        smooth, width = resolved(f, {**others, name: cell}), cell.high - cell.low
        if not smooth.switches:
            offsets = [end - cell.middle for end in cell]
            last = taylor(smooth, cell.ball, _ORDER + 1, fixed)[-1]
            terms = enumerate([*taylor(smooth, cell.middle, _ORDER, fixed), last], start=1)
            # The last power is even, so the mean value theorem applies to the remainder.
            total = sum((c * (offsets[1] ** k - offsets[0] ** k) / k for k, c in terms), arb(0))
            if total.is_finite():
                return total
        return values(cell) * width

    with ctx.workprec(2 * _BITS):
        total = sum(values(around(end)) * arb(0, end.rad()) for end in (low, high))
        pending = [Interval(low.mid(), high.mid())]
        for _ in range(_MOST_CELLS):
            cell = pending.pop(0)
            part = integral(cell)
            if part.is_finite() and part.rad() <= (abs(total) + abs(part)).upper() / 2**_BITS:
                total += part
            elif not part.is_finite() and cell.high - cell.low < (high - low) / 2**_POLE_BITS:
                return part
            else:
                place = len(pending) if part.is_finite() else 0  # so that a pole shows soon
                pending[place:place] = cell.halves
            if not pending:
                break
        return sum(map(integral, pending), total)
