"""Permutations of 0 to n − 1, as tuples."""

import itertools
import math
import operator
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from harness.domains.protocol import Domain, below
from harness.domains.sized import sized
from harness.domains.structures import Structures, checked_size, spaced

MOST_ITEMS = 10_000
SHAPES = 8  # niches along each of two statistics

Permutation = tuple[int, ...]


class Permutations(Structures):
    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = checked_size("permutations", n, 0, MOST_ITEMS)
        self.size = max(self.n, 1)

    def spelling(self) -> str:
        return f"permutations({self.n})"

    @cached_property
    def points(self) -> st.SearchStrategy[Permutation]:
        return st.permutations(range(self.n)).map(tuple)

    def random(self, rng: np.random.Generator) -> Permutation:
        return tuple(rng.permutation(self.n).tolist())

    def landmarks(self) -> Iterator[Permutation]:
        """Rotations, layers and riffles, an organ pipe and a zigzag, and all of them reversed."""
        items = np.arange(self.n)
        keys = [items, abs(2 * items - self.n), np.where(items % 2, -items, items)]
        for k in spaced(1, max(1, self.n - 1)):
            keys += [np.roll(items, k), items // k * 2 * k - items, items % k]
        for key in keys:
            order = key.argsort(kind="stable")
            for permutation in (order.tolist(), order.argsort().tolist()):
                yield from (tuple(permutation), tuple(permutation[::-1]))

    def every(self, most: int) -> list[Permutation] | None:
        is_small = math.factorial(min(self.n, 20)) <= most
        return list(itertools.permutations(range(self.n))) if is_small else None

    def neighbour(self, point: Permutation, rng: np.random.Generator, reach: float) -> Permutation:
        if self.n < 2:
            return point
        items, start = list(point), below(self.n - 1, rng)
        stop = start + 2 + below(self.n - start - 1, rng)
        block, move = items[start:stop], below(6, rng)
        if move < 2:  # swap two items
            block[0], block[-1] = block[-1], block[0]
        elif move == 2:
            block.reverse()
        elif move == 3:  # swap two consecutive values
            return tuple(2 * start + 1 - x if start <= x <= start + 1 else x for x in point)
        else:  # move one item, or a run of them
            turn = 1 - 2 * below(2, rng) if move == 4 else 1 + below(len(block) - 1, rng)
            block = block[turn:] + block[:turn]
        return (*items[:start], *block, *items[stop:])

    def adapted(self, point: Permutation) -> Permutation:
        return (*(x for x in point if x < self.n), *range(len(point), self.n))

    def niche(self, point: Permutation) -> tuple[int, ...]:
        descents = sum(map(operator.gt, point, point[1:]))
        displacement = sum(map(abs, map(operator.sub, point, range(self.n))))
        return self.n, SHAPES * descents // self.size, 2 * SHAPES * displacement // self.size**2

    def smaller(self, point: Permutation) -> Iterator[Permutation]:
        """With one more item in its own place."""
        for place, item in enumerate(point):
            if item != place:
                yield tuple(place if x == item else item if x == place else x for x in point)

    def given(self, value: Any) -> Permutation:
        if sorted(point := tuple(map(operator.index, value))) != list(range(self.n)):
            raise ValueError("not a permutation")
        return point


@sized(Permutations, "n")
def permutations(n: Any) -> Domain:
    """Tuples that hold each of 0 to n − 1 once."""
    return Permutations(n)
