"""How far out a function matters under the Gaussian, with a proved bound on what lies beyond."""

import math

from flint import arb

from harness.formulas.expression import Expression
from harness.formulas.ranges import INFINITY, value_at
from harness.gaussian.approximation.model.growth import CONSTANT, Tail
from harness.gaussian.balls import ball_density

MAX_WINDOW = 128


def window(f: Expression, norm: int, tolerance: arb, start: float) -> tuple[int, arb]:
    """A half-width L, and a bound on the norm of f outside [−L, L]: infinite if none is found."""
    widths = [math.ceil(start)]
    while widths[-1] < MAX_WINDOW:
        widths.append(min(MAX_WINDOW, math.ceil(1.2 * widths[-1])))
    for width in widths:
        outside = sum(_tail_norm(f, norm, side * width) for side in (-1, 1))
        if outside <= tolerance:
            return width, outside

    def sizes(distance: int) -> list[arb]:
        points = (side * (distance + arb(0.3)) for side in (-1, 1))
        return [abs(value_at(f, x)) * ball_density(x).root(norm) for x in points]

    def matters(distance: int) -> bool:
        return not all(size <= tolerance for size in sizes(distance))

    # Farther out, a value that cancels beyond the precision says nothing.
    far = (size for k in range(1, 40) for size in sizes(int(MAX_WINDOW * 1.04 ** (k * k))))
    if matters(MAX_WINDOW) or any(size > tolerance for size in far):
        raise ValueError(
            f"the function is not {integrable(norm)} under the Gaussian, "
            f"or has weight beyond the limit of |x| = {MAX_WINDOW}"
        )
    return math.ceil(1.2 * max(filter(matters, widths), default=widths[0])), INFINITY


def integrable(norm: int) -> str:
    """What a function must be to have this norm."""
    return "integrable" if norm == 1 else "square-integrable"


def _tail_norm(f: Expression, norm: int, end: int) -> arb:
    """Past `end` the bound on |f|^norm·φ falls at least as fast as it does at `end`."""
    tail, x = Tail(end), arb(abs(end))
    growth = tail.growth(f)
    scale = CONSTANT if growth.scale < CONSTANT else growth.scale.above(CONSTANT)
    factor = tail.against(growth, scale).magnitude
    decay = x - norm * (scale.p / x + scale.a + 2 * scale.q * x)
    if not (factor.is_finite() and decay > 0):
        return INFINITY
    return factor * scale.at(x) * (ball_density(x) / decay).root(norm)
