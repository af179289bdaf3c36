"""Solve for each distinct row once. Survey data often has few, each repeated many times.

Equal rows have equal residuals at every β, so they act as one row with the sum of their weights.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from harness.lad.dependence import mixture
from harness.lad.gram import Gram, take_rows
from harness.lad.problem import Problem, Solution
from harness.lad.sparse_design import BlockGram

# Finding the repeats takes a sort, which pays if it leaves at most this share of the rows.
_LARGEST_SHARE = 0.5
# The time of a smaller problem goes into calls, and fewer rows would not shorten it.
_LEAST_ROWS, _LEAST_ENTRIES = 1000, 50_000
# A sample of this many times √rows has enough equal pairs to count.
_SAMPLE = 8


@dataclass(frozen=True)
class Repeats:
    """The problem on the distinct rows. Row i of the whole has a `share` in its row `group[i]`."""

    distinct: Problem
    group: np.ndarray
    share: np.ndarray

    def on_all_rows(self, solution: Solution) -> Solution:
        return replace(solution, dual=self.share * solution.dual.take(self.group))


def find_repeats(problem: Problem, whole: Gram | BlockGram) -> Repeats | None:
    """None if too few rows repeat. The distinct rows have the same Gram matrix, `whole`.

    Rows are compared by their label and one projection. A coincidence could only spoil the
    proposed solution, which is certified on all rows.
    """
    X, y = problem.X, problem.y
    if len(y) < _LEAST_ROWS or math.prod(X.shape) < _LEAST_ENTRIES or not _labels_repeat(y):
        return None
    key = y + X @ (mixture(X.shape[1]) / np.sqrt(whole.diagonal()))
    order = key.argsort()
    key, labels = key.take(order), y.take(order)
    is_first = np.append(True, (key[1:] != key[:-1]) | (labels[1:] != labels[:-1]))
    if np.count_nonzero(is_first) > _LARGEST_SHARE * len(y):
        return None
    rows, group = order[is_first], np.empty_like(order)
    group[order] = is_first.cumsum() - 1
    weight = np.bincount(group, problem.weight)
    X = take_rows(X, rows) if isinstance(X, np.ndarray) else X.take_rows(rows)
    distinct = Problem(X, y[rows], weight, problem.reach[rows], problem.tilt)
    return Repeats(distinct, group, problem.weight / weight.take(group))


def _labels_repeat(y: np.ndarray) -> bool:
    """Judge by a sample. The labels are residuals of least squares, so unequal rows seldom tie."""
    sample = np.sort(y[:: math.isqrt(len(y)) // _SAMPLE])
    ties = np.count_nonzero(sample[1:] == sample[:-1])
    return bool(ties > (1 / _LARGEST_SHARE - 1) * len(sample) ** 2 / len(y))
