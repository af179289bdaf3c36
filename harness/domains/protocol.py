"""What every domain can do: draw, enumerate, step to a neighbour, simplify and store its points."""

import copy
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from hypothesis import strategies as st

from harness.mistakes import ClaimError

T = TypeVar("T")


class Empty(ClaimError):
    """A domain with no point. Where another argument gives the size, that case is skipped."""


class Domain(st.SearchStrategy[Any]):
    """A set of points. `build` turns a point into the value that a check receives.

    It is a hypothesis strategy too, so that it fits into `st.lists`, `st.tuples` or `draw`.
    """

    steps: tuple[Callable[[Any], Any], ...] = ()
    title = ""
    member: Callable[[Any], Any] | None = None
    size = 1  # how many numbers a point holds
    is_rebuilt = False  # whether making a value anew is cheaper than copying it

    # Drawing and enumerating

    @property
    def points(self) -> st.SearchStrategy[Any]:
        raise NotImplementedError

    def random(self, rng: np.random.Generator) -> Any:
        raise NotImplementedError

    def landmarks(self) -> Iterable[Any]:
        """The points at which extremes usually lie."""
        return ()

    def every(self, most: int) -> Sequence[Any] | None:
        """All points, the simplest first, if there are at most so many."""
        return None

    def classes(self, most: int) -> Sequence[Any] | None:
        """As `every`, but with one point for each class of isomorphic ones."""
        return self.every(most)

    def up_to(self, level: int) -> Self:
        """The part whose points have at most this size."""
        return self

    # Moving

    def neighbour(self, point: Any, rng: np.random.Generator, reach: float) -> Any:
        """A random point nearby. `reach` is a share of the domain; a discrete one takes a step."""
        raise NotImplementedError

    def varied(self, point: Any, rng: np.random.Generator) -> Any:
        """A random point that keeps much of this one."""
        return self.neighbour(point, rng, 1)

    def grown(self, point: Any) -> Iterable[Any]:
        """The usual ways to make the point one larger."""
        return ()

    def relabelled(self, point: Any, rng: np.random.Generator) -> Any:
        """A random point that is isomorphic to this one."""
        return point

    def adapted(self, point: Any) -> Any:
        """A point of such a domain of another size, cut or extended to fit."""
        return point

    # Telling points apart

    def niche(self, point: Any) -> tuple[int, ...]:
        """The point's level, and its coarse shape. Search keeps the best points of each niche."""
        return (0,)

    @staticmethod
    def identities(points: Sequence[Any]) -> Sequence[Hashable]:
        """Small, since search remembers all that it has tried."""
        wholes = (point.tobytes() if isinstance(point, np.ndarray) else point for point in points)
        return [hash(whole) if isinstance(whole, Collection) else whole for whole in wholes]

    @classmethod
    def invariants(cls, points: Sequence[Any]) -> Sequence[Hashable]:
        """The same for isomorphic points, and seldom for others."""
        return cls.identities(points)

    # Simplifying and storing

    def simplified(self, point: Any, accept: Callable[[Any], bool]) -> Any:
        """The simplest point found that `accept` agrees to, as it does to this one."""
        return point

    def rounded(self, point: Any, decimals: int) -> Any:
        return point

    def contains(self, value: Any) -> bool:
        raise NotImplementedError

    def value(self, point: Any) -> Any:
        """The point as an author writes it, before any `map`."""
        return point

    def given(self, value: Any) -> Any:
        """The point of a value that was typed or stored."""
        return value

    def map(
        self,
        pack: Callable[[Any], Any],
        title: str = "",
        member: Callable[[Any], Any] | None = None,
    ) -> Self:
        """The image under `pack`. Search still moves through the points underneath.

        `member` tells whether a value that the author gives belongs to the image.
        """
        image = copy.copy(self)
        image.steps, image.title, image.member = (*self.steps, pack), title, member
        image.is_rebuilt = False
        return image

    def build(self, point: Any) -> Any:
        value = self.value(point)
        for step in self.steps:
            value = step(value)
        return value

    def admits(self, value: Any) -> bool:
        """False if the value is known to lie outside."""
        if self.steps:
            return bool(self.member is None or self.member(value))
        return self.contains(value)

    def do_draw(self, data: Any) -> Any:
        return self.build(data.draw(self.points))

    def __repr__(self) -> str:
        return self.title or self.spelling() + ".map(…)" * len(self.steps)

    def spelling(self) -> str:
        """The call that makes the domain."""
        raise NotImplementedError


def below(count: int, rng: np.random.Generator) -> int:
    """Several times faster than `rng.integers`, which matters beside a cheap check."""
    return int(rng.random() * count)


def one_of(items: Sequence[T], rng: np.random.Generator) -> T:
    return items[int(rng.random() * len(items))]
