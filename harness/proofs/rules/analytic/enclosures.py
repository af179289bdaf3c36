"""Rules that close a goal by bounding its expression over the box."""

from functools import lru_cache
from typing import NamedTuple

from flint import arb

from harness.formulas.derivatives import derivative
from harness.formulas.expression import Expression
from harness.formulas.ranges import INFINITY, Interval, Ranges, around, resolved
from harness.formulas.series import taylor
from harness.proofs.certificate import require
from harness.proofs.goal import ALLOWED
from harness.proofs.rules.analytic.regions import Region, is_inequality
from harness.proofs.rules.analytic.regularity import smoothness
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous, signs_on, signs_within

MOST_ORDER = 40


def enclose(goal: Region) -> list[Region]:
    """Interval arithmetic and the rules of signs show the conclusion, or deny a hypothesis."""
    require(is_evident(goal) or is_vacuous(goal), "the signs are evident")
    return []


def _on_hull(goal: Region) -> tuple[Expression, dict[str, Interval]]:
    """The expression without the switches that stay put, and a closed box around its variables'."""
    require(is_inequality(goal), "the goal is an inequality")
    f = goal.expression
    box = {span.name: span.hull for span in goal.box if span.name in f.variables}
    require(box.keys() == f.variables, "every variable has a span")
    require(all(end.is_finite() for each in box.values() for end in each), "the box is bounded")
    return resolved(f, box) if f.switches else f, box


def _require_bound(goal: Region, low: arb) -> list[Region]:
    require(low > 0 or (low >= 0 and goal.sign == ">="), "the lower bound is enough")
    return []


def taylor_form(goal: Region, order: int) -> list[Region]:
    """Taylor's theorem in one variable, about the middle, with Lagrange's remainder."""
    require(1 <= order <= MOST_ORDER, "the order is moderate")
    return _require_bound(goal, _taylor_bound(goal, order))


@lru_cache(maxsize=4096)
def _taylor_bound(goal: Region, order: int) -> arb:
    f, box = _on_hull(goal)
    (span,) = box.values()
    middle = span.middle
    radius = around(span.low - middle, span.high - middle).magnitude
    over_span = taylor(f, arb(middle, radius), order + 1)
    require(all(c.is_finite() for c in over_span), "f is analytic on the span")
    first, *others = [*taylor(f, middle, order), over_span[order]]
    losses = ((abs(c) if k % 2 else (-c).max(0)) * radius**k for k, c in enumerate(others, 1))
    return first - sum(losses)


class Estimate(NamedTuple):
    low: arb
    losses: dict[str, arb]  # what the width of each variable costs


def mean_value_form(goal: Region) -> list[Region]:
    """f(x) = f(c) + ∇f(ξ)·(x − c) for some ξ in the box, if f is smooth there."""
    return _require_bound(goal, mean_value_estimate(goal).low)


@lru_cache(maxsize=4096)
def mean_value_estimate(goal: Region) -> Estimate:
    f, box = _on_hull(goal)
    ranges = Ranges(box) if goal.expression.switches else signs_on(goal).ranges
    names = sorted(f.variables)
    for c in {c for name in names for c in smoothness(f, name)}:
        require(signs_within(ranges.of(c.expression)) <= ALLOWED[c.sign], "f is smooth on the box")
    while True:
        slopes = {name: ranges.of(derivative(f, name)) for name in names}
        names = [name for name, slope in slopes.items() if slope.low < 0 < slope.high]
        if len(names) == len(slopes):
            break
        for name, slope in slopes.items():  # where f is monotone, it is least on a face
            if name not in names:
                end = box[name].low if slope.low >= 0 else box[name].high
                box = {**box, name: Interval(end, end)}
        ranges = Ranges(box)
    centre, losses = dict(box), {}
    for name, (least, most) in slopes.items():
        low, high = box[name]
        if not (least.is_finite() and most.is_finite()):
            return Estimate(-INFINITY, {})
        c = min(max(((most * low - least * high) / (most - least)).mid(), low), high)
        centre[name] = Interval(c, c)
        losses[name] = (most * (c - low)).max(least * (c - high)).upper()
    bound = (Ranges(centre).of(f).low - sum(losses.values())).lower()
    return Estimate(max(bound, ranges.of(f).low), losses)
