"""Random cases from hypothesis, which also shrinks the arguments that belong to no domain."""

import math
from dataclasses import replace
from typing import Any

import hypothesis
from hypothesis import strategies as st

from harness.checks.calling import Case, Draws
from harness.checks.check import Check
from harness.checks.evaluation import Finding
from harness.checks.plans.hunting import Hunt
from harness.checks.plans.inquiry import Inquiry, Try
from harness.checks.plans.stages import weighed
from harness.checks.plans.tally import Tally
from harness.domains.protocol import Domain, Empty
from harness.domains.sized import Sized
from harness.search.sampling import ATTEMPTS_PER_CASE, Found, walk


def draw_cases(hunt: Hunt, so_far: Tally) -> Tally:
    inquiry = hunt.inquiry
    has_strategies = len(hunt.space.domains) < len(inquiry.check.plan.axes)
    if hunt.space.has_structures and not has_strategies:
        return Tally()  # the population draws its own, many times faster
    cases, seed = max(1, inquiry.own_cases - so_far.counts["random"]), inquiry.new_seed()
    seeds: list[int] = []  # of the cases, in the order of the walk
    attempts = 0

    def propose(attempt: Try) -> None:
        def visit(data: st.DataObject) -> list[float] | None:
            case = _draw(inquiry.check, data, inquiry.new_seed())
            seeds.append(case.seed)
            return _margins(attempt(case))

        nonlocal attempts
        attempts = walk(visit, seed, cases, ATTEMPTS_PER_CASE * cases)

    inquiry.meter.expect(cases)
    tally = hunt.score("random", propose)
    if tally.violation and has_strategies and not inquiry.is_mutant:
        return replace(tally, violation=_shrunk(inquiry, tally.violation, seeds, seed, cases))
    # Fewer attempts than allowed mean that the budget was met or the domain is exhausted.
    return weighed(tally, attempts)


def _shrunk(inquiry: Inquiry, found: Finding, seeds: list[int], seed: int, cases: int) -> Finding:
    """Walk to the counterexample again, and this time let hypothesis see it."""
    inquiry.secure(found)
    earlier = seeds[-2::-1]

    def visit(data: st.DataObject) -> list[float] | None:
        nonlocal found
        is_rehearsal = bool(earlier)
        case = _draw(inquiry.check, data, found.case.seed)
        if is_rehearsal:
            return _margins(inquiry.attempt(replace(case, seed=earlier.pop())).findings)
        if smaller := inquiry.refutation(case, audit=False):
            found = replace(smaller, has_repeated=True)
            raise Found
        return None

    walk(visit, seed, cases, ATTEMPTS_PER_CASE * cases + inquiry.shrinks)
    return found


def _draw(check: Check, data: st.DataObject, seed: int) -> Case:
    axes = check.plan.axes
    values: dict[str, Any] = dict.fromkeys(axes)
    points: dict[str, Any] = {}
    for name in sorted(axes, key=lambda name: isinstance(axes[name], Sized)):
        if isinstance(domain := axes[name], Domain):
            try:
                domain = domain.at(values) if isinstance(domain, Sized) else domain
            except Empty:
                hypothesis.reject()
            points[name] = data.draw(domain.points)
            values[name] = domain.build(points[name])
        else:
            value = data.draw(axes[name])
            values[name] = Draws([], value) if isinstance(value, st.DataObject) else value
    if check.takes_rng:
        data.draw(st.integers())  # equal arguments are still a new case, with a new `rng`
    return Case(values, seed, points)


def _margins(findings: list[Finding]) -> list[float] | None:
    """The least of each inequality, or None if nothing was compared."""
    margins: dict[object, float] = {}
    for finding in findings:
        judgement = finding.judgement
        if judgement.margin is not None and judgement.size and finding.relation.symbol != "=":
            margins[finding.key] = min(judgement.margin, margins.get(finding.key, math.inf))
    return list(margins.values()) if findings else None
