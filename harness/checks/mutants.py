"""Puts a false variant through the same search as its check."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.checks.check import Check, Mutant
from harness.checks.search import given_case, search
from harness.checks.storage import counterexample_of
from harness.checks.trial import Trial
from harness.results import MutantResult


def run_mutant(
    original: Trial, mutant: Mutant, seeds: np.random.SeedSequence, cases: int
) -> MutantResult:
    """`original` is the finished trial of the check itself."""
    check = original.check
    trial = Trial(check.mutated(mutant), seeds, is_mutant=True)
    if not mutant.over and not mutant.values.keys() & check.domains.keys():
        trial.largest |= original.largest  # the same cases, and so rounding of the same size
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
        counterexample = counterexample_of(trial, found)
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
