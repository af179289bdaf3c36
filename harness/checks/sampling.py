"""Random cases from hypothesis, steered towards small slack, and hypothesis's shrinking."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture import providers

from harness.checks.check import Check
from harness.checks.domains import Domain
from harness.checks.evaluation import Case, Draws, Finding
from harness.checks.trial import Settled, Trial

ATTEMPTS_PER_CASE = 5
MOST_TARGETS = 4

# No deadline: a first import is slow. No derandomizing: CI would ignore the seed.
_SETTINGS = hypothesis.settings(
    hypothesis.settings.get_profile("default"),
    deadline=None,
    database=None,
    derandomize=False,
    phases=[Phase.generate, Phase.target, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

T = TypeVar("T")


class _Enough(BaseException):
    pass


class _Refuted(Exception):
    pass


class Sampler:
    """One seeded stream of cases, which can be walked again to shrink a counterexample in it."""

    def __init__(self, trial: Trial, cases: int) -> None:
        self.trial, self.cases = trial, cases
        self.seed = int(trial.rng.integers(2**63))
        self.attempts = 0
        self.history: dict[int, Case] = {}  # by attempt

    def explore(self) -> None:
        def visit(case: Case) -> list[Finding]:
            case = self.history[self.attempts] = replace(case, seed=self.trial.new_seed())
            return self.trial.attempt(case)

        self._walk(visit, ATTEMPTS_PER_CASE * self.cases)

    def shrink(self, found: Finding, evaluations: int) -> Finding:
        """Walk to the counterexample again, and this time let hypothesis see it."""
        position = next((i for i, case in self.history.items() if case is found.case), None)
        if position is None:
            return found
        rehearsal = Trial(self.trial.check, np.random.SeedSequence(0), is_mutant=True)
        rehearsal.patience = position + 1

        def visit(case: Case) -> list[Finding]:
            nonlocal found
            if self.attempts < position:
                earlier = self.history.get(self.attempts, case)
                return rehearsal.attempt(replace(case, seed=earlier.seed))
            if smaller := self.trial.refutation(replace(case, seed=found.case.seed)):
                found, self.trial.repeated = smaller, True
                raise _Refuted
            return []

        with suppress(_Refuted, Flaky, Settled):
            self._walk(visit, position + evaluations)
        return found

    def _walk(self, visit: Callable[[Case], list[Finding]], most_attempts: int) -> None:
        self.attempts = 0

        @hypothesis.seed(self.seed)
        @hypothesis.settings(_SETTINGS, max_examples=self.cases)
        @hypothesis.given(st.data())
        def walk(data: st.DataObject) -> None:
            self.attempts += 1  # before drawing, which a filter can abandon
            case = _draw(self.trial.check, data)
            if self.attempts > most_attempts:
                raise _Enough
            findings = visit(case)
            hypothesis.assume(findings)
            _steer(findings)

        with _without_local_constants(), suppress(_Enough, Unsatisfiable):
            walk()


def inside_a_test(work: Callable[[], T]) -> T:
    """Call `work` once, where hypothesis allows `note` and `event` in the optimizer's cases too."""
    results = []

    @hypothesis.settings(_SETTINGS, max_examples=1, phases=[Phase.generate])
    @hypothesis.given(st.none())
    def once(_: None) -> None:
        results.append(work())

    once()
    return results[0]


def _draw(check: Check, data: st.DataObject) -> Case:
    values: dict[str, Any] = {}
    points: dict[str, Any] = {}
    for name, strategy in check.domains.items():
        if isinstance(strategy, Domain):
            points[name] = data.draw(strategy.points)
            values[name] = strategy.build(points[name])
        else:
            value = data.draw(strategy)
            values[name] = Draws([], value) if isinstance(value, st.DataObject) else value
    if check.takes_rng:
        data.draw(st.integers())  # equal arguments are still a new case, with a new `rng`
    return Case(values, points=points)


def _steer(findings: list[Finding]) -> None:
    slacks: dict[object, float] = {}
    for finding in findings:
        judgement = finding.judgement
        if judgement.slack is not None and judgement.size and finding.relation.symbol != "=":
            slacks[finding.key] = min(judgement.slack, slacks.get(finding.key, judgement.slack))
    for position, slack in enumerate(list(slacks.values())[:MOST_TARGETS]):
        hypothesis.target(-slack, label=f"slack {position}")


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis mixes in constants from whichever modules happen to be imported.

    One seed would then give other cases in another shard. It has no setting to turn that off.
    """
    collect, none = providers._get_local_constants, providers.Constants()
    providers._get_local_constants = lambda: none
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        yield
    finally:
        providers._get_local_constants = collect
        providers.CONSTANTS_CACHE.cache.clear()
