"""Where an expression is defined, continuous or smooth.

Conditions are listed for every part. Each need hold only where it is itself defined, since by
induction from the leaves they then hold everywhere.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from harness.formulas.expression import BINDERS, Expression, parts
from harness.proofs.certificate import require
from harness.proofs.goal import Condition
from harness.proofs.rules.analytic.regions import Region
from harness.proofs.rules.analytic.signs import POSITIVE, is_evident, signs_on

_ENTIRE = {"polynomial", "pi", "root", "add", "mul", "exp", "sin", "cos", "atan", "erf", "rgamma"}
_RESTRICTED = {"log", "asin", "power"}


@lru_cache(maxsize=1024)
def evaluated_parts(f: Expression) -> tuple[Expression, ...]:
    """The parts that are defined wherever f is, inner ones first. Leaves are left out."""
    found: dict[Expression, None] = {}

    def visit(node: Expression) -> None:
        if node.args and node not in found:
            sure = node.args[1:] if node.op in BINDERS else node.args
            for arg in sure[:1] if node.op == "where" else sure:
                visit(arg)
            found[node] = None

    visit(f)
    return tuple(found)


def necessary(f: Expression) -> Iterator[Condition]:
    """Conditions that hold wherever f is defined."""
    for node in evaluated_parts(f):
        if node.op in _RESTRICTED and (node.op != "power" or node.args[1].rational is not None):
            yield from _domain(node)


def _domain(node: Expression) -> list[Condition]:
    """Exactly the domain, except that a power to an exponent not rational gets a positive base."""
    u, v = node.args[0], node.args[-1]
    if node.op == "asin":
        return [Condition(1 - u, ">="), Condition(1 + u, ">=")]
    if node.op == "log" or v.rational is None:
        return [Condition(u, ">")]
    if v.integer is not None:
        return [Condition(u, "!=")] if v.integer < 0 else []
    return [Condition(u, ">=" if v.rational > 0 else ">")]


@lru_cache(maxsize=1024)
def smoothness(f: Expression, name: str) -> tuple[Condition, ...]:
    """Conditions for f to be smooth along a variable, with `derivative` defined and right.

    The parts without that variable are taken to be defined.
    """
    conditions = []
    for node in parts(f):
        if name in node.variables and node.op not in _ENTIRE:
            require(node.op in _RESTRICTED, f"{node.name or node.op} is not known to be smooth")
            if node.op == "power" and node.args[1].integer == 0:  # its derivative has 1/u
                conditions.append(Condition(node.args[0], "!="))
            for c in _domain(node):
                conditions.append(Condition(c.expression, ">") if c.sign == ">=" else c)
    return tuple(conditions)


def continuity(nodes: Iterable[Expression], goal: Region) -> Iterator[Condition]:
    """Conditions for these parts to be defined, and continuous within their domains, on a region."""
    for node in nodes:
        if node.op in _RESTRICTED:
            if has_free_exponent(node) and signs_on(goal).of(node.args[1]) <= POSITIVE:
                yield Condition(node.args[0], ">=")
            else:
                yield from _domain(node)
        else:
            is_tame = node.op in _ENTIRE or node.op in ("abs", "max")
            require(is_tame, f"{node.name or node.op} is not known to be continuous")


def has_free_exponent(node: Expression) -> bool:
    return node.op == "power" and node.args[1].rational is None


def obligations(goal: Region, conditions: Iterable[Condition]) -> list[Region]:
    """The conditions as goals about the same points, without those that are evident."""
    goals = dict.fromkeys(goal.about(c.expression, c.sign) for c in conditions)
    return [each for each in goals if not is_evident(each)]


def existence(goal: Region, f: Expression) -> list[Region]:
    """Goals which show that f is defined wherever the goal and its hypotheses are."""
    known, new = {p for c in goal.conditions for p in evaluated_parts(c.expression)}, [f]
    for node in new:
        new += [] if node in known else node.args
    return obligations(goal, continuity((node for node in new if node not in known), goal))
