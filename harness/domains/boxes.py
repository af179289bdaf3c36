"""Numbers and arrays between two bounds, which an optimizer can move through."""

import copy
import math
import sys
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from numbers import Number
from typing import Any, Self

import numpy as np
import sympy
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from harness.domains import magnitudes
from harness.domains.protocol import Domain, Empty
from harness.domains.simple_numbers import simplest_number
from harness.domains.sized import sized
from harness.domains.structures import spaced
from harness.mistakes import ClaimError

SMALLEST_NORMAL, LARGEST = sys.float_info.min, sys.float_info.max
SMALL = 0.1  # beside an array's largest entry
SPARSITIES = 4
LARGEST_LANDMARK = 100


class Box(Domain):
    """Both bounds are included."""

    kind: str
    shape: tuple[int, ...] = ()
    spacing = 0.0  # about how far apart neighbouring points are

    def __init__(self, lo: Any, hi: Any) -> None:
        super().__init__()
        self.lo, self.hi = lo, hi
        if isinstance(lo, str) or isinstance(hi, str):
            raise ClaimError("only a bound of integers may name an argument; else use assume(...)")
        if np.ndim(lo) or np.ndim(hi):
            raise ClaimError("a bound is one number; for other shapes of domain, use .map")
        self.low, self.high = as_float(lo), as_float(hi)
        self.low = max(self.low, SMALLEST_NORMAL) if self.low > 0 else self.low
        self.high = min(self.high, -SMALLEST_NORMAL) if self.high < 0 else self.high
        if not (self.low <= self.high and self.low < math.inf and self.high > -math.inf):
            raise Empty(f"{self!r} is empty: the lower bound comes first")

    def spelling(self) -> str:
        return f"{self.kind}({self.lo}, {self.hi})"

    @cached_property
    def points(self) -> st.SearchStrategy[Any]:
        return self._floats()

    def nearest(self, coordinates: np.ndarray) -> Any:
        """The point closest to the coordinates, which lie within `low` and `high`."""
        raise NotImplementedError

    @property
    def origin(self) -> float:
        return min(max(0.0, self.low), self.high)

    def clipped(self, coordinates: Any) -> Any:
        low, high = max(self.low, -LARGEST), min(self.high, LARGEST)
        return self.nearest(np.fmin(np.fmax(_coordinates(coordinates), low), high))

    def random(self, rng: np.random.Generator) -> Any:
        return self.clipped(magnitudes.scattered(self.low, self.high, self.size, rng))

    def varied(self, point: Any, rng: np.random.Generator) -> Any:
        return self.clipped(magnitudes.edited(_coordinates(point), self.low, self.high, rng))

    def niche(self, point: Any) -> tuple[int, ...]:
        """By order of magnitude, and for an array also by how many entries are small."""
        if not self.shape:
            return 0, point < 0, magnitudes.decade(abs(as_float(point)))
        sizes = abs(point - self.origin)
        largest = float(sizes.max())
        small = SPARSITIES * int(np.count_nonzero(sizes < SMALL * largest)) // self.size
        return 0, magnitudes.decade(largest) // 2, small

    def neighbour(self, point: Any, rng: np.random.Generator, reach: float) -> Any:
        x = _coordinates(point)
        scale = np.maximum(abs(x), min(self.high - self.low, 1))
        step = np.maximum(reach * scale * rng.uniform(0.5, 1, x.size), self.spacing)
        step *= rng.choice([-1, 1], x.size)
        return self.clipped(
            np.where((self.low <= x + step) & (x + step <= self.high), x + step, x - step)
        )

    def simplified(self, point: Any, accept: Callable[[Any], bool]) -> Any:
        simplest = simplest_number(float(point), self.origin, lambda x: accept(self.clipped(x)))
        return point if simplest == float(point) else self.clipped(simplest)

    def rounded(self, point: Any, decimals: int) -> Any:
        x = _coordinates(point)
        return self.clipped(np.where(abs(x) < 2**53, x.round(decimals), x))

    def given(self, point: Any) -> Any:
        return float(point)

    def contains(self, point: Any) -> bool:
        # A float stands for a bound that it rounds to, as 0.1 for Fraction(1, 10).
        if isinstance(point, float):
            return self.low <= point <= self.high
        lo, hi = self.exact_bounds
        return bool(lo <= exactly(point) <= hi)

    @cached_property
    def exact_bounds(self) -> tuple[sympy.Expr, sympy.Expr]:
        return _exact_bound(self.lo, self.high), _exact_bound(self.hi, self.low)

    def _floats(self) -> st.SearchStrategy[float]:
        low, high = (bound if math.isfinite(bound) else None for bound in (self.low, self.high))
        return st.floats(low, high, allow_nan=False, allow_infinity=False, allow_subnormal=False)


