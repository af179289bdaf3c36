"""A piecewise polynomial at a proved distance from a function.

The best error is 1-Lipschitz in the function, so everything downstream may work on the model.
Irrational breakpoints, Taylor remainders and tails all go into the one distance.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from harness.formulas.expression import Expression
from harness.formulas.ranges import (
    INFINITY,
    Interval,
    NotRealError,
    around,
    value_at,
    value_range,
)
from harness.formulas.series import as_polynomial, taylor
from harness.gaussian.approximation.model.pieces import pieces, zeros
from harness.gaussian.approximation.model.tails import integrable, window
from harness.gaussian.balls import ball_density

MAX_CELLS = 10_000
MIN_SCALE, MAX_SCALE = 1e-200, 1e250
_INTEGRABLE_DECAY = 2**-9.5  # lets |x|^(−1/2) through
_PROBES = [side * 0.31 * 2.2**k for k in range(7) for side in (-1, 1)]


class Cell(NamedTuple):
    """The function polynomial(x − center) on [low, high]. All four are exact."""

    low: arb
    high: arb
    center: arb
    polynomial: arb_poly


@dataclass(frozen=True)
class Model:
    """Consecutive cells, with zero outside them, and a bound on the distance to the function."""

    cells: tuple[Cell, ...]
    distance: arb
    scale: arb  # the rough size of the function
    bits: int  # each cell is within scale·2^-bits of the function
    formulas: tuple[arb_poly, ...]  # the function's polynomial pieces, the heaviest first

    @property
    def tolerance(self) -> arb:
        return self.scale * arb((1, -self.bits))

    def cell_at(self, x: arb) -> Cell:
        """The cell that holds x, or starts at it."""
        if not self.cells[0].low <= x < self.cells[-1].high:
            return Cell(x, x, x, arb_poly())
        return self.cells[bisect_right(self.cells, x, key=lambda cell: cell.low) - 1]


@lru_cache(maxsize=32)
def piecewise_model(f: Expression, norm: int, bits: int) -> Model:
    """Model f to about 2^-bits of its size, in the Gaussian L1 or L2 norm."""
    with ctx.workprec(2 * norm * bits + 64):
        scale = _scale(f, norm)
        tolerance = scale * arb((1, -bits))
        width, distance = window(f, norm, tolerance, math.sqrt(1.4 * norm * bits) + 0.5)
        _check_size(scale)
        cells, formulas = [], []
        for domain, formula in pieces(f, Interval(arb(-width), arb(width))):
            if formula is None:
                fitted = [exact_cell(domain, arb(0), [], value_range(f, domain).magnitude)]
            elif (polynomial := as_polynomial(formula)) is not None:
                fitted = [exact_cell(domain, arb(0), polynomial.coeffs(), arb(0))]
                formulas.append(fitted[0][0])
            else:
                fitted = list(_taylor_cells(formula, domain, norm, tolerance, bits))
            for cell, error in fitted:
                cells.append(cell)
                distance += error * mass_bound(cell.low, cell.high).root(norm)
        formulas.sort(key=lambda cell: math.erf(cell.low / 2**0.5) - math.erf(cell.high / 2**0.5))
        distance = distance.upper() if distance.is_finite() else INFINITY
        # The probes may have missed a narrow peak.
        scale = max(scale, *(_size(cell, norm) for cell in cells))
        _check_size(scale)
    return Model(tuple(cells), distance, scale, bits, tuple(cell.polynomial for cell in formulas))


def forget_models() -> None:
    piecewise_model.cache_clear()
    _scale.cache_clear()


def greatest_density(a: arb, b: arb) -> arb:
    """The maximum of φ between two exact points, in either order."""
    return ball_density(arb(0) if a * b <= 0 else min(abs(a), abs(b)))


def mass_bound(low: arb, high: arb) -> arb:
    """At least the Gaussian measure of the interval."""
    return ((high - low) * greatest_density(low, high)).upper()


@lru_cache(maxsize=32)
def _scale(f: Expression, norm: int) -> arb:
    """The largest weighted value on a few points. It only sets the unit of the tolerance."""
    with ctx.workprec(128):
        values = [
            abs(_values(f, around(x))) * ball_density(x).root(norm) for x in map(arb, _PROBES)
        ]
        if not any(value.is_finite() for value in values):
            raise ValueError("the function has no finite value, or one too large to compute")
        sizes = [value.mid() for value in values if value > 0]
        if not (sizes or all(value.is_zero() for value in values)):  # f cancels to rounding
            return arb(1)
        return max([*sizes, arb(MIN_SCALE)])


def _size(cell: Cell, norm: int) -> arb:
    x = (cell.low + cell.high) / 2
    weight = ball_density(x) * (cell.high - cell.low).min(1)
    return (abs(cell.polynomial(x - cell.center)) * weight.root(norm)).mid()


def _check_size(scale: arb) -> None:
    if scale > MAX_SCALE:
        raise ValueError(f"the function's size is above the limit of {MAX_SCALE:g}")


def _values(f: Expression, part: Interval) -> arb:
    try:
        return value_range(f, part).ball
    except NotRealError:
        raise NotRealError(f"the function is not real at x = {float(part.middle):.4g}") from None


def exact_cell(
    domain: Interval, center: arb, coefficients: list[arb], remainder: arb
) -> tuple[Cell, arb]:
    """The cell with the midpoints of the coefficients, and its greatest error."""
    reach = (domain.ball - center).abs_upper()
    rounding = arb_poly([c.rad() for c in coefficients])(reach)
    return Cell(*domain, center, arb_poly([c.mid() for c in coefficients])), remainder + rounding


def _taylor_cells(
    f: Expression, domain: Interval, norm: int, tolerance: arb, bits: int
) -> Iterator[tuple[Cell, arb]]:
    """Bisect until a constant, or a Taylor polynomial with Lagrange's remainder, is close enough."""
    _refuse_poles(f, domain, norm)
    pending = [domain]
    for _ in range(2 * MAX_CELLS):
        if not pending:
            return
        part = pending.pop()
        fitted = _taylor_cell(f, part, tolerance / mass_bound(*part).root(norm), bits)
        if fitted is None and part.high - part.low < arb((1, -bits)):
            fitted = _singular_cell(f, part, norm, tolerance)
        if fitted is None:
            pending += reversed(part.halves)
        else:
            yield fitted
    raise ValueError(f"the function varies too quickly: it needs over {MAX_CELLS} Taylor cells")


