"""What every domain can do: draw, enumerate, step to a neighbour, simplify and store its points."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from hypothesis import strategies as st


class Domain(st.SearchStrategy[Any]):
    """A set of points. `map` turns a point into the value that a check receives.

    It is a hypothesis strategy too, so that it fits into `st.lists`, `st.tuples` or `draw`.
    """

    steps: tuple[Callable[[Any], Any], ...] = ()
    title = ""
    member: Callable[[Any], Any] | None = None
    size = 1  # how many numbers a point holds

    @property
    def points(self) -> st.SearchStrategy[Any]:
        raise NotImplementedError

    def every(self, most: int) -> Sequence[Any] | None:
        """All points, the simplest first, if there are at most so many."""
        return None

    def neighbour(self, point: Any, rng: np.random.Generator, reach: float) -> Any:
        """A random point nearby. `reach` is a share of the domain; a discrete one takes a step."""
        raise NotImplementedError

    def simplified(self, point: Any, accept: Callable[[Any], bool]) -> Any:
        """The simplest point found that `accept` agrees to, as it does to this one."""
        return point

    def rounded(self, point: Any, decimals: int) -> Any:
        return point

    def contains(self, point: Any) -> bool:
        raise NotImplementedError

    def stored(self, point: Any) -> Any:
        """The point as numbers and containers, from which `given` makes it again."""
        return point

    def given(self, point: Any) -> Any:
        """A point that was typed or stored, in the type that search would give it."""
        return point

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
        return image

    def build(self, point: Any) -> Any:
        for step in self.steps:
            point = step(point)
        return point

    def admits(self, value: Any) -> bool:
        """False if the value is known to lie outside."""
        if self.steps:
            return bool(self.member is None or self.member(value))
        return self.contains(value)

    def do_draw(self, data: Any) -> Any:
        return self.build(data.draw(self.points))
