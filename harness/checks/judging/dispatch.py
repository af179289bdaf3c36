"""Picks the rule for two values, and takes containers apart."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Complex
from typing import Any

import flint
import numpy as np
import sympy

from harness.checks.judging.balls import judge_balls
from harness.checks.judging.discrete import DISCRETE, is_discrete, judge_discrete
from harness.checks.judging.floats import judge_floats
from harness.checks.judging.judgement import Judgement
from harness.checks.judging.matrices import judge_loewner
from harness.checks.judging.rationals import judge_rationals
from harness.checks.judging.rounded import FLOATS, Rounded, judge_widely, narrowed
from harness.checks.judging.samples import judge_samples
from harness.checks.relations import Relation, SampleMean
from harness.mistakes import ClaimError
from harness.results import Evidence, narrowest, weakest

_MATRICES = (sympy.MatrixBase, sympy.NDimArray, flint.fmpz_mat, flint.fmpq_mat, flint.arb_mat)
_BALLS = (flint.arb, flint.acb)
_CONTAINERS = (list, tuple, dict, np.ndarray)


# Expressions are not values: whoever calls says what to do with two of them.
Decide = Callable[[Relation, Any, Any], Judgement]


def judge(relation: Relation, decide: Decide) -> Judgement:
    left, right = relation.left, relation.right
    if relation.symbol in "⪯⪰":
        return judge_loewner(
            relation, _entries(left), _entries(right), partial(judge, decide=decide)
        )
    if isinstance(left, float) and isinstance(right, float):
        return judge_floats(relation, left, right)

    def compare(left: Any, right: Any) -> Judgement:
        a, b = _plain(left), _plain(right)

        def either(kinds: Any) -> bool:
            return isinstance(a, kinds) or isinstance(b, kinds)

        def element_by_element() -> Judgement:
            return _combine({index: compare(x, y) for index, x, y in _pairs(a, b)})

        if is_discrete(relation, a, b):
            return judge_discrete(relation, a, b, compare)
        if either((list, tuple, dict)):
            return element_by_element()
        has_array = _is_sized(a) or _is_sized(b)
        if either(SampleMean) or _has_symbols(a, b):
            if has_array:
                return element_by_element()
            x, y = (complex(v).real if isinstance(v, Rounded) else v for v in (a, b))
            if either(SampleMean):
                return judge_samples(relation, x, y)
            return decide(relation, x, y)
        if either((Rounded, *FLOATS)):
            x, y = narrowed(relation, a), narrowed(relation, b)
            if x is not None and y is not None:
                return judge_floats(relation, x, y)
            return element_by_element() if has_array else judge_widely(relation, a, b)
        if either(_BALLS):
            return judge_balls(relation, a, b)
        if either(sympy.Expr):
            return decide(relation, a, b)
        return judge_rationals(relation, a, b)

    return compare(left, right)


def _has_symbols(a: Any, b: Any) -> bool:
    return any(isinstance(side, sympy.Expr) and side.free_symbols for side in (a, b))


def _plain(value: Any) -> Any:
    """The value as one of the few types that the rules know."""
    if isinstance(value, bool | np.bool_):
        raise ClaimError("a boolean hides what was compared: give the relation the two sides")
    if isinstance(value, np.ma.MaskedArray):
        raise ClaimError("a masked array hides elements: compare its compressed() form")
    if isinstance(value, _MATRICES) or (isinstance(value, np.ndarray) and value.dtype == object):
        return _plain(value.tolist())
    if isinstance(value, sympy.Poly | sympy.Expr):
        return _plain_expression(value.as_expr())
    if isinstance(value, (int, Fraction, SampleMean, *FLOATS, *_BALLS, *_CONTAINERS, *DISCRETE)):
        return value
    if isinstance(value, flint.fmpz | flint.fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Complex | Decimal):
        return complex(value).real if value in (math.inf, -math.inf) else Rounded.of(value)
    if isinstance(value, sympy.FiniteSet):
        return set(value)
    if isinstance(value, range | sympy.Tuple):
        return tuple(value)
    if hasattr(value, "toarray"):  # a sparse matrix, as networkx gives
        return value.toarray()
    if hasattr(value, "__array__"):
        return _plain(np.asarray(value))
    hint = ": compare its values at some points" if callable(value) else ""
    raise ClaimError(f"cannot compare {value!r}, of type {type(value).__name__}{hint}")


def _entries(value: Any) -> Any:
    """As `_plain`, down to the entries of a matrix."""
    value = _plain(value)
    if isinstance(value, list | tuple):
        return list(map(_entries, value))
    return complex(value) if isinstance(value, Rounded) else value


def _plain_expression(value: sympy.Expr) -> Any:
    if value.is_Rational:
        return Fraction(int(value.p), int(value.q))
    if value.has(sympy.Order):
        raise ClaimError(f"{value} has no value to compare: use removeO()")
    return Rounded.of(value) if value.has(sympy.Float) and not value.free_symbols else value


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
        wants_precision=any(part.wants_precision for part in parts.values()),
        is_blind=any(part.is_blind for part in parts.values()),
        scope=narrowest(part.scope for part in parts.values()),
        proof=[line for part in parts.values() for line in part.proof],
        leads=[point for part in parts.values() for point in part.leads],
        index=f"[{index!r}]{parts[index].index}",
    )
