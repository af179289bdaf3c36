"""Hypotheses that bound one variable by a constant become ends of its span."""

from functools import lru_cache

from harness.formulas.expression import ZERO, Expression, number, variable
from harness.formulas.ranges import is_defined
from harness.proofs.goal import ALLOWED, Condition
from harness.proofs.rules.analytic.regions import (
    HIGH,
    INWARD,
    LOW,
    Region,
    Span,
    enclosure,
    is_before,
)
from harness.proofs.rules.analytic.signs import signs_on, signs_within


def tightened(goal: Region) -> list[Region]:
    """The same goal, or none if it is evidently about no point."""
    spans = {span.name: span for span in goal.box}
    kept: list[Condition] = []
    for h in sorted(dict.fromkeys(goal.hypotheses), key=lambda h: h.sign == "!="):
        if (found := threshold(h.expression)) is None or h.sign == "=" or found[0] not in spans:
            kept.append(h)
            continue
        name, side, end = found
        span, closed = spans[name], h.sign == ">="
        if h.sign == "!=":
            if end not in span.ends:
                kept.append(h)
                continue
            side = span.ends.index(end)
        if name in goal.integers and end.rational is not None:
            inward = end.rational * INWARD[side]
            first = inward.ceil() if closed else inward.floor() + 1
            end, closed = number(int(first) * INWARD[side]), True
        if end is span.ends[1 - side]:
            if not (closed and span.closed[1 - side]):
                return []
            kept.append(Condition(variable(name) - end, "="))
        elif (narrower := _narrowed(span, side, end, closed)) is not None:
            spans[name] = narrower
        else:
            kept.append(h)
    bare = goal._replace(box=tuple(spans.values()), hypotheses=())
    signs = [signs_on(bare).of(h.expression) for h in kept]
    if any(not each & ALLOWED[h.sign] for h, each in zip(kept, signs, strict=True)):
        return []
    return [
        bare.assuming(*(h for h, each in zip(kept, signs, strict=True) if each - ALLOWED[h.sign]))
    ]


def _narrowed(span: Span, side: int, end: Expression, closed: bool) -> Span | None:
    if end is span.ends[side]:
        return span.with_end(side, end, closed and span.closed[side])
    is_inside = is_before(span.ends[LOW], end) and is_before(end, span.ends[HIGH])
    return span.with_end(side, end, closed) if is_inside else None


@lru_cache(maxsize=1024)
def threshold(f: Expression) -> tuple[str, int, Expression] | None:
    """For f = a(x − c): the name of x, the side on which f ≥ 0 bounds it, and c."""
    if len(f.variables) != 1 or (line := _line(f)) is None:
        return None
    (name,), (slope, offset) = f.variables, line
    if not (is_defined(slope, {}) and is_defined(offset, {})):
        return None
    signs = signs_within(enclosure(slope))
    if 0 in signs:
        return None
    return name, LOW if 1 in signs else HIGH, ZERO if offset is ZERO else offset / -slope


def _line(f: Expression) -> tuple[Expression, Expression] | None:
    """The slope and the offset, if f is built as a linear function."""
    if not f.varies:
        return ZERO, f
    if f.op == "polynomial" and f.polynomial.degree() == 1:
        return number(f.polynomial[1]), number(f.polynomial[0])
    if f.op not in ("add", "mul"):
        return None
    first, second = map(_line, f.args)
    if first is None or second is None:
        return None
    if f.op == "add":
        return first[0] + second[0], first[1] + second[1]
    if first[0] is not ZERO and second[0] is not ZERO:
        return None
    (slope, offset), scale = (second, first[1]) if first[0] is ZERO else (first, second[1])
    return slope * scale, ZERO if offset is ZERO else offset * scale
