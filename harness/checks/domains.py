"""Sets of values whose bounds the harness knows, so that an optimizer can move through them.

Each is a hypothesis strategy too, and fits into `st.lists`, `st.tuples` or `draw`.
"""

import copy
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
import sympy
from hypothesis import assume as assume  # narrows a domain; exported beside them
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from harness.checks.mistakes import ClaimError

SMALLEST_NORMAL = sys.float_info.min


class Domain(st.SearchStrategy[Any]):
    """Points between two bounds, both included. `map` turns a point into the check's argument."""

    kind: str
    shape: tuple[int, ...] = ()
    steps: tuple[Callable[[Any], Any], ...] = ()
    title = ""
    member: Callable[[Any], Any] | None = None
    spacing = 0.0  # about how far apart neighbouring points are

    def __init__(self, lo: Any, hi: Any) -> None:
        super().__init__()
        self.lo, self.hi = lo, hi
        if np.ndim(lo) or np.ndim(hi):
            raise ClaimError("a bound is one number; for other shapes of domain, use .map")
        self.low, self.high = as_float(lo), as_float(hi)
        self.low = max(self.low, SMALLEST_NORMAL) if self.low > 0 else self.low
        self.high = min(self.high, -SMALLEST_NORMAL) if self.high < 0 else self.high
        if not (self.low <= self.high and self.low < math.inf and self.high > -math.inf):
            raise ClaimError(f"{self!r} is empty: the lower bound comes first")

    def __repr__(self) -> str:
        return self.title or f"{self.kind}({self.lo}, {self.hi})" + ".map(…)" * len(self.steps)

    def map(
        self,
        pack: Callable[[Any], Any],
        title: str = "",
        member: Callable[[Any], Any] | None = None,
    ) -> Self:
        """The image under `pack`. Search still moves through the points underneath.

        `member` tells whether a value that the author gives belongs to the image.
        """
        image = copy.copy(self)
        image.steps, image.title, image.member = (*self.steps, pack), title, member
        return image

    def build(self, point: Any) -> Any:
        for step in self.steps:
            point = step(point)
        return point

    def do_draw(self, data: Any) -> Any:
        return self.build(data.draw(self.points))

    @cached_property
    def points(self) -> st.SearchStrategy[Any]:
        return self._floats()

    def nearest(self, coordinates: np.ndarray) -> Any:
        """The point closest to the coordinates, which lie within `low` and `high`."""
        raise NotImplementedError

    def admits(self, value: Any) -> bool:
        """False if the value is known to lie outside."""
        return (
            bool(self.member is None or self.member(value)) if self.steps else self.contains(value)
        )

    def given(self, point: Any) -> Any:
        """A point that the author typed, in the type that search would give it."""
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

    def symbol(self, name: str) -> sympy.Symbol:
        """A symbol that knows as much about this domain as sympy's assumptions can say."""
        facts = {
            "real": True,
            "integer": isinstance(self, Integers),
            "positive": self.low > 0,
            "nonnegative": self.low >= 0,
            "negative": self.high < 0,
            "nonpositive": self.high <= 0,
        }
        return sympy.Symbol(name, **{fact: True for fact, holds in facts.items() if holds})

    def _floats(self) -> st.SearchStrategy[float]:
        low, high = (bound if math.isfinite(bound) else None for bound in (self.low, self.high))
        return st.floats(low, high, allow_nan=False, allow_infinity=False, allow_subnormal=False)


class Reals(Domain):
    kind = "reals"

    def nearest(self, coordinates: np.ndarray) -> float:
        value = float(coordinates[0])
        return value if abs(value) >= SMALLEST_NORMAL else 0.0


class Integers(Domain):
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

    def given(self, point: Any) -> int:
        return int(point)

    def contains(self, point: Any) -> bool:
        return super().contains(point) and point == int(point)


class Rationals(Domain):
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


class Arrays(Domain):
    def __init__(self, shape: int | tuple[int, ...], lo: Any, hi: Any) -> None:
        self.shape = tuple(int(length) for length in np.atleast_1d(shape))
        super().__init__(lo, hi)
        if min(self.shape, default=0) < 1:
            raise ClaimError(f"{self!r} has no elements")

    def __repr__(self) -> str:
        return self.title or f"arrays({self.shape}, {self.lo}, {self.hi})"

    @cached_property
    def points(self) -> st.SearchStrategy[np.ndarray]:
        return numpy_strategies.arrays(float, self.shape, elements=self._floats())

    def nearest(self, coordinates: np.ndarray) -> np.ndarray:
        return np.where(abs(coordinates) >= SMALLEST_NORMAL, coordinates, 0.0).reshape(self.shape)

    def given(self, point: Any) -> np.ndarray:
        return np.asarray(point, dtype=float)

    def contains(self, point: Any) -> bool:
        array = np.asarray(point, dtype=float)
        return array.shape == self.shape and self.low <= array.min() <= array.max() <= self.high


def as_float(number: Any) -> float:
    """The nearest float, also of an exact number beyond their range."""
    try:
        return float(number)
    except OverflowError:
        return sys.float_info.max if number > 0 else -sys.float_info.max


def exactly(number: Any) -> sympy.Expr:
    """The number in sympy, reading a float as the decimal or the fraction that its author typed."""
    if isinstance(number, float | np.floating) and math.isfinite(number):
        fraction = Fraction(float(number)).limit_denominator(10_000)
        return sympy.Rational(fraction if float(fraction) == number else str(number))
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


def reals(lo: Any = -math.inf, hi: Any = math.inf) -> Domain:
    """Floats in [lo, hi], none of them subnormal."""
    return Reals(lo, hi)


def integers(lo: Any = -math.inf, hi: Any = math.inf) -> Domain:
    """Python integers in [lo, hi]."""
    return Integers(lo, hi)


def rationals(lo: Any, hi: Any, max_denominator: int = 100) -> Domain:
    """Fractions in [lo, hi], which keep a comparison exact."""
    return Rationals(lo, hi, max_denominator)


def arrays(shape: int | tuple[int, ...], lo: Any, hi: Any) -> Domain:
    """Float arrays of this shape with every element in [lo, hi]."""
    return Arrays(shape, lo, hi)
