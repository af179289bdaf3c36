"""The rule for values that are equal or not, with no distance between them."""

from collections.abc import Callable, Set
from fractions import Fraction
from typing import Any

import flint
import numpy as np
import sympy

from harness.checks.judging.judgement import Judgement, Status
from harness.checks.relations import Relation
from harness.mistakes import ClaimError
from harness.results import Evidence

_POLYNOMIALS = (flint.fmpz_poly, flint.fmpq_poly, flint.fmpz_mpoly, flint.fmpq_mpoly)
DISCRETE = (Set, str, *_POLYNOMIALS)
_FLOATS = (float, complex, np.number)

Compare = Callable[[Any, Any], Judgement]


def is_discrete(relation: Relation, a: Any, b: Any) -> bool:
    """Tuples and dicts are so only where they differ in shape or are empty."""
    if any(isinstance(side, DISCRETE) for side in (a, b)):
        return True
    if relation.symbol == "=" and isinstance(a, dict) and isinstance(b, dict):
        return a.keys() != b.keys() or not a
    both_tuples = isinstance(a, tuple) and isinstance(b, tuple)
    return relation.symbol == "=" and both_tuples and (len(a) != len(b) or not a)


def judge_discrete(relation: Relation, a: Any, b: Any, compare: Compare) -> Judgement:
    names = f"{type(a).__name__} with {type(b).__name__}"
    if relation.symbol != "=":
        raise ClaimError(f"only `equal` can compare {names}")
    kinds = (Set, str, dict, tuple, (int, Fraction, *_POLYNOMIALS))
    if not any(isinstance(a, kind) and isinstance(b, kind) for kind in kinds):
        raise ClaimError(f"cannot compare {names}")
    if isinstance(a, Set | dict):
        status = _match(_members(a), _members(b), compare)
    elif isinstance(a, str | tuple):
        status = Status.HOLDS if a == b else Status.VIOLATED
    else:
        x, y = (flint.fmpq(*v.as_integer_ratio()) if type(v) is Fraction else v for v in (a, b))
        status = Status.HOLDS if (x - y).is_zero() else Status.VIOLATED
    rounded = [_holds_floats(a), _holds_floats(b)]
    evidence = Evidence.NUMERIC if any(rounded) else Evidence.EXACT
    return Judgement(status, evidence, a, b, advice="some members could not be told apart")


def _members(value: Any) -> list[Any]:
    return list(value.items() if isinstance(value, dict) else value)


def _match(left: list[Any], right: list[Any], compare: Compare) -> Status:
    """Whether each member of one side equals some member of the other, in whatever form."""

    def against(member: Any, other: Any) -> Status:
        try:
            return compare(member, other).status
        except ClaimError:  # of different kinds
            return Status.VIOLATED

    status = Status.HOLDS
    for own, others in ((left, right), (right, left)):
        known = {other for other in others if _is_canonical(other)}
        loose = [other for other in others if not _is_canonical(other)]
        for member in own:
            canonical = _is_canonical(member)
            if not (member in known if canonical else member in loose):
                rivals = (against(member, other) for other in (loose if canonical else others))
                status = max(status, min(rivals, default=Status.VIOLATED))
            if status is Status.VIOLATED:
                return status
    return status


def _is_canonical(value: Any) -> bool:
    """Whether Python's == gives the mathematical answer."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_canonical, value))
    return isinstance(value, int | Fraction | str | bytes | sympy.Rational | np.integer)


def _holds_floats(value: Any) -> bool:
    if isinstance(value, Set | tuple | dict):
        return sum(map(_holds_floats, _members(value))) > 0  # looks at all of them, for NaN
    if isinstance(value, _FLOATS) and not np.isfinite(value):
        raise ClaimError(f"an element is {value}")
    return isinstance(value, _FLOATS) or (isinstance(value, sympy.Basic) and value.has(sympy.Float))
