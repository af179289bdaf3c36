"""What the domains of finite structures have in common."""

import math
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

from harness.domains.protocol import Domain, Empty
from harness.mistakes import ClaimError

# Counts up to this are told apart exactly, and larger ones by their ratio.
_EXACT_COUNTS = 8
# A structure that could grow in more ways than this is only edited.
MOST_WAYS_TO_GROW = 256


class Structures(Domain):
    """`given` raises ValueError or TypeError for a value that is not in the domain."""

    def smaller(self, point: Any) -> Iterable[Any]:
        """Simpler points, the boldest first. Every chain of them ends."""
        raise NotImplementedError

    def simplified(self, point: Any, accept: Callable[[Any], bool]) -> Any:
        while (simpler := next(filter(accept, self.smaller(point)), None)) is not None:
            point = simpler
        return point

    def contains(self, value: Any) -> bool:
        try:
            self.given(value)
        except (TypeError, ValueError):
            return False
        return True


def checked_size(kind: str, size: Any, least: int, most: int) -> int:
    if isinstance(size, bool) or not isinstance(size, Integral):
        raise ClaimError(f"a size of {kind} is an integer or an argument's name, not {size!r}")
    if size < least:
        raise Empty(f"a size of {kind} is at least {least}, not {size}")
    if int(size) > most:
        raise ClaimError(f"a size of {kind} is at most {most}, not {size}")
    return int(size)


def bucket(count: int, exact: int = _EXACT_COUNTS) -> int:
    """Small counts as they are, and larger ones on a logarithmic scale."""
    if abs(count) <= exact:
        return count
    return int(math.copysign(exact * (1 + math.log(abs(count) / exact)), count))


def spaced(least: int, most: int, exact: int = _EXACT_COUNTS) -> list[int]:
    """Both ends, and one number from each bucket between them."""
    return sorted({least, *{bucket(k, exact): k for k in range(least, most + 1)}.values()})
