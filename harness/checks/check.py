"""One check as its decorators declared it, and what can be wrong with that declaration."""

import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Literal

from hypothesis.strategies import SearchStrategy

from harness.checks.domains import Domain
from harness.checks.mistakes import ClaimError

Kind = Literal["for_all", "for_each", "check"]


@dataclass(frozen=True)
class Mutant:
    name: str
    values: Mapping[str, Any]
    over: Mapping[str, Any]
    at: Mapping[str, Any] | None


@dataclass(frozen=True)
class Check:
    function: Callable[..., Any]
    kind: Kind | None = None
    domains: Mapping[str, Any] = field(default_factory=dict)  # for_each: a list for each axis
    rows: Sequence[Mapping[str, Any]] = ()
    fixed: Mapping[str, Any] = field(default_factory=dict)  # a mutant's keyword values
    mutants: tuple[Mutant, ...] = ()
    examples: tuple[Mapping[str, Any], ...] = ()
    cases: int | None = None
    seconds: float | None = None

    @property
    def path(self) -> str:
        return inspect.unwrap(self.function).__code__.co_filename

    @property
    def location(self) -> str:
        return f"{self.path}:{inspect.unwrap(self.function).__code__.co_firstlineno}"

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def takes_rng(self) -> bool:
        return "rng" in self.signature.parameters

    @cached_property
    def words(self) -> set[str]:
        """The names, keywords and operators in the function's source, if it has one."""
        try:
            source = inspect.getsource(self.function)
        except OSError:
            return set()
        code = re.sub(r'(?s)""".*?"""|#[^\n]*', "", source)
        return set(re.findall(r"\w+|[=!]=", code))

    @cached_property
    def bounded(self) -> dict[str, Domain]:
        return {name: d for name, d in self.domains.items() if isinstance(d, Domain)}

    @cached_property
    def symbols(self) -> dict[str, Any]:
        bounded = self.bounded if self.kind == "check" else {}
        return {name: domain.symbol(name) for name, domain in bounded.items()}

    @cached_property
    def grid(self) -> list[dict[str, Any]]:
        return [
            {**row, **dict(zip(self.domains, values, strict=True))}
            for row in self.rows or [{}]
            for values in itertools.product(*self.domains.values())
        ]

    def mutated(self, mutant: Mutant) -> "Check":
        over = listed(mutant.over) if self.kind == "for_each" else mutant.over
        domains = {**self.domains, **over}
        return replace(
            self,
            domains={name: d for name, d in domains.items() if name not in mutant.values},
            rows=[{k: v for k, v in row.items() if k not in over} for row in self.rows],
            fixed=mutant.values,
            mutants=(),
            examples=(),
        )

    def outside(self, case: Mapping[str, Any]) -> list[str]:
        """The arguments that are known to lie outside their domains."""
        return [
            f"{name}={case[name]!r} is outside {domain!r}"
            for name, domain in self.bounded.items()
            if name in case and not domain.admits(case[name])
        ]

    def validate(self) -> None:
        """Raise a ClaimError for the first mistake in the declaration."""
        if self.kind is None:
            raise ClaimError("add one of @claim.for_all, @claim.for_each and @claim.check")
        if hasattr(self.function, "hypothesis_explicit_examples"):
            raise ClaimError("hypothesis's @example has no effect here: use @claim.example")
        for name, domain in self.domains.items():
            self._validate_domain(name, domain)
        for row in self.rows or [{}]:
            if not isinstance(row, Mapping):
                raise ClaimError(f"a row of for_each is a dict, not {row!r}; unpack a list with *")
            if twice := row.keys() & self.domains.keys():
                raise ClaimError(f"{min(twice)!r} is both in a row and an axis")
            self._validate_names([*row, *self.domains])
        for example in self.examples:
            self._validate_case(example, "the example")
        for mutant in self.mutants:
            try:
                self._validate_mutant(mutant)
            except ClaimError as error:
                raise ClaimError(f"mutant {mutant.name!r}: {error}") from None

    def _validate_mutant(self, mutant: Mutant) -> None:
        if not mutant.values and not mutant.over:
            raise ClaimError("it changes nothing; give a keyword value or `over`")
        variant = self.mutated(mutant)
        variant.validate()
        if mutant.at is not None:
            variant._validate_case(mutant.at, "`at`")
            if self.kind == "for_each":
                variant._validate_listed(mutant.at, self.examples)

    def _validate_listed(
        self, at: Mapping[str, Any], examples: Iterable[Mapping[str, Any]]
    ) -> None:
        """Off the list the check itself may be false, and refuting a mutant there shows nothing."""
        cases = [*self.grid, *examples]
        for name, value in at.items():
            if isinstance(value, Real | str) and all(case.get(name) != value for case in cases):
                raise ClaimError(f"in `at`, {name}={value!r} is not among the listed values")

    def _validate_domain(self, name: str, domain: Any) -> None:
        if self.kind == "for_all" and not isinstance(domain, SearchStrategy):
            raise ClaimError(
                f"{name}={domain!r} is not a domain or a strategy; for a list, use for_each"
            )
        if self.kind == "check" and not (
            isinstance(domain, Domain) and not domain.shape and not domain.steps
        ):
            raise ClaimError(f"a symbol ranges over reals, integers or rationals, not {domain!r}")

    def _validate_case(self, case: Mapping[str, Any], what: str) -> None:
        if missing := [name for name in self.domains if name not in case]:
            raise ClaimError(f"{what} gives no value for {missing[0]!r}")
        self._validate_names(case)
        if problems := self.outside(case):
            raise ClaimError(f"in {what}, {problems[0]}")

    def _validate_names(self, names: Iterable[str]) -> None:
        given = dict.fromkeys([*names, *self.fixed])
        if "rng" in given:
            raise ClaimError("the harness supplies `rng`; give it no value")
        parameters = self.signature.parameters
        unknown = [name for name in given if name not in parameters]
        if unknown and all(p.kind is not p.VAR_KEYWORD for p in parameters.values()):
            raise ClaimError(
                f"unknown keyword {unknown[0]!r}: {self.function.__name__} takes "
                + (", ".join(parameters) or "no parameters")
            )
        try:
            self.signature.bind(**given, **({"rng": None} if self.takes_rng else {}))
        except TypeError as error:
            raise ClaimError(f"{self.function.__name__}: {error}") from None


def listed(axes: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Lists, since an iterator would be empty by the time that the mutants run."""
    for name, axis in axes.items():
        if isinstance(axis, str) or not isinstance(axis, Iterable):
            raise ClaimError(f"an axis of for_each is a list of values, not {name}={axis!r}")
    return {name: list(axis) for name, axis in axes.items()}
