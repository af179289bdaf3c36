"""Runs a check and its mutants, and turns what was found into a verdict."""

import inspect
import random
import time
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import sympy.core.random
from hypothesis.errors import HypothesisWarning
from msgspec.structs import replace

from harness.checks import display, storage
from harness.checks.check import Check
from harness.checks.evaluation import Case, Finding
from harness.checks.judging.floats import MAY_BE_ROUNDING, ROUNDING, is_beyond_doubt
from harness.checks.judging.witnesses import simple_points
from harness.checks.mistakes import explain
from harness.checks.mutants import run_mutant
from harness.checks.sampling import inside_a_test
from harness.checks.search import DEFAULT_CASES, search, try_cases
from harness.checks.storage import counterexample_of
from harness.checks.trial import Settled, Trial
from harness.results import CheckResult, MutantResult, Verdict, weakest

MOST_RELATIONS_REPORTED = 24


def outline(name: str, check: Check) -> CheckResult:
    """The record of a check that has not run, which is an error until a result replaces it."""
    return CheckResult(
        name=name,
        verdict=Verdict.ERROR,
        kind=check.kind or "check",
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
) -> CheckResult:
    """`scale` multiplies the number of cases. The result depends on nothing but the arguments.

    `interim` receives what should stand if the process is lost from then on.
    """
    started, result = time.perf_counter(), outline(name, check)
    seeds = np.random.SeedSequence([seed, zlib.crc32(ascii((claim_id, name)).encode())])
    cases = max(1, round((check.cases or DEFAULT_CASES) * scale))
    trial = Trial(check, seeds, is_mutant=False)

    def secure(found: Finding) -> None:
        if is_beyond_doubt(found.judgement):
            trial.on_violation = lambda finding: None
            if storage.store(check, found) is not None and trial.refutation(found.case):
                interim(_summarized(result, trial, found))

    def work() -> CheckResult:
        try:
            check.validate()
            own = _with_outcome(result, trial, cases)
            if own.verdict in (Verdict.FAIL, Verdict.ERROR):
                return own
            mutants = []
            for mutant in check.mutants:
                unfinished = (
                    f"the check is {own.verdict}, but mutant {mutant.name!r} did not finish"
                )
                interim(replace(own, verdict=Verdict.ERROR, message=unfinished))
                mutants.append(run_mutant(trial, mutant, seeds, cases))
            return _with_mutants(own, mutants)
        except Exception as error:
            return replace(result, message=explain(error, check.path, check.location))

    trial.on_violation = secure
    with _leaving_no_trace():
        sympy.core.random.seed(seed)  # it simplifies at random points
        finished = inside_a_test(work) if check.kind == "for_all" else work()
    return replace(finished, seconds=round(time.perf_counter() - started, 4))


def replay_case(name: str, check: Check, stored: Mapping[str, Any]) -> CheckResult:
    """The verdict on one stored case alone."""
    trial = Trial(check, np.random.SeedSequence(0), is_mutant=False)
    result = replace(outline(name, check), mutants=[])
    try:
        case = storage.restore(check, stored)
        if problems := check.outside(case.witness or case.values):
            return replace(result, verdict=Verdict.WEAK, message=f"not tried: {problems[0]}")
    except Exception as error:
        return replace(result, message=f"the stored case cannot be read: {error!r}")

    def work() -> None:
        with suppress(Settled):
            try_cases(trial, "examples", [case])

    with _leaving_no_trace():
        inside_a_test(work)
    return _summarized(result, trial, trial.counterexample())


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    # Hypothesis objects to `assume` in a listed case, and NumPy to values judged anyway.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", HypothesisWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        states = random.getstate(), np.random.get_state()
        try:
            yield
        finally:  # in a notebook, the generators that each case reseeds are the user's
            random.setstate(states[0])
            np.random.set_state(states[1])


