"""Runs a check again with balls in place of floats."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx

from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, judged_call
from harness.checks.relations import Relation
from harness.checks.rounding.copies import Arithmetic, Proxy, is_short, unrounded
from harness.checks.rounding.functions import counterpart
from harness.checks.rounding.reals import (
    ULPS,
    Dropped,
    Ledger,
    Real,
    TooWide,
    Whole,
    ball_of,
    ledger,
    widened,
)
from harness.domains.boxes import Box
from harness.formulas.balls import PRECISIONS

_CONSTANTS = {math.pi: arb.pi, math.e: arb.const_e, math.tau: lambda: 2 * arb.pi()}
# They make numbers from nothing, so what they give is as good as a constant.
_MAKERS = (
    np.arange,
    np.linspace,
    np.logspace,
    np.geomspace,
    np.zeros,
    np.ones,
    np.eye,
    np.identity,
)
# They are given exact objects, since they would round or wrap plain integers.
_ON_OBJECTS = (np.prod, np.cumprod, np.mean, np.var, np.std, np.array, np.asarray)
_PREDICATES = {
    "isfinite": lambda x: x.ball.is_finite(),
    "isnan": lambda x: x.ball.is_nan(),
    "isinf": lambda x: x.ball.is_exact() and not x.ball.is_finite(),
}
_CHEAP_MODULES = ("numpy", "math", "builtins", "itertools", "functools", "_functools", "_operator")
MOST_ELEMENTS = 2000  # of one array
_LARGEST_FACTORIAL = 100_000


@dataclass(frozen=True)
class PreciseRun:
    attempt: Attempt  # its judgements are of balls
    is_tainted: bool
    has_hole: bool


def run_on_balls(check: Check, case: Case, steps: int, *, strict: bool) -> PreciseRun | None:
    """At rising precision, until the relations are settled. None where balls cannot follow.

    A `strict` run is one that is of use only if it can convict.
    """
    for precision in PRECISIONS:
        book = Ledger(steps, strict)
        token = ledger.set(book)
        try:
            with ctx.workprec(precision):
                attempt = _attempt(check, case, _Balls(book))
        except (Dropped, Exception):  # the second run never causes an error
            return None
        finally:
            ledger.reset(token)
        if isinstance(attempt.error, TooWide) and precision < PRECISIONS[-1]:
            continue
        if attempt.error and not attempt.findings:
            return None
        wants_precision = any(finding.judgement.wants_precision for finding in attempt.findings)
        if not (book.has_guessed or wants_precision):
            break
    return PreciseRun(attempt, book.is_tainted, book.has_hole)


def _attempt(check: Check, case: Case, balls: "_Balls") -> Attempt:
    arguments, domains = {}, check.plan.domains_at(case.values)
    for name, value in check.arguments(case, case.witness if check.plan.ranges else None).items():
        domain = domains.get(name)
        is_point = isinstance(domain, Box) and not domain.steps and name in case.values
        if is_point and isinstance(value, float | np.ndarray):
            # A point of a box is exactly that float, unless it stands for a bound such as π.
            is_end = (value == domain.low) | (value == domain.high)  # type: ignore[union-attr]
            arguments[name] = balls.each(_point, value, is_end)
        elif domain and isinstance(value, np.ndarray) and value.dtype.kind == "f":
            # What `map` made, as from a factorization, is rounded beside its largest element.
            radii = np.where(unrounded(value), 0, abs(value).max() * ULPS)
            arguments[name] = balls.each(lambda x, radius: Real(arb(x, radius)), value, radii)
        else:
            arguments[name] = balls.translated(value)
    return judged_call(check, case, balls.translated(check.function), arguments, _in_balls)


def _point(x: float, is_end: bool) -> Real:
    return _constant(x) if is_end else Real(arb(float(x)))


def _constant(x: Any) -> Any:
    if isinstance(x, int):
        return x if isinstance(x, bool) else Whole(x)
    if not isinstance(x, float):
        return x
    if x in _CONSTANTS:
        return Real(_CONSTANTS[x]())
    return Real(arb(x) if is_short(x) else widened(x))


class _Float(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, float | Real)

    def __call__(cls, value: Any = 0) -> Real:
        return _constant(float(value)) if isinstance(value, str) else Real(ball_of(value))


# NumPy takes an unknown class for `object`, which is the right dtype here.
_FLOAT = _Float("float", (), {})


class _Balls(Arithmetic):
    def __init__(self, book: Ledger) -> None:
        super().__init__()
        self.book = book
        self.builtins = {"float": _FLOAT, "len": lambda items: Whole(len(items))}

    def each(self, function: Callable[..., Any], *args: Any) -> Any:
        """Element by element, as a NumPy function works."""
        if not any(isinstance(arg, np.ndarray | list | tuple | range) for arg in args):
            self.book.spend()
            return function(*args)
        size = max(map(np.size, args))
        self.book.spend(size if size <= MOST_ELEMENTS else math.inf)
        return np.frompyfunc(function, len(args), 1)(*(np.asarray(a, dtype=object) for a in args))

    def number(self, x: Any) -> Any:
        if not isinstance(x, np.ndarray):
            return _constant(x.item() if isinstance(x, np.generic) else x)
        # Integers are most often indices, and a large table may not be needed at all.
        is_wanted = x.dtype.kind == "f" and x.size <= min(MOST_ELEMENTS, self.book.steps_left / 2)
        return self.each(_constant, x) if is_wanted else x

    def stand_in(self, kind: type) -> Any:
        return _FLOAT if kind in (float, np.float64) or kind.__name__ == "mpf" else kind

    def call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        name = getattr(function, "__name__", "")
        if found := counterpart(function):
            options = {key: ball_of(value) for key, value in keywords.items()}
            return self.each(lambda *xs: Real(found[0](*map(ball_of, xs), **options)), *args)
        if name in _PREDICATES:
            answer = self.each(lambda x: _PREDICATES[name](Real(ball_of(x))), *args)
            self.book.has_guessed |= name != "isinf" and not np.all(answer == (name == "isfinite"))
            return np.asarray(answer, dtype=bool)[()]
        if function is math.fsum:
            return sum(*args)
        if function in (math.factorial, math.comb) and min(args) > _LARGEST_FACTORIAL:
            raise Dropped
        if function in _MAKERS:
            made = function(*map(lowered, args), **{k: lowered(v) for k, v in keywords.items()})
            return self.each(_constant, made)
        if function in _ON_OBJECTS and "dtype" not in keywords:
            objects = np.asarray(args[0], dtype=object)
            if objects.size and not isinstance(objects.flat[0], bool | np.bool_):
                args = (self.each(lambda x: Whole(x) if type(x) is int else x, objects), *args[1:])
                return function(*args, **keywords)
        home = getattr(function, "__module__", None) or type(function).__module__
        if not home.startswith(_CHEAP_MODULES):
            self.book.taint()
            args = tuple(int(arg) if type(arg) is Whole else arg for arg in args)
        result = function(*args, **keywords)
        return Whole(result) if type(result) is int else result


def lowered(value: Any) -> Any:
    if isinstance(value, Proxy) or value is _FLOAT:
        return float
    return (
        float(value.ball)
        if isinstance(value, Real)
        else int(value)
        if type(value) is Whole
        else value
    )


def _in_balls(relation: Relation) -> Relation:
    """Where the sides were floats, the default `rtol` still applies, unless the relation is strict."""
    reals: list[Any] = []
    left, right = (_mapped(partial(_unwrapped, reals), s) for s in (relation.left, relation.right))
    rtol = lowered(relation.rtol)
    rtol = float(rtol) if reals and relation.symbol != "<" else rtol
    return replace(relation, left=left, right=right, atol=lowered(relation.atol), rtol=rtol)


def _unwrapped(reals: list[Any], x: Any) -> Any:
    if isinstance(x, complex):
        raise Dropped
    if isinstance(x, Real | float):
        reals.append(x)
        return ball_of(x)
    return int(x) if type(x) is Whole else x


def _mapped(function: Callable[[Any], Any], side: Any) -> Any:
    if isinstance(side, np.ndarray | np.generic):
        ledger.get().spend(side.size if side.size <= MOST_ELEMENTS else math.inf)
        if side.dtype.kind in "iu":  # they may have wrapped
            ledger.get().taint()
        side = side.tolist()
    if isinstance(side, dict):
        return {key: _mapped(function, item) for key, item in side.items()}
    if type(side) in (list, tuple):
        return type(side)(_mapped(function, item) for item in side)
    return function(side)
