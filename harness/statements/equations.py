"""Solves a point's equality hypotheses for some of its variables, and proves that it has."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import arb, arb_mat, ctx

from harness.formulas.balls import Point, Undefined, value
from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import Expression
from harness.formulas.ranges import NotRealError, around, resolved

NEWTON_STEPS = 30


def solved(
    equations: Sequence[Expression], point: Point, unknowns: Sequence[str]
) -> dict[str, arb] | None:
    """Balls that hold a solution near the point, at the current precision."""
    with suppress(Undefined, NoDerivative, NotRealError, ZeroDivisionError):
        at = {name: _ball(x) for name, x in point.items()}
        box = {name: around(x + arb(0, abs(x) / 1000)) for name, x in at.items()}
        smooth = [resolved(f, box) for f in equations]
        jacobian = [[derivative(f, name) for name in unknowns] for f in smooth]
        system = _System(smooth, jacobian, at, unknowns)
        enclosure = system.enclosure()
        # The equations must still have the form that was solved.
        final = {name: around(x) for name, x in {**at, **(enclosure or {})}.items()}
        if enclosure and [resolved(f, final) for f in equations] == smooth:
            return enclosure
    return None


def _ball(x: object) -> arb:
    return arb(value(x, {}) if isinstance(x, Expression) else x)


class _System:
    def __init__(
        self,
        equations: Sequence[Expression],
        jacobian: Sequence[Sequence[Expression]],
        point: Mapping[str, arb],
        unknowns: Sequence[str],
    ) -> None:
        self.column, self.jacobian = [[f] for f in equations], jacobian
        self.point, self.unknowns = point, unknowns

    def at(self, table: Sequence[Sequence[Expression]], x: arb_mat) -> arb_mat:
        point = {**self.point, **dict(zip(self.unknowns, x.entries(), strict=True))}
        return arb_mat([[arb(value(f, point)) for f in row] for row in table])

    def enclosure(self) -> dict[str, arb] | None:
        x = arb_mat([[self.point[name].mid()] for name in self.unknowns])
        for _ in range(NEWTON_STEPS):
            inverse = self.at(self.jacobian, x).mid().inv().mid()
            step = inverse * self.at(self.column, x)
            x = (x - step).mid()
            size = max(abs(entry).upper() for entry in x.entries()) + arb(2) ** -ctx.prec
            if not all(entry.is_finite() for entry in step.entries()):
                return None
            if all(abs(entry) < size / 2 ** (ctx.prec // 2) for entry in step.entries()):
                return self._krawczyk(x, inverse, size / 2 ** (3 * ctx.prec // 4))
        return None

    def _krawczyk(self, x: arb_mat, inverse: arb_mat, radius: arb) -> dict[str, arb] | None:
        """If y − Y·f(y) maps a box into its own interior, f has a zero there (Krawczyk, 1969)."""
        offsets = arb_mat([[arb(0, radius)] for _ in self.unknowns])
        box = x + offsets
        is_defined = all(entry.is_finite() for entry in self.at(self.column, box).entries())
        spread = box - x
        image = x - inverse * self.at(self.column, x)
        image += (inverse**0 - inverse * self.at(self.jacobian, box)) * spread
        pairs = zip(box.entries(), image.entries(), strict=True)
        if (
            is_defined
            and not inverse.det().contains(0)
            and all(a.contains_interior(b) for a, b in pairs)
        ):
            return dict(zip(self.unknowns, image.entries(), strict=True))
        return None
