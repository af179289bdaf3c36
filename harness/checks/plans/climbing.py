"""Searches the numbers of a check: first as a population, then relation by relation."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from harness.checks.evaluation import Finding
from harness.checks.judging import Judgement
from harness.checks.plans.hunting import Hunt, is_interactive
from harness.checks.plans.inquiry import Try
from harness.checks.plans.tally import Tally
from harness.domains.boxes import Box
from harness.results import Evidence
from harness.search.cube import Cube
from harness.search.optimizer import minimize
from harness.search.population import evolve
from harness.search.space import Points

MOST_RELATIONS = 4
MOST_OPTIMIZED = 10_000  # coordinates
MOST_SIZES = 3  # at which the optimizer runs, where sizes are arguments
FEWEST_FOR_CORNERS = 8  # cases
POPULATION_SHARE = 0.2
# An equality with a larger tolerance is an approximation, whose error can be maximized.
ROUNDING_ATOL = 1e-7


def try_corners(hunt: Hunt, _: Tally) -> Tally:
    """One typical point and two opposite corners."""
    inquiry = hunt.inquiry
    boxes = {n: d for n, d in inquiry.check.plan.axes.items() if isinstance(d, Box)}
    if len(boxes) < len(inquiry.check.plan.axes) or inquiry.cases < FEWEST_FOR_CORNERS:
        return Tally()
    cube = Cube(boxes)
    places = [inquiry.rng.random(cube.dimension), *np.outer((0, 1), np.ones(cube.dimension))]
    points = [cube.points(cube.from_cube(u)) for u in places]
    return hunt.score("random", lambda try_: [hunt.attempt(try_, each) for each in points])


def climb_numbers(hunt: Hunt, so_far: Tally) -> Tally:
    inquiry, space = hunt.inquiry, hunt.space
    leads = [f for f in so_far.tightest.values() if not is_interactive(f.case)]
    if not (space.domains and leads) or Evidence.STATISTICAL in so_far.evidence:
        return Tally()
    for lead in leads:
        hunt.admit(lead.case, [lead])
    held = hunt.held(so_far) or {}
    known = [points for _, points in hunt.population.best(leads[0].key)]
    dimension = max((_coordinates(hunt, points) for points in known), default=0)
    if not 0 < dimension <= MOST_OPTIMIZED:
        return Tally()
    budget = hunt.evaluations(dimension)
    # An identity has no slope to follow until it breaks, so it gets plain samples.
    bounds = [f for f in leads if f.judgement.margin is not None and _has_slope(f)]
    if not bounds:
        samples = (space.random(held, inquiry.rng) for _ in range(budget // (2 + 2 * dimension)))
        return hunt.score(
            "random", lambda try_: [hunt.attempt(try_, p) for p in filter(None, samples)]
        )
    inquiry.meter.expect(budget)
    spread = 0 if space.has_structures else int(POPULATION_SHARE * budget)
    tally = hunt.score(
        "population",
        lambda try_: evolve(
            hunt.population, partial(hunt.attempt, try_), held, spread, inquiry.rng
        ),
    )
    if inquiry.is_over(tally):
        return tally
    tightest = (so_far + tally).tightest
    bounds = sorted((tightest[f.key] for f in bounds), key=lambda f: f.judgement.severity)
    bounds = bounds[::-1][:MOST_RELATIONS]

    def optimize(try_: Try) -> None:
        for lead in bounds:
            _tighten(hunt, try_, lead, (budget - spread) // len(bounds))

    return tally + inquiry.score("optimizer", optimize)


def _has_slope(finding: Finding) -> bool:
    return finding.relation.symbol != "=" or float(finding.relation.atol) > ROUNDING_ATOL


def _boxes(hunt: Hunt, points: Points) -> dict[str, Box]:
    """The numbers that can move while the sizes stay."""
    domains = hunt.space.at(points).items()
    return {n: d for n, d in domains if isinstance(d, Box) and n not in hunt.space.sizes}


def _coordinates(hunt: Hunt, points: Points) -> int:
    return sum(box.size for box in _boxes(hunt, points).values())


def _tighten(hunt: Hunt, try_: Try, lead: Finding, evaluations: int) -> None:
    """At the sizes with the least slack, and at the largest, where most can go wrong."""
    by_sizes: dict[tuple[object, ...], list[Points]] = {}
    for _, points in hunt.population.best(lead.key):
        by_sizes.setdefault(tuple(points[name] for name in hunt.space.sizes), []).append(points)
    groups = [*by_sizes.values()]
    largest = max(groups, key=lambda group: _coordinates(hunt, group[0]), default=None)
    chosen = [group for group in groups if group is not largest][: MOST_SIZES - 1]
    chosen += filter(None, [largest])
    for starts in chosen:
        _minimize(hunt, try_, lead, starts, evaluations // len(chosen))


def _minimize(hunt: Hunt, try_: Try, lead: Finding, starts: list[Points], evaluations: int) -> None:
    """One relation's slack, holding all but the numbers as they are in the first start."""
    cube, rng = Cube(_boxes(hunt, starts[0])), hunt.inquiry.rng

    def judged(x: np.ndarray) -> Judgement | None:
        findings = hunt.attempt(try_, {**starts[0], **cube.points(x)})
        own = [
            f.judgement for f in findings if f.key == lead.key and f.judgement.margin is not None
        ]
        return max(own, key=lambda judgement: judgement.severity, default=None)

    def height(x: np.ndarray) -> float:
        judgement = judged(x)
        if judgement is None:
            return math.inf
        if degree is not None:
            size = float(np.linalg.norm(x) ** degree)
            return judgement.gap / size if size else math.inf
        if not judgement.size:
            return 1.0
        slack = judgement.margin or 0.0
        # With sides of opposite signs the ratio is flat, and only the gap says which way to go.
        return slack if slack <= 1 else 1 + math.log1p(judgement.gap)

    @cache
    def height_at_integers(*point: float) -> float:
        return height(np.array(point))

    def objective(x: np.ndarray) -> float:
        if cube.integral.all() and not hunt.inquiry.check.takes_rng:
            return height_at_integers(*x.round())
        return height(x)

    if evaluations and cube.dimension:
        against_zero = _is_against_zero(lead.judgement)
        degree = _degree_against_zero(judged, cube, rng) if against_zero else None
        reserve = hunt.reserve * evaluations if degree is None else 0
        minimize(objective, cube, list(map(cube.coordinates, starts)), evaluations, reserve, rng)


def _is_against_zero(judgement: Judgement) -> bool:
    return bool(judgement.left == 0 or judgement.right == 0)


def _degree_against_zero(
    judged: Callable[[np.ndarray], Judgement | None], cube: Cube, rng: np.random.Generator
) -> float | None:
    """For f(x) ≥ 0, the k with f(x/2) = f(x)/2ᵏ, or else 0. None if neither side is always zero.

    Minimizing a homogeneous f leads to the origin and learns nothing; f(x)/‖x‖ᵏ has the slope.
    """
    points = [cube.from_cube(rng.random(cube.dimension)) for _ in range(2)]
    probes = [judged(np.clip(x * s, cube.low, cube.high)) for x in points for s in (1, 0.5)]
    gaps = [probe.gap for probe in probes if probe is not None]
    if not all(probe is None or _is_against_zero(probe) for probe in probes):
        return None
    if len(gaps) < len(probes) or min(gaps) <= 0:
        return 0.0
    first, second = math.log2(gaps[0] / gaps[1]), math.log2(gaps[2] / gaps[3])
    return first if math.isclose(first, second, rel_tol=1e-4) else 0.0
