"""From a table with one row per point to bags."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from harness.llp.bags import Bags
from harness.llp.halfspace import LEAST_SPREAD, Points, dense

FLOAT32_SLACK = 1e-7
MOST_DECIMALS = 6
ENCODED_HINT = (
    " If this is cross_val_predict, it has replaced y by ranks: leave y out, and put the"
    " proportions in params as 'proportions'."
)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Row i is in the bag owner[i], which has sizes[b] rows and positives[b] labels 1."""

    owner: np.ndarray
    sizes: np.ndarray
    positives: np.ndarray

    def totals(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, values)


def bags_from_rows(
    points: Points,
    proportions: np.ndarray,
    ids: Iterable[Hashable] | None = None,
    *,
    estimated: bool = False,
) -> Bags:
    """Group rows by bag id, where each row repeats its bag's proportion of positive labels.

    Without ids every row is a bag. The result has an order of its own, so neither the order of
    the rows nor the spelling of the ids can change a fit.
    """
    points = (sparse.csr_array if sparse.issparse(points) else np.asarray)(points, dtype=float)
    grouping = group_rows(points.shape[0], proportions, ids, estimated=estimated)
    return in_canonical_order(points, grouping)


def group_rows(
    n_rows: int, proportions: np.ndarray, ids: Iterable[Hashable] | None, *, estimated: bool
) -> Grouping:
    """Check the proportions. Each must match a whole count, unless they are `estimated`."""
    proportions = np.asarray(proportions, dtype=float)
    owner, names = number_bags(np.arange(n_rows) if ids is None else ids)
    if not len(owner) == len(proportions) == n_rows:
        raise ValueError(
            f"Give one bag id and one proportion for each row: there are {n_rows} rows, "
            f"{len(owner)} bag ids and {len(proportions)} proportions."
        )
    sizes = np.bincount(owner)

    def refuse(rows: np.ndarray, reason: str, hint: str = "") -> None:
        if rows.any():
            row = rows.argmax()
            if ids is None:
                hint = " No bag ids were given, so each row is a bag: pass bags=."
            raise ValueError(
                f"Bag {names[owner[row]]!r}, of size {sizes[owner[row]]}, has the proportion "
                f"{proportions[row]:.10g}, {reason.format(other=stated[owner[row]])}.{hint}"
            )

    stated = np.empty(len(sizes))
    stated[owner] = proportions
    outside = ~(np.abs(proportions - 0.5) <= 0.5 + FLOAT32_SLACK)
    are_ranks = outside.any() and np.array_equal(proportions, np.abs(proportions.round()))
    refuse(outside, "which is not in [0, 1]", ENCODED_HINT if are_ranks else "")
    differs = "and also {other:.10g}: it must be the same in all its rows"
    if estimated:
        refuse(np.abs(proportions - stated[owner]) > FLOAT32_SLACK, differs)
        return Grouping(owner, sizes, stated.clip(0, 1) * sizes)
    counts, positives = np.rint(proportions * sizes[owner]), np.rint(stated * sizes)
    matched = reads_as(proportions, counts / sizes[owner])
    # Two spellings of one count, such as 0.33 and 1/3, do not differ.
    at_odds = np.bincount(owner, ~matched | (counts != positives[owner])) > 0
    refuse(at_odds[owner] & (proportions != stated[owner]), differs)
    refuse(
        ~matched,
        "which no count of positive labels matches",
        " If the proportions are only estimates, set estimated=True.",
    )
    return Grouping(owner, sizes, positives.astype(int))


def number_bags(ids: Any) -> tuple[np.ndarray, list[Hashable]]:
    """The number of each row's bag, and the id of each number."""
    dtype = getattr(ids, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iu" and ids.ndim == 1:
        distinct, positions = np.unique(ids, return_inverse=True)
        return positions, distinct.tolist()
    numbers: dict[Hashable, int] = {}
    try:
        # Plain Python values hash faster and print better, but NaT would become None.
        values = ids.tolist() if isinstance(ids, np.ndarray) and ids.dtype.kind != "M" else ids
        owner = [numbers.setdefault(name, len(numbers)) for name in values]
    except TypeError as error:
        raise ValueError(f"bags must hold one hashable id for each row ({error}).") from error
    for name, number in numbers.items():
        if (same := name == name) is not True and same is not np.True_:  # NaN, NaT or pandas' NA
            raise ValueError(f"The bag id of row {owner.index(number)} is missing: {name!r}.")
    return np.array(owner, dtype=int), list(numbers)


def reads_as(typed: np.ndarray, exact: np.ndarray) -> np.ndarray:
    """Whether each typed number is the exact one, rounded or cut off as people write it.

    Two thirds may be 0.7, 0.67, 0.66 or 0.667. With one decimal there is no cutting off and no
    tie, or nearly every slip would match some count.
    """
    excess = exact - typed
    matched = np.abs(excess) <= FLOAT32_SLACK
    for decimals in range(1, MOST_DECIMALS + 1):
        if matched.all():
            break
        unit, slack = 10.0**-decimals, FLOAT32_SLACK
        if decimals == 1:
            close = np.abs(excess) < unit / 2 - slack
        else:
            close = (-unit / 2 - slack <= excess) & (excess < unit - slack)
        matched |= close & (np.abs(typed - typed.round(decimals)) <= slack)
    return matched


def in_canonical_order(points: Points, grouping: Grouping) -> Bags:
    """Sort points by a generic projection, and bags by their least and greatest point's."""
    owner, sizes, positives = grouping.owner, grouping.sizes, grouping.positives
    ranges = dense(points.max(axis=0) - points.min(axis=0)).ravel()
    generic = np.sqrt(np.pi + np.arange(len(ranges))) / np.where(
        ranges > LEAST_SPREAD, ranges, np.inf
    )
    # BLAS could give equal rows different keys, by their places.
    keys = points @ generic if sparse.issparse(points) else np.einsum("ij,j->i", points, generic)
    by_key = np.argsort(keys)
    owners = owner[by_key].astype(np.min_scalar_type(len(sizes)))  # short integers sort faster
    by_bag = by_key[np.argsort(owners, kind="stable")]
    ends = np.cumsum(sizes)
    order = np.lexsort((positives, sizes, keys[by_bag[ends - 1]], keys[by_bag[ends - sizes]]))
    shifts = np.repeat(ends[order] - np.cumsum(sizes[order]), sizes[order])
    return Bags(points[by_bag[np.arange(len(owner)) + shifts]], sizes[order], positives[order])
