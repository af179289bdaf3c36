"""Numbers that stand in for floats and ints while a check is run again, and are never rounded."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Rational
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from harness.checks.rounding.copies import is_library
from harness.formulas.balls import Undefined, power

ULPS = 2.0**-49  # the relative radius of a float that was rounded before we saw it
_MOST_EXACT_BITS = 1_000_000


class Dropped(BaseException):
    """Balls cannot follow the check. It is no Exception, so that the check cannot catch it."""


class TooWide(Dropped):
    """A ball is needed as an integer, and more precision may show which."""


@dataclass
class Ledger:
    """How one run on balls is going."""

    steps_left: float
    is_strict: bool = False  # drop the run as soon as it is tainted
    is_tainted: bool = False  # a float took part, or a guess: it can still clear, but not convict
    has_guessed: bool = False  # it took a branch that more precision might decide
    has_hole: bool = False  # it divided by zero, or left a function's domain

    def spend(self, steps: float = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Dropped

    def taint(self) -> None:
        self.is_tainted = True
        if self.is_strict:
            raise Dropped


ledger: ContextVar[Ledger] = ContextVar("ledger")


def _ledger() -> Ledger:
    return ledger.get(None) or Ledger(math.inf)


def hole() -> arb:
    _ledger().has_hole = True
    return arb.nan()


def widened(x: float) -> arb:
    return arb(x, abs(x) * ULPS + 5e-324) if math.isfinite(x) else arb(x)


def ball_of(x: Any) -> arb:
    """Raises TypeError for what is no real number."""
    if type(x) is Real:
        return x.ball
    if isinstance(x, int | np.integer | np.bool_):
        return arb(int(x))
    if isinstance(x, float | np.floating):
        _ledger().taint()
        return widened(float(x))
    if isinstance(x, Rational):
        return arb(fmpq(int(x.numerator), int(x.denominator)))
    raise TypeError(f"{type(x).__name__} is no real number")


def divided(a: arb, b: arb) -> arb:
    return hole() if b.is_zero() else a / b


def raised(a: arb, b: arb) -> arb:
    if a.contains(0) and not a.is_zero() and b > 0 and not b.is_integer():
        return arb(0).union(a.abs_upper() ** b)  # rounding alone may have made it dip below zero
    try:
        return arb(power(a, b)) if a.is_finite() and b.is_finite() else a**b
    except Undefined:
        return hole()


def order(a: arb, b: arb) -> float:
    """The sign of a − b. Balls that overlap count as equal, and NaN has no order."""
    if a < b or a > b or a == b:
        return -1 if a < b else 1 if a > b else 0
    book = _ledger()
    book.has_guessed = True
    is_sharp = (a - b).rad() <= a.abs_lower() / 2 ** (ctx.prec // 2)
    if not is_sharp:
        book.is_tainted = True
    return math.nan if a.is_nan() or b.is_nan() else 0


def floor(a: arb) -> arb:
    if not (a.rad() < 0.5 and abs(a) < arb(2) ** ctx.prec):
        return a if a.is_exact() else a + arb(-0.5, 0.5)
    nearest = (a.mid() + 0.5).floor().mid()
    return nearest - (order(a, nearest) < 0)


def _whole(a: arb) -> Whole:
    if not abs(a) < arb(2) ** _MOST_EXACT_BITS:
        raise Dropped
    if not a.is_integer():
        raise TooWide
    return Whole(int(a.unique_fmpz()))


def _arithmetic(operation: Callable[[arb, arb], arb]) -> tuple[Any, Any]:
    def forward(self: Any, other: Any) -> Any:
        _ledger().spend()
        try:
            return Real(operation(ball_of(self), ball_of(other)))
        except TypeError:
            return NotImplemented

    return forward, lambda self, other: forward(other, self)


def _comparison(operation: Callable[[float, int], bool]) -> Any:
    def compare(self: Real, other: Any) -> Any:
        try:
            return operation(0 if self is other else order(self.ball, ball_of(other)), 0)
        except TypeError:
            return NotImplemented

    return compare


class Real:
    """A ball that behaves as a float does, but cannot be turned into one."""

    __slots__ = ("ball",)
    __hash__ = None  # type: ignore[assignment]  # so that no cache keeps it

    def __init__(self, ball: arb) -> None:
        self.ball = ball

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(divided)
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b: floor(divided(a, b)))
    __mod__, __rmod__ = _arithmetic(lambda a, b: a - b * floor(divided(a, b)))
    __pow__, __rpow__ = _arithmetic(raised)
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(
        _comparison, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)
    )

    def __neg__(self) -> Real:
        return Real(-self.ball)

    def __abs__(self) -> Real:
        return Real(abs(self.ball))

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> Whole:
        return _whole(floor(self.ball))

    def __ceil__(self) -> Whole:
        return _whole(-floor(-self.ball))

    def __int__(self) -> int:
        return int(math.floor(self) if self.ball.mid() >= 0 else math.ceil(self))

    def __round__(self, digits: int | None = None) -> Any:
        scale = 10 ** (digits or 0)
        shifted = Real(self.ball * scale + 0.5)
        nearest = math.floor(shifted)
        nearest -= nearest % 2 * (shifted == nearest)  # a tie goes to the even side
        return nearest if digits is None else Real(arb(int(nearest)) / scale)

    def __float__(self) -> float:
        if ledger.get(None):
            raise Dropped
        return float(self.ball)

    def __format__(self, form: str) -> str:
        return format(float(self.ball), form)

    def __repr__(self) -> str:
        return format(self, "")

    def sqrt(self) -> Real:  # NumPy's norm and std ask the elements for this and the next
        return Real(raised(self.ball, arb(0.5)))

    def conjugate(self) -> Real:
        return self

    __trunc__ = __int__
    __pos__ = item = sum = max = min = mean = conjugate  # as NumPy's scalars have them
    real, imag = property(conjugate), 0


def _integral(name: str) -> Any:
    def method(self: int, *others: Any) -> Any:
        _ledger().spend()
        result = getattr(int, name)(self, *others)
        return Whole(result) if type(result) is int else result

    return method


def _fractional(name: str) -> Any:
    """A quotient or a power is a ball, unless it is a whole number or a library asked for it."""

    def method(self: int, other: Any, *modulus: int) -> Any:
        caller = sys._getframe(1)
        is_foreign = is_library(caller.f_code.co_filename) and not caller.f_globals.get(
            "__name__", ""
        ).startswith(("numpy._core", __package__))
        if not isinstance(other, int) or modulus or is_foreign or not ledger.get(None):
            return getattr(int, name)(self, other, *modulus)
        base, exponent = map(int, (self, other) if name == "__pow__" else (other, self))
        if (
            "pow" in name
            and 0 <= exponent * (base.bit_length() - (abs(base) == 1)) <= _MOST_EXACT_BITS
        ):
            return Whole(base**exponent) if exponent >= 0 else getattr(Real, name)(self, other)
        return getattr(Real, name)(self, other)

    return method


class Whole(int):
    """An int, fit to be an index, whose quotients are balls."""

    __add__, __radd__, __sub__, __rsub__, __mul__, __rmul__ = map(
        _integral, ("__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__")
    )
    __floordiv__, __rfloordiv__, __mod__, __rmod__, __neg__, __abs__ = map(
        _integral, ("__floordiv__", "__rfloordiv__", "__mod__", "__rmod__", "__neg__", "__abs__")
    )
    __truediv__, __rtruediv__, __pow__, __rpow__ = map(
        _fractional, ("__truediv__", "__rtruediv__", "__pow__", "__rpow__")
    )
