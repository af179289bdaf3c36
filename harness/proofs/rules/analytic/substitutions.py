"""Rules that change variables. A new variable takes the name of the one that it replaces."""

from flint import fmpq

from harness.formulas.expression import ONE, PI, ZERO, Expression, apply, variable
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import Condition, Sign
from harness.proofs.rules.analytic.bounds import tightened
from harness.proofs.rules.analytic.normal_form import normal_form, simplified
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span, is_before
from harness.proofs.rules.analytic.regularity import existence, necessary
from harness.proofs.rules.analytic.signs import NONNEGATIVE, signs_on


def binomial_form(goal: Region, f: Expression, name: str) -> tuple[Expression, int, Expression]:
    """A, k and B such that the top of f's normal form is A·xᵏ + B, with A and B free of x."""
    form, x = normal_form(Region(f, "=", goal.box)), variable(name)
    ring, top = form.ring, form.value.top
    require([a for a in ring.atoms_of(top) if name in a.variables] == [x], "x stands alone")
    terms = ring.coefficients(top, x)
    k = max(terms)
    require(terms.keys() <= {0, k}, "x has one power")
    return ring.write(terms[k]), k, ring.write(terms[0]) if 0 in terms else ZERO


def solutions(goal: Region, index: int, name: str) -> tuple[Expression, list[Expression]]:
    """A, and the values that x can have if the hypothesis says A·xᵏ + B = 0 and A ≠ 0."""
    equation = goal.hypotheses[index]
    require(equation.sign == "=", "the hypothesis is an equation")
    a, k, b = binomial_form(goal, equation.expression, name)
    power = b * (-1 / a)
    if k == 1:
        return a, [power]
    positive, negative = power ** fmpq(1, k), -((power * (-1) ** k) ** fmpq(1, k))
    return a, [positive] if signs_on(goal).of(variable(name)) <= NONNEGATIVE else [
        positive,
        negative,
    ]


def solve_for(goal: Region, index: int, name: str) -> list[Region]:
    """If A·xᵏ + B = 0 and A ≠ 0, then x is a real k-th root of −B/A."""
    a, values = solutions(goal, index, name)
    rest = goal._replace(
        hypotheses=tuple(h for h in goal.hypotheses if h != goal.hypotheses[index])
    )
    cases = []
    for value in values:
        case = rest.at(name, value).assuming(*goal.span(name).holds(value), *necessary(value))
        cases += tightened(case)
    return [goal.about(a, "!="), *cases]


def on_circle(goal: Region, index: int, first: str, second: str) -> list[Region]:
    """If x² + y² = 1, then x = cos t and y = sin t for some t in [−π, π]."""
    equation, x, y = goal.hypotheses[index], variable(first), variable(second)
    ratio = simplified(Region(ONE, "=", goal.box), equation.expression / (x**2 + y**2 - 1))
    require(equation.sign == "=" and first != second and ratio.rational, "it is the unit circle")
    others = tuple(h for h in goal.hypotheses if h != equation)
    bounds = (*goal.span(first).holds(), *goal.span(second).holds())
    circle = goal._replace(hypotheses=(*others, *bounds))
    angle = Span(first, (-PI, PI), (True, True))
    return tightened(circle.at(first, apply("cos", x), angle).at(second, apply("sin", x)))


Bound = tuple[Expression, Sign] | None


def stretched(name: str, low: Bound, high: Bound) -> Expression:
    t = variable(name)
    if low and high:
        return t * high[0] if low[0] is ZERO else low[0] + t * (high[0] - low[0])
    return low[0] + t if low else high[0] - t  # type: ignore[index]


def stretch(
    goal: Region, name: str, low: Bound, high: Bound, kept: tuple[int, ...]
) -> list[Region]:
    """If a ≤ x ≤ b, then x = a + t(b − a) with 0 ≤ t ≤ 1. With one bound, x = a + t or b − t.

    The bounds may depend on other variables. Where x is strictly inside one, so is t.
    """
    x, goals = variable(name), []
    for bound, direction in ((low, 1), (high, -1)):
        if bound:
            require(name not in bound[0].variables and bound[1] in (">", ">="), "it is a bound")
            goals += [*existence(goal, bound[0]), goal.about((x - bound[0]) * direction, bound[1])]
    closed = [bound[1] == ">=" for bound in (low, high) if bound]
    span = Span(name, (ZERO, ONE if low and high else None), (closed[0], closed[1:] == [True]))
    old = goal.span(name)
    for side, bound in enumerate((low, high)):
        if bound and bound[0] is old.ends[side]:
            old = old.with_end(side, None, False)
    given = (*(goal.hypotheses[i] for i in kept), *old.holds())
    moved = goal._replace(hypotheses=given).at(name, stretched(name, low, high), span)
    if low and high:
        moved = moved.assuming(Condition(high[0] - low[0], ">=" if all(closed) else ">"))
    return [*goals, *tightened(moved)]


def invert(goal: Region, name: str) -> list[Region]:
    """t = 1/x maps a span of positive numbers onto another, in reverse."""
    span = goal.span(name)
    low, high = span.ends
    if low is None or not is_before(ZERO, low):
        raise Rejected("the span is not positive")
    ends = ZERO if high is None else 1 / high, 1 / low
    return [
        goal.at(name, 1 / variable(name), Span(name, ends, (span.closed[HIGH], span.closed[LOW])))
    ]
