"""One search through a check's domains: what its stages share, and how much they may try."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

from harness.checks.calling import Case, Draws
from harness.checks.evaluation import Finding
from harness.checks.judging import Judgement
from harness.checks.plans.inquiry import DEFAULT_CASES, Inquiry, Try
from harness.checks.plans.tally import Tally
from harness.search.population import Population
from harness.search.space import Points, Space

# For each random case of the budget:
EVALUATIONS_PER_COORDINATE = 4
EVALUATIONS_OF_STRUCTURES = 70
MOST_COORDINATES = 30
RESERVE = 3


@dataclass(frozen=True)
class Hunt:
    inquiry: Inquiry

    @property
    def space(self) -> Space:
        return self.inquiry.check.plan.space

    @cached_property
    def population(self) -> Population:
        return Population(self.space, repeats=self.inquiry.check.takes_rng)

    @property
    def effort(self) -> float:
        """Few cases mark a slow check or a quick run, and then search yields even more."""
        cases = self.inquiry.own_cases
        return cases * min(1, cases / DEFAULT_CASES)

    def evaluations(self, coordinates: int) -> int:
        """The budget for numbers."""
        count = 1 + min(coordinates, MOST_COORDINATES)
        return round(self.effort * EVALUATIONS_PER_COORDINATE * count)

    @property
    def structures(self) -> int:
        """The budget for finite structures."""
        return max(self.inquiry.own_cases, round(self.effort * EVALUATIONS_OF_STRUCTURES))

    @property
    def reserve(self) -> int:
        """How many more budgets a near miss gets. A slow check or a quick run gets none."""
        return RESERVE if self.effort >= DEFAULT_CASES else 0

    def score(self, stage: str, propose: Callable[[Try], object]) -> Tally:
        """As `Inquiry.score`, and the cases join the population."""

        def watched(try_: Try) -> Try:
            def attempt(case: Case) -> list[Finding]:
                findings = try_(case)
                self.admit(case, findings)
                return findings

            return attempt

        return self.inquiry.score(stage, lambda try_: propose(watched(try_)))

    def admit(self, case: Case, findings: list[Finding]) -> None:
        if findings and case.points and not is_interactive(case):
            self.population.add(self.inquiry.check.plan.points_of(case), heights(findings))

    def held(self, so_far: Tally) -> Points | None:
        """Values for the arguments that belong to no domain. None if there are none to reuse."""
        others = self.inquiry.check.plan.axes.keys() - self.space.domains.keys()
        cases = (f.case for f in so_far.tightest.values() if not is_interactive(f.case))
        case = next(cases, None if others else Case({}))
        return {name: case.values[name] for name in others} if case else None

    def attempt(self, try_: Try, points: Points) -> list[Finding]:
        case = self.inquiry.check.plan.case_at(points, self.inquiry.new_seed())
        return try_(case) if case else []


def is_interactive(case: Case) -> bool:
    """Interactive draws may depend on the other arguments, which then have to stay."""
    return any(isinstance(v, Draws) for v in case.glimpse().values())


def heights(findings: list[Finding]) -> dict[Hashable, float]:
    """What search makes small, for each relation."""
    least: dict[Hashable, float] = {}
    for finding in findings:
        key = finding.key
        least[key] = min(_height(finding.judgement), least.get(key, math.inf))
    return least


def _height(judgement: Judgement) -> float:
    """The slack. Against zero or across it that is flat, and the gap says which way to go."""
    if judgement.margin is None:
        return 3.0
    return judgement.margin if judgement.margin < 1 else 2 + math.log(judgement.gap or 1) / 1000