class Reals(Box):
    kind = "reals"

    def nearest(self, coordinates: np.ndarray) -> float:
        value = float(coordinates[0])
        return value if abs(value) >= SMALLEST_NORMAL else 0.0


class Integers(Box):
    kind = "integers"
    spacing = 1.0

    def __init__(self, lo: Any, hi: Any) -> None:
        super().__init__(
            lo if lo == -math.inf else math.ceil(lo), hi if hi == math.inf else math.floor(hi)
        )

    @cached_property
    def points(self) -> st.SearchStrategy[int]:
        return st.integers(*(b if abs(b) < math.inf else None for b in (self.lo, self.hi)))

    def nearest(self, coordinates: np.ndarray) -> int:
        return min(max(round(float(coordinates[0])), self.lo), self.hi)

    def every(self, most: int) -> list[int] | None:
        return sorted(range(self.lo, self.hi + 1), key=abs) if self.high - self.low < most else None

    def landmarks(self) -> list[int]:
        """As the size of another argument: the small values, and a few larger ones."""
        lo = max(self.lo, min(0, self.hi))
        return spaced(lo, min(self.hi, lo + LARGEST_LANDMARK), 4)

    def up_to(self, level: int) -> Self:
        part = copy.copy(self)
        part.hi = min(self.hi, max(self.lo, level))
        part.high, part.title = as_float(part.hi), ""
        return part

    def adapted(self, point: int) -> int:
        return int(min(max(point, self.lo), self.hi))

    def varied(self, point: int, rng: np.random.Generator) -> int:
        moved = super().varied(point, rng)
        return self.neighbour(point, rng, 1) if moved == point else moved

    def neighbour(self, point: int, rng: np.random.Generator, reach: float) -> int:
        step = int(rng.choice([-1, 1]))
        return next((n for n in (point + step, point - step) if self.lo <= n <= self.hi), point)

    def simplified(self, point: int, accept: Callable[[Any], bool]) -> int:
        origin = min(max(0, self.lo), self.hi)
        return simplest_number(point, origin, lambda n: self.lo <= n <= self.hi and accept(n))

    def rounded(self, point: int, decimals: int) -> int:
        return point

    def given(self, point: Any) -> int:
        return int(point)

    def contains(self, point: Any) -> bool:
        return super().contains(point) and point == int(point)


