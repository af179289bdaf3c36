"""What a check returns: two values and how they should compare."""

import dis
import math
import sys
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from harness.checks.mistakes import ClaimError

RTOL = 1e-9

Symbol = Literal["≤", "≥", "<", "="]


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

    def __bool__(self) -> NoReturn:
        raise ClaimError("a relation is not true or false until it is judged: return or yield it")

    @property
    def stated_rtol(self) -> float:
        """The default `rtol` allows for rounding, so it applies to floats alone."""
        return 0 if self.rtol == RTOL else self.rtol


def _relate(a: Any, symbol: Symbol, b: Any, atol: Any, rtol: float, label: str | None) -> Relation:
    for name, tolerance in (("atol", atol), ("rtol", rtol)):
        if not 0 <= float(tolerance) < math.inf:
            raise ClaimError(f"{name} must be finite and at least 0, not {tolerance}")
    caller = sys._getframe(2)
    if _is_discarded(caller.f_code, caller.f_lasti):
        raise ClaimError("this relation is never judged: return or yield it")
    origin = (caller.f_code.co_filename, caller.f_lineno, caller.f_lasti)
    return Relation(a, symbol, b, atol, rtol, None if label is None else str(label), origin)


@lru_cache(maxsize=1024)
def _is_discarded(code: CodeType, call_offset: int) -> bool:
    """Whether the call is a statement of its own, as when an author forgets `yield`."""
    following = next(step for step in dis.get_instructions(code) if step.offset > call_offset)
    return following.opname == "POP_TOP"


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
    """a < b. Floats that differ only by rounding leave it undecided."""
    return _relate(a, "<", b, atol, rtol, label)


def equal(
    a: Any, b: Any, *, atol: Any = 0, rtol: float = RTOL, label: str | None = None
) -> Relation:
    """a = b, for numbers, arrays, expressions, sets, tuples and dicts."""
    return _relate(a, "=", b, atol, rtol, label)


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
