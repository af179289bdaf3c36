"""The order in which cases are tried: examples, then hypothesis, then the optimizer."""

import itertools
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from harness.checks.box import Box
from harness.checks.check import Check
from harness.checks.climbing import attempt_at, climb
from harness.checks.domains import Integers, exactly
from harness.checks.evaluation import Case, Finding
from harness.checks.sampling import ATTEMPTS_PER_CASE, Sampler
from harness.checks.shrinking import simplify
from harness.checks.trial import Settled, Trial
from harness.results import Evidence

DEFAULT_CASES = 100
EVALUATIONS_PER_COORDINATE = 4
MOST_COORDINATES = 30
# A mutant is expected to fall, so it need not see the whole domain before a violation counts.
MUTANT_PATIENCE = 8


def given_case(trial: Trial, values: Mapping[str, Any]) -> Case:
    """The case for an example or for a mutant's `at`."""
    check = trial.check
    if check.kind == "check":
        witness = {name: exactly(values[name]) for name in check.symbols}
        return Case(
            {n: v for n, v in values.items() if n not in witness}, trial.new_seed(), {}, witness
        )
    # The same types as search would give, so that example(t=1) is a float case.
    plain = {name: domain for name, domain in check.bounded.items() if not domain.steps}
    points = {name: domain.given(values[name]) for name, domain in plain.items()}
    complete = len(points) == len(check.bounded)
    return Case({**values, **points}, trial.new_seed(), points if complete else {})


def try_cases(trial: Trial, stage: str, cases: Iterable[Case]) -> None:
    trial.stage = stage
    for case in cases:
        trial.attempt(case)


def search(trial: Trial, examples: Iterable[Mapping[str, Any]], cases: int) -> Finding | None:
    """Run the whole search, and give the simplest counterexample found."""
    check, sampler = trial.check, None
    listed = _every_case(trial, cases)
    planned = cases if listed is None else len(listed)
    # A list has no landmarks, so its scale is known early only if it is inherited from the check.
    hasty = trial.is_mutant and (listed is None or bool(trial.largest))
    trial.patience = min(planned, MUTANT_PATIENCE) if hasty else planned
    with suppress(Settled):
        try_cases(trial, "examples", (given_case(trial, example) for example in examples))
        trial.patience += trial.completed.total()
        if listed is None:
            _try_landmarks(trial, cases)
            sampler = Sampler(trial, max(1, cases - trial.completed["random"]))
            _sample(trial, sampler)
            trial.patience = 0
            if trial.counterexample() is None and check.bounded:
                _optimize(trial, cases)
        else:
            try_cases(trial, "enumerated" if check.kind == "for_all" else "listed", listed)
            _weigh(trial, trial.completed[trial.stage], len(listed))
    found = trial.counterexample()
    if found is None:
        return None
    if trial.is_mutant:
        return simplify(trial, found, cases // 10)
    if sampler:
        found = sampler.shrink(found, 10 * cases)
    return simplify(trial, found, 10 * cases)


def _every_case(trial: Trial, cases: int) -> list[Case] | None:
    """The listed cases, or all points of a domain of integers that the budget can cover."""
    check = trial.check
    if check.kind != "for_all":
        grid = check.grid if check.kind == "for_each" else [{}]
        return [Case(values, trial.new_seed()) for values in grid]
    domains = check.domains.values()
    if check.takes_rng or not all(isinstance(d, Integers) and not d.steps for d in domains):
        return None
    if math.prod(d.high - d.low + 1 for d in domains) > cases + _evaluations(cases, len(domains)):
        return None
    axes = (sorted(range(d.lo, d.hi + 1), key=abs) for d in domains)
    points = [dict(zip(check.domains, point, strict=True)) for point in itertools.product(*axes)]
    return [Case(point, trial.new_seed(), point) for point in points]


def _try_landmarks(trial: Trial, cases: int) -> None:
    """Two opposite corners and one typical point show the scale of each relation early."""
    check, trial.stage = trial.check, "random"
    if check.bounded and len(check.bounded) == len(check.domains) and cases >= MUTANT_PATIENCE:
        box = Box(check.bounded)
        if not box.integral.all() or np.max(box.high - box.low) > cases:
            for u in (trial.rng.random(box.dimension), *np.outer((0, 1), np.ones(box.dimension))):
                attempt_at(trial, box, u, {})


def _sample(trial: Trial, sampler: Sampler) -> None:
    before = trial.completed["random"]
    sampler.explore()
    # Fewer attempts than allowed mean that the budget was met or the domain is exhausted.
    _weigh(trial, trial.completed["random"] - before, sampler.attempts)


def _weigh(trial: Trial, completed: int, attempts: int) -> None:
    if completed < attempts / (2 * ATTEMPTS_PER_CASE):
        trial.weakness = (
            f"only {completed} of {attempts} cases met the preconditions: "
            "build valid cases directly instead of rejecting invalid ones"
        )


def _optimize(trial: Trial, cases: int) -> None:
    check, trial.stage = trial.check, "optimizer"
    if Evidence.STATISTICAL in trial.evidence or _is_exhausted(check, trial.completed["random"]):
        return
    climb(trial, _evaluations(cases, Box(check.bounded).dimension))


def _evaluations(cases: int, dimension: int) -> int:
    # Few cases mark a slow check or a quick run, and then the optimizer yields even more.
    effort = cases * min(1, cases / DEFAULT_CASES)
    return round(effort * EVALUATIONS_PER_COORDINATE * (1 + min(dimension, MOST_COORDINATES)))


def _is_exhausted(check: Check, cases: int) -> bool:
    box = Box(check.bounded)
    return bool(box.integral.all()) and 2 * math.prod(box.high - box.low + 1) <= cases
