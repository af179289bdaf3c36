"""Runs a check and its mutants, and turns what was found into a verdict."""

import inspect
import random
import time
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import sympy.core.random
from hypothesis.errors import HypothesisWarning
from msgspec.structs import replace

from harness.checks import storage
from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding
from harness.checks.exploring import explore, summarized
from harness.checks.mutants import run_mutant
from harness.checks.plans.inquiry import DEFAULT_CASES, Inquiry
from harness.checks.plans.tally import Tally
from harness.checks.symbols.closed_forms import watching_sympy
from harness.checks.values import brief
from harness.mistakes import explain
from harness.results import CheckResult, MutantResult, Verdict


def outline(name: str, check: Check) -> CheckResult:
    """The record of a check that has not run, which is an error until a result replaces it."""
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


def run_check(
    claim_id: str,
    name: str,
    check: Check,
    seed: int,
    scale: float = 1,
    interim: Callable[[CheckResult], None] = lambda result: None,
    running: Callable[[str], None] | None = None,
) -> CheckResult:
    """`scale` multiplies the number of cases. The result depends on nothing but the arguments.

    `interim` receives what should stand if the process is lost from then on, and `running` each
    case before it runs.
    """
    started, result = time.perf_counter(), outline(name, check)
    seeds = np.random.SeedSequence([seed, zlib.crc32(ascii((claim_id, name)).encode())])
    cases = max(1, round((check.cases or DEFAULT_CASES) * scale))

    def inquire(into: Check) -> Inquiry:
        def announce(case: Case) -> None:
            if running:
                running(brief({**case.values, **(case.witness or {})}))

        def secure(found: Finding) -> None:
            if into is check and inquiry.repeats(found):
                tally = Tally()
                tally.record("before the accident", Attempt(found.case, [found]))
                interim(summarized(result, check, tally))

        rng = np.random.default_rng(seeds)
        inquiry = Inquiry(into, rng, cases, into is not check, announce, secure)
        return inquiry

    def work() -> CheckResult:
        try:
            check.validate()
            own = _own_result(result, inquire(check))
            if own.verdict in (Verdict.FAIL, Verdict.ERROR):
                return own
            mutants = []
            for mutant in check.mutants:
                lost = f"the check is {own.verdict}, but mutant {mutant.name!r} did not finish"
                interim(replace(own, verdict=Verdict.ERROR, message=lost))
                mutants.append(run_mutant(inquire(check.mutated(mutant)), mutant, check.examples))
            return _with_mutants(own, mutants)
        except Exception as error:
            return replace(result, message=explain(error, check.path, check.location))

    with _leaving_no_trace():
        sympy.core.random.seed(seed)  # it simplifies at random points
        finished = check.plan.hosted(work)
    return replace(finished, seconds=round(time.perf_counter() - started, 4))


def replay_case(name: str, check: Check, stored: Mapping[str, Any]) -> CheckResult:
    """The verdict on one stored case alone."""
    result = replace(outline(name, check), mutants=[])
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
        states = random.getstate(), np.random.get_state()
        try:
            yield
        finally:  # in a notebook, the generators that each case reseeds are the user's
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


def _with_mutants(result: CheckResult, mutants: list[MutantResult]) -> CheckResult:
    survivors = [f"mutant {m.name!r} survived: {m.message}" for m in mutants if not m.refuted]
    if not survivors:
        return replace(result, mutants=mutants)
    message = "\n".join([result.message, *survivors]).strip()
    return replace(result, mutants=mutants, verdict=Verdict.WEAK, message=message)
