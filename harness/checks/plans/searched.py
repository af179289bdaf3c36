"""`for_all`: a small domain is enumerated; a large one gets hypothesis and then the optimizer."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from harness.checks.calling import Case, Draws
from harness.checks.check import Check
from harness.checks.evaluation import Finding
from harness.checks.plans.climbing import attempt_at, climb, is_interactive
from harness.checks.plans.inquiry import DEFAULT_CASES, Inquiry, Stage, Try
from harness.checks.plans.plan import Plan, T
from harness.checks.plans.stages import audit, weighed
from harness.checks.plans.tally import Tally
from harness.domains.boxes import Box
from harness.domains.protocol import Domain
from harness.mistakes import ClaimError
from harness.results import Evidence, Scope
from harness.search.cube import Cube
from harness.search.sampling import ATTEMPTS_PER_CASE, Found, inside_a_test, walk
from harness.search.shrinking import shrink

EVALUATIONS_PER_COORDINATE = 4
MOST_COORDINATES = 30
MOST_OPTIMIZED = 10_000  # coordinates
FEWEST_FOR_LANDMARKS = 8  # cases
SHRINKS_PER_CASE = 10


@dataclass(frozen=True)
class Searched(Plan):
    kind = "for_all"

    @property
    def boxes(self) -> dict[str, Box]:
        return {name: domain for name, domain in self.domains.items() if isinstance(domain, Box)}

    def validated_names(self) -> Iterator[Iterable[str]]:
        for name, axis in self.axes.items():
            if not isinstance(axis, st.SearchStrategy):
                raise ClaimError(
                    f"{name}={axis!r} is not a domain or a strategy; for a list, use for_each"
                )
        yield self.axes

    def hosted(self, work: Callable[[], T]) -> T:
        return inside_a_test(work)

    def stages(self, inquiry: Inquiry) -> Iterable[Stage]:
        if self._every_point(inquiry) is not None:
            return self._enumerate, audit
        return self._try_landmarks, self._sample, self._optimize, audit

    def scope(self, check: Check, tally: Tally) -> Scope:
        return super().scope(check, tally) if tally.counts["enumerated"] else Scope.SAMPLED

    def simplified(self, inquiry: Inquiry, found: Finding) -> Finding:
        if not found.case.points or is_interactive(found.case):
            return found
        is_hidden = inquiry.check.plan.evaluate(inquiry.check, found.case).holds

        def accept(points: Mapping[str, Any]) -> bool:
            nonlocal found
            case = self.moved(found.case, points)
            simpler = case and inquiry.refutation(case, audit=is_hidden)
            found = simpler or found
            return bool(simpler)

        shrink(self.domains, found.case.points, accept, _shrinks(inquiry))
        return found

    def _every_point(self, inquiry: Inquiry) -> list[Sequence[Any]] | None:
        """Each domain's points, if the budget covers all their combinations."""
        if inquiry.check.takes_rng or len(self.domains) < len(self.axes):
            return None
        most = inquiry.cases + _evaluations(inquiry.cases, len(self.domains))
        axes = [domain.every(most) or [] for domain in self.domains.values()]
        return axes if 0 < math.prod(map(len, axes)) <= most else None

    def _enumerate(self, inquiry: Inquiry, _: Tally) -> Tally:
        combinations = itertools.product(*self._every_point(inquiry) or [])
        points = [dict(zip(self.domains, point, strict=True)) for point in combinations]
        cases = (self.moved(Case({}, inquiry.new_seed()), point) for point in points)
        return weighed(inquiry.score_each("enumerated", filter(None, cases)), len(points))

    def _try_landmarks(self, inquiry: Inquiry, _: Tally) -> Tally:
        """One typical point and two opposite corners."""
        if len(self.boxes) < len(self.axes) or inquiry.cases < FEWEST_FOR_LANDMARKS:
            return Tally()
        cube = Cube(self.boxes)
        places = [inquiry.rng.random(cube.dimension), *np.outer((0, 1), np.ones(cube.dimension))]
        return inquiry.score(
            "random", lambda try_: [attempt_at(inquiry, try_, cube, u, Case({})) for u in places]
        )

    def _sample(self, inquiry: Inquiry, so_far: Tally) -> Tally:
        cases, seed = max(1, inquiry.cases - so_far.counts["random"]), inquiry.new_seed()
        seeds: list[int] = []  # of the cases, in the order of the walk
        attempts = 0

        def propose(attempt: Try) -> None:
            def visit(data: st.DataObject) -> list[float] | None:
                case = self._draw(inquiry.check, data, inquiry.new_seed())
                seeds.append(case.seed)
                return _margins(attempt(case))

            nonlocal attempts
            attempts = walk(visit, seed, cases, ATTEMPTS_PER_CASE * cases)

        tally = inquiry.score("random", propose)
        if tally.violation and len(self.domains) < len(self.axes) and not inquiry.is_mutant:
            found = self._shrunk_by_hypothesis(inquiry, tally.violation, seeds, seed, cases)
            return replace(tally, violation=found)
        # Fewer attempts than allowed mean that the budget was met or the domain is exhausted.
        return weighed(tally, attempts)

    def _shrunk_by_hypothesis(
        self, inquiry: Inquiry, found: Finding, seeds: list[int], seed: int, cases: int
    ) -> Finding:
        """Walk to the counterexample again, and this time let hypothesis see it."""
        inquiry.secure(found)
        earlier = seeds[-2::-1]

        def visit(data: st.DataObject) -> list[float] | None:
            nonlocal found
            is_rehearsal = bool(earlier)
            case = self._draw(inquiry.check, data, found.case.seed)
            if is_rehearsal:
                return _margins(inquiry.attempt(replace(case, seed=earlier.pop())).findings)
            if smaller := inquiry.refutation(case, audit=False):
                found = replace(smaller, has_repeated=True)
                raise Found
            return None

        walk(visit, seed, cases, ATTEMPTS_PER_CASE * cases + _shrinks(inquiry))
        return found

    def _draw(self, check: Check, data: st.DataObject, seed: int) -> Case:
        values: dict[str, Any] = {}
        points: dict[str, Any] = {}
        for name, strategy in self.axes.items():
            if isinstance(strategy, Domain):
                points[name] = data.draw(strategy.points)
                values[name] = strategy.build(points[name])
            else:
                value = data.draw(strategy)
                values[name] = Draws([], value) if isinstance(value, st.DataObject) else value
        if check.takes_rng:
            data.draw(st.integers())  # equal arguments are still a new case, with a new `rng`
        return Case(values, seed, points)

    def _optimize(self, inquiry: Inquiry, so_far: Tally) -> Tally:
        if not self.boxes or Evidence.STATISTICAL in so_far.evidence:
            return Tally()
        cube = Cube(self.boxes)
        if cube.dimension > MOST_OPTIMIZED or (
            cube.integral.all() and 2 * math.prod(cube.high - cube.low + 1) <= so_far.cases
        ):
            return Tally()
        budget = _evaluations(inquiry.cases, cube.dimension)
        leads = list(so_far.tightest.values())
        return inquiry.score("optimizer", lambda try_: climb(inquiry, try_, cube, leads, budget))


def _margins(findings: list[Finding]) -> list[float] | None:
    """The least of each inequality, or None if nothing was compared."""
    margins: dict[object, float] = {}
    for finding in findings:
        judgement = finding.judgement
        if judgement.margin is not None and judgement.size and finding.relation.symbol != "=":
            margins[finding.key] = min(judgement.margin, margins.get(finding.key, math.inf))
    return list(margins.values()) if findings else None


def _evaluations(cases: int, dimension: int) -> int:
    # Few cases mark a slow check or a quick run, and then the optimizer yields even more.
    effort = cases * min(1, cases / DEFAULT_CASES)
    return round(effort * EVALUATIONS_PER_COORDINATE * (1 + min(dimension, MOST_COORDINATES)))


def _shrinks(inquiry: Inquiry) -> int:
    """Nobody studies a mutant's counterexample for long."""
    return (
        inquiry.cases // SHRINKS_PER_CASE if inquiry.is_mutant else inquiry.cases * SHRINKS_PER_CASE
    )
