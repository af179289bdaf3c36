"""Rules for a variable that ranges over the integers, and for a goal with no variable left."""

from collections.abc import Iterator
from dataclasses import replace

from harness.formulas.balls import Undefined, sign
from harness.formulas.expression import (
    BINDERS,
    Expression,
    combined,
    fold,
    number,
    parts,
    rewritten,
    substituted,
    variable,
    written_out,
)
from harness.proofs.certificate import Rejected, require
from harness.proofs.goal import ALLOWED, Condition, Goal
from harness.proofs.rules.definedness import definedness, is_whole

MOST_CASES = 10_000
MOST_NEW_TERMS = 8
MOST_WRITTEN_OUT = 200


def evaluate(goal: Goal) -> list[Goal]:
    """A goal holds if a hypothesis without variables is false, or its conclusion is true.

    It also holds if either is undefined, since it then speaks of no point.
    """
    for condition in (*(h.negated() for h in goal.hypotheses), goal.conclusion):
        try:
            if (
                not condition.expression.varies
                and sign(condition.expression, {}) in ALLOWED[condition.sign]
            ):
                return []
        except Undefined:
            return []
    raise Rejected("evaluation does not settle the goal")


def write_out(goal: Goal) -> list[Goal]:
    """A sum or a product with numbers for ends is its terms."""
    f = rewritten(goal.conclusion.expression, lambda part: written_out(part, MOST_WRITTEN_OUT))
    return [goal.showing(f, goal.conclusion.sign)]


def integer_cases(goal: Goal, name: str, low: int, high: int) -> list[Goal]:
    """An integer is below `low`, or above `high`, or one of those from `low` to `high`."""
    require(name in goal.integers, "the variable must be an integer")
    require(type(low) is type(high) is int and high - low < MOST_CASES, "too many cases")
    n = variable(name)
    outside = Condition(low - 1 - n, ">="), Condition(n - high - 1, ">=")
    return [*map(goal.given, outside), *(goal.at({name: number(k)}) for k in range(low, high + 1))]


def residues(goal: Goal, name: str, modulus: int) -> list[Goal]:
    """An integer is mq + r for one of 0 ≤ r < m, and ⌊p + c⌋ = p + ⌊c⌋ for an integer p."""
    require(name in goal.integers, "the variable must be an integer")
    require(type(modulus) is int and 0 < modulus <= MOST_CASES, "the modulus must be positive")

    def tidied(node: Expression) -> Expression:
        if node.op == "floor" and node.args[0].op == "polynomial" and node.variables <= {name}:
            constant = node.args[0].polynomial[0]
            if is_whole(whole := node.args[0] - constant, {name}):
                return whole + constant.floor()
        return (node.op in ("mul", "power") and fold(node.op, *node.args, expand=True)) or node

    goals = []
    for r in range(modulus):
        case = goal.at({name: modulus * variable(name) + r})
        conditions = (case.conclusion, *case.hypotheses)
        require(
            all(p.name != name for c in conditions for p in parts(c.expression) if p.op in BINDERS),
            "n is bound",
        )
        first, *others = (Condition(rewritten(c.expression, tidied), c.sign) for c in conditions)
        goals.append(Goal(first, tuple(others), goal.integers))
    return goals


def induction(
    goal: Goal, name: str, start: int, factor: Expression, rest: Expression
) -> list[Goal]:
    """If f(n + 1) = c·f(n) + r with c > 0 and r ≥ 0 for all n ≥ start, f keeps the sign of f(start).

    For f = 0 any c will do, with r = 0. All three must be defined at every n ≥ start, or the chain
    could break. Only the hypotheses that are free of n hold all along it.
    """
    f, kind, n = goal.conclusion.expression, goal.conclusion.sign, variable(name)
    require(name in goal.integers and type(start) is int, "the variable must be an integer")
    require(kind != "!=", "induction keeps a sign, or zero")
    require((factor.variables | rest.variables) <= f.variables, "a step has an unknown variable")
    steady = tuple(h for h in goal.hypotheses if name not in h.expression.variables)
    onward = replace(goal, hypotheses=steady).given(Condition(n - start, ">="))
    known = set(_steady_parts(f, name))  # defined at one n, and so at all
    following, is_long_enough = successor(f, name)
    signs = [(rest, "=")] if kind == "=" else [(rest, ">="), (factor, kind)]
    return [
        goal.given(Condition(start - 1 - n, ">=")),
        replace(goal, hypotheses=steady).at({name: number(start)}),
        onward.showing(following - factor * f - rest, "="),
        *(onward.showing(expression, sign) for expression, sign in signs),  # type: ignore[arg-type]
        *(onward.showing(length, ">=") for length in is_long_enough),
        *dict.fromkeys(g for part in (f, factor, rest) for g in definedness(onward, part, known)),
    ]


def with_margin(goal: Goal, margin: Expression) -> list[Goal]:
    """If f ≥ h, then f has any sign that h has. The stronger claim may be the one fit for induction."""
    f, kind = goal.conclusion.expression, goal.conclusion.sign
    require(kind in (">", ">="), "the goal must be an inequality")
    require(margin.variables <= f.variables, "the margin has an unknown variable")
    return [goal.showing(f - margin, ">="), goal.showing(margin, kind), *definedness(goal, margin)]


def successor(f: Expression, name: str) -> tuple[Expression, list[Expression]]:
    """f(n + 1) with its sums and products split into those of f(n) and the new terms.

    That is right where the expressions in the list are not negative, at n and at n + 1.
    """
    step, lengths = {name: variable(name) + 1}, []

    def visit(node: Expression) -> Expression:
        if name not in node.variables or node.op in ("polynomial", "integral"):
            return substituted(node, step)
        if node.op not in BINDERS:
            return node.with_args([visit(arg) for arg in node.args])
        term, low, high = node.args
        lost, gained = ((substituted(end, step) - end).integer for end in (low, high))
        is_steady = name not in term.variables - {node.name}
        if (
            not is_steady
            or gained not in range(MOST_NEW_TERMS)
            or lost not in (0, node.op == "sum")
        ):
            return substituted(node, step)
        lengths.append(high - low + 1 - (lost or 0))
        new = [substituted(term, {node.name: high + j + 1}) for j in range(gained or 0)]
        new += [-substituted(term, {node.name: low})] if lost else []
        return combined("add" if node.op == "sum" else "mul", [node, *new])

    return visit(f), lengths


def _steady_parts(f: Expression, name: str) -> Iterator[Expression]:
    """The parts free of n that are defined wherever f is."""
    if name not in f.variables:
        yield f
    for arg in f.args[:1] if f.op == "where" else f.args[f.op in BINDERS :]:
        yield from _steady_parts(arg, name)


RULES = [evaluate, write_out, integer_cases, residues, induction, with_margin]
