"""Judges what a check gives on one case, taking its values as they stand."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from flint import ctx

from harness.checks.calling import Case, call
from harness.checks.check import Check
from harness.checks.judging import Judgement, Status, judge
from harness.checks.judging.dispatch import Decide
from harness.checks.relations import Relation
from harness.checks.symbols.closed_forms import worked_out
from harness.checks.symbols.deciding import Unmet, decide_sides, trust_in
from harness.formulas.balls import PRECISIONS
from harness.mistakes import ClaimError, explain


@dataclass(frozen=True, slots=True)
class Finding:
    case: Case
    relation: Relation
    judgement: Judgement
    has_repeated: bool = False  # hypothesis met the violation again

    @property
    def key(self) -> object:
        """The same for one relation in every case."""
        return self.relation.label or self.relation.origin


@dataclass(frozen=True, slots=True)
class Attempt:
    """What came of one case. With nothing in it, a precondition rejected the case."""

    case: Case
    findings: list[Finding]
    error: BaseException | None = None
    message: str = ""  # of the error, with the author's file and line
    hole: str = ""  # why a part of the case was skipped

    def having(self, status: Status) -> Finding | None:
        return next((f for f in self.findings if f.judgement.status is status), None)

    @property
    def holds(self) -> bool:
        return not self.error and all(f.judgement.status is Status.HOLDS for f in self.findings)


def evaluate(check: Check, case: Case, arguments: Mapping[str, Any] | None = None) -> Attempt:
    """Balls that do not settle a relation are computed again with more precision."""
    saved = ctx.prec
    try:
        for ctx.prec in PRECISIONS:
            attempt = judged_call(check, case, check.function, check.arguments(case, arguments))
            if not any(finding.judgement.wants_precision for finding in attempt.findings):
                break
            with ctx.workprec(PRECISIONS[-1]):  # balls that a domain's `map` makes gain too
                domains = check.plan.domains_at(case.values)
                rebuilt = {name: domains[name].build(p) for name, p in case.points.items()}
            case = replace(case, values={**case.values, **rebuilt})
    finally:
        ctx.prec = saved
    return attempt


def judged_call(
    check: Check,
    case: Case,
    function: Callable[..., Any],
    arguments: Mapping[str, Any],
    prepare: Callable[[Relation], Relation] = lambda relation: relation,
) -> Attempt:
    """`function` is the check's own, or a copy of it in another arithmetic."""
    findings: list[Finding] = []
    decide = partial(decide_sides, ranges=check.plan.ranges, at=case.witness, seed=case.seed)
    place = check.location
    closed_forms: list[tuple[Any, Any]] = []

    def receive(relation: Relation) -> None:
        nonlocal place
        place = relation.place
        worked_out.set(None)  # what judging works out is not the check's
        with suppress(Unmet):
            findings.append(Finding(case, relation, judge(prepare(relation), decide)))
        place = check.location
        worked_out.set(closed_forms)

    token = worked_out.set(closed_forms)
    ended = call(function, arguments, case.seed, receive)
    worked_out.reset(token)
    if closed_forms and findings:
        findings = _resting_on(closed_forms, findings, decide)
    error, attempt = ended.error, Attempt(case, findings)
    if ended.is_rejected:  # a precondition covers only what comes after it
        return Attempt(case, []) if attempt.holds else attempt
    if not (error or ended.relations) and check.has_return:
        cause = "the check returned before its first relation: write a precondition as assume(...)"
        error = ClaimError(cause)
    return Attempt(case, findings, error, explain(error, check.path, place)) if error else attempt


def _resting_on(
    closed_forms: list[tuple[Any, Any]], findings: list[Finding], decide: Decide
) -> list[Finding]:
    """What a check makes of sympy's closed forms is worth no more than they are."""
    changes = trust_in(closed_forms, findings[0].relation, decide)
    return [replace(f, judgement=replace(f.judgement, **changes)) for f in findings]
