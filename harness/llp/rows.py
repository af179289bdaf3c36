"""From a table with one row per point to bags."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from harness.llp.bags import Bags

FLOAT32_SLACK = 1e-7
MOST_DECIMALS = 6


def bags_from_rows(
    points: np.ndarray, proportions: np.ndarray, ids: Iterable[Hashable] | None = None
) -> Bags:
    """Group rows by bag id, where each row repeats its bag's proportion of positive labels.

    Without ids every row is a bag. The result has an order of its own, so neither the order of
    the rows nor the spelling of the ids can change a fit.
    """
    points, proportions = np.asarray(points, dtype=float), np.asarray(proportions, dtype=float)
    owner, names = number_bags(range(len(points)) if ids is None else ids)
    if not len(owner) == len(proportions) == len(points):
        raise ValueError(
            f"Give one bag id and one proportion for each row: there are {len(points)} rows, "
            f"{len(owner)} bag ids and {len(proportions)} proportions."
        )
    sizes = np.bincount(owner)

    def refuse(rows: np.ndarray, reason: str) -> None:
        if rows.any():
            row = rows.argmax()
            hint = " No bag ids were given, so each row is a bag: pass bags=." * (ids is None)
            raise ValueError(
                f"Bag {names[owner[row]]!r}, of size {sizes[owner[row]]}, has the proportion "
                f"{proportions[row]:.10g}, {reason.format(other=stated[owner[row]])}.{hint}"
            )

    stated = np.empty(len(sizes))
    stated[owner] = proportions
    refuse(~(np.abs(proportions - 0.5) <= 0.5 + FLOAT32_SLACK), "which is not in [0, 1]")
    counts, positives = np.rint(proportions * sizes[owner]), np.rint(stated * sizes)
    matched = reads_as(proportions, counts / sizes[owner])
    # Two spellings of one count, such as 0.33 and 1/3, do not differ.
    at_odds = np.bincount(owner, ~matched | (counts != positives[owner])) > 0
    refuse(
        at_odds[owner] & (proportions != stated[owner]),
        "and also {other:.10g}: it must be the same in all its rows",
    )
    refuse(~matched, "which no count of positive labels matches")
    return in_canonical_order(points, owner, sizes, positives.astype(int))


def number_bags(ids: Any) -> tuple[np.ndarray, list[Hashable]]:
    """The number of each row's bag, and the id of each number."""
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


def in_canonical_order(
    points: np.ndarray, owner: np.ndarray, sizes: np.ndarray, positives: np.ndarray
) -> Bags:
    """Sort points by a generic projection, and bags by their least and greatest point's."""
    ranges = np.ptp(points, axis=0)
    generic = np.sqrt(np.pi + np.arange(len(ranges))) / np.where(ranges > 0, ranges, np.inf)
    keys = np.einsum("ij,j->i", points, generic)
    by_bag = np.lexsort((keys, owner))
    ends = np.cumsum(sizes)
    order = np.lexsort((positives, sizes, keys[by_bag[ends - 1]], keys[by_bag[ends - sizes]]))
    shifts = np.repeat(ends[order] - np.cumsum(sizes[order]), sizes[order])
    return Bags(points[by_bag[np.arange(len(points)) + shifts]], sizes[order], positives[order])
