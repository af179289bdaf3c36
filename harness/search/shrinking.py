"""Makes a counterexample simple. It works from any point, which hypothesis's shrinker cannot."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from harness.domains.protocol import Domain
from harness.search.space import Points, Space

MOST_DECIMALS = 15
NEW_CASES = 40
# Over all evaluations, so that a huge array gets few.
MOST_NUMBERS = 20_000_000


class _Spent(Exception):
    pass


def shrink(space: Space, points: Points, accept: Callable[[Points], bool], budget: int) -> None:
    """Offers ever simpler points to `accept`, and goes on from each that it agrees to."""
    budget = min(budget, MOST_NUMBERS // sum(domain.size for domain in space.at(points).values()))

    def offer(change: Points) -> bool:
        nonlocal points, budget
        if all(_is_same(change[name], points[name]) for name in change):
            return True
        if (budget := budget - 1) < 0:
            raise _Spent
        if (candidate := space.fitted({**points, **change})) and accept(candidate):
            points = candidate
            return True
        return False

    def move(name: str, point: Any) -> bool:
        return offer({name: point})

    def resize(name: str, size: Any) -> bool:
        """Cutting a case down seldom keeps its violation, so new cases of that size get a turn."""
        drawn = (space.filled({**points, name: size}, rng) for _ in range(NEW_CASES))
        return move(name, size) or any(map(offer, filter(None, drawn)))

    rng = np.random.default_rng(0)
    with suppress(_Spent):
        for name in space.sizing:
            space.domains[name].simplified(points[name], partial(resize, name))
        any(map(offer, roundings(space.at(points), points)))
        for name in [*space.domains] * 2 + [*space.sizing]:
            space.at(points)[name].simplified(points[name], partial(move, name))


def roundings(domains: Mapping[str, Domain], points: Points) -> Iterator[Points]:
    """To no decimals, then one, and so on. Rounding all at once keeps a tie such as x = y."""
    last = None
    for decimals in range(MOST_DECIMALS):
        rounded = {n: domain.rounded(points[n], decimals) for n, domain in domains.items()}
        if last is None or not all(_is_same(rounded[name], last[name]) for name in rounded):
            yield rounded
        last = rounded


def _is_same(first: Any, second: Any) -> bool:
    return np.array_equal(first, second) if isinstance(first, np.ndarray) else first == second
