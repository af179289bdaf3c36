"""Rules that divide a goal into cases."""

from functools import cache

from harness.formulas.expression import BINDERS, Expression, variable
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import Condition, Goal
from harness.proofs.rules.analytic.bounds import tightened
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span, enclosure, is_before
from harness.proofs.rules.analytic.regularity import evaluated_parts, existence, necessary
from harness.proofs.rules.analytic.signs import signs_on

SWITCHES = ("abs", "max", "where")


def on_box(goal: Goal) -> list[Region]:
    """Bounds become a box. What is needed for the goal to be defined may be assumed."""
    needs = (c for each in (goal.conclusion, *goal.hypotheses) for c in necessary(each.expression))
    # Of the denominators, only one that may open an end of the box is worth keeping.
    useful = (c for c in needs if c.sign != "!=" or c.expression.op == "polynomial")
    box = tuple(map(Span, goal.variables))
    f, sign = goal.conclusion.expression, goal.conclusion.sign
    return tightened(Region(f, sign, box, (*goal.hypotheses, *useful), goal.integers))


def off_box(goal: Region) -> list[Goal]:
    """A box is a set of bounds. Those on variables that do not occur are dropped."""
    names = frozenset().union(*(c.expression.variables for c in goal.conditions))
    bounds = (c for c in goal.bounds if c.expression.variables <= names)
    return [Goal(goal.conditions[0], (*goal.hypotheses, *bounds), goal.integers & names)]


def cut(goal: Region, name: str, point: Expression) -> list[Region]:
    """A span is the union of its parts on either side of a point inside it."""
    span = goal.span(name)
    enclosure(point)
    require(is_before(span.ends[LOW], point) and is_before(point, span.ends[HIGH]), "it is inside")
    return [goal.within(span.with_end(side, point, True)) for side in (HIGH, LOW)]


def peel(goal: Region, name: str, side: int) -> list[Region]:
    """A span is the union of an end and the rest."""
    span = goal.span(name)
    end = span.ends[side]
    if end is None:
        raise Rejected("the end is not finite")
    return [goal.at(name, end), goal.within(span.with_end(side, end, False))]


def either_sign(goal: Region, u: Expression) -> list[Region]:
    """Where u is defined, u ≥ 0 or u ≤ 0. If u ≠ 0 is a hypothesis, u > 0 or u < 0."""
    if (apart := Condition(u, "!=")) in goal.hypotheses:
        rest = goal._replace(hypotheses=tuple(h for h in goal.hypotheses if h != apart))
        return [case for s in (1, -1) for case in tightened(rest.assuming(Condition(u * s, ">")))]
    cases = [case for s in (1, -1) for case in tightened(goal.assuming(Condition(u * s, ">=")))]
    return [*existence(goal, u), *cases]


def ways(switch: Expression) -> list[tuple[Condition, Expression]]:
    """The values of an abs, a max or a where, under conditions of which one holds."""
    u = switch.args[0]
    if switch.op == "where":
        return [(Condition(u, ">"), switch.args[1]), (Condition(-u, ">="), switch.args[2])]
    require(switch.op in ("abs", "max"), "the part is a switch")
    v, gap = (-u, u) if switch.op == "abs" else (switch.args[1], u - switch.args[1])
    return [(Condition(gap, ">="), u), (Condition(-gap, ">="), v)]


def both_branches(goal: Region, switch: Expression) -> list[Region]:
    """A switch that is evaluated takes one of its two values."""
    cases = (_replaced(goal, switch, value).assuming(test) for test, value in ways(switch))
    return [each for case in cases for each in tightened(case)]


def one_branch(goal: Region, switch: Expression, way: int) -> list[Region]:
    """A switch that is evaluated, and whose condition always holds, may be replaced by its value."""
    test, value = ways(switch)[way]
    return [goal.about(test.expression, test.sign), _replaced(goal, switch, value)]


def name_floor(goal: Region, part: Expression, name: str) -> list[Region]:
    """⌊u⌋ is an integer m with m ≤ u < m + 1, which gets a new name."""
    taken = {span.name for span in goal.box}.union(
        *(c.expression.variables for c in goal.conditions)
    )
    require(part.op == "floor" and name not in taken, "it is a floor, and the name is new")
    m, (u,) = variable(name), part.args
    low, high = signs_on(goal).range(part)
    facts = [Condition(u - m, ">="), Condition(m + 1 - u, ">")]
    facts += [
        Condition((m - end.fmpq()) * s, ">=")
        for end, s in ((low, 1), (high, -1))
        if abs(end) < 2**64
    ]
    named = _replaced(goal, part, m).assuming(*facts)
    return tightened(named._replace(box=(*goal.box, Span(name)), integers=goal.integers | {name}))


def _replaced(goal: Region, part: Expression, value: Expression) -> Region:
    require(any(part in evaluated_parts(c.expression) for c in goal.conditions), "it is evaluated")

    @cache
    def visit(node: Expression) -> Expression:
        if node is part:
            return value
        if not node.switches:
            return node
        kept = int(node.op in BINDERS)  # in the term of a sum, a name may mean another thing
        return node.with_args([*node.args[:kept], *map(visit, node.args[kept:])])

    given = tuple(Condition(visit(h.expression), h.sign) for h in goal.hypotheses)
    return goal._replace(expression=visit(goal.expression), hypotheses=given)


def contradict(goal: Region, index: int) -> list[Region]:
    """If a hypothesis fails wherever it is defined on the box, there is nothing to prove."""
    denial = goal.hypotheses[index].negated()
    return [Region(denial.expression, denial.sign, goal.box)]


def forget(goal: Region, kept: tuple[int, ...] = ()) -> list[Region]:
    """What holds with fewer hypotheses, and for real variables, holds."""
    return [Region(goal.expression, goal.sign, goal.box, tuple(goal.hypotheses[i] for i in kept))]


def both_ways(goal: Region) -> list[Region]:
    """f = 0 if f ≥ 0 and −f ≥ 0."""
    require(goal.sign == "=", "the goal is an equation")
    return [goal.about(goal.expression * s, ">=") for s in (1, -1)]


def one_way(goal: Region, sign: int) -> list[Region]:
    """f ≠ 0 if a multiple of f is positive."""
    require(goal.sign == "!=", "the goal is f ≠ 0")
    return [goal.about(goal.expression * int(sign), ">")]
