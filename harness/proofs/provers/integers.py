"""Integers: the real statement or an induction on a tail, and the other cases one by one."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from flint import fmpq

from harness.formulas.expression import (
    ONE,
    ZERO,
    Expression,
    combined,
    operands,
    parts,
    rewritten,
    substituted,
    variable,
)
from harness.proofs.bounds import bounds
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import remaining
from harness.proofs.goal import Goal
from harness.proofs.provers.attempt import Budget, Exhausted, Prover, Stuck, Witness
from harness.proofs.rules.integers import MOST_NEW_TERMS, successor

MOST_ENUMERATED = 5000
HEADS = (0, 1, 4, 16, 64, 400, 2000)  # how many cases come before the tail
_LARGEST_MODULUS = 120
_UNITS_PER_CASE = 0.15
_RECURSIVE = ("sum", "prod", "rgamma")

Recurrence = tuple[Expression, Expression]  # c and r in f(n + 1) = c·f(n) + r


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
            first, last = _window(low, high, head)
            budget.spend(_UNITS_PER_CASE * (last - first + 1))
            tail = partial(_prove_tail, name=name, start=last + 1, over_reals=over_reals)
            step = Step("integer_cases", (name, first, last))
            result = by(step, goal, budget.share(budget.left / 2), tail, again, 2)
            if isinstance(result, Step):
                return result
            stuck = result if isinstance(result, Stuck) and result.reason else stuck
    return stuck


def _window(low: int | None, high: int | None, count: int) -> tuple[int, int]:
    """The cases to take one by one: those next to the only end, or else around zero."""
    if low is not None:
        return low, low + count - 1
    return (-count, count - 1) if high is None else (high - count + 1, high)


def _parts_of(goal: Goal) -> Iterator[Expression]:
    return (part for c in (goal.conclusion, *goal.hypotheses) for part in parts(c.expression))


def by(
    step: Step, goal: Any, budget: Budget, first: Prover, then: Prover, count: int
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

    def inductively(goal: Goal, budget: Budget, guesses: Iterable[Recurrence]) -> Step | Stuck:
        for factor, rest in guesses:
            step = Step("induction", (name, start, factor, rest))
            with suppress(Exhausted):
                result = by(step, goal, budget.share(budget.left / 2), over_reals, over_reals, 0)
                if isinstance(result, Step):
                    return result
        return Stuck(f"no induction on {name} was found")

    has_atoms = any(part.op in _RECURSIVE and name in part.variables for part in parts(f))
    result = over_reals(goal, budget.share(budget.left / (8 if has_atoms else 2)))
    if isinstance(result, Step) or not (guesses := list(_recurrences(f, name))):
        return result
    result = inductively(goal, budget, guesses)
    for margin in _margins(guesses[0], name) if has_atoms and goal.conclusion.sign != "=" else ():
        if not isinstance(result, Step):
            rest = guesses[0][1] + margin - substituted(margin, {name: variable(name) + 1})
            stronger = partial(inductively, guesses=[(ONE, rest)])
            attempt = by(Step("with_margin", (margin,)), goal, budget, stronger, over_reals, 1)
            result = attempt if isinstance(attempt, Step) else result
    return result


def _margins(guess: Recurrence, name: str) -> Iterator[Expression]:
    """If f falls by d(n) at each step, guesses at a bound on all that it has yet to lose."""
    factor, fall, n = guess[0], -guess[1], variable(name)
    if factor is ONE:
        ratios = (_ratio(term, name) for term in operands("add", fall))
        yield from (
            fall / (1 - ratio) for ratio in ratios if ratio is not None and ratio is not ONE
        )
        yield from (fall * 2, fall * (2 * n + 2), fall * (8 * n + 8))


def _recurrences(f: Expression, name: str) -> Iterator[Recurrence]:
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
    if any(part.op == "sum" for part in parts(f)):

        def without_sums(g: Expression) -> Expression:
            return rewritten(
                g, lambda part: ZERO if part.op == "sum" and is_recursive(part) else part
            )

        yield ONE, _cancelled(without_sums(successor(f, name)[0]) - without_sums(f))
    if leads and not any(part.op == "sum" for lead in leads for part in parts(lead)):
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


def _cancelled(f: Expression) -> Expression:
    """Without the terms that stand in it with both signs."""
    totals: dict[Expression, fmpq] = {}
    for term in operands("add", f):
        factors = operands("mul", term)
        body = combined("mul", [part for part in factors if part.rational is None])
        weights = (part.rational for part in factors if part.rational is not None)
        totals[body] = totals.get(body, 0) + math.prod(weights)
    return combined("add", [body * weight for body, weight in totals.items() if weight])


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
