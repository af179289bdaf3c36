"""Several boxes side by side, seen as the unit cube in which the optimizer works."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.domains.boxes import Box, Integers, as_float

# How far the optimizer goes where a domain has no bound.
HORIZON = 1e6
# A domain that spans more than this factor is spread out by order of magnitude.
WIDE = 1e3


class Cube:
    def __init__(self, domains: Mapping[str, Box]) -> None:
        self.domains = domains
        sizes = [domain.size for domain in domains.values()]
        ends = np.cumsum(sizes, dtype=int)
        self._slices = [slice(end - size, end) for size, end in zip(sizes, ends, strict=True)]
        self.dimension = sum(sizes)
        self.integral = np.repeat([isinstance(d, Integers) for d in domains.values()], sizes)
        low = np.repeat([domain.low for domain in domains.values()], sizes)
        high = np.repeat([domain.high for domain in domains.values()], sizes)
        self.low = np.where(np.isfinite(low), low, np.minimum(2 * high, 0) - HORIZON)
        self.high = np.where(np.isfinite(high), high, np.maximum(2 * low, 0) + HORIZON)
        self.origin = np.clip(0.0, self.low, self.high)

        self._unit = np.where(self.origin == 0, 1.0, abs(self.origin))
        self._wide = np.maximum(abs(self.low), abs(self.high)) / WIDE > self._unit
        self._any_wide = bool(self._wide.any())
        self._start = self._warp(self.low)
        self._length = self._warp(self.high) - self._start
        # The step of a finite difference, which must reach the next point of a discrete domain.
        spacing = np.repeat([domain.spacing for domain in domains.values()], sizes)
        self.resolution = np.clip(spacing / np.maximum(self._length, 1e-300), 1e-8, 0.5)
        self.resolution[self._wide & (spacing > 0)] = 0.01

    def _warp(self, x: np.ndarray) -> np.ndarray:
        return np.where(self._wide, np.arcsinh(x / self._unit), x)

    def to_cube(self, x: np.ndarray) -> np.ndarray:
        inside = np.clip(x, self.low, self.high)
        return (self._warp(inside) - self._start) / np.where(self._length > 0, self._length, 1)

    def from_cube(self, u: np.ndarray) -> np.ndarray:
        x = self._start + u * self._length
        if self._any_wide:
            x[self._wide] = self._unit[self._wide] * np.sinh(x[self._wide])
        return np.minimum(np.maximum(x, self.low), self.high)

    def coordinates(self, points: Mapping[str, Any]) -> np.ndarray:
        parts = (
            points[n].ravel() if d.shape else as_float(points[n]) for n, d in self.domains.items()
        )
        return np.hstack(list(parts))

    def points(self, x: np.ndarray) -> dict[str, Any]:
        parts = zip(self.domains.items(), self._slices, strict=True)
        return {name: domain.nearest(x[part]) for (name, domain), part in parts}
