"""The numbers with six significant digits, numbered in order so that they can be bisected."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

DIGITS = 6
LEAST_EXPONENT = -300
_FIRST = 10 ** (DIGITS - 1)
_PER_DECADE = 9 * _FIRST


@dataclass(frozen=True)
class Scale:
    is_whole: bool = False  # then it holds only integers

    def has(self, x: Fraction) -> bool:
        return not self.is_whole or x.denominator == 1

    @property
    def _start(self) -> tuple[int, int]:
        """The exponent of the first decade with all six digits, and the index of its first number."""
        return (DIGITS - 1, _FIRST) if self.is_whole else (LEAST_EXPONENT, 1)

    def value(self, index: int) -> Fraction:
        exponent, first = self._start
        if index < first:
            return -self.value(-index) if index < 0 else Fraction(index)
        decade, offset = divmod(index - first, _PER_DECADE)
        return (_FIRST + offset) * Fraction(10) ** (exponent + decade - DIGITS + 1)

    def index(self, x: Fraction) -> int:
        exponent, first = self._start
        if x < Fraction(10) ** exponent:
            return -self.index(-x) if x < 0 else int(x)
        own = (Decimal(x.numerator) / x.denominator).adjusted()
        digits = int(x / Fraction(10) ** (own - DIGITS + 1))
        return first + (own - exponent) * _PER_DECADE + digits - _FIRST

    def between(self, first: int, second: int) -> int:
        """Near the middle, and as round as can be. From zero it goes by small steps at first."""
        low, high = sorted((first, second))
        if low < 0 < high:
            return 0
        if high <= 0:
            return -self.between(-first, -second)
        one, start = self.index(Fraction(1)), self._start[1]
        if not self.is_whole and high - low > 8 * _PER_DECADE:  # most constants are near 1
            near, side = (low, 1) if abs(low - one) < abs(high - one) else (high, -1)
            stride = max(abs(near - one) // _PER_DECADE, 1) * _PER_DECADE
            if 2 * stride < high - low:
                return near + side * stride
        middle = (low + high) // 2
        for unit in (_PER_DECADE, *(10**k for k in reversed(range(DIGITS)))):
            rounded = start + (middle - start + unit // 2) // unit * unit
            if low < rounded < high and abs(rounded - middle) <= (high - low) // 4:
                return rounded
        return middle

    def is_round(self, index: int) -> bool:
        """With two significant digits at most."""
        return (abs(index) - self._start[1]) % 10 ** (DIGITS - 2) == 0
