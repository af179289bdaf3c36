"""Proved bounds on a least error."""

from dataclasses import dataclass
from typing import Self

from flint import arb

from harness.gaussian.balls import float_bounds


@dataclass(frozen=True)
class Bracket:
    """The least error lies in [lower, upper]."""

    lower: float
    upper: float

    @classmethod
    def between(cls, lower: arb, upper: arb) -> Self:
        """From a ball around each bound, rounding outward."""
        return cls(max(0.0, float_bounds(lower)[0]), float_bounds(upper)[1])

    @property
    def error(self) -> float:
        """The middle of the bracket."""
        return (self.lower + self.upper) / 2

    @property
    def enclosure(self) -> arb:
        """The bracket as a ball."""
        return arb(self.lower).union(arb(self.upper))
