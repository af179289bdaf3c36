"""Subsets of 0 to n − 1, as frozensets."""

import itertools
import operator
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from harness.domains.protocol import Domain, below, one_of
from harness.domains.sized import sized
from harness.domains.structures import MOST_WAYS_TO_GROW, Structures, bucket, checked_size, spaced

MOST_ELEMENTS = 10_000
EXACT_SIZES = 24

Subset = frozenset[int]


class Subsets(Structures):
    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = checked_size("subsets", n, 0, MOST_ELEMENTS)
        self.size = max(self.n, 1)

    def spelling(self) -> str:
        return f"subsets({self.n})"

    @cached_property
    def points(self) -> st.SearchStrategy[Subset]:
        return st.frozensets(st.integers(0, self.n - 1)) if self.n else st.just(frozenset())

    def random(self, rng: np.random.Generator) -> Subset:
        density = rng.random() if rng.random() < 0.5 else self.size ** -rng.random()
        return frozenset(np.flatnonzero(rng.random(self.n) < density).tolist())

    def landmarks(self) -> Iterator[Subset]:
        """Intervals, arithmetic progressions, the squares and the powers of two."""
        yield frozenset()
        for k in spaced(1, self.size):
            for elements in (range(k), range(k, self.n), range(0, self.n, k), range(1, self.n, k)):
                yield self.adapted(frozenset(elements))
        yield self.adapted(frozenset(k * k for k in range(self.n)))
        yield self.adapted(frozenset(2**k for k in range(self.n.bit_length())))

    def every(self, most: int) -> list[Subset] | None:
        if 2**self.n > most:
            return None
        by_size = (itertools.combinations(range(self.n), k) for k in range(self.n + 1))
        return list(map(frozenset, itertools.chain(*by_size)))

    def neighbour(self, point: Subset, rng: np.random.Generator, reach: float) -> Subset:
        new, move = below(self.n, rng), below(8, rng)
        if not point or move < 2:
            return self.adapted(point ^ {new})
        old, step = one_of(sorted(point), rng), 1 - 2 * below(2, rng)
        if move == 2:
            return point - {old}
        if move == 7:  # shift all from one element on
            return self.adapted(frozenset(x + step * (x >= old) for x in point))
        return self.adapted(point - {old} | {new if move < 6 else old + step})

    def grown(self, point: Subset) -> Iterator[Subset]:
        if self.n <= MOST_WAYS_TO_GROW:
            yield from (point | {x} for x in range(self.n) if x not in point)

    def adapted(self, point: Subset) -> Subset:
        return frozenset(x for x in point if 0 <= x < self.n)

    def niche(self, point: Subset) -> tuple[int, ...]:
        span = max(point) - min(point) if point else 0
        return bucket(len(point), EXACT_SIZES), bucket(span, 4)

    def smaller(self, point: Subset) -> Iterator[Subset]:
        if point and (least := min(point)):
            yield frozenset(x - least for x in point)
        yield from (point - {x} for x in sorted(point, reverse=True))
        yield from (point - {x} | {x - 1} for x in sorted(point) if x and x - 1 not in point)

    def value(self, point: Subset) -> Subset:
        """Built in one order, so that it is iterated in the same order when replayed."""
        return frozenset(sorted(point))

    def given(self, value: Any) -> Subset:
        if self.adapted(point := frozenset(map(operator.index, value))) != point:
            raise ValueError("not a subset")
        return point


@sized(Subsets, "n")
def subsets(n: Any) -> Domain:
    """Frozensets of integers from 0 to n − 1."""
    return Subsets(n)
