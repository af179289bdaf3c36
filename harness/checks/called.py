"""A check that is a function: its record, from its plan and its mutants."""

import gc
import inspect
import random
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import sympy.core.random
from hypothesis.errors import HypothesisWarning
from msgspec.structs import replace

from harness.checks import storage, verdicts
from harness.checks.calling import Case
from harness.checks.check import Check, Mutant
from harness.checks.evaluation import Attempt, Finding
from harness.checks.exploring import explore, summarized
from harness.checks.meter import Meter
from harness.checks.mutants import run_mutant
from harness.checks.plans.inquiry import DEFAULT_CASES, Inquiry
from harness.checks.plans.tally import Tally
from harness.checks.strands import strands_for
from harness.checks.symbols.closed_forms import watching_sympy
from harness.checks.values import brief
from harness.results import CheckResult, MutantResult, Verdict

# Between two collections. At Python's 700, a quick check spends a twentieth of its time on them.
YOUNG_OBJECTS = 20_000


@verdicts.outline.register
def _outline(check: Check, name: str) -> CheckResult:
    return CheckResult(
        name=name,
        verdict=Verdict.ERROR,
        kind=check.plan.kind,
        description=inspect.getdoc(check.function) or "",
        location=check.location,
        mutants=[
            MutantResult(name=m.name, refuted=False, message="not run") for m in check.mutants
        ],
    )


def _cases(check: Check, scale: float) -> int:
    return max(1, round((check.cases or DEFAULT_CASES) * scale))


@verdicts.count_strands.register
def _count_strands(check: Check, scale: float) -> int:
    return strands_for(_cases(check, scale)) if check.plan.can_be_shared else 1


@verdicts.carry_out.register
def _carry_out(check: Check, run: verdicts.Run) -> CheckResult:
    cases = _cases(check, run.scale)

    def announce(case: Case) -> None:
        if run.running:
            run.running(brief(case.glimpse()))

    def secure(found: Finding) -> None:
        if inquiry.repeats(found):
            tally = Tally()
            tally.record("tried", Attempt(found.case, [found]))
            run.interim(summarized(run.outline, check, tally))

    def mutant_result(mutant: Mutant) -> MutantResult:
        rng, meter = np.random.default_rng(run.seeds), Meter(run.progress, mutant.name)
        variant = Inquiry(check.mutated(mutant), rng, cases, True, announce, meter=meter)
        return run_mutant(variant, mutant, check.examples)

    def work() -> CheckResult:
        check.validate()
        if run.strand:
            return _own_result(run.outline, inquiry)
        mutants = [(mutant.name, partial(mutant_result, mutant)) for mutant in check.mutants]
        return verdicts.with_mutants(_own_result(run.outline, inquiry), mutants, run)

    inquiry = Inquiry(
        check,
        np.random.default_rng(run.seeds),
        cases,
        announce=announce,
        secure=secure,
        meter=Meter(run.progress),
        strand=run.strand,
        strands=_count_strands(check, run.scale),
    )
    with _leaving_no_trace():
        sympy.core.random.seed(0)  # it simplifies at random points
        return check.plan.hosted(work)


@verdicts.replayed.register
def _replayed(check: Check, result: CheckResult, stored: Mapping[str, Any]) -> CheckResult:
    try:
        case = storage.restore(check, stored)
        if problems := check.plan.outside({**case.values, **(case.witness or {})}):
            return replace(result, verdict=Verdict.WEAK, message=f"not tried: {problems[0]}")
    except Exception as error:
        return replace(result, message=f"the stored case cannot be read: {error!r:.200}")

    def work() -> Tally:
        inquiry = Inquiry(check, np.random.default_rng(0))
        return inquiry.run(lambda *_: inquiry.score_each("examples", [case]), audit_again)

    def audit_again(inquiry: Inquiry, _: Tally) -> Tally:
        return Tally(violation=inquiry.refutation(case))

    with _leaving_no_trace():
        return replace(summarized(result, check, check.plan.hosted(work)), scope=None)


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    # Hypothesis objects to `assume` in a listed case, and NumPy to values judged anyway.
    with warnings.catch_warnings(), watching_sympy():
        warnings.simplefilter("ignore", HypothesisWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        states, thresholds = (random.getstate(), np.random.get_state()), gc.get_threshold()
        gc.set_threshold(max(thresholds[0], YOUNG_OBJECTS))
        try:
            yield
        finally:  # in a notebook, the generators that each case reseeds are the user's
            gc.set_threshold(*thresholds)
            random.setstate(states[0])
            np.random.set_state(states[1])


def _own_result(result: CheckResult, inquiry: Inquiry) -> CheckResult:
    tally = explore(inquiry)
    result, found = summarized(result, inquiry.check, tally), tally.violation
    if not found or not result.counterexample:
        return result
    # What cannot be stored, such as st.randoms(), may be alive only inside hypothesis.
    if (found.has_repeated and result.counterexample.values is None) or inquiry.repeats(found):
        return result
    message = (
        "a violation did not repeat when its case was evaluated again: "
        "take randomness from a parameter named `rng`, and keep no state between calls"
    )
    return replace(result, verdict=Verdict.ERROR, message=message, counterexample=None)
