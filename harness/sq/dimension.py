"""Statistical-query dimensions of a family, read off its Gram matrix, and the bounds they give.

Integers and fractions stay exact. Floats are compared up to rounding.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.sq.arguments import ROUNDING, check_tolerance, finite_array, rounding, whole_number
from harness.sq.rationals import Scaled

MOST_MEMBERS_FOR_SUBSETS = 22
MOST_SEARCH_STEPS = 5_000_000
_INNER_PRODUCT_ERROR = 1e-13


def correlation_bounds(gram: ArrayLike) -> tuple[Any, Any]:
    """The least (γ, β) for which the whole family is (γ, β)-correlated."""
    sizes = np.abs(_square(gram))
    return sizes[~np.eye(len(sizes), dtype=bool)].max(initial=0), sizes.diagonal().max()


def sq_dimension(gram: ArrayLike, gamma: Any, beta: Any) -> int:
    """The size of the largest subfamily with |⟨a, b⟩| ≤ γ for distinct members and ⟨a, a⟩ ≤ β.

    With correlations of laws this is SD(γ, β), and with inner products of functions CSD(γ, β).
    """
    if not (gamma >= 0 and beta >= 0):
        raise ValueError(f"gamma and beta must be non-negative, not {gamma} and {beta}")
    sizes = _forgiving_sizes(gram)
    members = np.flatnonzero(sizes.diagonal() <= beta)
    return _largest_independent_set(sizes[np.ix_(members, members)] > gamma)


def average_correlation(gram: ArrayLike) -> Any:
    """The mean of |⟨a, b⟩| over all ordered pairs, the diagonal included."""
    sizes = np.abs(_square(gram))
    return Fraction(1, sizes.size) * sizes.sum()


def average_dimension(gram: ArrayLike, gamma: Any) -> int | float:
    """CSDA(γ): the largest s such that any 1/s of the family has average correlation at most γ.

    It is 0 if the whole family exceeds γ, and infinite if no subfamily does.
    """
    if not 0 <= gamma < math.inf:
        raise ValueError(f"gamma must be a non-negative number, not {gamma}")
    sizes = _forgiving_sizes(gram)
    count = len(sizes)
    if count > MOST_MEMBERS_FOR_SUBSETS:
        raise ValueError(
            f"all subsets of {count} members are too many; the limit is "
            f"{MOST_MEMBERS_FOR_SUBSETS} members"
        )
    # A subfamily exceeds γ when its block of this matrix has a positive sum.
    excess = Scaled.of(sizes - gamma).numerators
    sums = np.zeros(1, dtype=excess.dtype)
    for member in range(count):
        gains = excess[member, member : member + 1]
        for other in range(member):
            gains = np.concatenate([gains, gains + excess[member, other] + excess[other, member]])
        sums = np.concatenate([sums, sums + gains])
    largest = int(np.bitwise_count(np.flatnonzero(sums > 0)).max(initial=0))
    return (count - 1) // largest if largest else math.inf


def kill_bound(gamma: Any, beta: Any, tolerance: Any) -> Any:
    """(β − γ)/(τ² − γ): one query moves fewer members than this by more than τ."""
    check_tolerance(tolerance)
    if not 0 <= gamma < beta:
        raise ValueError(f"the bound needs 0 ≤ gamma < beta, not {gamma} and {beta}")
    if tolerance**2 <= gamma:
        raise ValueError(f"the bound needs a tolerance above √gamma = {math.sqrt(gamma):.6g}")
    return (beta - gamma) / (tolerance**2 - gamma)


def query_bound(members: int, gamma: Any, beta: Any, tolerance: Any) -> Any:
    """s·(τ² − γ)/(β − γ): telling s members from the null takes more queries than this."""
    return whole_number("members", members, 1) / kill_bound(gamma, beta, tolerance)


def _square(gram: ArrayLike) -> NDArray[Any]:
    floats = finite_array("a Gram matrix", gram, 2)
    if floats.shape != floats.T.shape:
        raise ValueError(f"a Gram matrix must be square, not of shape {floats.shape}")
    if np.abs(floats - floats.T).max() > ROUNDING * np.abs(floats).max():
        raise ValueError("a Gram matrix must be symmetric")
    return floats if rounding(gram) else np.asarray(gram, dtype=object)


def _forgiving_sizes(gram: ArrayLike) -> NDArray[Any]:
    """|⟨a, b⟩|, less what rounding may have added to it."""
    sizes = np.abs(_square(gram))
    if sizes.dtype == object:
        return sizes
    norms = np.sqrt(sizes.diagonal())
    return np.maximum(0, sizes - _INNER_PRODUCT_ERROR * np.outer(norms, norms))


def _largest_independent_set(conflicts: NDArray[np.bool_]) -> int:
    """Branch and bound over sets of members held as the bits of an integer."""
    # Members with few conflicts take the high bits and are covered first: it tightens the bound.
    order = np.argsort(-conflicts.sum(axis=1), kind="stable")
    neighbours = [
        int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little") | 1 << member
        for member, row in enumerate(conflicts[np.ix_(order, order)])
    ]
    best, steps, pending = 0, 0, [(0, (1 << len(conflicts)) - 1, len(conflicts))]
    while pending:
        chosen, candidates, ceiling = pending.pop()
        if ceiling <= best:
            continue
        # Cover the candidates by groups in mutual conflict: each group yields one member at most.
        branches, uncovered, groups = [], candidates, 0
        while uncovered:
            groups, group = groups + 1, uncovered
            while group:
                member = group.bit_length() - 1
                uncovered ^= 1 << member
                group &= uncovered & neighbours[member]
                rest = candidates & ~uncovered & ~neighbours[member]
                branches.append((chosen + 1, rest, chosen + groups))
        if groups == len(branches):
            best = max(best, chosen + groups)
        else:
            pending += branches
        steps += len(branches)
        if steps > MOST_SEARCH_STEPS:
            raise ValueError(
                f"the largest subfamily has at least {best} members, but the search for it "
                f"passed the limit of {MOST_SEARCH_STEPS:,} steps"
            )
    return best
