"""What a check returns: two values and how they should compare."""

import math
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import hypothesis
import numpy as np
from numpy.typing import ArrayLike

from harness.mistakes import ClaimError


class _Unstated(float):
    """The default tolerance, told apart from the same number stated by the author."""


RTOL = _Unstated(1e-9)

Symbol = Literal["≤", "≥", "<", "=", "⪯", "⪰"]


@dataclass(frozen=True, eq=False)
class Relation:
    left: Any
    symbol: Symbol
    right: Any
    atol: Any
    rtol: float
    label: str | None
    # File, line and instruction of the call, which tell unlabelled relations apart.
    origin: tuple[str, int, int]
    given: tuple[Any, ...] = ()  # the conditions on symbols that were assumed before it

    def __bool__(self) -> NoReturn:
        raise ClaimError("a relation is not true or false until it is judged: return or yield it")

    @property
    def place(self) -> str:
        return f"{self.origin[0]}:{self.origin[1]}"

    @property
    def stated_rtol(self) -> float:
        """The default `rtol` allows for rounding, so it applies to floats alone."""
        return 0 if isinstance(self.rtol, _Unstated) else self.rtol


# Set while a check runs, so that a relation which it forgets to yield cannot go unnoticed.
made: ContextVar[list[Relation]] = ContextVar("made")
assumed: ContextVar[list[Any]] = ContextVar("assumed")


def assume(condition: Any) -> bool:
    """A precondition. On numbers it skips a case that fails it; on symbols it is a hypothesis."""
    if getattr(condition, "free_symbols", None):
        assumed.get([]).append(condition)
        return True
    return hypothesis.assume(condition)


def _relate(a: Any, symbol: Symbol, b: Any, atol: Any, rtol: float, label: str | None) -> Relation:
    for name, tolerance in (("atol", atol), ("rtol", rtol)):
        if not (tolerance >= 0 and tolerance < math.inf):
            raise ClaimError(f"{name} must be finite and at least 0, not {tolerance}")
    caller = sys._getframe(2)
    origin = (caller.f_code.co_filename, caller.f_lineno, caller.f_lasti)
    label = None if label is None else str(label)
    relation = Relation(a, symbol, b, atol, rtol, label, origin, tuple(assumed.get([])))
    made.get([]).append(relation)
    return relation


def at_most(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """a ≤ b, element by element for arrays."""
    return _relate(a, "≤", b, atol, rtol, label)


def at_least(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """a ≥ b, element by element for arrays."""
    return _relate(a, "≥", b, atol, rtol, label)


def less_than(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """a < b. Sides that no precision tells apart leave it undecided."""
    return _relate(a, "<", b, atol, rtol, label)


def equal(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """a = b, for numbers, arrays, expressions, sets, tuples and dicts."""
    return _relate(a, "=", b, atol, rtol, label)


def loewner_at_most(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """x*ax ≤ x*bx for every vector x. A number stands for that multiple of the identity."""
    return _relate(a, "⪯", b, atol, rtol, label)


def loewner_at_least(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """x*ax ≥ x*bx for every vector x. A number stands for that multiple of the identity."""
    return _relate(a, "⪰", b, atol, rtol, label)


@dataclass(frozen=True)
class SampleMean:
    mean: float
    variance: float
    count: int
    low: float
    high: float


def mean_of(samples: ArrayLike, low: float, high: float) -> SampleMean:
    """The unknown mean behind independent samples, which can only lie in [low, high]."""
    values, low, high = np.asarray(samples, dtype=float), float(low), float(high)
    if not -math.inf < low < high < math.inf:
        raise ClaimError(f"mean_of needs finite bounds with low < high, not {low} and {high}")
    if values.ndim != 1 or values.size == 0:
        raise ClaimError(f"mean_of needs a non-empty list of samples, not shape {values.shape}")
    outside = values[~((low <= values) & (values <= high))]
    if outside.size:
        raise ClaimError(f"the sample {outside[0]} lies outside [{low}, {high}]")
    return SampleMean(float(values.mean()), float(values.var()), values.size, low, high)
