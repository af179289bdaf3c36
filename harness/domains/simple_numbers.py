"""Makes a number simple: zero, then a small integer, then few digits."""

import decimal
import math
from collections.abc import Callable, Iterator
from typing import Any

MOST_DIGITS = 15
# Above this, few digits are simpler than the least integer.
_LARGE = 10**7


def simplest_number(value: Any, origin: Any, accept: Callable[[Any], bool]) -> Any:
    """The last number that `accept` agreed to, or else `value`, a float or an int."""
    if value == origin or accept(origin):
        return origin
    if value == round(value) or accept(round(value)):
        value = _least_integer(round(value), math.trunc(origin), accept)
        if abs(value) < _LARGE:
            return value
    return next((x for x in _shorter(value) if x == value or accept(x)), value)


def _least_integer(failing: int, passing: int, accept: Callable[[Any], bool]) -> int:
    while abs(failing - passing) > (1 if abs(failing) < _LARGE else abs(failing) // 100):
        middle = (passing + failing) // 2
        if abs(failing) > _LARGE * max(abs(passing), 1):  # halve the number of digits
            middle = math.isqrt(abs(failing) * max(abs(passing), 1)) * (1 if failing > 0 else -1)
        passing, failing = (passing, middle) if accept(middle) else (middle, failing)
    return failing


def _shorter(value: Any) -> Iterator[Any]:
    """The neighbours on both sides with one significant digit, then two, and so on."""
    exact = decimal.Decimal(value if isinstance(value, int) else repr(value))
    for digits in range(1, MOST_DIGITS):
        for rounding in (decimal.ROUND_DOWN, decimal.ROUND_UP):
            yield type(value)(decimal.Context(digits, rounding).create_decimal(exact))
