"""The order in which cases are tried: examples, then hypothesis, then the optimizer."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from harness.checks.box import Box
from harness.checks.check import Check
from harness.checks.climbing import attempt_at, climb
from harness.checks.domains import Arrays, Reals, exactly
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
        return Case({n: v for n, v in values.items() if n not in witness}, 0, {}, witness)
    # The same types as search would give, so that example(t=1) is a float case.
    plain = {name: domain for name, domain in check.bounded.items() if not domain.steps}
    points = {name: _as_point(domain, values[name]) for name, domain in plain.items()}
    complete = len(points) == len(check.bounded)
    return Case({**values, **points}, trial.new_seed(), points if complete else {})


def _as_point(domain: Any, value: Any) -> Any:
    if isinstance(domain, Arrays):
        return np.asarray(value, dtype=float)
    return float(value) if isinstance(domain, Reals) else value


def try_cases(trial: Trial, stage: str, cases: Iterable[Case]) -> None:
    trial.stage = stage
    for case in cases:
        trial.attempt(case)


def search(trial: Trial, examples: Iterable[Mapping[str, Any]], cases: int) -> Finding | None:
    """Run the whole search, and give the simplest counterexample found."""
    check, sampler = trial.check, None
    planned = len(check.grid) if check.kind == "for_each" else cases
    trial.patience = min(planned, MUTANT_PATIENCE) if trial.is_mutant else planned
    with suppress(Settled):
        try_cases(trial, "examples", (given_case(trial, example) for example in examples))
        trial.patience += trial.completed.total()
        if check.kind == "for_all":
            _try_landmarks(trial, cases)
            sampler = Sampler(trial, max(1, cases - trial.completed["random"]))
            _sample(trial, sampler)
            trial.patience = 0
            if trial.counterexample() is None and check.bounded:
                _optimize(trial, cases)
        else:
            grid = check.grid if check.kind == "for_each" else [{}]
            try_cases(trial, "listed", (Case(values, trial.new_seed()) for values in grid))
    found = trial.counterexample()
    if found is None:
        return None
    if trial.is_mutant:
        return simplify(trial, found, cases // 10)
    if sampler:
        found = sampler.shrink(found, 10 * cases)
    return simplify(trial, found, 10 * cases)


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
    completed = trial.completed["random"] - before
    # Fewer attempts than allowed mean that the budget was met or the domain is exhausted.
    if completed < sampler.attempts / (2 * ATTEMPTS_PER_CASE):
        trial.weakness = (
            f"only {completed} of {sampler.attempts} random cases met the preconditions: "
            "build valid cases directly instead of rejecting invalid ones"
        )


def _optimize(trial: Trial, cases: int) -> None:
    check, trial.stage = trial.check, "optimizer"
    if Evidence.STATISTICAL in trial.evidence or _is_exhausted(check, trial.completed["random"]):
        return
    coordinates = min(Box(check.bounded).dimension, MOST_COORDINATES)
    # Few cases mark a slow check or a quick run, and then the optimizer yields even more.
    effort = cases * min(1, cases / DEFAULT_CASES)
    climb(trial, round(effort * EVALUATIONS_PER_COORDINATE * (1 + coordinates)))


def _is_exhausted(check: Check, cases: int) -> bool:
    box = Box(check.bounded)
    return bool(box.integral.all()) and 2 * math.prod(box.high - box.low + 1) <= cases
