"""The outcome of judging one relation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from harness.checks.relations import Relation
from harness.results import Evidence


class Status(IntEnum):
    HOLDS = 0
    UNDECIDED = 1
    VIOLATED = 2


@dataclass(frozen=True, slots=True)
class Judgement:
    status: Status
    evidence: Evidence
    left: Any
    right: Any
    gap: float = math.nan  # room to spare, `atol` included; negative for a violation
    size: float = 0.0  # of the larger side
    slack: float | None = None  # gap / size
    largest: float = 0.0  # of all floats compared, which sets the scale of their rounding errors
    may_be_rounding: bool = False
    wants_precision: bool = False
    sampled: int = 0  # the points tried, where a symbolic relation could only be sampled
    advice: str = ""
    index: str = ""  # which element, as "[2][0]"
    witness: Mapping[str, Any] = field(default_factory=dict)  # values of symbols

    @property
    def severity(self) -> tuple[Status, bool, float]:
        """Orders by status, then by tightness. 0 ≤ 0 says nothing about tightness."""
        if self.slack is None or (self.size == 0 and self.status is Status.HOLDS):
            return self.status, not self.may_be_rounding, -math.inf
        if self.may_be_rounding:
            return self.status, False, -self.gap
        return self.status, True, -self.slack


def gap_of(relation: Relation, left: Any, right: Any) -> Any:
    """What the relation says is not negative (for `<`: is positive), before any tolerance."""
    if relation.symbol == "=":
        return -abs(left - right)
    return left - right if relation.symbol == "≥" else right - left


def status_of(relation: Relation, lowest: Any, highest: Any) -> Status:
    """The status when the gap, tolerances included, is known to lie between these."""
    if relation.symbol == "<":
        holds, violated = lowest > 0, highest <= 0
    else:
        holds, violated = lowest >= 0, highest < 0
    return Status.HOLDS if holds else Status.VIOLATED if violated else Status.UNDECIDED
