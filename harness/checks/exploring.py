"""Follows a check's plan, and turns its tally into a record."""

import dataclasses

from msgspec.structs import replace

from harness.checks import display, storage
from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Finding
from harness.checks.plans import stages
from harness.checks.plans.inquiry import Inquiry
from harness.checks.plans.tally import Tally
from harness.results import CheckResult, Counterexample, Verdict, grouped, weakest

MOST_RELATIONS_REPORTED = 24
MOST_HOLES_NAMED = 3
MOST_PROOF_LINES = 40


def explore(inquiry: Inquiry) -> Tally:
    """The examples, then the plan's stages. A violation is made as simple as the plan can."""
    plan = inquiry.check.plan
    tally = inquiry.run(stages.examples, *plan.stages(inquiry))
    if tally.violation is None:
        return tally
    inquiry.secure(tally.violation)
    return dataclasses.replace(tally, violation=plan.simplified(inquiry, tally.violation))


def summarized(result: CheckResult, check: Check, tally: Tally) -> CheckResult:
    verdict, message = _verdict(check, tally)
    reported, alone = _reported(tally), len(tally.tightest) == 1
    proof = dict.fromkeys(line for finding in reported for line in finding.judgement.proof)
    return replace(
        result,
        verdict=verdict,
        message=message,
        evidence=weakest(tally.evidence),
        scope=check.plan.scope(check, tally) if verdict is Verdict.PASS else None,
        cases=tally.cases,
        coverage=check.plan.coverage(tally),
        counterexample=tally.violation and counterexample_of(check, tally, tally.violation),
        tightest=[display.comparison(check, finding, alone=alone) for finding in reported],
        proof=list(proof)[:MOST_PROOF_LINES] if verdict is Verdict.PASS else [],
        notes=[*_near_ties(check, tally), *_holes(check, tally)],
    )


def counterexample_of(check: Check, tally: Tally, found: Finding) -> Counterexample:
    witness = {**(found.case.witness or {}), **found.judgement.witness}
    return Counterexample(
        comparison=display.comparison(check, found, alone=len(tally.tightest) == 1),
        values=storage.store(check, dataclasses.replace(found.case, witness=witness)),
    )


def _reported(tally: Tally) -> list[Finding]:
    """The tightest cases of the tightest relations. A stated tolerance is never left out."""
    ranked = sorted(tally.tightest.values(), key=lambda f: f.judgement.severity, reverse=True)
    tolerant = {f.relation.origin: f for f in reversed(ranked) if f.relation.atol}
    kept = {id(f) for f in (*ranked[:MOST_RELATIONS_REPORTED], *tolerant.values())}
    return [finding for finding in tally.tightest.values() if id(finding) in kept]


def _verdict(check: Check, tally: Tally) -> tuple[Verdict, str]:
    if found := tally.violation:
        how = found.judgement.confirmation
        return Verdict.FAIL, f"{found.relation.place}: violated" + f"; {how}" * bool(how)
    if tally.error:
        return Verdict.ERROR, tally.error.message + _at(check, tally.error.case)
    if not tally.cases and tally.holes:
        return Verdict.ERROR, f"nothing was compared, since in every case {tally.holes[0].hole}"
    if not tally.cases:
        return Verdict.WEAK, "nothing was compared"
    if tally.weakness:
        return Verdict.WEAK, tally.weakness
    if doubt := tally.doubt:
        shown = display.comparison(check, doubt, alone=len(tally.tightest) == 1)
        sides = f"{shown.label}: {shown.left} {shown.symbol} {shown.right}".removeprefix(": ")
        return Verdict.UNDECIDED, f"{sides}{_at(check, doubt.case)}\n{doubt.judgement.advice}"
    return Verdict.PASS, ""


def _at(check: Check, case: Case) -> str:
    described = display.describe_case(check, case)
    return f"\nat {described}" if described else ""


def _near_ties(check: Check, tally: Tally) -> list[str]:
    """Among structures the equality cases are mostly known, and the next closest is the news."""
    if tally.violation or not check.plan.space.has_structures:
        return []
    notes = []
    for key, ties in list(tally.ties.items())[:MOST_RELATIONS_REPORTED]:
        if (finding := tally.closest.get(key)) and finding.judgement.slack is not None:
            shown = display.comparison(check, finding, alone=len(tally.tightest) == 1)
            notes.append(
                f"{shown.label + ': ' if shown.label else ''}equality in {ties:,} of the cases; "
                f"the closest other has slack {finding.judgement.slack:.3g}: "
                f"{shown.left} {shown.symbol} {shown.right} "
                f"at {display.describe_case(check, finding.case)}"
            )
    return notes


def _holes(check: Check, tally: Tally) -> list[str]:
    notes = []
    for cause, attempts in grouped(tally.holes, lambda attempt: attempt.hole).items():
        places = list(dict.fromkeys(display.describe_case(check, a.case) for a in attempts))
        others = len(places) - MOST_HOLES_NAMED
        named = "; ".join(sorted(places, key=len)[:MOST_HOLES_NAMED])
        notes.append(f"skipped where {cause}: {named}" + f"; and {others} more" * (others > 0))
    return notes
