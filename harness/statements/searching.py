"""The search for a counterexample to one goal, in stages that cost more and more."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from flint import fmpq

from harness.formulas.expression import ONE, number, parts
from harness.proofs.goal import Goal
from harness.statements import extremes
from harness.statements.landscape import Landscape, Sample
from harness.statements.population import SIMPLE, Population, first_points
from harness.statements.witnesses import Exact, Witnesses, as_float

FIRST_POINTS = 192
PARENTS = 16
TIE = 1e-13  # a margin below this may be equality
_MOST_CONFIRMED = 3  # of one sample's candidates
_MOST_MISLED = 12  # candidates in all that turn out not to fail


class Search:
    """Each stage gives a confirmed counterexample or None, and remembers what it saw."""

    def __init__(self, goal: Goal, seed: int) -> None:
        self.goal, self.seed = goal, seed
        self.land = Landscape(goal, np.random.default_rng(seed))
        self.exact = Witnesses(self.land)
        self.seen: Sample | None = None  # the most telling points so far
        self.count = 0  # of the points at which floats compared the sides
        self.misled = 0

    def spread(self, count: int = FIRST_POINTS) -> Exact | None:
        if not self.land.names:
            self.count = 1
            return {} if self.exact.fails({}) else None
        return self._examine(self.land.sample(first_points(self.land, count)))

    def descend(self, generations: int, parents: int = PARENTS) -> Exact | None:
        if not generations or self.seen is None or not np.isfinite(self.seen.margins).any():
            return None
        population, found = Population(self.land, self.seen, parents), None
        for _ in range(generations):
            children = population.advance()
            self.count += int(np.isfinite(children.margins).sum())
            if (children.margins < 0).any() and (found := self._confirmed(children)) is not None:
                break
        self.seen += population.parents
        return found

    def revisit(self, points: np.ndarray) -> Exact | None:
        return self._examine(self.land.sample(points)) if points.size else None

    def lowest(self, count: int) -> np.ndarray:
        """The points of least margin, with some that are more than ties."""
        if self.seen is None:
            return np.empty((0, 0))
        margins = self.seen.margins
        rows = np.concatenate(
            [
                np.argsort(margins)[: count // 2],
                np.argsort(margins + (abs(margins) < TIE))[: count // 2],
            ]
        )
        return self.seen.points[rows[np.isfinite(margins[rows])]]

    def _examine(self, sample: Sample) -> Exact | None:
        self.count += int(np.isfinite(sample.margins).sum())
        self.seen = sample if self.seen is None else self.seen + sample
        return self._confirmed(sample)

    def _confirmed(self, sample: Sample) -> Exact | None:
        is_strict = self.goal.conclusion.sign in (">", "!=")
        rows = np.flatnonzero(sample.margins < (TIE if is_strict else 0))
        order = _awkwardness(sample.points[rows]) + np.where(sample.margins[rows] < -1e-6, 0, 50)
        for row in rows[np.argsort(order)[:_MOST_CONFIRMED]]:
            if self.misled > _MOST_MISLED and sample.margins[row] > -1e-3:
                break
            if (found := self.exact.first(sample.points[row], self.exact.fails)) is not None:
                return found
            self.misled += 1
        return None

    def follow(self, lead: Mapping[str, fmpq]) -> Exact | None:
        """A prover's witness may be right as it is, or only near a counterexample."""
        point = {name: number(lead.get(name, 1)) for name in self.land.names}
        if self.exact.fails(point):
            return point
        x = np.array([[as_float(value) for value in point.values()]])
        return self.revisit(x)

    def beyond_floats(self) -> Exact | None:
        """Ties that a strict sign forbids, and points that only Arb can evaluate."""
        bases = [*self.tight_points(2)] or [*self.far_points()][:2]
        if (found := self.first_failing(bases)) is not None:
            return found
        bases = bases or [dict.fromkeys(self.land.names, ONE)]
        if self.goal.conclusion.sign in (">", "!="):
            rows = (*self._tightest_rows(4), *self._least_gaps(4))
            nearby = (point for x in rows for point in self.exact.near(x))
            corners, peaks = extremes.corners(self.land, bases), extremes.peaks(self.land, bases[0])
            for points in (corners, extremes.roots(self.land), nearby, peaks):
                if (found := self.first_failing(points)) is not None:
                    return found
        if self.goal.conclusion.sign == "!=" and (
            zero := Search(on_zero(self.goal), self.seed).spread()
        ):
            return zero
        if (found := self.first_failing(extremes.tails(self.land, bases[0]))) is not None:
            return found
        return self._along(ray for base in bases for ray in extremes.rays(self.land, base))

    def through_long_sums(self) -> Exact | None:
        """Far points again, now with enclosures of the sums that are too long to add up."""
        if not any(part.op in ("sum", "prod") for part in parts(self.goal.conclusion.expression)):
            return None
        self.exact = replace(self.exact, encloses_long_sums=True)
        bases = [*self.tight_points(1)] or [*self.far_points()][:1]
        found = self.first_failing([*bases, *extremes.corners(self.land, bases)])
        rays = (ray for base in bases for ray in extremes.rays(self.land, base))
        return self._along(rays) if found is None else found

    def _along(self, rays: Iterable[extremes.Ray]) -> Exact | None:
        for ray, exponents in rays:

            def fails(exponent: int, ray: Callable[[int], Exact] = ray) -> bool:
                return self.first_failing([ray(exponent)]) is not None

            for before, exponent in zip((0, *exponents), exponents, strict=False):
                if fails(exponent):
                    return self.first_failing(
                        [ray(extremes.least_exponent(before, exponent, fails))]
                    )
        return None

    def first_failing(self, points: Iterable[Exact]) -> Exact | None:
        completed = (self.exact.on_equations(point) for point in points)
        return next((p for p in completed if p is not None and self.exact.fails(p)), None)

    def _least_gaps(self, count: int) -> np.ndarray:
        """A product has no margin to speak of, but it has zeros."""
        if self.seen is None:
            return np.empty((0, 0))
        seen = self.seen[np.isfinite(self.seen.margins)]
        return seen.points[
            np.argsort(abs(seen.gaps) * 4.0 ** _awkwardness(seen.points).clip(0, 60))[:count]
        ]

    def _tightest_rows(self, count: int) -> np.ndarray:
        """Simple ties first, and a tie between zeros after any other."""
        if self.seen is None:
            return np.empty((0, 0))
        seen = self.seen[np.isfinite(self.seen.margins)]
        awkwardness = _awkwardness(seen.points)
        # Far out, or next to an end, the sides often come together without saying anything.
        order = (
            np.maximum(seen.margins, TIE)
            * 4.0 ** np.minimum(awkwardness, 60)
            * np.where(seen.sizes > 0, 1, 1e4)
        )
        return seen.points[np.argsort(order)[:count]]

    @property
    def has_simple_tie(self) -> bool:
        if self.seen is None:
            return True
        ties = self.seen.points[abs(self.seen.margins) < TIE]
        return bool(np.isin(ties, SIMPLE).all(axis=1).any())

    def tight_points(self, count: int) -> Iterator[Exact]:
        """Exact points that meet the hypotheses, at which the sides are defined and nearest."""
        if not self.land.names and self.exact.truth({}, ties=False) in ("holds", "unknown"):
            yield {}
        found = 0
        for x in self._tightest_rows(6 * count):
            allowed = 1.001 * max(self.land.margin(x), 0) + TIE

            def is_as_tight(point: Exact, allowed: float = allowed) -> bool:
                y = np.array([as_float(point[name]) for name in self.land.names])
                return self.land.margin(y) <= allowed and self.exact.is_inside(point)

            if point := self.exact.first(x, is_as_tight) or self.exact.first(
                x, self.exact.is_inside
            ):
                yield point
                if (found := found + 1) == count:
                    return

    def far_points(self) -> Iterator[Exact]:
        """Points that meet the hypotheses, for a range such as n ≥ 10^400 that has no floats."""
        ranges = self.land.bounds.items()
        for step in (0, 1):
            point = {
                name: b.low.at + step if b.low else b.high.at - step if b.high else ONE
                for name, b in ranges
            }
            middles = {n: (b.low.at + b.high.at) / 2 for n, b in ranges if b.low and b.high}
            yield from filter(self.exact.is_inside, (point, {**point, **middles}))

    def holes(self) -> Iterator[Exact]:
        """Points that meet the hypotheses, at which the conclusion is undefined."""
        if self.seen is None:
            yield from [{}] if not self.land.names and self.exact.truth({}) == "undefined" else []
            return
        points = self.seen.points[self.seen.is_hole]
        # A simple point is likely to be an isolated one, so others come first.
        awkwardness = _awkwardness(points)
        for x in points[np.argsort(awkwardness + 100 * (awkwardness < 3))[:_MOST_CONFIRMED]]:
            for point in [*self.exact.near(x)][1:2] or self.exact.near(x):
                if self.exact.truth(point, ties=False) == "undefined":
                    yield point


def _awkwardness(points: np.ndarray) -> np.ndarray:
    """Roughly the number of characters that it takes to write each point."""
    magnitude = abs(np.log10(abs(points) + (points == 0)))
    is_simple = (points[..., None] == SIMPLE).any(axis=-1)
    return (
        np.where(is_simple, magnitude + (points < 0) + (points != 0) / 4, 3 + magnitude).mean(
            axis=1
        )
        if points.size
        else np.zeros(len(points))
    )


def on_zero(goal: Goal) -> Goal:
    """For `≠`, a goal with the same counterexamples, which Newton's method can reach."""
    if goal.conclusion.sign != "!=":
        return goal
    return goal.given(goal.conclusion.negated()).showing(-ONE, ">=")
