"""Applying rules, and trying one way after another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import remaining
from harness.proofs.provers.attempt import Budget, Exhausted
from harness.proofs.rules.algebraic.definitions import Radical
from harness.proofs.rules.algebraic.points import Coordinates
from harness.proofs.rules.algebraic.polynomials import variables
from harness.proofs.rules.algebraic.signs import NONZERO, ZERO
from harness.proofs.rules.algebraic.system import Constraint, System

# It refutes a system, or raises `Rejected`, `Exhausted` or `Solved`.
Tactic = Callable[[System, Budget], Step]


class Solved(Exception):
    """A system has a solution."""

    def __init__(self, system: System, coordinates: Coordinates) -> None:
        self.system, self.coordinates = system, coordinates


def metered(system: System, budget: Budget) -> System:
    return system if system.spend == budget.spend else replace(system, spend=budget.spend)


def move(rule: Callable[..., Sequence[System]], *arguments: Any, then: Tactic | None) -> Tactic:
    """Applies a rule, and `then` to each system that it leaves."""

    def tactic(system: System, budget: Budget) -> Step:
        left = remaining(metered(system, budget), Step(rule.__name__, arguments))
        if then is None and left:
            raise Rejected(f"{rule.__name__} leaves a case")
        return Step(rule.__name__, arguments, tuple(then(case, budget) for case in left if then))

    return tactic


def lossy(tactic: Tactic) -> Tactic:
    """For a tactic that weakens the system, so that a solution which it meets means nothing."""

    def guarded(system: System, budget: Budget) -> Step:
        try:
            return tactic(system, budget)
        except Solved:
            raise Rejected("too much was given away") from None

    return guarded


def first(system: System, budget: Budget, ways: Iterable[tuple[Tactic, float]]) -> Step:
    """The first way that works, each within its units.

    A way is repeated only if it ran out of units, and now has at least twice as many.
    """
    allowed: dict[Tactic, float] = {}
    for tactic, units in ways:
        share = budget.share(units)
        if share.left < 2 * allowed.get(tactic, 0):
            continue
        allowed[tactic] = share.left
        try:
            return tactic(metered(system, share), share)
        except (Rejected, ArithmeticError, LookupError, ValueError):
            allowed[tactic] = float("inf")
        except Exhausted:
            continue
    if any(units < float("inf") for units in allowed.values()):
        raise Exhausted
    raise Rejected("no method applies")


def size(c: Constraint) -> int:
    return sum(len(f) + int(f.total_degree()) for f in c.factors)


def inequalities(system: System) -> list[int]:
    """Their positions, from the smallest to the largest, which is taken to be the goal's."""
    positions = (k for k, c in enumerate(system.constraints) if c.signs not in (ZERO, NONZERO))
    return sorted(positions, key=lambda k: size(system.constraints[k]))


def equations(system: System) -> list[int]:
    positions = (k for k, c in enumerate(system.constraints) if c.signs == ZERO)
    return sorted(positions, key=lambda k: size(system.constraints[k]))


def radicals(system: System) -> list[Radical]:
    return [d for d in system.definitions if isinstance(d, Radical)]


def movable(system: System, *positions: int) -> set[int]:
    """The variables of these constraints that are under no radical, and in no other weak one."""
    own = (f for k in positions for f in system.constraints[k].factors)
    weak = (c for k, c in enumerate(system.constraints) if k not in positions and not c.is_strict)
    fixed = [f for c in weak for f in c.factors] + [p for r in radicals(system) for p in r.parts]
    return variables(*own) - variables(*fixed) - system.defined


def is_coordinate(c: Constraint) -> bool:
    """Whether it only gives the sign of a variable."""
    return size(c) == 2
