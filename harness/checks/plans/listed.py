"""`for_each`, and `check` without symbols: every one of some listed cases."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self

from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.plans.inquiry import Inquiry, Stage
from harness.checks.plans.plan import Kind, Plan
from harness.checks.plans.stages import audit, weighed
from harness.checks.plans.tally import Tally
from harness.checks.values import show
from harness.mistakes import ClaimError
from harness.results import Scope


@dataclass(frozen=True)
class Listed(Plan):
    """Every row with every combination of the axes."""

    rows: Sequence[Mapping[str, Any]] = ()
    kind: ClassVar[Kind] = "for_each"

    @cached_property
    def grid(self) -> list[dict[str, Any]]:
        return [
            {**row, **dict(zip(self.axes, values, strict=True))}
            for row in self.rows or [{}]
            for values in itertools.product(*self.axes.values())
        ]

    def validated_names(self) -> Iterator[list[str]]:
        for row in self.rows or [{}]:
            if not isinstance(row, Mapping):
                raise ClaimError(f"a row of for_each is a dict, not {row!r}; unpack a list with *")
            if twice := row.keys() & self.axes.keys():
                raise ClaimError(f"{min(twice)!r} is both in a row and an axis")
            yield [*row, *self.axes]

    def validate_counterexample(
        self, at: Mapping[str, Any], examples: Iterable[Mapping[str, Any]]
    ) -> None:
        """Off the list the check itself may be false, and refuting a mutant there shows nothing."""
        cases = [*self.grid, *examples]
        for name, value in at.items():
            if isinstance(value, Real | str) and all(case.get(name) != value for case in cases):
                raise ClaimError(f"in `at`, {name}={value!r} is not among the listed values")

    def changed(self, over: Mapping[str, Any], fixed: Collection[str]) -> Self:
        rows = [{name: row[name] for name in row if name not in over} for row in self.rows]
        return replace(super().changed(as_lists(over), fixed), rows=rows)

    def stages(self, inquiry: Inquiry) -> Iterable[Stage]:
        return self._each, audit

    def _each(self, inquiry: Inquiry, _: Tally) -> Tally:
        cases = [Case(values, inquiry.new_seed()) for values in self.grid]
        inquiry.meter.expect(len(cases))
        return weighed(inquiry.score_each("listed", cases), len(cases))

    def described_ranges(self) -> str:
        names = dict.fromkeys(name for values in self.grid for name in values)
        axes = {n: dict.fromkeys(show(v[n]) for v in self.grid if n in v) for n in names}
        return ", ".join(f"{name} in {_abridged(list(axis))}" for name, axis in axes.items())


@dataclass(frozen=True)
class Single(Listed):
    """One case, which covers an infinite domain if it has symbols of its own."""

    kind = "check"

    def validate_counterexample(
        self, at: Mapping[str, Any], examples: Iterable[Mapping[str, Any]]
    ) -> None:
        pass

    def scope(self, check: Check, tally: Tally) -> Scope:
        scope = super().scope(check, tally)
        return Scope.PROVED if scope is Scope.LISTED and Scope.PROVED in tally.scopes else scope

    def coverage(self, tally: Tally) -> str:
        if Scope.SAMPLED in tally.scopes:
            return "sampled points, as a float is present"
        return "symbolic" if Scope.PROVED in tally.scopes else "one case"


def as_lists(axes: Mapping[str, Any]) -> dict[str, list[Any]]:
    """An iterator would be empty by the time that the mutants run."""
    for name, axis in axes.items():
        if isinstance(axis, str) or not isinstance(axis, Iterable):
            raise ClaimError(f"an axis of for_each is a list of values, not {name}={axis!r}")
    return {name: list(axis) for name, axis in axes.items()}


def _abridged(items: list[str]) -> str:
    shown = items if len(items) <= 8 else [*items[:4], "…", items[-1]]
    return "{" + ", ".join(item if len(item) <= 40 else item[:39] + "…" for item in shown) + "}"
