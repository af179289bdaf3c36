"""Stages that several plans share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from harness.checks.calling import Case
from harness.checks.evaluation import Attempt
from harness.checks.judging import Status
from harness.checks.plans.inquiry import Inquiry
from harness.checks.plans.tally import Tally
from harness.checks.rounding.settling import audited
from harness.results import Evidence
from harness.search.shrinking import roundings

LEAST_SHARE = 0.1  # of cases that must meet the preconditions
AUDITED_RELATIONS = 4
AUDITED_ROUNDINGS = 3
# A second run may take this many steps, and this many more for each case of the first.
AUDIT_STEPS, AUDIT_STEPS_PER_CASE = 200, 2
BLIND_STEPS = 20_000


def examples(inquiry: Inquiry, _: Tally) -> Tally:
    check = inquiry.check
    given = () if inquiry.strand else check.examples
    cases = (check.plan.given(example, inquiry.new_seed()) for example in given)
    return inquiry.score_each("examples", cases)


def weighed(tally: Tally, attempts: int) -> Tally:
    if tally.cases >= LEAST_SHARE * attempts:
        return tally
    cause = "met the preconditions: build valid cases directly instead of rejecting invalid ones"
    if len(tally.holes) > tally.rejected:
        cause = f"could be compared; at the others {tally.holes[0].hole}: narrow the domain"
    return replace(tally, weakness=f"only {tally.cases} of {attempts} cases {cause}")


def audit(inquiry: Inquiry, so_far: Tally) -> Tally:
    """Floats can also hide a violation, so the likeliest cases are run again on balls."""
    tally = Tally()
    for case, steps in _suspects(inquiry, so_far):
        inquiry.announce(case)
        attempt = audited(inquiry.check, Attempt(case, []), steps)
        if attempt is None:  # balls cannot follow this check
            break
        if found := attempt.having(Status.VIOLATED):
            tally.record("audit", Attempt(case, [found]))
            break
    return replace(tally, counts=Counter(), blind=[])


def _suspects(inquiry: Inquiry, so_far: Tally) -> Iterator[tuple[Case, int]]:
    plan, steps = inquiry.check.plan, AUDIT_STEPS + AUDIT_STEPS_PER_CASE * so_far.cases
    # A list is covered whole, while search meets the same few zeros again and again.
    blind = so_far.blind if plan.grid else so_far.blind[:: 1 + len(so_far.blind) // 6]
    yield from ((case, BLIND_STEPS) for case in blind)
    floats = [f for f in so_far.tightest.values() if f.judgement.evidence is Evidence.NUMERIC]
    floats.sort(key=lambda finding: finding.judgement.severity, reverse=True)
    for case in {id(f.case): f.case for f in floats[:AUDITED_RELATIONS]}.values():
        yield case, steps
        simple = roundings(plan.domains_at(case.values), case.points)
        simple = islice(simple, AUDITED_ROUNDINGS * bool(case.points))
        yield from ((near, steps) for points in simple if (near := plan.moved(case, points)))
