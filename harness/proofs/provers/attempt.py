"""What a prover is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from flint import fmpq

from harness.proofs.certificate import Step
from harness.proofs.goal import Goal


class Exhausted(Exception):
    """A budget is spent."""


class Budget:
    """Counts work, never time, so that the outcome is the same on every machine.

    A unit is meant to take about a millisecond. It is spent before the work is done.
    """

    def __init__(self, units: float, parent: "Budget | None" = None) -> None:
        self.left, self.parent = units, parent

    def spend(self, units: float) -> None:
        if units > self.left:
            raise Exhausted
        if self.parent:
            self.parent.spend(units)
        self.left -= units

    def share(self, units: float) -> "Budget":
        """A smaller budget that draws on this one."""
        return Budget(min(units, self.left), self)


@dataclass(frozen=True)
class Witness:
    """A point at or near which the goal seems to be false. It has yet to be confirmed."""

    point: Mapping[str, fmpq]


@dataclass(frozen=True)
class Stuck:
    """Neither a proof nor a witness. `reason` says where, and is empty for a goal of another kind."""

    reason: str = ""


Prover = Callable[[Goal, Budget], Step | Witness | Stuck]
