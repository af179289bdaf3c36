"""The features as the model sees them: centred, scaled and clipped, and as sparse as they came."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from harness.llp.halfspace import LEAST_SPREAD, Halfspace, Points, dense

SAMPLE_ROWS = 2000  # that stand for all rows in averages
QUANTILE_ROWS = 300
QUANTILE_ENTRIES = 5_000_000
PLACEHOLDER = 30  # times the range between a column's 1st and 99th percentiles
LONG_TAIL = 3  # times a column's typical deviation
OUTLIER = 12  # times a column's scale


@dataclass(frozen=True, eq=False)
class Design:
    """rows = (x - centre) / scale, clipped so that no single row decides a weight.

    The scale is a standard deviation that ignores long tails. A rare dummy would then be expected
    to have a huge effect, so its scale is moved halfway, in logarithms, to half its range.
    """

    rows: Points
    centre: np.ndarray
    scale: np.ndarray
    variances: np.ndarray
    sample: np.ndarray  # row numbers, in random order

    @classmethod
    def of(cls, points: Points) -> Design:
        n, d = points.shape
        sample = np.random.default_rng(0).choice(n, min(n, SAMPLE_ROWS), replace=False)
        few = points[sample[: np.clip(QUANTILE_ENTRIES // d, 21, QUANTILE_ROWS)]]
        ranked = np.sort(dense(few), axis=0)
        # An actual entry, so that a column of mostly one value becomes one of mostly zeros.
        centre = ranked[len(ranked) // 2]
        usual = ranked[-1 - len(ranked) // 100] - ranked[len(ranked) // 100]

        if sparse.issparse(points):
            rows = points - sparse.csr_array(np.ones((n, 1))) @ sparse.csr_array(centre[None])
            entries, columns = rows.data, rows.indices
        else:
            rows = entries = points - centre
            columns = slice(None)

        def sums(values: np.ndarray) -> np.ndarray:
            return np.ones(n) @ values if values.ndim == 2 else np.bincount(columns, values, d)

        sizes = np.abs(entries)
        np.minimum(sizes, np.where(usual > 0, PLACEHOLDER * usual, np.inf)[columns], out=sizes)
        typical = sums(sizes) / np.maximum(sums(sizes > 0), 1)
        typical[typical < LEAST_SPREAD] = np.inf
        sizes /= typical[columns]  # before squaring, which would overflow in very large units
        np.square(np.minimum(sizes, LONG_TAIL, out=sizes), out=sizes)
        spread = np.sqrt(sums(sizes) / n).clip(min=1 / n)
        scale = typical * spread * np.sqrt(np.maximum(0.5 / spread, 1))
        entries /= scale[columns]
        entries.clip(-OUTLIER, OUTLIER, out=entries)
        variances = sums(np.square(entries, out=sizes)) / n - (sums(entries) / n) ** 2
        return cls(rows, centre, scale, variances, sample)

    def halfspace(self, weights: np.ndarray, offset: float) -> Halfspace:
        """The same scores on the caller's points, up to the clipping."""
        coef = weights / self.scale
        return Halfspace(coef, float(offset - coef @ self.centre))
