"""The paper's algorithm, with its guarantee turned from an expectation into a certainty."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.halfspace import Halfspace
from harness.llp.paper.low_rank import solve_sdp_at_low_rank
from harness.llp.paper.monochromatic import solve_monochromatic
from harness.llp.paper.rounding import round_until_bound
from harness.llp.paper.sdp import solve_sdp_with_cvxpy


def guaranteed_count(n_bags: int, n_split: int) -> int:
    """⌈2m/5⌉, or ⌈m/2⌉ if all m bags are split."""
    return math.ceil(n_bags * (Fraction(1, 2) if n_split == n_bags else Fraction(2, 5)))


def solve_sdp(bags: Bags) -> np.ndarray:
    """A factor A such that R = A'A meets every strict inequality, checked in exact arithmetic."""
    try:
        return solve_sdp_at_low_rank(bags)
    except NoCertificateError:
        return solve_sdp_with_cvxpy(bags)


def two_fifths(
    bags: Bags, rng: np.random.Generator, sdp: Callable[[Bags], np.ndarray] = solve_sdp
) -> Halfspace:
    """The better of the LP and the rounded SDP: at least max(m - s, ⌈τ⌉) ≥ ⌈2m/5⌉ bags.

    For bags of at most two points that some halfspace satisfies. On others it either reaches
    the same count or raises `NoCertificateError`.
    """
    bags.require_pairs()
    by_lp = solve_monochromatic(bags)
    by_sdp = round_until_bound(bags, sdp(bags), rng)
    return max(by_lp, by_sdp, key=bags.satisfied)
