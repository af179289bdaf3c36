"""The score of some cases. Each stage of a plan returns one, and they add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from harness.checks.calling import Case
from harness.checks.evaluation import Attempt, Finding
from harness.checks.judging import Status
from harness.results import Evidence, Scope

MOST_BLIND_CASES = 50
TIE = 1e-9  # in slack


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)  # cases that compared something, by stage
    rejected: int = 0  # by preconditions
    evidence: set[Evidence] = field(default_factory=set)
    scopes: set[Scope | None] = field(default_factory=set)  # of relations between symbols
    tightest: dict[object, Finding] = field(default_factory=dict)  # for each relation
    closest: dict[object, Finding] = field(default_factory=dict)  # the same, without the ties
    ties: Counter[object] = field(default_factory=Counter)  # equality cases, for each relation
    blind: list[Case] = field(default_factory=list)  # where floats may hide something
    holes: list[Attempt] = field(default_factory=list)  # where a side is undefined
    leads: list[Mapping[str, Any]] = field(default_factory=list)  # numbers to try for the symbols
    violation: Finding | None = None
    doubt: Finding | None = None
    error: Attempt | None = None
    weakness: str = ""
    extent: str = ""  # in words, how much of a domain was enumerated
    is_exhaustive: bool = False

    @property
    def cases(self) -> int:
        return self.counts.total()

    def record(self, stage: str, attempt: Attempt) -> None:
        self.counts[stage] += bool(attempt.findings and not attempt.error)
        self.rejected += not (attempt.findings or attempt.error or attempt.hole)
        if attempt.hole:
            self.holes.append(attempt)
        if attempt.error:
            self.error = self.error or attempt
        for finding in attempt.findings:
            judgement = finding.judgement
            self.evidence.add(judgement.evidence)
            self.scopes.add(judgement.scope)
            self.leads += judgement.leads
            _keep_if_tighter(self.tightest, finding)
            if judgement.slack is not None and abs(judgement.slack) <= TIE:
                self.ties[finding.key] += 1
            else:
                _keep_if_tighter(self.closest, finding)
            if judgement.status is Status.VIOLATED:
                self.violation = self.violation or finding
            elif judgement.status is not Status.HOLDS:
                self.doubt = self.doubt or finding
        is_blind = any(finding.judgement.is_blind for finding in attempt.findings)
        if is_blind and len(self.blind) < MOST_BLIND_CASES:
            self.blind.append(attempt.case)

    def __add__(self, later: Tally) -> Tally:
        total = Tally(
            self.counts + later.counts,
            self.rejected + later.rejected,
            self.evidence | later.evidence,
            self.scopes | later.scopes,
            dict(self.tightest),
            dict(self.closest),
            self.ties + later.ties,
            self.blind + later.blind,
            self.holes + later.holes,
            self.leads + later.leads,
            self.violation or later.violation,
            self.doubt or later.doubt,
            self.error or later.error,
            self.weakness or later.weakness,
            self.extent or later.extent,
            self.is_exhaustive or later.is_exhaustive,
        )
        for finding in later.tightest.values():
            _keep_if_tighter(total.tightest, finding)
        for finding in later.closest.values():
            _keep_if_tighter(total.closest, finding)
        return total


def _keep_if_tighter(kept: dict[object, Finding], finding: Finding) -> None:
    known = kept.get(key := finding.key)
    if known is None or finding.judgement.interest > known.judgement.interest:
        kept[key] = finding
