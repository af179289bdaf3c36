"""Boolean functions and set families. A point of either is a truth table of shape (2,) * n.

Axis i is variable i, or element i: a set is in the family if the table is true at its indicator.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from harness.domains.protocol import Domain, below
from harness.domains.sized import sized
from harness.domains.structures import MOST_WAYS_TO_GROW, Structures, bucket, checked_size

MOST_VARIABLES = 16


class Tables(Structures):
    kind: str

    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = checked_size(self.kind, n, 1, MOST_VARIABLES)
        self.shape, self.size = (2,) * self.n, 2**self.n

    def spelling(self) -> str:
        return f"{self.kind}({self.n})"

    @cached_property
    def points(self) -> st.SearchStrategy[np.ndarray]:
        return numpy_strategies.arrays(bool, self.shape)

    @cached_property
    def _bits(self) -> np.ndarray:
        """Row i is variable i, at every entry of the flattened table."""
        return np.indices(self.shape).reshape(self.n, -1)

    def random(self, rng: np.random.Generator) -> np.ndarray:
        """A weighted vote, an affine subspace, or random entries of some density."""
        kind = below(4, rng)
        if kind == 0:
            votes = rng.normal(size=self.n) @ self._bits
            return (votes > votes[below(self.size, rng)]).reshape(self.shape)
        if kind == 1:
            parities = rng.integers(2, size=(1 + below(self.n, rng), self.n)) @ self._bits % 2
            return (
                (parities == parities[:, [below(self.size, rng)]]).all(axis=0).reshape(self.shape)
            )
        return rng.random(self.shape) < self.size ** -(rng.random() ** 2) * 0.7

    def landmarks(self) -> Iterator[np.ndarray]:
        """Constants, dictators, majorities, parities, tribes and their like, and the negations.

        As families they are stars, levels, and the sets above or below a level.
        """
        bits, n = self._bits, self.n
        tables = [bits[0] > 1, *(bits > 0)]
        for k in range(2, n + 1):
            votes = bits[:k].sum(axis=0)
            levels = range(k + 1) if k == n else (1, (k + 1) // 2, k)
            tables += [votes % 2 > 0, *(votes >= t for t in levels), *(votes == t for t in levels)]
            tribes = bits[: n // k * k].reshape(n // k, k, -1).all(axis=1).sum(axis=0)
            tables += [tribes > 0, tribes % 2 > 0]
        for table in tables:
            yield from (table.reshape(self.shape), ~table.reshape(self.shape))

    def every(self, most: int) -> list[np.ndarray] | None:
        if self.size >= most.bit_length():
            return None
        entries = np.arange(2**self.size)[:, None] >> np.arange(self.size) & 1
        by_weight = entries[entries.sum(axis=1).argsort(kind="stable")]
        return list(by_weight.astype(bool).reshape(-1, *self.shape))

    def neighbour(self, point: np.ndarray, rng: np.random.Generator, reach: float) -> np.ndarray:
        table, entries = point.flatten(), np.arange(self.size)
        x, axis = below(self.size, rng), below(self.n, rng)
        match below(16, rng):
            case 0:
                table[x] ^= True
            case 1 | 2 | 3 | 4 as move:  # an entry of the rarer value goes, or moves
                rare = np.flatnonzero(table ^ (2 * table.sum() > self.size))
                old = int(rare[below(rare.size, rng)]) if rare.size else x
                new = old if move == 1 else x if move < 4 else old ^ 1 << axis
                table[[old, new]] ^= True
            case 5:  # symmetric under a translation
                image = table[entries ^ x]
                table = table | image if 2 * table.sum() < self.size else table & image
            case 6 | 7 | 8 | 9 as move:  # an entry at the boundary, or one from each side of it
                boundary = np.flatnonzero(point != np.flip(point, axis))
                for _ in range(1 + (move == 9) if boundary.size else 0):
                    table[boundary[below(boundary.size, rng)]] ^= True
            case 10:  # all sets above one come or go, which keeps a monotone function so
                table[entries & x == x] = not table[x]
            case 11:
                table[entries & x == entries] = not table[x]
            case 12:  # a set joins with its unions, or its intersections, with the members
                members = np.flatnonzero(table)
                table[members | x if rng.random() < 0.5 else members & x] = table[x] = True
            case 13:  # a subcube is negated
                table[(entries ^ x) & below(self.size, rng) == 0] ^= True
            case 14:  # compression along one axis, or towards another
                lower, upper = np.moveaxis(point, axis, 0)
                return np.stack([lower & upper, lower | upper][:: 1 - 2 * below(2, rng)], axis)
            case _:  # symmetric in two variables, or free of one
                other = below(self.n, rng)
                image = np.flip(point, axis) if other == axis else point.swapaxes(axis, other)
                return point | image if rng.random() < 0.5 else point & image
        return table.reshape(self.shape)

    def grown(self, point: np.ndarray) -> Iterator[np.ndarray]:
        """A sparse table, with one more entry of the rarer value."""
        is_mostly_true = 2 * np.count_nonzero(point) > self.size
        common = np.flatnonzero(point == is_mostly_true)
        if self.size - common.size < 2 * self.n and self.size <= MOST_WAYS_TO_GROW:
            yield from (self._negated(point, entry) for entry in common.tolist())

    def _negated(self, point: np.ndarray, entry: int) -> np.ndarray:
        table = point.copy()
        table.flat[entry] ^= True
        return table

    def adapted(self, point: np.ndarray) -> np.ndarray:
        """The last variables are set to 0, or new ones are added that change nothing."""
        kept = point.reshape(min(point.size, self.size), -1)[:, 0]
        return kept.repeat(self.size // kept.size).reshape(self.shape)

    def niche(self, point: np.ndarray) -> tuple[int, ...]:
        """By the number of true entries, and by the size of their boundary."""
        table = point.ravel()
        weight = int(np.count_nonzero(table))
        boundary = int(np.count_nonzero(table[_across(self.n)] != table))
        is_mostly_true = 2 * weight > self.size
        minority = self.size - weight if is_mostly_true else weight
        return bucket(minority), self.n, is_mostly_true, 2 * boundary // self.size

    def smaller(self, point: np.ndarray) -> Iterator[np.ndarray]:
        """With one axis fewer in use, or an idle axis moved last, where a smaller n drops it."""
        idled = [self.idled(point, axis) for axis in range(self.n)]
        used = [axis for axis in range(self.n) if not np.array_equal(idled[axis][0], point)]
        yield from (table for axis in reversed(used) for table in idled[axis])
        if idle := set(range(max(used, default=0))) - set(used):
            yield np.moveaxis(point, min(idle), -1)
        for entry in self.spare_entries(point, len(used)):
            yield self._negated(point, entry)

    def idled(self, point: np.ndarray, axis: int) -> list[np.ndarray]:
        """Tables like this one that make no use of the axis."""
        raise NotImplementedError

    def spare_entries(self, point: np.ndarray, axes_used: int) -> Iterable[int]:
        """Those whose negation makes the table simpler."""
        raise NotImplementedError


class BooleanFunctions(Tables):
    kind = "boolean_functions"

    def idled(self, point: np.ndarray, axis: int) -> list[np.ndarray]:
        return [point.take([side, side], axis) for side in (0, 1)]

    def spare_entries(self, point: np.ndarray, axes_used: int) -> Iterable[int]:
        """Those that differ from most of their neighbours."""
        table = point.ravel()
        unlike = (table[_across(self.n)] != table).sum(axis=0)
        return np.flatnonzero(2 * unlike > self.n) if axes_used == self.n else ()

    def value(self, point: np.ndarray) -> np.ndarray:
        return np.where(point, -1, 1)

    def given(self, value: Any) -> np.ndarray:
        signs = np.asarray(value)
        if signs.shape != self.shape or not np.isin(signs, (-1, 1)).all():
            raise ValueError("not a table of signs")
        return signs < 0


class SetFamilies(Tables):
    kind = "set_families"

    @cached_property
    def _sets(self) -> list[frozenset[int]]:
        return [frozenset(np.flatnonzero(bits).tolist()) for bits in self._bits.T]

    def adapted(self, point: np.ndarray) -> np.ndarray:
        """A new element is in no set."""
        table = super().adapted(point)
        return table & ~self._bits[point.ndim :].any(axis=0).reshape(self.shape)

    def idled(self, point: np.ndarray, axis: int) -> list[np.ndarray]:
        """Without the sets that hold the element, or with the element taken out of them."""
        lower, upper = np.moveaxis(point, axis, 0)
        return [np.stack([kept, np.zeros_like(kept)], axis) for kept in (lower, lower | upper)]

    def spare_entries(self, point: np.ndarray, axes_used: int) -> Iterable[int]:
        return np.flatnonzero(point)[::-1]

    def value(self, point: np.ndarray) -> frozenset[frozenset[int]]:
        return frozenset(map(self._sets.__getitem__, np.flatnonzero(point).tolist()))

    def given(self, value: Any) -> np.ndarray:
        family = {frozenset(map(operator.index, members)) for members in value}
        if not family <= set(self._sets):
            raise ValueError("not a family of such sets")
        return np.array([members in family for members in self._sets]).reshape(self.shape)


@cache
def _across(n: int) -> np.ndarray:
    """Row i has each entry's neighbour along one axis."""
    return np.arange(2**n) ^ (1 << np.arange(n))[:, None]


@sized(Tables, "n")
def boolean_functions(n: Any) -> Domain:
    """Arrays of ±1 with shape (2,) * n, so that f[x] is the value at a tuple x of bits."""
    return BooleanFunctions(n)


@sized(Tables, "n")
def set_families(n: Any) -> Domain:
    """Frozensets of frozensets of integers from 0 to n − 1."""
    return SetFamilies(n)
