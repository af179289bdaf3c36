"""Makes a counterexample simple: zeros, then small integers, then few decimals."""

import decimal
import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from harness.checks.box import Box
from harness.checks.climbing import case_at, is_interactive
from harness.checks.evaluation import Finding
from harness.checks.trial import Trial

MOST_DIGITS = 15


def simplify(trial: Trial, found: Finding, evaluations: int) -> Finding:
    """Works from any starting case, which hypothesis's shrinker cannot."""
    if not found.case.points or is_interactive(found.case):
        return found
    box = Box(trial.check.bounded)
    x = box.coordinates(found.case.points)
    if any(abs(x[box.integral]) > 2**53):
        return found

    def accept(y: np.ndarray) -> bool:
        nonlocal found, x, evaluations
        y = np.clip(y, np.minimum(box.low, x), np.maximum(box.high, x))
        if np.array_equal(x, y):
            return True
        if evaluations <= 0:
            return False
        evaluations -= 1
        with suppress(UnsatisfiedAssumption):
            case = case_at(trial.check, box, y, found.case.values, found.case.seed)
            if simpler := trial.refutation(case):
                found, x = simpler, y
                return True
        return False

    def move(i: int, value: float) -> bool:
        return accept(np.where(np.arange(x.size) == i, value, x))

    any(accept(x.round(digits)) for digits in range(MOST_DIGITS))
    for _ in range(2):
        for i in range(x.size):
            if move(i, box.origin[i]):
                continue
            if move(i, round(x[i])):
                passing, failing = math.trunc(box.origin[i]), round(x[i])
                while abs(failing - passing) > 1 and evaluations > 0:
                    middle = (passing + failing) // 2
                    passing, failing = (passing, middle) if move(i, middle) else (middle, failing)
            else:
                any(move(i, value) for value in _shorter_decimals(x[i]))
    return found


def _shorter_decimals(value: float) -> Iterator[float]:
    """The neighbours on both sides with one significant digit, then two, and so on."""
    for digits in range(1, MOST_DIGITS):
        for rounding in (decimal.ROUND_DOWN, decimal.ROUND_UP):
            yield float(decimal.Context(digits, rounding).create_decimal(repr(float(value))))
