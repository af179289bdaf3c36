"""Values at a few points. They only steer the search."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import product

from flint import arb, arb_poly

from harness.formulas.expression import Expression
from harness.formulas.ranges import Interval, value_range
from harness.proofs.goal import ALLOWED, Condition
from harness.proofs.rules.analytic.regions import Box, Region, Span

Point = dict[str, arb]

NAN = arb.nan()
_TINY = arb(2) ** -150
_FRACTIONS = tuple(map(arb, (0.5137, 0.0313, 0.9709, 0.2719, 0.7331, 0.0007, 0.9991)))
_DISTANCES = tuple(map(arb, (1.137, 0.0413, 37.3, 0.419, 4.31, 0.0009, 1531.7)))
_MOST_CORNERED = 4
_UNARY = ("exp", "log", "sin", "cos", "atan", "asin", "erf", "rgamma", "floor")


class Samples:
    def __init__(self, columns: Mapping[str, list[arb]], count: int) -> None:
        self.columns, self.count = columns, count
        self.known: dict[Expression, list[arb]] = {}

    def of(self, f: Expression) -> list[arb]:
        """NaN where f is undefined, or not cheap to evaluate."""
        if f not in self.known:
            self.known[f] = self._computed(f)
        return self.known[f]

    def _computed(self, f: Expression) -> list[arb]:
        if f.op == "polynomial" and f.name in self.columns:
            return list(map(arb_poly(f.polynomial), self.columns[f.name]))
        if f.op in ("polynomial", "pi", "root") and not f.varies:
            return [value_range(f, {}).ball if f.rational is None else arb(f.rational)] * self.count
        if f.op in _UNARY:
            return list(map(getattr(arb, f.op), self.of(f.args[0])))
        if f.op not in ("add", "mul", "power", "abs", "max", "where"):
            return [NAN] * self.count
        rows = zip(*map(self.of, f.args), strict=True)
        match f.op:
            case "add":
                return [u + v for u, v in rows]
            case "mul":
                return [u * v for u, v in rows]
            case "power":
                return [_power(u, v) for u, v in rows]
            case "abs":
                return [abs(u) for (u,) in rows]
            case "max":
                return [u.max(v) for u, v in rows]
        return [a if u > 0 else b if u <= 0 else NAN for u, a, b in rows]

    def admitted(self, hypotheses: tuple[Condition, ...]) -> list[int]:
        """The points that seem to meet the hypotheses."""
        points = list(range(self.count))
        for h in hypotheses:
            values = self.of(h.expression)
            points = [i for i in points if apparent_sign(values[i]) in ALLOWED[h.sign]]
        return points

    def point(self, index: int) -> Point:
        return {name: column[index] for name, column in self.columns.items()}


def _power(u: arb, v: arb) -> arb:
    result = u**v
    return result if result.is_finite() or not (v > 0 and is_tiny(u)) else arb(0, _TINY / 4)


def is_tiny(x: arb) -> bool:
    return x.contains(0) and x.rad() < _TINY


def apparent_sign(x: arb) -> int | None:
    return 1 if x > 0 else -1 if x < 0 else 0 if is_tiny(x) else None


def _spread(hull: Interval) -> list[arb]:
    low, high = hull
    if low.is_finite() and high.is_finite():
        return [(low + (high - low) * t).mid() for t in _FRACTIONS]
    if not low.is_finite() and not high.is_finite():
        return [d if i in (0, 1, 2, 5) else -d for i, d in enumerate(_DISTANCES)]
    start, direction = (low, 1) if low.is_finite() else (high, -1)
    return [(start + direction * d * max(abs(start), arb(1))).mid() for d in _DISTANCES]


@lru_cache(maxsize=256)
def inside(box: Box) -> Samples:
    """Points that reach near each end of each span, paired differently for each variable."""
    n = len(_FRACTIONS)
    count = n * min(max(len(box), 1), 3)
    columns = {}
    for k, span in enumerate(box):
        spread, tilt = _spread(span.hull), arb(k / 997)  # no two variables are ever equal
        spread = [(x + (spread[0] - x) * tilt).mid() for x in spread[1:]] + [
            (spread[0] + (spread[3] - spread[0]) * tilt).mid()
        ]
        columns[span.name] = [
            spread[(i * (1 + k % 6) + k * (1 + 2 * (i // n))) % n] for i in range(count)
        ]
    return Samples(columns, count)


@lru_cache(maxsize=64)
def corners(box: Box, names: frozenset[str]) -> Samples:
    """The finite corners in the named variables, with the others somewhere inside."""
    varied = sorted(names)[:_MOST_CORNERED]
    choices = [(_ends(s) if s.name in varied else []) or _spread(s.hull)[:1] for s in box]
    rows = list(product(*choices))
    return Samples({s.name: [row[k] for row in rows] for k, s in enumerate(box)}, len(rows))


def _ends(span: Span) -> list[arb]:
    return [constant(end) for end in span.ends if end is not None]


def constant(f: Expression) -> arb:
    return inside(()).of(f)[0]


def seen_signs(goal: Region, f: Expression) -> set[int | None]:
    samples = inside(goal.box)
    values = samples.of(f)
    return {apparent_sign(values[i]) for i in samples.admitted(goal.hypotheses)}


def steady_sign(goal: Region, f: Expression) -> int:
    """1 or −1, or 0 if f is seen to take both signs."""
    seen = seen_signs(goal, f)
    return 0 if {-1, 1} <= seen else -1 if -1 in seen else 1


def seems_zero(goal: Region, f: Expression) -> bool:
    seen = seen_signs(goal, f)
    return 0 in seen and not seen & {-1, 1}


def is_plausible(goal: Region) -> bool:
    seen = seen_signs(goal, goal.expression)
    if goal.sign == "=":
        return not seen & {-1, 1}
    if goal.sign != ">=" and seen == {0}:
        return False
    return not {-1, 1} <= seen if goal.sign == "!=" else -1 not in seen


def touches_zero(goal: Region) -> bool:
    """Whether the expression seems to be zero, or undefined, at a corner."""
    values = corners(goal.box, goal.expression.variables).of(goal.expression)
    return any(value.contains(0) for value in values)
