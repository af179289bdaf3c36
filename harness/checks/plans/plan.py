"""What every kind of check has in common. Alone, it is the plan of a check with no kind."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, TypeVar

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from harness.checks.calling import Case, Draws, Rebuilt
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding, evaluate
from harness.checks.plans.inquiry import Inquiry, Stage
from harness.checks.plans.tally import Tally
from harness.checks.values import show
from harness.domains.boxes import Box, arrays, integers, reals
from harness.domains.protocol import Domain, Empty
from harness.domains.sized import resolved
from harness.mistakes import ClaimError
from harness.results import Scope
from harness.search.space import Points, Space

Kind = Literal["for_all", "for_each", "check"]
T = TypeVar("T")

_STAGES = {
    "examples": "given",
    "enumerated": "in turn",
    "population": "by a population search",
    "optimizer": "by the optimizer",
    "concrete": "with numbers",
}


@dataclass(frozen=True)
class Plan:
    axes: Mapping[str, Any] = field(default_factory=dict)  # what each argument ranges over
    kind: ClassVar[Kind] = "check"

    @property
    def can_be_shared(self) -> bool:
        """Whether a long run falls into strands that need nothing from each other."""
        return False

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return {name: axis for name, axis in self.axes.items() if isinstance(axis, Domain)}

    @cached_property
    def space(self) -> Space:
        return Space(self.domains)

    def domains_at(self, values: Mapping[str, Any]) -> Mapping[str, Domain]:
        """With the sizes that one case gives them."""
        return resolved(self.domains, values) if self.space.sizes else self.domains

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
            for name, domain in self.domains_at(case).items()
            if name in case and not domain.admits(case[name])
        ]

    def given(self, values: Mapping[str, Any], seed: int) -> Case:
        """The case for an example, with the same types as search would give."""
        plain = {name: d for name, d in self.domains_at(values).items() if not d.steps}
        points = {name: domain.given(values[name]) for name, domain in plain.items()}
        built = {name: domain.value(points[name]) for name, domain in plain.items()}
        return Case({**values, **built}, seed, points if len(plain) == len(self.domains) else {})

    def points_of(self, case: Case) -> Points:
        """The case as search sees it: with the values that belong to no domain beside its points."""
        return {**case.glimpse(), **case.points}

    def case_at(self, points: Points, seed: int) -> Case | None:
        """None if a `map` rejects the points."""
        try:
            domains = self.space.at(points)
            makers = {name: domain.value for name, domain in domains.items() if domain.is_rebuilt}
            built = {n: domain.build(points[n]) for n, domain in domains.items() if n not in makers}
        except (UnsatisfiedAssumption, Empty):
            return None
        values = {name: built.get(name, points[name]) for name in self.axes}
        own = {name: points[name] for name in domains}
        return Case(Rebuilt(values, makers) if makers else values, seed, own)

    def moved(self, case: Case, points: Mapping[str, Any]) -> Case | None:
        """The case at other points of the domains, unless a `map` rejects them."""
        fitted = self.space.fitted({**case.values, **points})
        return self.case_at(fitted, case.seed) if fitted else None

    def neighbour(self, case: Case, rng: np.random.Generator, reach: float) -> Case | None:
        """None if the case has no numbers to move."""
        if any(isinstance(value, Draws) for value in case.values.values()):
            return None
        domains = self.domains_at(case.values)
        points = {n: domains[n].neighbour(p, rng, reach) for n, p in case.points.items()}
        others = {n: v for n, v in case.values.items() if n not in points}
        nudged = {n: _nudged(value, domains.get(n), rng, reach) for n, value in others.items()}
        moved = replace(case, values={**case.values, **nudged})
        if points:
            return self.moved(moved, points)
        is_same = all(nudged[name] is others[name] for name in others)
        return None if is_same or any(name in nudged for name in self.space.sizes) else moved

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
        return ", ".join(counts or ["no cases"]) + f": {ranges}" * bool(ranges) + tally.extent

    def described_ranges(self) -> str:
        return ", ".join(f"{name} in {show(repr(axis))}" for name, axis in self.axes.items())


def _nudged(value: Any, domain: Domain | None, rng: np.random.Generator, reach: float) -> Any:
    """A value without a point, such as a listed one, moves as it would in a box."""
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction | np.ndarray):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind != "f":
        return value
    if not isinstance(domain, Box) or domain.steps:
        shape = value.shape if isinstance(value, np.ndarray) and value.size else ()
        box = arrays(shape, -np.inf, np.inf) if shape else reals()
        domain = integers() if isinstance(value, int) else box
    moved = domain.neighbour(value, rng, reach)
    return Fraction(moved) if isinstance(value, Fraction) else moved
