"""The least degree that reaches a given error."""

import math
from dataclasses import replace
from itertools import count
from numbers import Real
from typing import Any

from harness.formulas.expression import Expression
from harness.gaussian.approximation.best import best_approximation, check_options, degree_limit
from harness.gaussian.approximation.result import BestApproximation
from harness.gaussian.functions.inputs import Function, as_expression

MIN_ERROR = 1e-40
_TIE = 1e-15  # an error that equals the target to rounding reaches it
_NEAR_TIE = 1e-9  # too near for the uncertified solver to decide
_GROWTH = 4
_INTERPOLATION_STEPS = 10  # after these, every other step bisects
_SETTLED_DEGREE = 250

Sample = tuple[int, float]  # a degree and its best error


def approximate_degree(f: Function, error: float, norm: int = 1, *, certify: bool = True) -> int:
    """The least degree at which some polynomial is within `error` of f.

    With `certify`, it is proved that this degree reaches the error and that the one below does not.
    """
    best = least_degree_approximation(f, error, norm, certify=certify)
    if certify and not best.certified:
        raise ArithmeticError(
            f"the degree appears to be {best.degree}, but this could not be certified;"
            " pass certify=False to accept it"
        )
    return best.degree


def least_degree_approximation(
    f: Function, error: float, norm: int = 1, *, certify: bool = True
) -> BestApproximation[Any]:
    """The best approximation of that degree. `certified` also covers that no lower one will do."""
    check_options(norm)
    if not (isinstance(error, Real) and 0 < error < math.inf):
        raise ValueError(f"the error must be a positive number, not {error!r}")
    if error < MIN_ERROR:
        raise ValueError(f"an error of {float(error):g} is below the limit of {MIN_ERROR:g}")
    f, target = as_expression(f), float(error) * (1 + _TIE)
    degree = _search(f, target, norm)
    best = best_approximation(f, degree, norm, certify=certify)
    if not best.certified:
        return best
    least = degree == 0 or best_approximation(f, degree - 1, norm).bounds[0] > float(error)
    return replace(best, certified=least and best.bounds[1] <= target * (1 + _TIE))


def _search(f: Expression, target: float, norm: int) -> int:
    """Grow the degree, then close in, by interpolating log error against log degree."""
    limit = degree_limit(f, norm)
    failures: list[Sample] = []
    success: Sample | None = None
    degree = 0
    for step in count():
        reached = best_approximation(f, degree, norm, certify=False).error
        if abs(reached - target) < _NEAR_TIE * target:
            reached = best_approximation(f, degree, norm).error
        if reached <= target:
            success = degree, reached
        else:
            failures.append((degree, reached))
        low = failures[-1][0] if failures else -1
        if success is None:
            degree = _grow(failures, target, limit)
        elif success[0] == low + 1:
            break
        elif (step > _INTERPOLATION_STEPS and step % 2) or success[1] == 0:
            degree = (low + success[0]) // 2
        else:
            guess = predicted_degree(failures[-1], success, target)
            degree = max(low + 1, math.ceil(min(guess, success[0] - 1)))
    return low + 1


def _grow(failures: list[Sample], target: float, limit: int) -> int:
    degree, reached = failures[-1]
    guess = predicted_degree(failures[-2], failures[-1], target) if len(failures) > 1 else math.inf
    refusal = f"this error needs a degree above the limit of {limit}"
    if degree == limit:
        raise ValueError(f"{refusal}, where the best error is {reached:.4g}")
    if degree >= _SETTLED_DEGREE and guess > 1.5 * limit:
        earlier, rate = decay_rate(*failures[-3:-1]), decay_rate(*failures[-2:])
        if rate > 0.2 and abs(rate - earlier) < 0.05 * rate:  # a jump or a kink sets the pace
            raise ValueError(f"{refusal}: about {guess:.2g}, judging by the degrees up to {degree}")
    return math.ceil(min(max(1.01 * guess, 1.1 * degree + 2), _GROWTH * degree + 3, limit))


def decay_rate(a: Sample, b: Sample) -> float:
    """The exponent r of the power law C·(d + 2)^−r through two samples."""
    return math.log(a[1] / b[1]) / math.log((b[0] + 2) / (a[0] + 2))


def predicted_degree(a: Sample, b: Sample, target: float) -> float:
    """The degree at which that power law meets the target."""
    rate = decay_rate(a, b)
    return (
        (a[0] + 2) * math.exp(min(math.log(a[1] / target) / rate, 700)) - 2
        if rate > 0
        else math.inf
    )