def _with_outcome(result: CheckResult, trial: Trial, cases: int) -> CheckResult:
    found = search(trial, trial.check.examples, cases)
    result = _summarized(result, trial, found)
    if result.verdict is Verdict.PASS and (doubt := _concrete_doubt(trial)):
        return replace(result, verdict=Verdict.UNDECIDED, message=doubt)
    # What cannot be stored, such as st.randoms(), may be alive only inside hypothesis.
    if found and trial.repeated and storage.store(trial.check, found) is None:
        return result
    if found and not trial.refutation(found.case):
        message = (
            "a violation did not repeat when its case was evaluated again: "
            "take randomness from a parameter named `rng`, and keep no state between calls"
        )
        return replace(result, verdict=Verdict.ERROR, message=message, counterexample=None)
    return result


def _concrete_doubt(trial: Trial) -> str:
    """Python's == and sympy's gcd look at a symbol's form, and silently not at its values."""
    check = trial.check
    if not check.symbols or not check.words & {"==", "!=", "gcd", "lcm"}:
        return ""
    for point in simple_points({check.symbols[n]: d for n, d in check.bounded.items()}, 8):
        case = Case({str(symbol): value for symbol, value in point.items()})
        if trial.refutation(case):
            where = _at(display.show_case(check, case))
            return (
                f"it holds for symbols, but not when called with numbers{where}\n"
                "`==` and gcd do not see a symbol's values: use sympy.Piecewise, or for_all"
            )
    return ""


def _summarized(result: CheckResult, trial: Trial, found: Finding | None) -> CheckResult:
    check, alone = trial.check, len(trial.tightest) == 1
    tightest = list(trial.tightest.values())
    if len(tightest) > MOST_RELATIONS_REPORTED:
        # A stated tolerance is never left out.
        ranked = sorted(tightest, key=lambda f: f.judgement.severity, reverse=True)
        tolerant = {f.relation.origin: f for f in reversed(ranked) if f.relation.atol}
        kept = {id(f) for f in (*ranked[:MOST_RELATIONS_REPORTED], *tolerant.values())}
        tightest = [f for f in tightest if id(f) in kept]
    verdict, message = _verdict(trial, found)
    return replace(
        result,
        verdict=verdict,
        message=message,
        evidence=weakest(trial.evidence),
        cases=trial.completed.total(),
        coverage=display.coverage(trial),
        counterexample=found and counterexample_of(trial, found),
        tightest=[display.comparison(check, finding, alone=alone) for finding in tightest],
    )


def _verdict(trial: Trial, found: Finding | None) -> tuple[Verdict, str]:
    if found:
        (path, line, _), judgement = found.relation.origin, found.judgement
        tiny = judgement.may_be_rounding and 0 < -judgement.gap < ROUNDING / 1000
        hint = "; if these are the rounding errors of larger terms, state `atol`" if tiny else ""
        return Verdict.FAIL, f"{path}:{line}: violated{hint}"
    if trial.error:
        message, case = trial.error
        return Verdict.ERROR, message + _at(display.show_case(trial.check, case))
    if not trial.completed.total():
        return Verdict.WEAK, "nothing was compared"
    if trial.weakness:
        return Verdict.WEAK, trial.weakness
    if doubt := trial.doubt():
        shown = display.comparison(trial.check, doubt, alone=len(trial.tightest) == 1)
        advice = MAY_BE_ROUNDING if doubt.judgement.may_be_rounding else doubt.judgement.advice
        sides = f"{shown.label}: {shown.left} {shown.symbol} {shown.right}".removeprefix(": ")
        return Verdict.UNDECIDED, f"{sides}{_at(shown.case)}\n{advice}"
    return Verdict.PASS, ""


def _at(case: Mapping[str, str]) -> str:
    return "\nat " + ", ".join(f"{name} = {value}" for name, value in case.items()) if case else ""


def _with_mutants(result: CheckResult, mutants: list[MutantResult]) -> CheckResult:
    survivors = [f"mutant {m.name!r} survived: {m.message}" for m in mutants if not m.refuted]
    if not survivors:
        return replace(result, mutants=mutants)
    message = "\n".join([result.message, *survivors]).strip()
    return replace(result, mutants=mutants, verdict=Verdict.WEAK, message=message)
