"""Drives the optimizer over the bounded domains of a check, relation by relation."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from harness.checks.box import Box
from harness.checks.check import Check
from harness.checks.evaluation import Case, Draws, Finding
from harness.checks.judging import Judgement
from harness.checks.optimizer import minimize, survey
from harness.checks.trial import Trial

MOST_RELATIONS = 4
# An equality with a larger tolerance is an approximation, whose error can be maximized.
ROUNDING_ATOL = 1e-7


def case_at(check: Check, box: Box, x: np.ndarray, rest: Mapping[str, Any], seed: int) -> Case:
    """The case nearest to these coordinates, with the other arguments taken from `rest`."""
    points = box.points(x)
    built = {name: check.bounded[name].build(point) for name, point in points.items()}
    return Case({**rest, **built}, seed, points)


def is_interactive(case: Case) -> bool:
    """Interactive draws may depend on the other arguments, which then have to stay."""
    return any(isinstance(v, Draws) for v in case.values.values())


def attempt_at(trial: Trial, box: Box, u: np.ndarray, rest: Mapping[str, Any]) -> list[Finding]:
    try:
        case = case_at(trial.check, box, box.from_cube(u), rest, trial.new_seed())
    except UnsatisfiedAssumption:
        return []
    return trial.attempt(case)


def climb(trial: Trial, evaluations: int) -> None:
    box = Box(trial.check.bounded)
    leads = [finding for finding in trial.tightest.values() if not is_interactive(finding.case)]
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


def _has_slope(finding: Finding) -> bool:
    return finding.relation.symbol != "=" or float(finding.relation.atol) > ROUNDING_ATOL


def _tighten(trial: Trial, box: Box, lead: Finding, evaluations: int) -> None:
    """Minimize the slack of one relation, holding the unbounded arguments of its tightest case."""

    def judged(u: np.ndarray) -> Judgement | None:
        findings = attempt_at(trial, box, u, lead.case.values)
        own = [f.judgement for f in findings if f.key == lead.key and f.judgement.slack is not None]
        return max(own, key=lambda judgement: judgement.severity, default=None)

    def height(u: np.ndarray) -> float:
        judgement = judged(u)
        if judgement is None:
            return math.inf
        if degree is not None:
            size = float(np.linalg.norm(box.from_cube(u)) ** degree)
            return judgement.gap / size if size else math.inf
        # Once rounding has shown itself, keep it from luring the search away from real violations.
        noise = trial.rounding_level(lead) if trial.undecided else 0.0
        if not judgement.size:
            return 1.0
        slack = (judgement.gap + noise) / (judgement.size + noise)
        # With sides of opposite signs the ratio is flat, and only the gap says which way to go.
        return slack if slack <= 1 else 1 + math.log1p(judgement.gap)

    @cache
    def height_at_integers(*point: float) -> float:
        return height(box.to_cube(np.array(point)))

    def objective(u: np.ndarray) -> float:
        if box.integral.all() and not trial.check.takes_rng:
            return height_at_integers(*box.from_cube(u).round())
        return height(u)

    if evaluations:
        against_zero = _is_against_zero(lead.judgement)
        degree = _degree_against_zero(judged, box, trial.rng) if against_zero else None
        starts = [box.to_cube(box.coordinates(lead.case.points))] if lead.case.points else []
        minimize(objective, box, starts, evaluations, trial.rng)


def _is_against_zero(judgement: Judgement) -> bool:
    return bool(judgement.left == 0 or judgement.right == 0)


def _degree_against_zero(
    judged: Callable[[np.ndarray], Judgement | None], box: Box, rng: np.random.Generator
) -> float | None:
    """For f(x) ≥ 0, the k with f(x/2) = f(x)/2ᵏ, or else 0. None if neither side is always zero.

    Minimizing a homogeneous f leads to the origin and learns nothing; f(x)/‖x‖ᵏ has the slope.
    """
    points = [box.from_cube(rng.random(box.dimension)) for _ in range(2)]
    probes = [judged(box.to_cube(x * scale)) for x in points for scale in (1, 0.5)]
    gaps = [probe.gap for probe in probes if probe is not None]
    if not all(probe is None or _is_against_zero(probe) for probe in probes):
        return None
    if len(gaps) < len(probes) or min(gaps) <= 0:
        return 0.0
    first, second = math.log2(gaps[0] / gaps[1]), math.log2(gaps[2] / gaps[3])
    return first if math.isclose(first, second, rel_tol=1e-4) else 0.0
