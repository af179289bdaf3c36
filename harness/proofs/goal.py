"""What is to be proved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from harness.formulas.expression import Expression, substituted

Sign = Literal[">=", ">", "=", "!="]

# The signs of a number that meet each condition.
ALLOWED: dict[Sign, frozenset[int]] = {
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
}


@dataclass(frozen=True)
class Condition:
    """An expression compared with zero."""

    expression: Expression
    sign: Sign

    def negated(self) -> Condition:
        if self.sign in ("=", "!="):
            return Condition(self.expression, "!=" if self.sign == "=" else "=")
        return Condition(-self.expression, ">" if self.sign == ">=" else ">=")


@dataclass(frozen=True)
class Goal:
    """The conclusion holds at every point where it is defined, and the hypotheses are defined and hold.

    Variables range over the reals, or over the integers if they are among `integers`. A bound on a
    variable is a hypothesis like any other.
    """

    conclusion: Condition
    hypotheses: tuple[Condition, ...] = ()
    integers: frozenset[str] = frozenset()

    def given(self, *hypotheses: Condition) -> Goal:
        return replace(self, hypotheses=(*self.hypotheses, *hypotheses))

    def showing(self, expression: Expression, sign: Sign) -> Goal:
        """Another conclusion under the same hypotheses."""
        return replace(self, conclusion=Condition(expression, sign))

    def at(self, values: Mapping[str, Expression]) -> Goal:
        conclusion, *hypotheses = (
            Condition(substituted(condition.expression, values), condition.sign)
            for condition in (self.conclusion, *self.hypotheses)
        )
        return Goal(conclusion, tuple(hypotheses), self.integers.difference(values))

    @property
    def variables(self) -> list[str]:
        conditions = (self.conclusion, *self.hypotheses)
        return sorted({name for c in conditions for name in c.expression.variables})