def _taylor_cell(f: Expression, part: Interval, allowed: arb, bits: int) -> tuple[Cell, arb] | None:
    center = part.middle
    if (values := _values(f, part)).rad() <= allowed:
        return exact_cell(part, center, [values], arb(0))
    allowed = allowed.max(values.abs_lower() / 2**bits) if values.is_finite() else allowed
    reach = (part.ball - center).abs_upper()
    for k, derivative in enumerate(taylor(f, part.ball, bits // 2)):
        if not derivative.is_finite():
            break
        if (remainder := derivative.abs_upper() * reach**k) <= allowed:
            return exact_cell(part, center, taylor(f, center, k) if k else [], remainder)
    return None


def _singular_cell(
    f: Expression, part: Interval, norm: int, tolerance: arb
) -> tuple[Cell, arb] | None:
    """Give up on a proof in a tiny cell where f has no bound, once it seems to carry no weight."""
    if value_range(f, part).magnitude.is_finite():
        return None
    if abs(value_at(f, part.middle)) * (part.high - part.low).root(norm) > tolerance:
        return None
    return exact_cell(part, part.middle, [], INFINITY)


def _refuse_poles(f: Expression, domain: Interval, norm: int) -> None:
    """Refuse f if, near a zero of a denominator, |f|^norm grows about as fast as 1/distance."""
    if value_range(f, domain).magnitude.is_finite():
        return
    for zero in (zero for u in _denominators(f) for zero in zeros(u, domain)):
        for side in -1, 1:
            steps = [arb((side, -k)) for k in (20, 40)]
            if domain.low < zero.middle + steps[0] < domain.high:
                far, near = (abs(value_at(f, zero.middle + h)) * abs(h).root(norm) for h in steps)
                if near > far * _INTEGRABLE_DECAY ** (1 / norm) or not near.is_finite():
                    raise ValueError(
                        f"the function is not {integrable(norm)} near"
                        f" x = {round(float(zero.middle), 9) + 0:.6g}, or too nearly so"
                    )


def _denominators(f: Expression) -> Iterator[Expression]:
    if f.op == "power" and value_at(f.args[1], arb(0)) < 0:
        yield f.args[0]
    for arg in f.args:
        yield from _denominators(arg)