class Rationals(Box):
    kind = "rationals"

    def __init__(self, lo: Any, hi: Any, max_denominator: int) -> None:
        super().__init__(lo, hi)
        self.max_denominator = max_denominator
        if not (math.isfinite(self.low) and math.isfinite(self.high) and max_denominator >= 1):
            raise ClaimError("rationals needs finite bounds and a max_denominator of at least 1")
        self.spacing = max_denominator**-1.5

    @cached_property
    def _ends(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest member."""
        lo, hi = self.exact_bounds
        ends = _next_fraction(lo, self.max_denominator), -_next_fraction(-hi, self.max_denominator)
        if ends[0] > ends[1]:
            raise ClaimError(f"{self!r} holds no denominator up to {self.max_denominator}")
        return ends

    @cached_property
    def points(self) -> st.SearchStrategy[Fraction]:
        return st.fractions(*self._ends, max_denominator=self.max_denominator)

    def nearest(self, coordinates: np.ndarray) -> Fraction:
        least, greatest = self._ends
        fraction = Fraction(float(coordinates[0])).limit_denominator(self.max_denominator)
        return min(max(fraction, least), greatest)

    def given(self, point: Any) -> Fraction:
        return Fraction(str(exactly(point)))

    def contains(self, point: Any) -> bool:
        value = exactly(point)
        return super().contains(point) and value.is_Rational and value.q <= self.max_denominator


class Arrays(Box):
    def __init__(self, shape: int | tuple[int, ...], lo: Any, hi: Any) -> None:
        self.shape = tuple(int(length) for length in np.atleast_1d(shape))
        self.size = math.prod(self.shape)
        super().__init__(lo, hi)
        if min(self.shape, default=0) < 1:
            raise Empty(f"{self!r} has no elements")

    def spelling(self) -> str:
        return f"arrays({self.shape}, {self.lo}, {self.hi})"

    @cached_property
    def points(self) -> st.SearchStrategy[np.ndarray]:
        return numpy_strategies.arrays(float, self.shape, elements=self._floats())

    def nearest(self, coordinates: np.ndarray) -> np.ndarray:
        return np.where(abs(coordinates) >= SMALLEST_NORMAL, coordinates, 0.0).reshape(self.shape)

    def adapted(self, point: np.ndarray) -> np.ndarray:
        """The leading block stays, and the rest is filled with the last entries."""
        block = point[tuple(map(slice, self.shape))]
        return np.pad(
            block, [(0, n - k) for n, k in zip(self.shape, block.shape, strict=True)], "edge"
        )

    def simplified(self, point: np.ndarray, accept: Callable[[Any], bool]) -> np.ndarray:
        """Whole blocks are tried at the origin, and then their halves, down to single elements."""
        x = point.flatten()

        def move(block: slice, value: float) -> bool:
            y = x.copy()
            y[block] = min(max(value, self.low), self.high)
            if is_kept := np.array_equal(x, y) or accept(self.nearest(y)):
                x[:] = y
            return is_kept

        blocks = deque([slice(0, x.size)])
        while blocks:
            block = blocks.popleft()
            middle = (block.start + block.stop) // 2
            if middle == block.start:
                simplest_number(float(x[middle]), self.origin, partial(move, block))
            elif not move(block, self.origin):
                blocks += slice(block.start, middle), slice(middle, block.stop)
        return self.nearest(x)

    def given(self, point: Any) -> np.ndarray:
        return np.asarray(point, dtype=float)

    def contains(self, point: Any) -> bool:
        array = np.asarray(point, dtype=float)
        return array.shape == self.shape and self.low <= array.min() <= array.max() <= self.high


def _coordinates(point: Any) -> np.ndarray:
    return np.ravel(point) if isinstance(point, np.ndarray) else np.array([as_float(point)])


def as_float(number: Any) -> float:
    """The nearest float, also of an exact number beyond their range."""
    try:
        return float(number)
    except OverflowError:
        return LARGEST if number > 0 else -LARGEST


def exactly(number: Any) -> sympy.Expr:
    """The number in sympy, reading a float as the decimal or the fraction that its author typed."""
    if isinstance(number, float | np.floating) and math.isfinite(number):
        fraction = Fraction(float(number)).limit_denominator(10_000)
        return sympy.Rational(fraction if float(fraction) == number else str(number))
    if not isinstance(number, Number | sympy.Expr):  # sympify would read text, by running it
        raise TypeError(f"{number!r:.60} is not a number")
    return sympy.sympify(number, strict=True)


def _exact_bound(bound: Any, other: float) -> sympy.Expr:
    """A float that nobody typed, such as math.sqrt(2), moves inward past its own rounding."""
    value = exactly(bound)
    if isinstance(bound, float) and value.is_Rational and value.q > 10_000:
        typed = float(f"{bound:.14g}") == bound
        return value if typed else exactly(math.nextafter(bound, other))
    return value


def _next_fraction(bound: sympy.Expr, max_denominator: int) -> Fraction:
    """The least fraction at or above the bound with at most this denominator."""
    value = Fraction(str(bound if bound.is_Rational else bound.evalf(40)))
    closest = value.limit_denominator(max_denominator)
    if closest >= value:
        return closest
    # Its right neighbour c/d in the Farey sequence solves c·q − d·p = 1 with the largest d.
    p, q = closest.numerator, closest.denominator
    d = max_denominator - (max_denominator + pow(p, -1, q)) % q
    return Fraction((1 + d * p) // q, d)


def reals(lo: Any = -math.inf, hi: Any = math.inf) -> Box:
    """Floats in [lo, hi], none of them subnormal."""
    return Reals(lo, hi)


@sized(Integers, "lo", "hi")
def integers(lo: Any = -math.inf, hi: Any = math.inf) -> Domain:
    """Python integers in [lo, hi]."""
    return Integers(lo, hi)


def rationals(lo: Any, hi: Any, max_denominator: int = 100) -> Box:
    """Fractions in [lo, hi], which keep a comparison exact."""
    return Rationals(lo, hi, max_denominator)


@sized(Arrays, "shape")
def arrays(shape: Any, lo: Any, hi: Any) -> Domain:
    """Float arrays of this shape with every element in [lo, hi]."""
    return Arrays(shape, lo, hi)
