"""Several boxes side by side, seen as the unit cube in which the optimizer works."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.domains.boxes import LARGEST, Box, Integers, as_float

# Where a domain has no bound, the whole cube ends here. A cube around a point goes further.
HORIZON = 1e6
# A domain that spans more than this factor is spread out by order of magnitude.
WIDE = 1e3
# A cube around a point reaches this many times each coordinate's size.
LOCAL_REACH = 1e3


class Cube:
    """With `units`, it is linear up to them and logarithmic a little beyond."""

    def __init__(self, domains: Mapping[str, Box], units: np.ndarray | None = None) -> None:
        self.domains = domains
        sizes = np.array([domain.size for domain in domains.values()], dtype=int)
        self._slices = [slice(end - n, end) for n, end in zip(sizes, sizes.cumsum(), strict=True)]
        self.dimension = int(sizes.sum())
        self.integral = np.repeat([isinstance(d, Integers) for d in domains.values()], sizes)
        low = np.repeat([domain.low for domain in domains.values()], sizes)
        high = np.repeat([domain.high for domain in domains.values()], sizes)
        spacing = np.repeat([domain.spacing for domain in domains.values()], sizes)
        self.origin = np.clip(0.0, low, high)
        if units is None:
            self.low = np.where(np.isfinite(low), low, np.minimum(2 * high, 0) - HORIZON)
            self.high = np.where(np.isfinite(high), high, np.maximum(2 * low, 0) + HORIZON)
            self.units = np.where(self.origin == 0, 1.0, abs(self.origin))
            self._wide = np.maximum(abs(self.low), abs(self.high)) / WIDE > self.units
        else:
            self.units = np.maximum(units, spacing).clip(1e-300, LARGEST / LOCAL_REACH / 2)
            self.low = np.maximum(low, -LOCAL_REACH * self.units)
            self.high = np.minimum(high, LOCAL_REACH * self.units)
            self._wide = np.ones(self.dimension, dtype=bool)
        self._any_wide = bool(self._wide.any())
        self._start = self._warp(self.low)
        self._length = self._warp(self.high) - self._start
        # The step of a finite difference, which must reach the next point of a discrete domain.
        self.resolution = np.clip(spacing / np.maximum(self._length, 1e-300), 1e-8, 0.5)
        self.resolution[self._wide & (spacing > 0)] = 0.01

    def around(self, x: np.ndarray, *, graded: bool) -> "Cube":
        """Measures each array by its largest entry, or if `graded` each entry by itself."""
        sizes = abs(x)
        for part in self._slices:
            if not graded:
                sizes[part] = sizes[part].max()
        return Cube(self.domains, np.where(sizes, sizes, sizes.min(where=sizes > 0, initial=1)))

    @property
    def unit_share(self) -> float:
        """About how much of an edge one unit takes."""
        return float(np.median(1 / np.maximum(self._length, 1)))

    def mirrored(self, x: np.ndarray) -> np.ndarray:
        """What lies beyond a face is reflected in it."""
        return np.where(x < self.low, 2 * self.low - x, np.minimum(x, 2 * self.high - x))

    def _warp(self, x: np.ndarray) -> np.ndarray:
        return np.where(self._wide, np.arcsinh(x / self.units), x)

    def to_cube(self, x: np.ndarray) -> np.ndarray:
        inside = np.clip(x, self.low, self.high)
        return (self._warp(inside) - self._start) / np.where(self._length > 0, self._length, 1)

    def from_cube(self, u: np.ndarray) -> np.ndarray:
        x = self._start + u * self._length
        if self._any_wide:
            x[self._wide] = self.units[self._wide] * np.sinh(x[self._wide])
        return np.minimum(np.maximum(x, self.low), self.high)

    def random(self, rng: np.random.Generator) -> np.ndarray:
        return self.coordinates({name: domain.random(rng) for name, domain in self.domains.items()})

    def coordinates(self, points: Mapping[str, Any]) -> np.ndarray:
        parts = (
            points[n].ravel() if d.shape else as_float(points[n]) for n, d in self.domains.items()
        )
        return np.hstack(list(parts))

    def points(self, x: np.ndarray) -> dict[str, Any]:
        parts = zip(self.domains.items(), self._slices, strict=True)
        return {name: domain.nearest(x[part]) for (name, domain), part in parts}
