"""One check, or one mutant, being tried: how a case is attempted, and how stages follow each other."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding
from harness.checks.judging import Status
from harness.checks.meter import Meter
from harness.checks.plans.holes import with_holes_examined
from harness.checks.plans.tally import Tally
from harness.checks.rounding.settling import audited, settled

DEFAULT_CASES = 100
SHRINKS_PER_CASE = 10

Try = Callable[[Case], list[Finding]]
# Given the tally so far, a stage returns its own.
Stage = Callable[["Inquiry", Tally], Tally]


class _Over(BaseException):
    """Ends a stage. Hypothesis would take an Exception for a failing test."""


@dataclass(frozen=True)
class Inquiry:
    check: Check
    rng: np.random.Generator
    cases: int = DEFAULT_CASES  # the budget of random ones, from which other budgets follow
    is_mutant: bool = False
    announce: Callable[[Case], None] = lambda case: None  # told of each case before it runs
    secure: Callable[[Finding], None] = lambda found: None  # told of a violation before shrinking
    meter: Meter = field(default_factory=Meter)
    strand: int = 0  # which part of a long search this is
    strands: int = 1

    @property
    def own_cases(self) -> int:
        return self.cases // self.strands

    @property
    def shrinks(self) -> int:
        """Nobody studies a mutant's counterexample for long."""
        return self.cases // SHRINKS_PER_CASE if self.is_mutant else self.cases * SHRINKS_PER_CASE

    def new_seed(self) -> int:
        return int(self.rng.random() * 2**53)

    def attempt(self, case: Case) -> Attempt:
        """The truth at one case, as far as floats give a reason to look for it."""
        attempt = self._settled(case)
        return attempt if attempt.holds else with_holes_examined(self.check, attempt, self._settled)

    def _settled(self, case: Case) -> Attempt:
        self.announce(case)
        attempt = self.check.plan.evaluate(self.check, case)
        return attempt if attempt.holds else settled(self.check, attempt)

    def refutation(self, case: Case, *, audit: bool = True) -> Finding | None:
        """Attempt a case off the record, and give its violation if it has one."""
        attempt = self._settled(case)
        if audit and attempt.holds:
            attempt = audited(self.check, attempt) or attempt
        return attempt.having(Status.VIOLATED)

    def repeats(self, found: Finding) -> bool:
        """Whether a violation shows again. Its rounding was settled the first time."""
        again = self.check.plan.evaluate(self.check, found.case)
        return bool(again.having(Status.VIOLATED) or self.refutation(found.case))

    def is_over(self, tally: Tally) -> bool:
        """An exception refutes no mutant, which may still be violated elsewhere."""
        return bool(tally.violation or (tally.error and not self.is_mutant))

    def score(self, stage: str, propose: Callable[[Try], object]) -> Tally:
        """Of the cases that `propose` tries, until more would change nothing."""
        tally = Tally()

        def attempt(case: Case) -> list[Finding]:
            outcome = self.attempt(case)
            tally.record(stage, outcome)
            self.meter.count(outcome)
            if self.is_over(tally):
                raise _Over
            return outcome.findings

        with suppress(_Over):
            propose(attempt)
        return tally

    def score_each(self, stage: str, cases: Iterable[Case]) -> Tally:
        return self.score(stage, lambda attempt: [None for case in cases if attempt(case)])

    def run(self, *stages: Stage) -> Tally:
        tally = Tally()
        for stage in stages:
            if not self.is_over(tally):
                tally += stage(self, tally)
        return tally
