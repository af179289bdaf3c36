"""The estimator's search. Every candidate is judged by a recount in the caller's coordinates."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.fitting.annealing import anneal
from harness.llp.fitting.line_search import climb, with_best_offset
from harness.llp.fitting.sharpening import nearest_with_labels, sharpen
from harness.llp.frame import Frame
from harness.llp.halfspace import Halfspace
from harness.llp.paper.algorithm import guaranteed_count, solve_sdp
from harness.llp.paper.low_rank import descended_factors
from harness.llp.paper.monochromatic import solve_monochromatic
from harness.llp.paper.polish import polish, polished_normals
from harness.llp.paper.rounding import round_until_bound

Anchor = Callable[[], np.ndarray]  # the regularized fit, computed only if it is needed

FEW_BAGS = 12  # per dimension
ROUNDINGS = 20


def find_halfspace(bags: Bags, rng: np.random.Generator, maximize: bool | str) -> Halfspace:
    """The fit of `LabelProportionClassifier`, where `maximize` is its `maximize_count`."""
    frame = Frame.of(bags.points)
    anchor = cache(lambda: anneal(bags, frame))
    if maximize == "auto" and not bags.at_most_pairs:
        found = frame.halfspace(anchor())
        if len(bags) > frame.dimension:
            rival = maximize_count(bags, frame, anchor, rng)
            found = rival if beats_overfitting(bags, rival, found, frame.dimension) else found
    else:
        found = maximize_count(bags, frame, anchor, rng) if maximize else frame.halfspace(anchor())
    if bags.at_most_pairs:
        found = secure_guarantee(bags, found, rng)
    if bags.evenly_split and found.coef @ np.nan_to_num(frame.spread, posinf=0) < 0:
        # Either sign fits. Taking mostly positive weights makes the choice repeatable.
        found = max(-found, found, key=bags.satisfied)
    return found


def beats_overfitting(bags: Bags, rival: Halfspace, plain: Halfspace, dimension: int) -> bool:
    """With k free weights a fit can win about k bags, or all of 2k, whatever the truth is."""
    count = bags.satisfied(rival)
    return count - bags.satisfied(plain) > dimension or count == len(bags) > 2 * dimension


def first_to_reach(bags: Bags, target: int, candidates: Iterable[Halfspace]) -> Halfspace:
    """The first candidate that satisfies `target` bags, or else the earliest of the best."""
    counted = []
    for candidate in candidates:
        count = bags.satisfied(candidate)
        if count >= target:
            return candidate
        counted.append((count, candidate))
    return max(counted, key=lambda pair: pair[0])[1]


def maximize_count(bags: Bags, frame: Frame, anchor: Anchor, rng: np.random.Generator) -> Halfspace:
    """As many bags as can be found, by the cheapest means that satisfies them all."""
    best = first_to_reach(bags, len(bags), count_candidates(bags, frame, anchor, rng))
    if bags.satisfied(best) == len(bags):
        return best
    return max(best, with_best_offset(bags, best), key=bags.satisfied)


def count_candidates(
    bags: Bags, frame: Frame, anchor: Anchor, rng: np.random.Generator
) -> Iterator[Halfspace]:
    """Halfspaces in the order in which we would take them, if they satisfy equally many bags."""
    # Few bags leave room for many perfect fits, and then it matters which one is taken.
    if len(bags) < FEW_BAGS * frame.dimension or not bags.at_most_pairs:
        yield frame.halfspace(anchor())
        polished = polish(bags, frame.rows, anchor(), frame.prior)
        scores = frame.rows @ polished
        if len(bags) < FEW_BAGS * frame.dimension and bags.count(scores) == len(bags):
            yield frame.halfspace(nearest_with_labels(frame, anchor(), scores > 0))
        yield frame.halfspace(polished)
    yield from (focus.halfspace(normal) for focus, normal in polished_normals(bags, frame))

    best = sharpen(bags, frame, anchor())
    yield frame.halfspace(best)
    if bags.at_most_pairs:
        polished = polish(bags, frame.rows, rounded_relaxation(bags, frame, rng), frame.prior)
        if bags.count(frame.rows @ polished) > bags.count(frame.rows @ anchor()):
            yield frame.halfspace(polished)
            rival = sharpen(bags, frame, polished)
            best = max(best, rival, key=lambda normal: bags.count(frame.rows @ normal))
    yield frame.halfspace(climb(bags, frame, best))


def rounded_relaxation(bags: Bags, frame: Frame, rng: np.random.Generator) -> np.ndarray:
    """The best of some roundings of the low-rank SDP factor, feasible or not."""
    _, factor = next(descended_factors(bags, frame))
    normals = rng.standard_normal((ROUNDINGS, len(factor))) @ factor
    return max([*normals, *-normals], key=lambda normal: bags.count(frame.rows @ normal))


def secure_guarantee(bags: Bags, found: Halfspace, rng: np.random.Generator) -> Halfspace:
    """`found` if it meets the guarantee for pairs; else the paper's algorithm, which must."""

    def candidates() -> Iterator[Halfspace]:
        yield found
        # Either step can fail only if no halfspace satisfies all the bags.
        with suppress(NoCertificateError):
            yield solve_monochromatic(bags)
            yield round_until_bound(bags, solve_sdp(bags), rng)

    return first_to_reach(bags, guaranteed_count(len(bags), bags.n_split), candidates())
