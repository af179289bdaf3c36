"""The search for a high count. Every candidate is recounted in the caller's coordinates."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, tee

import numpy as np
from scipy import sparse

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.fitting.line_search import climb, with_best_offset
from harness.llp.fitting.sharpening import nearest_with_labels, sharpen
from harness.llp.frame import Frame
from harness.llp.halfspace import Halfspace, dense
from harness.llp.paper.algorithm import guaranteed_count, solve_sdp
from harness.llp.paper.low_rank import descended_factors
from harness.llp.paper.monochromatic import solve_monochromatic
from harness.llp.paper.polish import polish, polished_normals
from harness.llp.paper.rounding import round_until_bound

MAX_DIMENSION = 10_000  # the search factors square matrices of order min(rows, features)
MOST_SPARSE_ENTRIES = 200_000_000  # zeros included, since the search makes the rows dense
FEW_BAGS = 8  # per dimension
SAMPLE_BAGS = 15  # per dimension
LEAST_SAMPLE, LEAST_STRIDE = 300, 8
SHALLOW = (
    0.003  # the wrong rows' share of all rows' distance from the boundary, if classes are even
)
ROUNDINGS = 20


class Search:
    """The search on some bags, whose first steps are shared between its uses."""

    def __init__(self, bags: Bags, rng: np.random.Generator) -> None:
        self.given, self.rng = bags, rng
        self.count = cache(bags.satisfied)
        n, d = bags.points.shape
        too_large = sparse.issparse(bags.points) and n * d > MOST_SPARSE_ENTRIES
        self.is_possible = min(n, d) <= MAX_DIMENSION and not too_large

    @cached_property
    def bags(self) -> Bags:
        if not self.is_possible:
            raise ValueError(
                f"X has shape {self.given.points.shape}, which is too large to search for a high "
                f"count of bags. One side may be at most {MAX_DIMENSION:,}, and a sparse X may "
                f"have at most {MOST_SPARSE_ENTRIES:,} entries, zeros included."
            )
        return replace(self.given, points=dense(self.given.points))

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.bags.points)

    @property
    def spreads(self) -> np.ndarray:
        return np.nan_to_num(self.frame.spread, posinf=0)

    @cached_property
    def _polished(self) -> Iterator[Halfspace]:
        normals = polished_normals(self.bags, self.frame)
        return tee((focus.halfspace(normal) for focus, normal in normals), 1)[0]

    def polished(self) -> Iterator[Halfspace]:
        """The best start, polished, and then its refocusings. Each is computed once."""
        return copy(self._polished)

    @property
    def first_guess(self) -> Halfspace:
        """Unlike the logistic model, it needs no difference between the bags' proportions."""
        return next(self.polished())

    @cached_property
    def sample(self) -> "Search":
        """The search on some of the bags, or on all if that costs little more."""
        wanted = max(SAMPLE_BAGS * (self.given.points.shape[1] + 1), LEAST_SAMPLE)
        if (stride := len(self.given) // wanted) < LEAST_STRIDE:
            return self
        return Search(self.given.select(np.arange(len(self.given)) % stride == 0), self.rng)

    def first_guess_is_nearly_right(self) -> bool:
        """Whether it errs only close to its boundary."""
        scores = self.first_guess.rough_scores(self.bags.points)
        depths = np.abs(scores) / self.frame.lengths
        wrong = (scores > 0) != self.bags.likeliest_labels(scores)
        share = self.bags.positives.sum() / len(scores)
        return depths[wrong].sum() < SHALLOW * 2 * min(share, 1 - share) * depths.sum()

    def refocusing_satisfies_all(self) -> bool:
        counts = (self.bags.count(fit.rough_scores(self.bags.points)) for fit in self.polished())
        return len(self.bags) in counts

    def maximize_count(self, regularized: Callable[[], Halfspace]) -> Halfspace:
        """As many bags as can be found, by the cheapest means that satisfies them all."""
        bags = self.bags
        anchor = cache(lambda: self.frame.normal(regularized()))
        best = self.first_to_reach(len(bags), self.candidates(anchor))
        if self.count(best) == len(bags):
            return best
        return max(best, with_best_offset(bags, best), key=self.count)

    def candidates(self, anchor: Callable[[], np.ndarray]) -> Iterator[Halfspace]:
        """Halfspaces in the order in which we would take them, if they satisfy equally many."""
        bags, frame = self.bags, self.frame
        # Few bags leave room for many perfect fits, and then it matters which one is taken.
        has_few_bags = len(bags) < FEW_BAGS * frame.dimension
        if has_few_bags or not bags.at_most_pairs:
            yield frame.halfspace(anchor())
            polished = polish(bags, frame.rows, anchor(), frame.prior)
            scores = frame.rows @ polished
            if has_few_bags and bags.count(scores) == len(bags):
                yield frame.halfspace(nearest_with_labels(frame, anchor(), scores > 0))
            yield frame.halfspace(polished)
        yield from self.polished()

        best = sharpen(bags, frame, anchor())
        yield frame.halfspace(best)
        if bags.at_most_pairs:
            polished = polish(bags, frame.rows, self.rounded_relaxation(), frame.prior)
            if bags.count(frame.rows @ polished) > bags.count(frame.rows @ anchor()):
                yield frame.halfspace(polished)
                rival = sharpen(bags, frame, polished)
                best = max(best, rival, key=lambda normal: bags.count(frame.rows @ normal))
        yield frame.halfspace(climb(bags, frame, best))

    def rounded_relaxation(self) -> np.ndarray:
        """The best of some roundings of the low-rank SDP factor, feasible or not."""
        _, factor = next(descended_factors(self.bags, self.frame))
        normals = self.rng.standard_normal((ROUNDINGS, len(factor))) @ factor
        return max([*normals, *-normals], key=lambda w: self.bags.count(self.frame.rows @ w))

    def secure_guarantee(self, found: Halfspace) -> Halfspace:
        """`found` if it meets the guarantee for pairs; else the paper's algorithm, which must."""

        def by_the_paper() -> Iterator[Halfspace]:
            # Each step can fail only if no halfspace satisfies all the bags.
            with suppress(NoCertificateError):
                by_lp = solve_monochromatic(self.sample.bags)
                # The bags may be satisfiable. A polish keeps more of `found` than the LP does.
                frame = self.frame
                normal = polish(self.bags, frame.rows, frame.normal(found), frame.prior)
                yield frame.halfspace(normal)
                yield by_lp if self.sample is self else solve_monochromatic(self.bags)
                yield round_until_bound(self.bags, solve_sdp(self.bags), self.rng)

        required = guaranteed_count(len(self.given), self.given.n_split)
        return self.first_to_reach(required, chain([found], by_the_paper()))

    def first_to_reach(self, target: int, candidates: Iterable[Halfspace]) -> Halfspace:
        """The first candidate that satisfies `target` bags, or else the earliest of the best."""
        tried = []
        for candidate in candidates:
            if self.count(candidate) >= target:
                return candidate
            tried.append(candidate)
        return max(tried, key=self.count)
