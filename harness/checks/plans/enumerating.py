"""Tries every point of a small domain, and every small structure of a large one."""

from dataclasses import replace

import numpy as np

from harness.checks.evaluation import Finding
from harness.checks.judging import Judgement
from harness.checks.plans.hunting import Hunt
from harness.checks.plans.inquiry import Try
from harness.checks.plans.stages import weighed
from harness.checks.plans.tally import Tally
from harness.search.space import Points, Space

PART_SHARE = 0.15  # of the budget, for the small structures of a large domain
LARGEST_LEVEL = 64
MOST_RENAMINGS = 10  # of a graph that stands for its class
SAME_SLACK = 1e-7


def enumerate_points(hunt: Hunt, _: Tally) -> Tally:
    inquiry, space = hunt.inquiry, hunt.space
    if inquiry.check.takes_rng or len(space.domains) < len(inquiry.check.plan.axes):
        return Tally()
    most = inquiry.own_cases + hunt.evaluations(len(space.domains))
    most = inquiry.strands * (hunt.structures if space.has_structures else most)
    for classes in (False, True) if space.has_structures else (False,):
        if points := space.every(most // (1 + classes), up_to_isomorphism=classes):
            if inquiry.strand:
                return Tally(is_exhaustive=True)
            renamings = min(most // len(points) - 1, MOST_RENAMINGS) * classes
            tally, is_whole = _tried(hunt, points, renamings)
            if not is_whole:
                return tally
            # A few structures may be all that meet a hypothesis.
            attempts = min(len(points), inquiry.cases if space.has_structures else most)
            extent = f"; all of them{', up to isomorphism' * classes}" * space.has_structures
            return replace(weighed(tally, attempts), is_exhaustive=True, extent=extent)
    return _small_part(hunt) if space.has_structures else Tally()


def _small_part(hunt: Hunt) -> Tally:
    part, points, most = hunt.space, [], int(PART_SHARE * hunt.structures / 2)
    for level in range(LARGEST_LEVEL):
        larger = hunt.space.up_to(level)
        if (more := larger.every(most, up_to_isomorphism=True)) is None:
            break
        part, points = larger, more
    classes = len(part.every(len(points)) or []) < len(points) if points else False
    tally, is_whole = _tried(hunt, points, int(classes))
    if not (points and is_whole and tally.cases):
        return tally
    extent = f"; every case with {_narrowed(part, hunt.space)}{', up to isomorphism' * classes}"
    return replace(tally, extent=extent)


def _narrowed(part: Space, whole: Space) -> str:
    changed = {n: d for n, d in part.domains.items() if repr(d) != repr(whole.domains[n])}
    return " and ".join(f"{name} in {domain!r}" for name, domain in changed.items())


def _tried(hunt: Hunt, listed: list[Points], renamings: int) -> tuple[Tally, bool]:
    """The score, and whether renaming the points changed nothing."""
    is_whole = False

    def propose(try_: Try) -> None:
        nonlocal is_whole
        alike = True
        for points in listed:
            findings = hunt.attempt(try_, points)
            trials = (ignores_labels(hunt, try_, points, findings) for _ in range(renamings))
            alike = alike and all(trials)
        is_whole = alike
        hunt.population.remember(listed, up_to_isomorphism=renamings > 0 and alike)

    hunt.inquiry.meter.expect(len(listed) * (1 + renamings))
    return hunt.score("enumerated", propose), is_whole


def ignores_labels(hunt: Hunt, try_: Try, points: Points, findings: list[Finding]) -> bool:
    """Whether an isomorphic case has the same slack. A check may single out vertex 0, say."""
    twin = hunt.space.relabelled(points, hunt.inquiry.rng)
    if len(set(hunt.space.identities([points, twin]))) == 1:
        return True
    others = hunt.attempt(try_, twin)
    return len(findings) == len(others) and all(
        map(_are_alike, *map(_in_order, (findings, others)))
    )


def _in_order(findings: list[Finding]) -> list[Judgement]:
    """A check may give one relation for each vertex, in their order."""
    return sorted((finding.judgement for finding in findings), key=lambda j: np.nan_to_num(j.gap))


def _are_alike(first: Judgement, second: Judgement) -> bool:
    if first.margin is None or second.margin is None:  # no distance, or one that is rounding
        return True
    return abs(first.gap - second.gap) <= SAME_SLACK * max(first.size, second.size, 1e-2)
