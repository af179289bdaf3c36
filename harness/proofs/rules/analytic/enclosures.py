"""Rules that close a goal by bounding its expression over the box."""

from functools import lru_cache
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from harness.formulas.derivatives import derivative
from harness.formulas.expression import ZERO, Expression
from harness.formulas.ranges import INFINITY, Interval, Ranges, around, resolved
from harness.formulas.series import taylor
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import ALLOWED
from harness.proofs.rules.analytic.regions import Region, is_inequality
from harness.proofs.rules.analytic.regularity import smoothness
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous, signs_on, signs_within

ORDERS = (12, 4, 2)


def enclose(goal: Region) -> list[Region]:
    """Interval arithmetic and the rules of signs show the conclusion, or deny a hypothesis."""
    require(is_evident(goal) or is_vacuous(goal), "the signs are evident")
    return []


def on_hull(goal: Region) -> tuple[Expression, dict[str, Interval]]:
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


def taylor_form(goal: Region) -> list[Region]:
    """Taylor's theorem in one variable, about the middle, with Lagrange's remainder."""
    require(_has_positive_expansion(goal), "a Taylor polynomial is positive")
    return []


@lru_cache(maxsize=4096)
def _has_positive_expansion(goal: Region) -> bool:
    f, box = on_hull(goal)
    (span,) = box.values()
    middle = span.middle
    radius = around(span.low - middle, span.high - middle).magnitude
    over_span = taylor(f, arb(middle, radius), max(ORDERS) + 1)
    if not all(c.is_finite() for c in over_span):
        return False
    at_middle = taylor(f, middle, max(ORDERS))
    expansions = ([*at_middle[:n], over_span[n]] for n in ORDERS)
    return any(_is_positive(p, radius) and _is_positive(p, -radius) for p in expansions)


def _is_positive(p: list[arb], r: arb) -> bool:
    """p > 0 between 0 and r, if (1 + t)ⁿ·p(r/(1 + t)) has n + 1 positive coefficients."""
    moved = arb_poly([c * r**k for k, c in enumerate(p)][::-1])(arb_poly([1, 1]))
    return moved.length() == len(p) and all(c > 0 for c in moved.coeffs())


def _is_smooth(f: Expression, ranges: Ranges) -> bool:
    try:
        conditions = [c for name in sorted(f.variables) for c in smoothness(f, name)]
    except Rejected:
        return False
    return all(signs_within(ranges.of(c.expression)) <= ALLOWED[c.sign] for c in conditions)


def _smooth_and_rough(f: Expression, ranges: Ranges) -> tuple[Expression, Expression]:
    """f as a sum of two parts, of which the first is smooth on the box."""
    if _is_smooth(f, ranges):
        return f, ZERO
    if f.op == "add":
        (a, b), (c, d) = (_smooth_and_rough(arg, ranges) for arg in f.args)
        return a + c, b + d
    for scale, rest in (f.args, f.args[::-1]) if f.op == "mul" else ():
        if scale.rational is not None:
            smooth, rough = _smooth_and_rough(rest, ranges)
            return smooth * scale, rough * scale
    return ZERO, f


class Estimate(NamedTuple):
    low: arb
    losses: dict[str, arb]  # what the width of each variable costs


def mean_value_form(goal: Region) -> list[Region]:
    """f(x) = f(c) + ∇f(ξ)·(x − c) for some ξ in the box, if f is smooth there.

    Terms that may not be smooth are bounded by intervals.
    """
    return _require_bound(goal, mean_value_estimate(goal).low)


@lru_cache(maxsize=4096)
def mean_value_estimate(goal: Region) -> Estimate:
    f, box = on_hull(goal)
    ranges = signs_on(goal).ranges
    f, rough = _smooth_and_rough(f, ranges)
    names, (least_rough, most_rough) = sorted(f.variables), ranges.of(rough)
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
    is_mostly_rough = not most_rough - least_rough <= sum(losses.values())
    return Estimate(max(bound, ranges.of(f).low) + least_rough, {} if is_mostly_rough else losses)


def hessian(goal: Region) -> list[list[arb]]:
    """Balls around the second derivatives on the box, with the variables in its order."""
    f, box = on_hull(goal)
    ranges, names = signs_on(goal).ranges, list(box)
    require(_is_smooth(f, ranges), "f is smooth on the box")
    return [
        [ranges.of(derivative(derivative(f, min(x, y)), max(x, y))).ball for y in names]
        for x in names
    ]


def tangent_plane(goal: Region, point: tuple[fmpq, ...], bends: tuple[fmpq, ...]) -> list[Region]:
    """For αᵢ ≥ 0, f ≥ L = f − ½Σ αᵢ(xᵢ − aᵢ)(bᵢ − xᵢ) on the box from a to b.

    If the Hessian of f plus diag(α) is positive definite there, then L is convex, and so lies above
    its tangent plane at any point of the box.
    """
    f, box = on_hull(goal)
    alphas, z = [arb(fmpq(x)) for x in bends], [arb(fmpq(x)) for x in point]
    require(is_positive_definite(hessian(goal), alphas), "the bent function is convex")
    at_point = Ranges({name: around(x) for name, x in zip(box, z, strict=True)})
    bound = at_point.of(f).low
    for (name, (a, b)), alpha, x in zip(box.items(), alphas, z, strict=True):
        require(alpha >= 0 and a <= x <= b, "the point is in the box, and nothing is bent upwards")
        slope = at_point.of(derivative(f, name)).ball - alpha * (a + b - 2 * x) / 2
        bound += around(slope * (a - x), slope * (b - x)).low - alpha * (x - a) * (b - x) / 2
    return _require_bound(goal, bound)


def is_positive_definite(matrix: list[list[arb]], diagonal: list[arb]) -> bool:
    """For each symmetric matrix in the balls, with `diagonal` added: every pivot is positive."""
    rows = [list(row) for row in matrix]
    for k, (row, added) in enumerate(zip(rows, diagonal, strict=True)):
        pivot = row[k] + added
        if not pivot > 0:
            return False
        for i in range(k + 1, len(rows)):
            for j in range(i, len(rows)):
                rows[i][j] -= row[i] * row[j] / pivot
    return True
