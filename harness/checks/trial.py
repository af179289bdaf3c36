"""Keeps the score while one check, or one mutant, is tried on many cases."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from harness.checks.check import Check
from harness.checks.evaluation import Case, CheckFailed, Finding, evaluate
from harness.checks.judging import Status
from harness.checks.judging.floats import ROUNDING
from harness.results import Evidence


class Settled(BaseException):
    """Ends a search. Hypothesis would take an Exception for a failing test."""


class Trial:
    def __init__(self, check: Check, seed: np.random.SeedSequence, *, is_mutant: bool) -> None:
        self.check, self.is_mutant = check, is_mutant
        self.rng = np.random.default_rng(seed)
        self.stage = ""
        self.completed: Counter[str] = Counter()  # cases that compared something, by stage
        self.skipped = 0
        self.sampled = 0
        self.repeated = False  # hypothesis met the violation again
        self.evidence: set[Evidence] = set()
        self.largest: dict[object, float] = {}
        self.tightest: dict[object, Finding] = {}
        self.violations: list[Finding] = []
        self.undecided: Finding | None = None
        self.error: tuple[str, Case] | None = None
        self.weakness = ""
        # Only after this many cases is a relation's scale trusted to rule out rounding.
        self.patience = 0
        self.on_violation: Callable[[Finding], None] = lambda finding: None

    def new_seed(self) -> int:
        return int(self.rng.random() * 2**53)

    def attempt(self, case: Case) -> list[Finding]:
        """Evaluate and record a case. Raises Settled once more cases would change nothing."""
        try:
            findings = evaluate(self.check, case)
        except CheckFailed as failure:
            self.error = self.error or (str(failure), case)
            if self.is_mutant:
                return []  # it may still be violated elsewhere
            raise Settled from None
        self.completed[self.stage] += bool(findings)
        self.skipped += not findings
        for finding in findings:
            self._record(finding)
        if self.violations and self._is_settled(findings):
            raise Settled
        return findings

    def _record(self, finding: Finding) -> None:
        key, judgement = finding.key, finding.judgement
        self.sampled = max(self.sampled, judgement.sampled)
        self.evidence.add(judgement.evidence)
        origin = finding.relation.origin  # not the label, which may differ from case to case
        self.largest[origin] = max(self.largest.get(origin, 0.0), judgement.largest)
        if key not in self.tightest or judgement.severity > self.tightest[key].judgement.severity:
            self.tightest[key] = finding
        if self.refutes(finding):
            self.violations.append(finding)
            self.on_violation(finding)
        elif judgement.status is not Status.HOLDS:
            self.undecided = self.undecided or finding

    def _is_settled(self, latest: list[Finding]) -> bool:
        if self.completed.total() >= self.patience:
            return self.counterexample() is not None
        return any(self.refutes(f) and not f.judgement.may_be_rounding for f in latest)

    def rounding_level(self, finding: Finding) -> float:
        seen = self.largest.get(finding.relation.origin, 0.0)
        return ROUNDING * max(seen, finding.judgement.largest)

    def refutes(self, finding: Finding) -> bool:
        judgement = finding.judgement
        return judgement.status is Status.VIOLATED and (
            not judgement.may_be_rounding or -judgement.gap >= self.rounding_level(finding)
        )

    def counterexample(self) -> Finding | None:
        """The first violation that rounding cannot explain, on the scale seen so far."""
        return next(filter(self.refutes, self.violations), None)

    def doubt(self) -> Finding | None:
        return self.undecided or next(iter(self.violations), None)

    def refutation(self, case: Case) -> Finding | None:
        """Evaluate a case off the record, and give its violation if it has one."""
        return next(self._violations_at(case), None)

    def _violations_at(self, case: Case) -> Iterator[Finding]:
        try:
            yield from filter(self.refutes, evaluate(self.check, case))
        except CheckFailed:
            return
