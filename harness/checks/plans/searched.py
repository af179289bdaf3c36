"""`for_all`: a small domain is enumerated, and a large one is searched."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from hypothesis import strategies as st

from harness.checks.check import Check
from harness.checks.evaluation import Finding
from harness.checks.plans.climbing import climb_numbers, try_corners
from harness.checks.plans.drawing import draw_cases
from harness.checks.plans.enumerating import enumerate_points, ignores_labels
from harness.checks.plans.hunting import Hunt, is_interactive
from harness.checks.plans.inquiry import Inquiry, Stage, Try
from harness.checks.plans.plan import Plan, T
from harness.checks.plans.stages import audit, weighed
from harness.checks.plans.tally import Tally
from harness.domains.boxes import Box, Integers
from harness.domains.sized import Sized
from harness.mistakes import ClaimError
from harness.results import Evidence, Scope
from harness.search.population import evolve
from harness.search.sampling import inside_a_test
from harness.search.shrinking import shrink
from harness.search.space import Points

LABEL_PROBES = 12


@dataclass(frozen=True)
class Searched(Plan):
    kind = "for_all"

    @property
    def can_be_shared(self) -> bool:
        return bool(self.domains)

    def validated_names(self) -> Iterator[Iterable[str]]:
        for name, axis in self.axes.items():
            if not isinstance(axis, st.SearchStrategy):
                raise ClaimError(
                    f"{name}={axis!r} is not a domain or a strategy; for a list, use for_each"
                )
        for size in self.space.sizes:
            if size not in self.axes or isinstance(self.axes[size], Sized):
                raise ClaimError(
                    f"the size {size!r} needs a domain of its own in for_all, "
                    f"such as {size}=integers(2, 8)"
                )
        for name, domain in self.domains.items():
            if isinstance(domain, Sized) and domain.kind is not Integers:
                sizes = (self.axes[size] for size in domain.names)
                if any(isinstance(s, Box) and not s.steps and s.high == math.inf for s in sizes):
                    raise ClaimError(f"the size of {name} in {domain!r} needs an upper bound")
        yield self.axes

    def hosted(self, work: Callable[[], T]) -> T:
        return inside_a_test(work)

    def stages(self, inquiry: Inquiry) -> Iterable[Stage]:
        hunt = Hunt(inquiry)

        def unless_done(stage: Callable[[Hunt, Tally], Tally], _: Inquiry, so_far: Tally) -> Tally:
            return Tally() if so_far.is_exhaustive else stage(hunt, so_far)

        stages = enumerate_points, try_corners, draw_cases, _evolve_structures, climb_numbers
        return *(partial(unless_done, stage) for stage in stages), audit

    def scope(self, check: Check, tally: Tally) -> Scope:
        return super().scope(check, tally) if tally.is_exhaustive else Scope.SAMPLED

    def simplified(self, inquiry: Inquiry, found: Finding) -> Finding:
        if not found.case.points or is_interactive(found.case):
            return found
        is_hidden = inquiry.check.plan.evaluate(inquiry.check, found.case).holds

        def accept(points: Points) -> bool:
            nonlocal found
            case = self.case_at(points, found.case.seed)
            simpler = case and inquiry.refutation(case, audit=is_hidden)
            found = simpler or found
            return bool(simpler)

        shrink(self.space, self.points_of(found.case), accept, inquiry.shrinks)
        return found


def _evolve_structures(hunt: Hunt, so_far: Tally) -> Tally:
    inquiry, space, population = hunt.inquiry, hunt.space, hunt.population
    if not space.has_structures or (held := hunt.held(so_far)) is None:
        return Tally()

    def propose(try_: Try) -> None:
        probes = filter(None, (space.random(held, inquiry.rng) for _ in range(LABEL_PROBES)))
        if not so_far.counts["enumerated"]:
            alike = all(ignores_labels(hunt, try_, p, hunt.attempt(try_, p)) for p in probes)
            population.remember([], up_to_isomorphism=alike)
        is_slow = Evidence.STATISTICAL in so_far.evidence
        budget = inquiry.own_cases if is_slow else hunt.structures - so_far.cases
        for _ in range(1 + hunt.reserve * (not is_slow)):
            inquiry.meter.expect(budget)
            evolve(population, partial(hunt.attempt, try_), held, budget, inquiry.rng)
            if not population.is_near_miss():
                break

    tally = hunt.score("population", propose)
    attempts = min(inquiry.own_cases, tally.cases + tally.rejected + len(tally.holes))
    return replace(tally, weakness=weighed(so_far + tally, attempts).weakness)
