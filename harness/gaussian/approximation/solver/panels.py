"""Weighted functions as Chebyshev series on short panels: values, integrals and sign changes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb, arb_poly, ctx
from numpy.polynomial import chebyshev

from harness.gaussian.approximation.local_series import Span, local_expansions
from harness.gaussian.approximation.model.cells import Model
from harness.gaussian.approximation.moments import precision
from harness.gaussian.approximation.solver.basis import Array, turning_point
from harness.gaussian.balls import ball_density

# A panel is at most one wavelength of the basis long, which this many points resolve to 1e-16.
ORDER = 24
_ABSCISSAS = chebyshev.chebpts1(ORDER)
_INTERPOLATE = np.linalg.inv(chebyshev.chebvander(_ABSCISSAS, ORDER - 1)).T
_DIFFERENTIATE = np.pad(chebyshev.chebder(np.eye(ORDER), axis=1), ((0, 0), (0, 1)))
_INTEGRATE = chebyshev.chebint(np.eye(ORDER), lbnd=-1, axis=1)
_QUADRATURE = _INTERPOLATE @ _INTEGRATE.sum(axis=1)
_SCAN = np.linspace(-1, 1, 33)
_AT_SCAN = chebyshev.chebvander(_SCAN, ORDER - 1).T
_LEAST_JUMP = 1e-12
_FEW_FLOATS = 32
_MAX_ROOT_STEPS = 16


class SignChanges(NamedTuple):
    """Where a function changes sign, with its slope there: infinite at a jump."""

    nodes: Array
    slopes: Array
    first_sign: float


@dataclass(frozen=True)
class Panels:
    """Consecutive intervals, each inside one cell of a model. A function on them is an array of
    its values at `points`."""

    edges: Array
    exact_edges: dict[float, arb]  # the model's edges, by their nearest floats

    @classmethod
    def covering(cls, model: Model, degree: int) -> Panels:
        """Panels as far out as the model or the basis is of any size."""
        turning = turning_point(degree)
        reach = max(turning + 9 * turning ** (-1 / 3) + 1, float(model.cells[-1].high))
        exact = {float(edge): edge for cell in model.cells for edge in cell[:2]}
        cuts = np.array(sorted({-reach, reach, *exact}))
        return cls(subdivide(cuts, np.ceil(np.diff(cuts) / wavelength(degree))), exact)

    @property
    def half_widths(self) -> Array:
        return np.diff(self.edges) / 2

    @property
    def points(self) -> Array:
        return self.edges[:-1, None] + np.outer(self.half_widths, 1 + _ABSCISSAS)

    @property
    def weights(self) -> Array:
        return np.outer(self.half_widths, _QUADRATURE)

    def exact(self, points: Array) -> tuple[arb, ...]:
        """The points in Arb, those at an edge of the model with all its digits."""
        return tuple(self.exact_edges.get(x, arb(x)) for x in points.tolist())

    def residual(self, model: Model, p: arb_poly) -> Array:
        """(f − p)·φ in units of the model's scale. The subtraction is done in Arb."""
        with ctx.workprec(precision(p.degree(), 2 * model.bits)):
            ends = pairwise(map(arb, self.edges.tolist()))
            spans = [Span(a, b, (a + b) / 2, (b - a) / 2) for a, b in ends]
            rows = []
            for span, local in zip(spans, local_expansions(p, spans, model.tolerance), strict=True):
                cell = model.cell_at(span.origin)
                difference = span.restrict(cell.polynomial, cell.center) - local
                # Rounded ends can stick far out of so narrow a cell, where its series means nothing.
                if span.step < _FEW_FLOATS * math.ulp(float(span.origin)):
                    difference = arb_poly([difference[0]])
                weighted = difference * (ball_density(span.origin) / model.scale)
                rows.append([float(c) for c in weighted.coeffs()])
        length = max(map(len, rows))
        series = np.array([row + [0.0] * (length - len(row)) for row in rows])
        offsets = np.outer(self.half_widths, _ABSCISSAS)
        middles = (self.edges[:-1] + self.half_widths)[:, None]
        density = np.exp(-offsets * (middles + offsets / 2))  # relative to that at the middle
        return series @ np.vander(_ABSCISSAS, length, increasing=True).T * density

    def integrals(self, function: Array, cuts: Array) -> Array:
        """The integrals over the len(cuts) + 1 intervals into which the cuts divide the panels."""
        primitives = function @ _INTERPOLATE @ _INTEGRATE * self.half_widths[:, None]
        totals = np.concatenate([[0], np.cumsum(primitives.sum(axis=1))])
        panel = np.clip(np.searchsorted(self.edges, cuts, side="right") - 1, 0, len(function) - 1)
        s = np.clip((cuts - self.edges[panel]) / self.half_widths[panel] - 1, -1, 1)
        partial = np.where(s > -1, _evaluate(primitives[panel], s), 0)
        return np.diff(totals[panel] + partial, prepend=0, append=totals[-1])

    def jumps(self, function: Array) -> Array:
        """Which inner edges the function jumps at."""
        left, right = (function @ _INTERPOLATE @ _AT_SCAN[:, [0, -1]]).T
        sizes = np.abs(function).max(axis=1)
        return np.abs(left[1:] - right[:-1]) > _LEAST_JUMP * (sizes[1:] + sizes[:-1])

    def sign_changes(self, function: Array, jumps: Array) -> SignChanges:
        """All sign changes of a function that is continuous except at the given edges."""
        series = function @ _INTERPOLATE
        derivative = series @ _DIFFERENTIATE
        values = series @ _AT_SCAN
        values[:-1, -1] = np.where(jumps, values[:-1, -1], values[1:, 0])
        panel, low, high, rising = _brackets(series, derivative, values)
        s, slopes = _roots(series[panel], derivative[panel], low, high, rising)
        at_jumps = self.edges[1:-1][(values[:-1, -1] < 0) != (values[1:, 0] < 0)]
        half_widths = self.half_widths[panel]
        nodes = np.concatenate([self.edges[panel] + (1 + s) * half_widths, at_jumps])
        slopes = np.concatenate([slopes / half_widths, np.full(len(at_jumps), np.inf)])
        order = np.argsort(nodes)
        return SignChanges(nodes[order], slopes[order], -1.0 if values[0, 0] < 0 else 1.0)


