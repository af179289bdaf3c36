"""Integers: the real statement or an induction on a tail, and the other cases one by one."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from harness.formulas.expression import (
    ONE,
    ZERO,
    Expression,
    combined,
    operands,
    parts,
    substituted,
    variable,
)
from harness.proofs.bounds import bounds
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import remaining
from harness.proofs.goal import Goal
from harness.proofs.provers.attempt import Budget, Prover, Stuck, Witness
from harness.proofs.rules.integers import MOST_NEW_TERMS, successor

MOST_ENUMERATED = 5000
HEADS = (0, 1, 4, 16, 64, 400, 2000)  # how many cases come before the tail
_LARGEST_MODULUS = 120
_UNITS_PER_CASE = 0.15
_RECURSIVE = ("sum", "prod", "rgamma")


def prove(goal: Goal, budget: Budget, over_reals: Prover) -> Step | Witness | Stuck:
    ranges = {n: b.whole() for n, b in bounds(goal).items() if n in goal.integers}
    if not ranges:
        return over_reals(goal, budget)
    again = partial(prove, over_reals=over_reals)
    sizes = {n: hi - lo for n, (lo, hi) in ranges.items() if lo is not None and hi is not None}
    if sizes and sizes[name := min(sizes, key=sizes.__getitem__)] < MOST_ENUMERATED:
        low, high = ranges[name]
        budget.spend(_UNITS_PER_CASE * max(0, sizes[name]))
        return by(Step("integer_cases", (name, low, high)), goal, budget, over_reals, again, 2)
    for name in ranges:
        floors = (f.args[0] for f in _parts_of(goal) if f.op == "floor" and f.variables == {name})
        modulus = math.lcm(*(int(f.polynomial.denom()) for f in floors))
        if 1 < modulus <= _LARGEST_MODULUS:
            budget.spend(modulus)
            return by(Step("residues", (name, modulus)), goal, budget, again, again, 0)
    stuck = Stuck()
    for head in HEADS:
        for name, (low, high) in ranges.items():
            first = low if low is not None else -head if high is None else high - head + 1
            last = high if low is None and high is not None else max(first, 0) + head - 1
            last = first + head - 1 if low is not None else last
            budget.spend(_UNITS_PER_CASE * (last - first + 1))
            tail = partial(_prove_tail, name=name, start=last + 1, over_reals=over_reals)
            step = Step("integer_cases", (name, first, last))
            result = by(step, goal, budget.share(budget.left / 2), tail, again, 2)
            if isinstance(result, Step):
                return result
            stuck = result if isinstance(result, Stuck) and result.reason else stuck
    return stuck


def _parts_of(goal: Goal) -> Iterator[Expression]:
    return (part for c in (goal.conclusion, *goal.hypotheses) for part in parts(c.expression))


def by(
    step: Step, goal: Goal, budget: Budget, first: Prover, then: Prover, count: int
) -> Step | Witness | Stuck:
    """The step with its premises: `count` of them by the `first` prover, and the rest by `then`."""
    try:
        goals = remaining(goal, step)
    except Rejected:
        return Stuck()
    premises = []
    for position, subgoal in enumerate(goals):
        result = (first if position < count else then)(subgoal, budget)
        if not isinstance(result, Step):
            return result
        premises.append(result)
    return Step(step.rule, step.arguments, tuple(premises))


def _prove_tail(
    goal: Goal, budget: Budget, name: str, start: int, over_reals: Prover
) -> Step | Witness | Stuck:
    f = goal.conclusion.expression
    atoms = [part for part in parts(f) if part.op in _RECURSIVE and name in part.variables]
    needs_induction = bool(atoms) or any(
        part.op == "power" and name in part.args[1].variables for part in parts(f)
    )
    result = over_reals(goal, budget.share(budget.left / (8 if atoms else 2)))
    for factor, rest in _recurrences(f, name) if needs_induction else ():
        if not isinstance(result, Step):
            step = Step("induction", (name, start, factor, rest))
            result = by(step, goal, budget.share(budget.left / 2), over_reals, over_reals, 0)
    return result


def _recurrences(f: Expression, name: str) -> Iterator[tuple[Expression, Expression]]:
    """Guesses at c and r with f(n + 1) = c·f(n) + r, from which the sums and factorials are gone."""

    def is_recursive(node: Expression) -> bool:
        is_power = node.op == "power" and name in node.args[1].variables - node.args[0].variables
        return name in node.variables and (node.op in _RECURSIVE or is_power)

    def now(g: Expression, total: Expression) -> Expression:
        """With `total` for each sum, and 1 for each product or factorial."""
        return _replaced(g, lambda node: total if node.op == "sum" else ONE, name)

    def following(g: Expression, total: Expression) -> Expression:
        shifted = successor(g, name)[0]
        ratios = dict(_gamma_ratios(g, name))
        return _replaced(
            shifted, lambda node: ratios.get(node, total if node.op == "sum" else ONE), name
        )

    terms = operands("add", f)
    leads = [t for t in terms if any(p.op in _RECURSIVE and is_recursive(p) for p in parts(t))]
    if leads:
        yield ONE, following(f, ZERO) - now(f, ZERO)
    for lead in leads or [t for t in terms if any(map(is_recursive, parts(t)))]:
        others = combined("add", [term for term in terms if term is not lead])
        if any(part.op == "sum" for part in parts(lead)):
            factor = (following(lead, ONE) - following(lead, ZERO)) / (
                now(lead, ONE) - now(lead, ZERO)
            )
            if factor is not ONE:
                yield factor, following(f, ZERO) - factor * now(f, ZERO)
        else:
            factor = _ratio(lead, name) or following(lead, ZERO) / now(lead, ZERO)
            yield factor, successor(others, name)[0] - factor * others


def _replaced(f: Expression, value: Callable[[Expression], Expression], name: str) -> Expression:
    if name not in f.variables or f.op == "polynomial":
        return f
    if f.op in _RECURSIVE:
        return value(f)
    return f.with_args([_replaced(arg, value, name) for arg in f.args])


def _gamma_ratios(f: Expression, name: str) -> Iterator[tuple[Expression, Expression]]:
    """Each 1/Γ(v + a) of f(n + 1), with its ratio to 1/Γ(v)."""
    step = {name: variable(name) + 1}
    for node in parts(f):
        if node.op == "rgamma" and name in node.variables:
            v = node.args[0]
            if (shift := (substituted(v, step) - v).integer) in range(1, MOST_NEW_TERMS):
                yield (
                    substituted(node, step),
                    1 / combined("mul", [v + j for j in range(shift or 0)]),
                )


def _ratio(term: Expression, name: str) -> Expression | None:
    """For a constant times bⁿ it is b, also where b can be zero."""
    varying = [part for part in operands("mul", term) if name in part.variables]
    if len(varying) == 1 and varying[0].op == "power":
        base, exponent = varying[0].args
        shift = substituted(exponent, {name: variable(name) + 1}) - exponent
        return base**shift if name not in base.variables and shift.integer else None
    return None
