"""Where to cut a span."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from flint import arb, fmpq

from harness.formulas.expression import PI, ZERO, Expression, apply, number, parts
from harness.formulas.ranges import NotRealError, is_defined
from harness.formulas.roots import simplest_between
from harness.proofs.provers.analytic import samples
from harness.proofs.rules.analytic.bounds import threshold
from harness.proofs.rules.analytic.regions import Region, Span, is_before

_MOST_DENOMINATOR = 100
_NEAR = 8
_WIDE = 64
LARGEST = arb(2) ** 4000


def _simplest(low: arb, high: arb) -> fmpq:
    return simplest_between(low.mid().fmpq(), high.mid().fmpq())


def is_cuttable(span: Span) -> bool:
    return all(
        end.is_zero() or 1 / LARGEST < abs(end) < LARGEST or given is None
        for end, given in zip(span.hull, span.ends, strict=True)
    )


def middle(span: Span) -> Expression:
    """A simple number near the middle, on a logarithmic scale if the span is wide."""
    low, high = span.hull
    if low < 0 < high and (high - low > _WIDE or min(high, -low) * 8 > high - low):
        return ZERO
    if high <= 0 or (low < 0 and -low > high):
        return number(-_towards_infinity(-high, -low))
    return number(_towards_infinity(low, high))


def _towards_infinity(low: arb, high: arb) -> fmpq:
    start = max(low, arb(1))
    if not high.is_finite():
        far = start * max(arb(3), start.sqrt().mid()) if low >= 1 else start
        return _simplest(far, far * 1.25)
    if high > start * _WIDE:
        mean = (start * high).sqrt()
        return _simplest(mean, mean * 1.25)
    return _simplest(low + (high - low) * 0.4, low + (high - low) * 0.6)


@lru_cache(maxsize=16)
def special_point(goal: Region, span: Span) -> Expression | None:
    """A point of closed form inside the span where the goal or a hypothesis vanishes or is singular."""
    watched = [c.expression for c in goal.conditions if span.name in c.expression.variables]
    if not watched:
        return None
    inner = [
        c for c in dict.fromkeys(_candidates(watched, span)) if samples.constant(c).is_finite()
    ]
    inner = [c for c in inner if span.hull.low < samples.constant(c) < span.hull.high]
    inside = samples.inside(goal.box)
    columns = {name: column[:1] * len(inner) for name, column in inside.columns.items()}
    points = samples.Samples(columns | {span.name: list(map(samples.constant, inner))}, len(inner))
    for f in watched:
        is_evaluated = any(value.is_finite() for value in inside.of(f))
        for candidate, value in zip(inner, points.of(f), strict=True):
            is_special = samples.is_tiny(value) or (is_evaluated and not value.is_finite())
            if is_special and _is_inside(candidate, span):
                return candidate
    return None


def _is_inside(point: Expression, span: Span) -> bool:
    low, high = span.ends
    try:
        return is_defined(point, {}) and is_before(low, point) and is_before(point, high)
    except NotRealError:
        return False


def _candidates(watched: list[Expression], span: Span) -> Iterator[Expression]:
    """Constants of the goal, and the simplest number of each kind that its functions suggest."""
    low, high = span.hull
    low = low if low.is_finite() else min(high, arb(0)) - _NEAR
    high = high if high.is_finite() else max(low, arb(0)) + _NEAR
    low, high = low + (high - low) / 1024, high - (high - low) / 1024
    nodes = [node for f in watched for node in parts(f)]
    ops = {node.op for node in nodes}

    def simple(scale: Callable[[arb], arb], most: int) -> list[Expression]:
        r = _simplest(*sorted([scale(low).mid(), scale(high).mid()]))
        return [number(r)] if r.q <= most else []

    yield from simple(arb, _MOST_DENOMINATOR)
    for node in nodes:
        if node.op in ("exp", "log", "power") and not node.varies:
            yield node
        if node.op in ("power", "log", "abs", "floor") and (found := threshold(node.args[0])):
            yield found[2]
    if ops & {"sin", "cos", "pi"}:
        yield from (PI * r for r in simple(lambda x: x / arb.pi(), 12))
    if "log" in ops and low > 0:
        yield from (apply("exp", r) for r in simple(arb.log, 4))
    if low * high > 0:
        yield from (r ** fmpq(1, 2) * (1 if low > 0 else -1) for r in simple(lambda x: x * x, 12))
    if "exp" in ops and -_NEAR < low < high < _NEAR:
        yield from (apply("log", r) for r in simple(arb.exp, 4))
