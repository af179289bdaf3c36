"""An inequality with its best constant, and a false twin whose constant is just past it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any

from harness import Claim, Relation, at_most
from harness.domains.protocol import Domain

# Covers rounding where both sides vanish, and is far below every planted violation.
ATOL = 1e-12

Sides = tuple[Any, Any]


@dataclass(frozen=True)
class Statement:
    """left ≤ right on the domains, for (left, right) = sides(...). The constant is sharp."""

    sides: Callable[..., Sides]
    past: float  # the false twin multiplies the right side by 1 − past
    domains: Mapping[str, Domain]

    @property
    def name(self) -> str:
        return self.sides.__name__.replace("_", " ")

    def compare(self, values: Mapping[str, Any], *, false: bool) -> tuple[float, float]:
        left, right = self.sides(**values)
        return float(left), float(right) * (1 - self.past if false else 1)

    def claim(self, *, false: bool) -> Claim:
        @wraps(self.sides)
        def check(**values: Any) -> Relation:
            return at_most(*self.compare(values, false=false), atol=ATOL)

        claim = Claim(self.name)
        claim.for_all(**self.domains)(check)
        return claim


def sharp(past: float, **domains: Domain) -> Callable[[Callable[..., Sides]], Statement]:
    return lambda sides: Statement(sides, past, domains)
