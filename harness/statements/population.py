"""Proposes points in floats: a first spread over all scales, and then generations of better ones."""

import numpy as np

from harness.statements.landscape import Landscape, Sample, size_of

SIMPLE = np.array([0, 1, -1, 2, 0.5, -2, 3, -0.5, 4, 1 / 3, 5, 10, -3, 1.5, 0.25, 0.1, -10, 100])
CHILDREN = 12  # of each parent
_SPREADS = np.array([0.3, 0.7, 1.5, 3, 8])  # of the logarithms of the coordinates of one point
_SHIFTS = np.array([0, 0, 0, 2, 6, 30])  # of their common scale


def first_points(land: Landscape, count: int) -> np.ndarray:
    """Simple numbers, ends, ties, patterns, and magnitudes on a logarithmic scale."""
    rng, shape = land.rng, (count, len(land.names))
    chance = rng.random((8, *shape))
    by_row = rng.random((5, count, 1))
    spread, shift = (
        t[(u * len(t)).astype(int)] for t, u in ((_SPREADS, by_row[0]), (_SHIFTS, by_row[1]))
    )
    sizes = np.exp(spread * rng.normal(size=shape) + shift * rng.normal(size=(count, 1)))
    is_signed = (chance[0] < 0.5) & (by_row[2] < 0.7)
    points = np.where(is_signed & (land.low < 0) | (land.high <= 0), -sizes, sizes)
    simple = SIMPLE[(len(SIMPLE) * chance[1] ** 2.5).astype(int)]
    points = np.where((by_row[3] < 0.35) | (chance[2] < 0.05), simple, points)

    # What falls outside is measured from an end instead, or else spread evenly.
    inward = np.where((chance[3] < 0.5) & (land.high < np.inf) | (land.low == -np.inf), -1, 1)
    end = np.where(inward < 0, land.high, land.low)
    is_moved = np.isfinite(end) & ((points < land.low) | (points > land.high) | (chance[4] < 0.15))
    offsets = np.where(
        chance[5] < 0.25, 0, abs(points) * np.where(chance[5] < 0.6, np.maximum(abs(end), 1), 1)
    )
    points = np.where(is_moved, end + inward * offsets, points)
    width = land.high - land.low
    is_even = np.isfinite(width) & ((points < land.low) | (points > land.high) | (by_row[3] > 0.75))
    points = np.where(is_even, land.low + width * chance[6], points)

    if shape[1] > 1:  # repeat the first few coordinates, or tie some at random
        period = np.where(by_row[4] < 0.15, 1 + (by_row[4] * 27).astype(int), shape[1])
        sources = np.arange(shape[1]) % period
        sources = np.where((by_row[4] > 0.8) & (chance[7] < 0.5), sources[:, ::-1], sources)
        points = np.take_along_axis(points, sources, axis=1)
    points[: len(SIMPLE)] = SIMPLE[:count, None]
    return points


class Population:
    """Parents that each descend by themselves, so that one family of ties cannot take over."""

    def __init__(self, land: Landscape, sample: Sample, count: int) -> None:
        self.land = land
        rows = np.flatnonzero(np.isfinite(sample.margins))
        # Where the sides have opposite signs the margin is flat, and only the gap shows the way.
        is_tie = sample.margins[rows] < 1e-6
        by_margin = rows[np.argsort(sample.margins[rows] + is_tie, kind="stable")]
        chosen = [by_margin[: count // 2], rows[np.argsort(sample.gaps[rows])][: count // 8]]
        chosen += [land.rng.permutation(rows)[: count - sum(map(len, chosen))]]
        self.parents = sample[np.concatenate(chosen)]
        self.follows_gap = np.arange(len(self.parents.points)) % 4 == 3
        self.steps = np.full(len(self.parents.points), 0.3)

    def _heights(self, sample: Sample, follows_gap: np.ndarray) -> np.ndarray:
        is_flat = follows_gap | (sample.margins > 0.999)
        heights = np.where(is_flat, 2 + np.arcsinh(abs(sample.gaps)), sample.margins)
        return np.where((sample.margins < 0) | np.isinf(sample.margins), sample.margins, heights)

    def advance(self) -> Sample:
        """One generation. It gives all the children."""
        land, count = self.land, len(self.steps)
        lengths = self.steps[:, None] * np.exp(1.5 * land.rng.normal(size=(count, CHILDREN)))
        children = land.sample(self._children(lengths).reshape(count * CHILDREN, -1))
        heights = self._heights(children, np.repeat(self.follows_gap, CHILDREN)).reshape(count, -1)
        best, rows = heights.argmin(axis=1), np.arange(count)
        is_better = heights[rows, best] < self._heights(self.parents, self.follows_gap)
        picks = np.where(is_better, count + rows * CHILDREN + best, rows)
        self.parents = (self.parents + children)[picks]
        self.steps = np.where(is_better, lengths[rows, best], self.steps / 4).clip(1e-12, 3)
        return children

    def _children(self, lengths: np.ndarray) -> np.ndarray:
        """Most go downhill or at random; the last few try an end, a tie or a leap."""
        land, rng, x = self.land, self.land.rng, self.parents.points
        count, dimension = x.shape
        directions = rng.normal(size=(count, CHILDREN, dimension)) / dimension**0.5
        directions[:, : CHILDREN // 3] = self._downhill()[:, None]
        directions[:, -4] = np.sign(x) * np.sign(directions[:, -4, :1])  # all grow, or all shrink
        room = land.room(x)[:, None]
        # From zero or a bound there is no natural length, so one is borrowed.
        borrowed = np.minimum(land.high - land.low, abs(x).max(axis=1, keepdims=True) + (x == 0))
        room = np.where(
            (room < 1e-200) | (rng.random((count, CHILDREN, 1)) < 0.2), borrowed[:, None], room
        )
        moves = lengths[..., None] * directions * room
        if land.goal.integers:
            moves = np.where(
                land.is_whole,
                np.sign(moves) * np.maximum(abs(moves), rng.random(moves.shape)),
                moves,
            )
        children = x[:, None] + moves
        rows, (axis, other) = np.arange(count), rng.integers(dimension, size=(2, count))
        children[:, -3:] = x[:, None]
        ends = np.where(rng.random(count) < 0.5, land.low[axis], land.high[axis])
        children[rows, -1, axis] = np.where(np.isfinite(ends), ends, 0)
        children[rows, -2, axis] = x[rows, other] * np.where(axis == other, -1, 1)
        children[rows, -3, axis] *= np.exp(4 * rng.normal(size=count))
        return children

    def _downhill(self) -> np.ndarray:
        """The steepest descent of the margin, along the equations."""
        land, f = self.land, self.land.goal.conclusion.expression
        equations = [c.expression for c in land.constraints if c.sign == "="]

        def values(points: np.ndarray) -> np.ndarray:
            batch = land.batch(points)
            return np.array([batch(f) / batch(size_of(f)), *map(batch, equations)])

        rates = land.slopes(self.parents.points, values)[1]
        units = rates / (np.sqrt((rates**2).sum(axis=2, keepdims=True)) + 1e-300)
        slope = units[:, 0]
        for normal in units.transpose(1, 0, 2)[1:]:
            slope = slope - normal * (slope * normal).sum(axis=1, keepdims=True)
        return -slope / (np.sqrt((slope**2).sum(axis=1, keepdims=True)) + 1e-300)
