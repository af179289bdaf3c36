"""Measures how far a running search has come."""

import time
from collections.abc import Callable

from harness.checks.evaluation import Attempt
from harness.profiles import Progress

FIRST_SECONDS, INTERVAL_SECONDS = 1.0, 0.5


class Meter:
    """Counts cases, and tells of them once a search has run for more than a moment."""

    def __init__(self, tell: Callable[[Progress], None] | None = None, mutant: str = "") -> None:
        self._tell, self._mutant = tell, mutant
        self._cases = self._expected = 0
        self._least: float | None = None
        self._due = time.monotonic() + FIRST_SECONDS

    def expect(self, more: int) -> None:
        self._expected = self._cases + more

    def count(self, attempt: Attempt) -> None:
        if self._tell is None:
            return
        self._cases += 1
        for finding in attempt.findings:
            slack = finding.judgement.slack
            if slack is not None and finding.judgement.size:
                self._least = slack if self._least is None else min(self._least, slack)
        if (now := time.monotonic()) > self._due:
            self._due = now + INTERVAL_SECONDS
            self._tell(Progress(self._cases, self._expected, self._least, self._mutant))
