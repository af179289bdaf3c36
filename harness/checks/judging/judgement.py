"""The outcome of judging one relation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from harness.checks.relations import Relation
from harness.results import Evidence, Scope

ORDINARY = 1e3  # sides are, within this factor of 1
NEAR_TIE = 1e-4  # in slack


class Status(IntEnum):
    HOLDS = 0
    UNDECIDED = 1
    UNDEFINED = 2  # a side has no value
    VIOLATED = 3


@dataclass(frozen=True, slots=True)
class Judgement:
    status: Status
    evidence: Evidence
    left: Any
    right: Any
    gap: float = math.nan  # room to spare, `atol` included; negative for a violation
    size: float = 0.0  # of the larger side, or of `atol`
    margin: float | None = None  # gap / size, which search makes small
    slack: float | None = None  # the same without tolerances, which reports show
    is_blind: bool = False  # machine numbers may have overflowed or underflowed
    wants_precision: bool = False
    advice: str = ""  # why it is undecided or undefined
    confirmation: str = ""  # why a violation in floats is not rounding
    index: str = ""  # which element, as "[2][0]"
    # The rest is for sides with symbols.
    scope: Scope | None = None
    proof: Sequence[str] = ()
    witness: Mapping[str, Any] = field(default_factory=dict)
    leads: Sequence[Mapping[str, Any]] = ()  # points at which to call the check with numbers

    @property
    def severity(self) -> tuple[Status, float]:
        """Orders by status, then by tightness. 0 ≤ 0 says nothing about tightness."""
        if self.margin is None or (self.size == 0 and self.status is Status.HOLDS):
            return self.status, -math.inf
        return self.status, -self.margin

    @property
    def interest(self) -> tuple[Status, float]:
        """As severity, but sides of ordinary size win a near tie: 4e-22 ≤ 4e-22 shows little."""
        status, tightness = self.severity
        if status is Status.HOLDS and self.size and not 1 / ORDINARY < self.size < ORDINARY:
            excess = abs(math.log(self.size)) - math.log(ORDINARY)
            tightness -= NEAR_TIE * math.log1p(excess)
        return status, tightness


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


def judge_infinite(
    relation: Relation, left: Any, right: Any, signs: tuple[int, int], evidence: Evidence
) -> Judgement:
    """`signs` has ±1 for an infinite side and 0 for a finite one."""
    gap = gap_of(relation, *signs)
    return Judgement(status_of(relation, gap, gap), evidence, left, right, is_blind=True)
