"""Runs a check and its mutants, and turns what was found into a verdict."""

import inspect
import time
import warnings
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from hypothesis.errors import HypothesisWarning
from msgspec.structs import replace

from harness.checks import display, storage
from harness.checks.check import Check, Mutant
from harness.checks.evaluation import Finding
from harness.checks.mistakes import explain
from harness.checks.sampling import inside_a_test
from harness.checks.search import DEFAULT_CASES, given_case, search, try_cases
from harness.checks.trial import Settled, Trial
from harness.results import CheckResult, Counterexample, MutantResult, Verdict, weakest

MOST_RELATIONS_REPORTED = 24
_ROUNDING_ADVICE = "the violation is small enough to be rounding: state `atol`, or use Arb balls"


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


def run_check(claim_id: str, name: str, check: Check, seed: int, scale: float = 1) -> CheckResult:
    """`scale` multiplies the number of cases. The result depends on nothing but the arguments."""
    started, result = time.perf_counter(), outline(name, check)
    seeds = np.random.SeedSequence([seed, zlib.crc32(f"{claim_id}:{name}".encode())])
    cases = max(1, round((check.cases or DEFAULT_CASES) * scale))

    def work() -> CheckResult:
        try:
            check.validate()
            own = _with_outcome(result, Trial(check, seeds, is_mutant=False), cases)
            broken = own.verdict in (Verdict.FAIL, Verdict.ERROR)
            return own if broken else _with_mutants(own, check, seeds, cases)
        except Exception as error:
            return replace(result, message=explain(error, check.path, check.location))

    with _quietly():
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

    with _quietly():
        inside_a_test(work)
    return _summarized(result, trial, trial.counterexample())


@contextmanager
def _quietly() -> Iterator[None]:
    # Hypothesis objects to `assume` in a listed case, and NumPy to values judged anyway.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", HypothesisWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def _with_outcome(result: CheckResult, trial: Trial, cases: int) -> CheckResult:
    found = search(trial, trial.check.examples, cases)
    result = _summarized(result, trial, found)
    if found and not trial.refutation(found.case):
        message = (
            "a violation did not repeat when its case was evaluated again: "
            "take randomness from a parameter named `rng`, and keep no state between calls"
        )
        return replace(result, verdict=Verdict.ERROR, message=message, counterexample=None)
    return result


def _summarized(result: CheckResult, trial: Trial, found: Finding | None) -> CheckResult:
    check, alone = trial.check, len(trial.tightest) == 1
    tightest = list(trial.tightest.values())
    if len(tightest) > MOST_RELATIONS_REPORTED:
        # A stated tolerance is never left out.
        ranked = sorted(tightest, key=lambda f: f.judgement.severity, reverse=True)
        tolerant = {(f.relation.origin): f for f in reversed(ranked) if f.relation.atol}
        kept = {id(f) for f in (*ranked[:MOST_RELATIONS_REPORTED], *tolerant.values())}
        tightest = [f for f in tightest if id(f) in kept]
    verdict, message = _verdict(trial, found)
    return replace(
        result,
        verdict=verdict,
        message=message,
        evidence=weakest(trial.evidence),
        cases=trial.completed.total(),
        coverage=display.coverage(check, trial.completed),
        counterexample=found and _counterexample(trial, found),
        tightest=[display.comparison(check, finding, alone=alone) for finding in tightest],
    )


def _verdict(trial: Trial, found: Finding | None) -> tuple[Verdict, str]:
    if found:
        return Verdict.FAIL, f"{found.relation.origin[0]}:{found.relation.origin[1]}: violated"
    if trial.error:
        message, case = trial.error
        return Verdict.ERROR, message + _at(display.show_case(trial.check, case))
    if not trial.completed.total():
        return Verdict.WEAK, "nothing was compared"
    if trial.weakness:
        return Verdict.WEAK, trial.weakness
    if doubt := trial.doubt():
        shown = display.comparison(trial.check, doubt, alone=len(trial.tightest) == 1)
        advice = _ROUNDING_ADVICE if doubt.judgement.may_be_rounding else doubt.judgement.advice
        sides = f"{shown.label}: {shown.left} {shown.symbol} {shown.right}".removeprefix(": ")
        return Verdict.UNDECIDED, f"{sides}{_at(shown.case)}\n{advice}"
    return Verdict.PASS, ""


def _at(case: Mapping[str, str]) -> str:
    return "\nat " + ", ".join(f"{name} = {value}" for name, value in case.items()) if case else ""


def _counterexample(trial: Trial, found: Finding) -> Counterexample:
    shown = display.comparison(trial.check, found, alone=len(trial.tightest) == 1)
    return Counterexample(comparison=shown, values=storage.store(trial.check, found))


def _with_mutants(
    result: CheckResult, check: Check, seeds: np.random.SeedSequence, cases: int
) -> CheckResult:
    mutants = [_run_mutant(check, mutant, seeds, cases) for mutant in check.mutants]
    survivors = [f"mutant {m.name!r} survived: {m.message}" for m in mutants if not m.refuted]
    if not survivors:
        return replace(result, mutants=mutants)
    message = "\n".join([result.message, *survivors]).strip()
    return replace(result, mutants=mutants, verdict=Verdict.WEAK, message=message)


def _run_mutant(
    check: Check, mutant: Mutant, seeds: np.random.SeedSequence, cases: int
) -> MutantResult:
    variant = check.mutated(mutant)
    trial = Trial(variant, seeds, is_mutant=True)
    found = search(trial, [], cases)
    unaided = found is not None
    if mutant.at is not None:
        known = trial.refutation(given_case(trial, mutant.at))
        if known is None:
            message = "`at` does not refute it" + _failure_of(trial)
            return MutantResult(name=mutant.name, refuted=False, message=message)
        found = found or known
    for example in check.examples:
        if not found and _fits(example, check, mutant):
            found = trial.refutation(given_case(trial, example))
    if found and trial.refutation(found.case):
        counterexample = _counterexample(trial, found)
        return MutantResult(
            name=mutant.name, refuted=True, unaided=unaided, counterexample=counterexample
        )
    message = f"no violation in {trial.completed.total()} cases" + _failure_of(trial)
    return MutantResult(name=mutant.name, refuted=False, message=message)


def _fits(example: Mapping[str, Any], check: Check, mutant: Mutant) -> bool:
    """Whether an example of the check is known to lie in the mutant's domain."""
    variant = check.mutated(mutant)
    plain = {name for name, domain in variant.bounded.items() if not domain.steps}
    return mutant.over.keys() <= plain & example.keys() and not variant.outside(example)


def _failure_of(trial: Trial) -> str:
    return f" (an exception refutes nothing: {trial.error[0]})" if trial.error else ""
