"""One check as its decorators declared it, and what can be wrong with that declaration."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.checks.calling import Case, fresh
from harness.checks.editing import edited
from harness.mistakes import ClaimError

if TYPE_CHECKING:
    from harness.checks.plans.plan import Plan


@dataclass(frozen=True)
class Mutant:
    name: str
    values: Mapping[str, Any]
    over: Mapping[str, Any]
    at: Mapping[str, Any] | None
    edits: Mapping[str, str]  # pieces of the check's text, and what replaces them


@dataclass(frozen=True)
class Check:
    function: Callable[..., Any]
    plan: Plan  # what it ranges over, and how that is explored
    fixed: Mapping[str, Any] = field(default_factory=dict)  # a mutant's keyword values
    mutants: tuple[Mutant, ...] = ()
    examples: tuple[Mapping[str, Any], ...] = ()
    cases: int | None = None
    seconds: float | None = None

    @cached_property
    def path(self) -> str:
        return inspect.unwrap(self.function).__code__.co_filename

    @cached_property
    def location(self) -> str:
        return f"{self.path}:{inspect.unwrap(self.function).__code__.co_firstlineno}"

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def takes_rng(self) -> bool:
        return "rng" in self.signature.parameters

    @cached_property
    def has_return(self) -> bool:
        """Whether the function's own body has a return statement, as far as its source shows."""
        try:
            [definition] = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        except (OSError, SyntaxError, ValueError):
            return False
        return any(isinstance(node, ast.Return) for node in _own_statements(definition))

    def arguments(self, case: Case, more: Mapping[str, Any] | None = None) -> dict[str, Any]:
        arguments = {**fresh(dict(more or {})), **case.fresh_values(), **fresh(dict(self.fixed))}
        if self.takes_rng:
            arguments["rng"] = np.random.default_rng(case.seed)
        return arguments

    def mutated(self, mutant: Mutant) -> Check:
        plan = self.plan.changed(mutant.over, mutant.values.keys())
        function = edited(self.function, mutant.edits) if mutant.edits else self.function
        return replace(
            self, function=function, plan=plan, fixed=mutant.values, mutants=(), examples=()
        )

    def validate(self) -> None:
        """Raise a ClaimError for the first mistake in the declaration."""
        if hasattr(self.function, "hypothesis_explicit_examples"):
            raise ClaimError("hypothesis's @example has no effect here: use @claim.example")
        for names in self.plan.validated_names():
            self._validate_names(names)
        for example in self.examples:
            self._validate_case(example, "the example")
        for mutant in self.mutants:
            try:
                self._validate_mutant(mutant)
            except ClaimError as error:
                raise ClaimError(f"mutant {mutant.name!r}: {error}") from None

    def _validate_mutant(self, mutant: Mutant) -> None:
        if not (mutant.edits or mutant.values or mutant.over):
            raise ClaimError("it changes nothing; give an edit, a keyword value or `over`")
        variant = self.mutated(mutant)
        variant.validate()
        if mutant.at is not None:
            variant._validate_case(mutant.at, "`at`")
            variant.plan.validate_counterexample(mutant.at, self.examples)

    def _validate_case(self, case: Mapping[str, Any], what: str) -> None:
        if missing := [name for name in self.plan.axes if name not in case]:
            raise ClaimError(f"{what} gives no value for {missing[0]!r}")
        self._validate_names(case)
        if problems := self.plan.outside(case):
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


def _own_statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield child
            yield from _own_statements(child)
