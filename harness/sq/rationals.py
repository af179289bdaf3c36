"""Arrays of fractions at the speed of integers: one denominator for the whole array."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.sq.arguments import rounding


@dataclass(frozen=True, eq=False)
class Scaled:
    """The array numerators/denominator. Floats stand for themselves, over 1."""

    numerators: NDArray[Any]
    denominator: int = 1

    @classmethod
    def of(cls, array: NDArray[Any]) -> "Scaled":
        if rounding(array):
            return cls(array.astype(float, copy=False))
        if array.dtype != object:
            return cls(array)
        ratios = [(int(entry.numerator), int(entry.denominator)) for entry in array.flat]
        common = math.lcm(*{denominator for _, denominator in ratios})
        integers = [numerator * (common // denominator) for numerator, denominator in ratios]
        fits = sum(map(abs, integers)) < 2**63
        return cls(np.array(integers, np.int64 if fits else object).reshape(array.shape), common)

    @property
    def exact(self) -> bool:
        return self.numerators.dtype.kind != "f"

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        if not self.exact:
            return self.numerators
        return (self.numerators.astype(object) / self.denominator).astype(float)

    def squared(self) -> "Scaled":
        overflows = self.exact and self._largest**2 >= 2**63
        numerators = self.numerators.astype(object) if overflows else self.numerators
        return Scaled(numerators**2, self.denominator**2)

    def __matmul__(self, other: "Scaled") -> Any:
        """Fractions if both factors are exact, and otherwise floats."""
        if not (self.exact and other.exact):
            return self.floats @ other.floats
        overflows = self._largest * other._largest * len(other.numerators) >= 2**63
        left = self.numerators.astype(object) if overflows else self.numerators
        product = np.asarray(left @ other.numerators).astype(object)
        return product * Fraction(1, self.denominator * other.denominator)

    @cached_property
    def _largest(self) -> int:
        return int(np.abs(self.numerators).max(initial=0))
