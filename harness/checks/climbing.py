"""Drives the optimizer over the bounded domains of a check, relation by relation."""

import math
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from harness.checks.box import Box
from harness.checks.check import Check
from harness.checks.evaluation import Case, Draws, Finding
from harness.checks.optimizer import minimize, survey
from harness.checks.trial import Trial

MOST_RELATIONS = 4


def case_at(check: Check, box: Box, x: np.ndarray, rest: Mapping[str, Any], seed: int) -> Case:
    """The case nearest to these coordinates, with the other arguments taken from `rest`."""
    points = box.points(x)
    built = {name: check.bounded[name].build(point) for name, point in points.items()}
    return Case({**rest, **built}, seed, points)


def is_movable(case: Case) -> bool:
    """Interactive draws may depend on the other arguments, which then have to stay."""
    return bool(case.points) and not any(isinstance(v, Draws) for v in case.values.values())


def attempt_at(trial: Trial, box: Box, u: np.ndarray, rest: Mapping[str, Any]) -> list[Finding]:
    try:
        case = case_at(trial.check, box, box.from_cube(u), rest, trial.new_seed())
    except UnsatisfiedAssumption:
        return []
    return trial.attempt(case)


def climb(trial: Trial, evaluations: int) -> None:
    box = Box(trial.check.bounded)
    leads = [f for f in trial.tightest.values() if not any(map(_is_drawn, f.case.values.values()))]
    if not leads:
        return
    # An identity has no slope to follow until it breaks, so it gets plain samples.
    bounds = [f for f in leads if f.judgement.slack is not None and _has_slope(f)]
    bounds = sorted(bounds, key=lambda f: f.judgement.severity, reverse=True)[:MOST_RELATIONS]
    if not bounds:
        for u in islice(survey(box, trial.rng), evaluations // (2 + 2 * box.dimension)):
            attempt_at(trial, box, u, leads[0].case.values)
    for lead in bounds:
        _tighten(trial, box, lead, evaluations // len(bounds))


def _is_drawn(value: Any) -> bool:
    return isinstance(value, Draws)


def _has_slope(finding: Finding) -> bool:
    return finding.relation.symbol != "=" or float(finding.relation.atol) > 1e-7


def _tighten(trial: Trial, box: Box, lead: Finding, evaluations: int) -> None:
    key, known = lead.key, {}
    # Against zero, slack is ±1 and only the gap itself has a slope.
    relative = abs(lead.judgement.slack or 0) != 1

    def objective(u: np.ndarray) -> float:
        place = np.round(box.from_cube(u)).tobytes() if countable else None
        if place is not None and place in known:
            return known[place]
        findings = [f for f in attempt_at(trial, box, u, lead.case.values) if f.key == key]
        value = known[place] = min((height(f) for f in findings), default=math.inf)
        return value

    def height(finding: Finding) -> float:
        judgement = finding.judgement
        if judgement.slack is None:
            return math.inf
        if not relative:
            return judgement.gap
        # Once rounding has shown itself, stop it from luring the search away from real violations.
        noise = trial.rounding_level(key) if trial.undecided else 0.0
        if noise:
            return (judgement.gap + noise) / (judgement.size + noise)
        return judgement.slack if judgement.size else 1.0

    countable = bool(box.integral.all()) and not trial.check.takes_rng
    starts = [box.to_cube(box.coordinates(lead.case.points))] if lead.case.points else []
    if evaluations:
        minimize(objective, box, starts, evaluations, trial.rng)
