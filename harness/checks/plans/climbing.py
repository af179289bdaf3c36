"""Drives the optimizer over the boxes of a check, relation by relation."""

import math
from collections.abc import Callable
from functools import cache
from itertools import islice

import numpy as np

from harness.checks.calling import Case, Draws
from harness.checks.evaluation import Finding
from harness.checks.judging import Judgement
from harness.checks.plans.inquiry import Inquiry, Try
from harness.search.cube import Cube
from harness.search.optimizer import minimize, survey

MOST_RELATIONS = 4
# An equality with a larger tolerance is an approximation, whose error can be maximized.
ROUNDING_ATOL = 1e-7


def is_interactive(case: Case) -> bool:
    """Interactive draws may depend on the other arguments, which then have to stay."""
    return any(isinstance(v, Draws) for v in case.values.values())


def attempt_at(inquiry: Inquiry, try_: Try, cube: Cube, u: np.ndarray, rest: Case) -> list[Finding]:
    """Try the case nearest to these coordinates, with the other arguments taken from `rest`."""
    points = {**rest.points, **cube.points(cube.from_cube(u))}
    case = inquiry.check.plan.moved(Case(rest.values, inquiry.new_seed()), points)
    return try_(case) if case else []


def climb(inquiry: Inquiry, try_: Try, cube: Cube, leads: list[Finding], evaluations: int) -> None:
    leads = [finding for finding in leads if not is_interactive(finding.case)]
    if not leads:
        return
    # An identity has no slope to follow until it breaks, so it gets plain samples.
    bounds = [f for f in leads if f.judgement.margin is not None and _has_slope(f)]
    bounds = sorted(bounds, key=lambda f: f.judgement.severity, reverse=True)[:MOST_RELATIONS]
    if not bounds:
        for u in islice(survey(cube, inquiry.rng), evaluations // (2 + 2 * cube.dimension)):
            attempt_at(inquiry, try_, cube, u, leads[0].case)
    for lead in bounds:
        _tighten(inquiry, try_, cube, lead, evaluations // len(bounds))


def _has_slope(finding: Finding) -> bool:
    return finding.relation.symbol != "=" or float(finding.relation.atol) > ROUNDING_ATOL


def _tighten(inquiry: Inquiry, try_: Try, cube: Cube, lead: Finding, evaluations: int) -> None:
    """Minimize the slack of one relation, holding the unbounded arguments of its tightest case."""

    def judged(u: np.ndarray) -> Judgement | None:
        findings = attempt_at(inquiry, try_, cube, u, lead.case)
        own = [
            f.judgement for f in findings if f.key == lead.key and f.judgement.margin is not None
        ]
        return max(own, key=lambda judgement: judgement.severity, default=None)

    def height(u: np.ndarray) -> float:
        judgement = judged(u)
        if judgement is None:
            return math.inf
        if degree is not None:
            size = float(np.linalg.norm(cube.from_cube(u)) ** degree)
            return judgement.gap / size if size else math.inf
        if not judgement.size:
            return 1.0
        slack = judgement.margin or 0.0
        # With sides of opposite signs the ratio is flat, and only the gap says which way to go.
        return slack if slack <= 1 else 1 + math.log1p(judgement.gap)

    @cache
    def height_at_integers(*point: float) -> float:
        return height(cube.to_cube(np.array(point)))

    def objective(u: np.ndarray) -> float:
        if cube.integral.all() and not inquiry.check.takes_rng:
            return height_at_integers(*cube.from_cube(u).round())
        return height(u)

    if evaluations:
        against_zero = _is_against_zero(lead.judgement)
        degree = _degree_against_zero(judged, cube, inquiry.rng) if against_zero else None
        starts = [cube.to_cube(cube.coordinates(lead.case.points))] if lead.case.points else []
        minimize(objective, cube, starts, evaluations, inquiry.rng)


def _is_against_zero(judgement: Judgement) -> bool:
    return bool(judgement.left == 0 or judgement.right == 0)


def _degree_against_zero(
    judged: Callable[[np.ndarray], Judgement | None], cube: Cube, rng: np.random.Generator
) -> float | None:
    """For f(x) ≥ 0, the k with f(x/2) = f(x)/2ᵏ, or else 0. None if neither side is always zero.

    Minimizing a homogeneous f leads to the origin and learns nothing; f(x)/‖x‖ᵏ has the slope.
    """
    points = [cube.from_cube(rng.random(cube.dimension)) for _ in range(2)]
    probes = [judged(cube.to_cube(x * scale)) for x in points for scale in (1, 0.5)]
    gaps = [probe.gap for probe in probes if probe is not None]
    if not all(probe is None or _is_against_zero(probe) for probe in probes):
        return None
    if len(gaps) < len(probes) or min(gaps) <= 0:
        return 0.0
    first, second = math.log2(gaps[0] / gaps[1]), math.log2(gaps[2] / gaps[3])
    return first if math.isclose(first, second, rel_tol=1e-4) else 0.0
