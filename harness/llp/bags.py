"""Bags of points, each with its number of positive labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from harness.llp.halfspace import Halfspace, Points, dense


@dataclass(frozen=True, eq=False, repr=False)
class Bags:
    """Bag b is the next `sizes[b]` rows of `points`, of which `positives[b]` have label 1.

    Only the classifier takes sparse points, or counts that are estimates and so not whole.
    A bag is *monochromatic* if its labels all agree, and *split* otherwise.
    """

    points: Points
    sizes: np.ndarray
    positives: np.ndarray

    @classmethod
    def of(cls, *bags: tuple[Sequence[ArrayLike], int]) -> Bags:
        """Bags written out as (points, positives). A point on the line may be a plain number."""
        points = [np.atleast_1d(point) for members, _ in bags for point in members]
        sizes = np.array([len(members) for members, _ in bags])
        positives = np.array([count for _, count in bags])
        if not bags or np.any((sizes == 0) | (positives < 0) | (positives > sizes)):
            raise ValueError("Give at least one bag, each with points and 0 to size positives.")
        return cls(np.array(points, dtype=float), sizes, positives)

    @classmethod
    def labelled(cls, points: ArrayLike, labels: ArrayLike, sizes: ArrayLike) -> Bags:
        """Cut labelled rows into consecutive bags, and keep only each bag's count."""
        sizes = np.asarray(sizes)
        positives = np.add.reduceat(np.asarray(labels, dtype=int), np.cumsum(sizes) - sizes)
        return cls(np.asarray(points, dtype=float), sizes, positives)

    def __len__(self) -> int:
        return len(self.sizes)

    def __repr__(self) -> str:
        if np.prod(self.points.shape) > 200:
            return f"<{len(self)} bags of {self.sizes.sum()} points in R^{self.points.shape[1]}>"
        members = np.split(dense(self.points), self.first[1:])
        bags = zip(members, self.positives.tolist(), strict=True)
        return f"Bags.of({', '.join(repr((rows.tolist(), count)) for rows, count in bags)})"

    @cached_property
    def first(self) -> np.ndarray:
        """The row of each bag's first point."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def last(self) -> np.ndarray:
        """The row of each bag's last point, so that a singleton reads as the pair {x, x}."""
        return np.cumsum(self.sizes) - 1

    @cached_property
    def owner(self) -> np.ndarray:
        """The bag of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def is_split(self) -> np.ndarray:
        return (self.positives > 0) & (self.positives < self.sizes)

    @cached_property
    def at_most_pairs(self) -> bool:
        return bool(self.sizes.max() <= 2)

    @cached_property
    def _by_size(self) -> dict[int, np.ndarray]:
        return {size: np.flatnonzero(self.sizes == size) for size in np.unique(self.sizes)}

    @property
    def evenly_split(self) -> bool:
        """Whether every bag is half positive, so that flipping all labels changes no count."""
        return bool(np.all(2 * self.positives == self.sizes))

    @property
    def n_split(self) -> int:
        return int(self.is_split.sum())

    @property
    def proportions(self) -> np.ndarray:
        return self.positives / self.sizes

    @property
    def lifted(self) -> np.ndarray:
        """The points with a coordinate 1 appended."""
        return np.column_stack([self.points, np.ones(len(self.points))])

    @property
    def rounding_bound(self) -> Fraction:
        """τ = s/2 + (m - s)/4, which hyperplane rounding satisfies in expectation."""
        return Fraction(self.n_split, 2) + Fraction(len(self) - self.n_split, 4)

    def require_pairs(self) -> None:
        if not self.at_most_pairs:
            raise ValueError(
                f"This step needs bags of at most 2 points, and one has {self.sizes.max()}. "
                "LabelProportionClassifier takes bags of any size."
            )

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Sum one number per row over each bag."""
        return np.add.reduceat(values, self.first, dtype=float)

    def matches(self, labels: np.ndarray) -> np.ndarray:
        """Which bags these labels, one per row, satisfy."""
        return self.totals(labels) == self.positives

    def count(self, scores: np.ndarray) -> int:
        """How many bags are satisfied if the rows with a positive score are labelled 1."""
        return int(np.count_nonzero(self.matches(scores > 0)))

    def satisfied(self, halfspace: Halfspace) -> int:
        """How many bags the halfspace satisfies, in exact arithmetic."""
        return self.count(halfspace.scores(self.points))

    def likeliest_labels(self, scores: np.ndarray) -> np.ndarray:
        """The labelling that satisfies every bag by making its highest scores the positive ones."""
        if self.at_most_pairs:
            labels = (self.positives > 0)[self.owner]
            lower = np.where(scores[self.first] > scores[self.last], self.last, self.first)
            labels[lower[self.is_split]] = False
            return labels
        labels = np.empty(len(scores), dtype=bool)
        for size, members in self._by_size.items():
            first = self.first[members, None]
            ranked = first + np.argsort(-scores[first + np.arange(size)], axis=1)
            labels[ranked] = np.arange(size) < self.positives[members, None]
        return labels

    def select(self, chosen: np.ndarray) -> Bags:
        """The bags that a boolean mask chooses."""
        return Bags(self.points[chosen[self.owner]], self.sizes[chosen], self.positives[chosen])
