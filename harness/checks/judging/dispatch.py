"""Picks the rule for two values, and takes containers apart."""

from collections.abc import Mapping, Set
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from numbers import Complex
from typing import Any

import flint
import numpy as np
import sympy

from harness.checks.domains import Domain
from harness.checks.judging.balls import judge_balls
from harness.checks.judging.floats import judge_floats
from harness.checks.judging.judgement import Judgement, Status
from harness.checks.judging.rationals import judge_rationals
from harness.checks.judging.samples import judge_samples
from harness.checks.judging.symbolic import judge_expressions
from harness.checks.mistakes import ClaimError
from harness.checks.relations import Relation, SampleMean
from harness.results import Evidence, weakest

_MATRICES = (sympy.MatrixBase, sympy.NDimArray, flint.fmpz_mat, flint.fmpq_mat, flint.arb_mat)
# Values that are equal or not, with no distance between them.
_DISCRETE = (Set, str, flint.fmpz_poly, flint.fmpq_poly, flint.fmpz_mpoly, flint.fmpq_mpoly)
_FLOATS = (float, complex, np.number, np.ndarray)
_BALLS = (flint.arb, flint.acb)
_CONTAINERS = (list, tuple, dict, np.ndarray)


def judge(
    relation: Relation, ranges: Mapping[str, Domain], at: Mapping[str, Any] | None = None
) -> Judgement:
    """`ranges` holds the domains of symbols by name; `at` pins symbols to one point."""

    def compare(left: Any, right: Any) -> Judgement:
        a, b = _plain(left, at), _plain(right, at)

        def either(kinds: Any) -> bool:
            return isinstance(a, kinds) or isinstance(b, kinds)

        if either(_DISCRETE) or _shaped_differently(relation, a, b):
            return _judge_discrete(relation, a, b)
        if either((list, tuple, dict)) or (
            either(np.ndarray) and (either(SampleMean) or _has_symbols(a, b))
        ):
            return _combine({index: compare(x, y) for index, x, y in _pairs(a, b)})
        if either(SampleMean):
            return judge_samples(relation, a, b)
        if _has_symbols(a, b):
            return judge_expressions(relation, a, b, ranges)
        if either(_FLOATS):
            return judge_floats(relation, a, b)
        if either(_BALLS):
            return judge_balls(relation, a, b)
        if either(sympy.Expr):
            return judge_expressions(relation, a, b, ranges)
        return judge_rationals(relation, a, b)

    left, right = relation.left, relation.right
    if type(left) is float and type(right) is float:
        return judge_floats(relation, left, right)
    judgement = compare(left, right)
    return replace(judgement, witness=at) if at else judgement


def _has_symbols(a: Any, b: Any) -> bool:
    return any(isinstance(side, sympy.Expr) and side.free_symbols for side in (a, b))


def _plain(value: Any, at: Mapping[str, Any] | None) -> Any:
    """The value as one of the few types that the rules know."""
    if isinstance(value, bool | np.bool_):
        raise ClaimError("a boolean hides what was compared: give the relation the two sides")
    if isinstance(value, np.ma.MaskedArray):
        raise ClaimError("a masked array hides elements: compare its compressed() form")
    if isinstance(value, _MATRICES) or (isinstance(value, np.ndarray) and value.dtype == object):
        return _plain(value.tolist(), at)
    if isinstance(value, sympy.Poly | sympy.Expr):
        return _plain_expression(value.as_expr(), at)
    if isinstance(value, (int, Fraction, SampleMean, *_FLOATS, *_BALLS, *_CONTAINERS, *_DISCRETE)):
        return value
    if isinstance(value, flint.fmpz | flint.fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Complex | Decimal):
        return _rounded(value)
    if isinstance(value, sympy.FiniteSet):
        return set(value)
    if isinstance(value, range | sympy.Tuple):
        return tuple(value)
    if hasattr(value, "__array__"):
        return _plain(np.asarray(value), at)
    raise ClaimError(f"cannot compare {value!r}, of type {type(value).__name__}")


def _plain_expression(value: sympy.Expr, at: Mapping[str, Any] | None) -> Any:
    if at:
        value = value.subs({s: at[str(s)] for s in value.free_symbols if str(s) in at})
    if value.is_Rational:
        return Fraction(int(value.p), int(value.q))
    if value is sympy.nan or value is sympy.zoo:
        raise ClaimError(f"a side is {value}, which is not a number")
    return _rounded(value) if value.has(sympy.Float) and not value.free_symbols else value


def _rounded(value: Any) -> float | complex:
    number = complex(value)
    return number if number.imag else number.real


def _shaped_differently(relation: Relation, a: Any, b: Any) -> bool:
    """Tuples and dicts are values in their own right, which can differ in shape or be empty."""
    if relation.symbol != "=":
        return False
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() != b.keys() or not a
    return isinstance(a, tuple) and isinstance(b, tuple) and (len(a) != len(b) or not a)


def _judge_discrete(relation: Relation, a: Any, b: Any) -> Judgement:
    if relation.symbol != "=":
        raise ClaimError(f"only `equal` can compare {type(a).__name__} with {type(b).__name__}")
    if any(isinstance(a, kind) != isinstance(b, kind) for kind in (Set, str, np.ndarray)):
        raise ClaimError(f"cannot compare {type(a).__name__} with {type(b).__name__}")
    evidence = Evidence.NUMERIC if _holds_floats(a) or _holds_floats(b) else Evidence.EXACT
    return Judgement(Status.HOLDS if a == b else Status.VIOLATED, evidence, a, b)


def _holds_floats(value: Any) -> bool:
    if isinstance(value, Set | tuple):
        return any([_holds_floats(item) for item in value])  # noqa: C419 (look at all for NaN)
    if isinstance(value, _FLOATS) and not np.isfinite(value).all():
        raise ClaimError(f"an element is {value}")
    return isinstance(value, _FLOATS) or (isinstance(value, sympy.Basic) and value.has(sympy.Float))


def _pairs(a: Any, b: Any) -> list[tuple[Any, Any, Any]]:
    """Matching elements with their index. A single number stands against every element."""
    sides = [side for side in (a, b) if isinstance(side, _CONTAINERS) and _is_sized(side)]
    indices = [list(side) if isinstance(side, dict) else range(len(side)) for side in sides]
    if not indices[0] or set(indices[0]) != set(indices[-1]):
        lengths = " and ".join(str(len(side)) for side in sides)
        raise ClaimError(f"the sides are empty or do not match: {lengths} elements")
    if len(sides) == 2 and len({_is_sized(side[next(iter(indices[0]))]) for side in sides}) > 1:
        raise ClaimError("the sides do not match: one has more dimensions")
    return [(i, *(side[i] if _is_sized(side) else side for side in (a, b))) for i in indices[0]]


def _is_sized(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, (*_CONTAINERS, *_MATRICES, range, sympy.Tuple))


def _combine(parts: dict[Any, Judgement]) -> Judgement:
    index = max(parts, key=lambda i: parts[i].severity)
    return replace(
        parts[index],
        evidence=weakest(part.evidence for part in parts.values()) or Evidence.EXACT,
        largest=max(part.largest for part in parts.values()),
        index=f"[{index!r}]{parts[index].index}",
    )
