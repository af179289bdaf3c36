"""Rules from continuity and the mean value theorem. They use no hypothesis but the box."""

from harness.formulas.derivatives import derivative
from harness.formulas.expression import ZERO, Expression, parts, variable
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import Condition
from harness.proofs.rules.analytic.limits import limit
from harness.proofs.rules.analytic.regions import HIGH, INWARD, LOW, Region, is_inequality, put
from harness.proofs.rules.analytic.regularity import (
    continuity,
    existence,
    has_free_exponent,
    obligations,
    smoothness,
)
from harness.proofs.rules.analytic.signs import signs_on


def _require_plain(goal: Region) -> None:
    require(is_inequality(goal), "the goal is an inequality")
    require(not goal.hypotheses and not goal.integers, "the goal is about a whole box")


def by_continuity(goal: Region) -> list[Region]:
    """If f is defined and f ≥ 0 inside the box, then f ≥ 0 wherever it is continuous on the edge.

    Of the primitives that are allowed here, only uᵛ can jump within its domain, at u = v = 0.
    """
    _require_plain(goal)
    require(goal.sign == ">=", "the inequality is weak")
    nodes = [node for node in parts(goal.expression) if node.varies]
    for node in filter(has_free_exponent, nodes):
        require(any(0 not in signs_on(goal).of(arg) for arg in node.args), "0⁰ does not occur")
    inside = goal._replace(box=tuple(span.interior for span in goal.box))
    return [*obligations(inside, continuity(nodes, inside)), inside]


def _face(goal: Region, name: str, side: int, as_limit: bool) -> list[Region]:
    """Goals which show that f tends to a value of the goal's sign at one end. That value is last."""
    span = goal.span(name)
    if as_limit:
        box = tuple(other for other in goal.box if other is not span)
        return [Region(limit(goal, name, side), goal.sign, box)]
    end = span.ends[side]
    if end is None:
        raise Rejected("the end is not finite")
    face = goal.at(name, end)
    moving = [node for node in parts(goal.expression) if name in node.variables]
    # The exponents are judged with the end included.
    conditions = continuity(moving, goal.within(span.with_end(side, end, True)))
    at_end = (Condition(put(c.expression, name, end), c.sign) for c in conditions)
    return [*obligations(face, at_end), face]


def monotone(goal: Region, name: str, side: int, as_limit: bool, is_steep: bool) -> list[Region]:
    """If f is smooth along x, starts at a value ≥ 0 at one end, and grows away from it, then f ≥ 0.

    For f > 0, either that value is positive, or the end is excluded and the growth `is_steep`.
    """
    _require_plain(goal)
    f, span = goal.expression, goal.span(name)
    require(not (is_steep and span.closed[side]), "the end is excluded")
    start = _face(goal.about(f, ">=") if is_steep else goal, name, side, as_limit)
    slope = goal.within(span.interior).about(
        derivative(f, name) * INWARD[side], ">" if is_steep else ">="
    )
    return [*obligations(goal, smoothness(f, name)), *start, slope]


def concave(goal: Region, name: str, as_limits: tuple[bool, bool]) -> list[Region]:
    """A function that is concave along x is at least the lesser of its values at the two ends."""
    _require_plain(goal)
    f = goal.expression
    ends = [each for side in (LOW, HIGH) for each in _face(goal, name, side, as_limits[side])]
    bend = goal.about(-derivative(derivative(f, name), name), ">=")
    return [*obligations(goal, smoothness(f, name)), *ends, bend]


def valley(goal: Region, name: str, floor: Expression, is_convex: bool) -> list[Region]:
    """f is least along x at a point c of the span if (x − c)f′ ≥ 0, or if f′(c) = 0 and f″ ≥ 0.

    c may depend on the other variables.
    """
    _require_plain(goal)
    require(name not in floor.variables, "the point does not depend on x")
    f, slope, bottom = goal.expression, derivative(goal.expression, name), goal.at(name, floor)
    goals = obligations(goal, smoothness(f, name)) + existence(bottom.about(ZERO, "="), floor)
    goals += [*obligations(bottom, goal.span(name).holds(floor)), bottom]
    if is_convex:
        level = goal.about(slope, "=").at(name, floor)
        return [*goals, level, goal.about(derivative(slope, name), ">=")]
    return [*goals, goal.about((variable(name) - floor) * slope, ">=")]
