"""What every kind of check has in common. Alone, it is the plan of a check with no kind."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, TypeVar

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from harness.checks.calling import Case, Draws
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding, evaluate
from harness.checks.plans.inquiry import Inquiry, Stage
from harness.checks.plans.tally import Tally
from harness.checks.values import show
from harness.domains.boxes import Box, arrays, integers, reals
from harness.domains.protocol import Domain
from harness.mistakes import ClaimError
from harness.results import Scope

Kind = Literal["for_all", "for_each", "check"]
T = TypeVar("T")

_STAGES = {
    "examples": "given",
    "enumerated": "in turn",
    "optimizer": "by the optimizer",
    "concrete": "with numbers",
}


@dataclass(frozen=True)
class Plan:
    axes: Mapping[str, Any] = field(default_factory=dict)  # what each argument ranges over
    kind: ClassVar[Kind] = "check"

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return {name: axis for name, axis in self.axes.items() if isinstance(axis, Domain)}

    @property
    def ranges(self) -> Mapping[str, Box]:
        """The domains of the arguments that are symbols."""
        return {}

    @property
    def grid(self) -> list[dict[str, Any]]:
        """The cases that the author listed."""
        return []

    def validated_names(self) -> Iterable[Iterable[str]]:
        """The names of the arguments of each sort of case. Raises ClaimError for a mistake."""
        raise ClaimError("add one of @claim.for_all, @claim.for_each and @claim.check")

    def validate_counterexample(
        self, at: Mapping[str, Any], examples: Iterable[Mapping[str, Any]]
    ) -> None:
        """Raises ClaimError if a mutant's `at` would show nothing."""

    def changed(self, over: Mapping[str, Any], fixed: Collection[str]) -> Self:
        """The plan of a mutant."""
        axes = {**self.axes, **over}
        return replace(self, axes={name: axes[name] for name in axes if name not in fixed})

    def outside(self, case: Mapping[str, Any]) -> list[str]:
        """The arguments that are known to lie outside their domains."""
        return [
            f"{name}={case[name]!r} is outside {domain!r}"
            for name, domain in self.domains.items()
            if name in case and not domain.admits(case[name])
        ]

    def given(self, values: Mapping[str, Any], seed: int) -> Case:
        """The case for an example, with the same types as search would give."""
        plain = {name: domain for name, domain in self.domains.items() if not domain.steps}
        points = {name: domain.given(values[name]) for name, domain in plain.items()}
        return Case({**values, **points}, seed, points if len(plain) == len(self.domains) else {})

    def moved(self, case: Case, points: Mapping[str, Any]) -> Case | None:
        """The case at other points of the domains, unless a `map` rejects them."""
        with suppress(UnsatisfiedAssumption):
            built = {name: self.domains[name].build(point) for name, point in points.items()}
            return Case({**case.values, **built}, case.seed, points)
        return None

    def neighbour(self, case: Case, rng: np.random.Generator, reach: float) -> Case | None:
        """None if the case has no numbers to move."""
        if any(isinstance(value, Draws) for value in case.values.values()):
            return None
        points = {n: self.domains[n].neighbour(p, rng, reach) for n, p in case.points.items()}
        others = {n: v for n, v in case.values.items() if n not in points}
        nudged = {n: _nudged(value, self.domains.get(n), rng, reach) for n, value in others.items()}
        if not points and all(nudged[name] is others[name] for name in others):
            return None
        return self.moved(replace(case, values={**case.values, **nudged}), points)

    def evaluate(self, check: Check, case: Case) -> Attempt:
        return evaluate(check, case)

    def hosted(self, work: Callable[[], T]) -> T:
        """Run `work` in the surroundings that the check may rely on."""
        return work()

    def stages(self, inquiry: Inquiry) -> Iterable[Stage]:
        """What follows the examples."""
        raise NotImplementedError

    def simplified(self, inquiry: Inquiry, found: Finding) -> Finding:
        return found

    def scope(self, check: Check, tally: Tally) -> Scope:
        is_sampled = check.takes_rng or Scope.SAMPLED in tally.scopes
        return Scope.SAMPLED if is_sampled else Scope.LISTED

    def coverage(self, tally: Tally) -> str:
        """In words, what the cases ranged over."""
        counts = [f"{n} {_STAGES.get(stage, stage)}" for stage, n in tally.counts.items() if n]
        counts += [f"and {tally.rejected} skipped by preconditions"] if tally.rejected else []
        ranges = self.described_ranges()
        return ", ".join(counts or ["no cases"]) + f": {ranges}" * bool(ranges)

    def described_ranges(self) -> str:
        return ", ".join(f"{name} in {show(repr(axis))}" for name, axis in self.axes.items())


def _nudged(value: Any, domain: Domain | None, rng: np.random.Generator, reach: float) -> Any:
    """A value without a point, such as a listed one, moves as it would in a box."""
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction | np.ndarray):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind != "f":
        return value
    if domain is None or domain.steps:
        shape = value.shape if isinstance(value, np.ndarray) and value.size else ()
        box = arrays(shape, -np.inf, np.inf) if shape else reals()
        domain = integers() if isinstance(value, int) else box
    moved = domain.neighbour(value, rng, reach)
    return Fraction(moved) if isinstance(value, Fraction) else moved