def wavelength(degree: int) -> float:
    """The shortest wavelength in the basis, or 1 where the density's own decay is quicker."""
    return min(1, 2 * math.pi / turning_point(degree))


def subdivide(cuts: Array, parts: Array) -> Array:
    """Cut the i-th interval into parts[i] equal ones."""
    ranks = np.concatenate([[0], np.cumsum(parts)])
    return np.unique(np.interp(np.arange(ranks[-1] + 1), ranks, cuts))


def _polynomials(s: Array, count: int) -> Array:
    return np.cos(np.arccos(s)[:, None] * np.arange(count))


def _evaluate(series: Array, s: Array) -> Array:
    """Each row's Chebyshev series at its own point."""
    return np.vecdot(series, _polynomials(s, series.shape[1]))


def _brackets(series: Array, derivative: Array, values: Array) -> tuple[Array, ...]:
    """For each root, its panel, an interval around it, and whether the function rises there."""
    negative, slopes = values < 0, derivative @ _AT_SCAN
    crosses = negative[:, :-1] != negative[:, 1:]
    panel, k = np.nonzero(crosses)
    # A pair of roots can hide between two points of the scan, on either side of an extremum.
    approaching = (slopes < 0) != negative
    dip, j = np.nonzero(approaching[:, :-1] & ~approaching[:, 1:] & ~crosses)
    bottom = np.zeros(0)
    if len(dip):
        second = derivative[dip] @ _DIFFERENTIATE
        bottom, _ = _roots(derivative[dip], second, _SCAN[j], _SCAN[j + 1], ~negative[dip, j])
        hidden = (_evaluate(series[dip], bottom) < 0) != negative[dip, j]
        dip, j, bottom = dip[hidden], j[hidden], bottom[hidden]
    return (
        np.concatenate([panel, dip, dip]),
        np.concatenate([_SCAN[k], _SCAN[j], bottom]),
        np.concatenate([_SCAN[k + 1], bottom, _SCAN[j + 1]]),
        np.concatenate([negative[panel, k], negative[dip, j], ~negative[dip, j]]),
    )


def _roots(
    series: Array, derivative: Array, low: Array, high: Array, rising: Array
) -> tuple[Array, Array]:
    """Newton's method in every bracket at once, with bisection where it would leave."""
    s = (low + high) / 2
    for _ in range(_MAX_ROOT_STEPS):
        polynomials = _polynomials(s, ORDER)
        value, slope = np.vecdot(series, polynomials), np.vecdot(derivative, polynomials)
        right_of_root = (value > 0) == rising
        low, high = np.where(right_of_root, low, s), np.where(right_of_root, s, high)
        newton = s - value / np.where(slope == 0, 1, slope)
        inside = np.clip(newton, low, high)
        previous, s = s, np.where((inside == newton) | (inside != s), inside, (low + high) / 2)
        if np.abs(s - previous).max(initial=0) < 1e-9:
            break
    return s, np.abs(slope)
