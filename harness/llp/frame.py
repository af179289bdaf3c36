"""Coordinates in which the solvers work.

An invertible linear map of the lifted points, and a positive scaling of any one of them, change
neither which labellings are halfspaces nor whether the SDP is feasible. They do change the
margins, and so decide whether a solver succeeds.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.llp.halfspace import BLOCK_ROWS, EPSILON, LEAST_SPREAD, Halfspace

WELL_CONDITIONED = 1e-10  # least eigenvalue ratio that a Gram matrix resolves
GREATEST_STRETCH = 1e3  # of one direction against another, in one call of `focused`
SAMPLE_ROWS = 200  # that quantiles are taken from
OUTLIER = 5  # times the 95th percentile of a column's deviations
LONGEST_ROW = 3  # times the typical length


def row_norms(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def centre_and_spread(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's median, and its standard deviation once outliers are clipped."""
    sample = points[:: max(1, len(points) // SAMPLE_ROWS)]
    # An actual entry, so that a constant column cancels exactly.
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    usual = np.sort(np.abs(sample - centre), axis=0)[int(0.95 * len(sample))]
    deviations = points - centre
    rare = usual == 0
    usual[rare] = np.abs(deviations[:, rare]).max(axis=0)
    usual[usual == 0] = 1
    deviations /= usual  # before squaring, which would overflow in very large units
    deviations.clip(-OUTLIER, OUTLIER, out=deviations)
    deviations -= deviations.mean(axis=0)
    spread = usual * row_norms(deviations.T) / np.sqrt(len(points))
    return centre, np.where(spread > LEAST_SPREAD, spread, np.inf)


def normalize(rows: np.ndarray) -> np.ndarray:
    """Scale the rows to unit length in place, and return the lengths that they had."""
    lengths = row_norms(rows)
    rows /= lengths[:, None]
    return lengths


def whitening(rows: np.ndarray) -> np.ndarray:
    """A map that gives equal energy to every direction that the rows span, and drops the rest."""
    n, k = rows.shape
    if n >= k:
        energies, axes = np.linalg.eigh(rows.T @ rows)
        if energies[0] > WELL_CONDITIONED * energies[-1]:
            return axes / np.sqrt(energies)
    blocks = np.array_split(rows, 1 + n // max(BLOCK_ROWS, 4 * k))
    triangles = np.vstack([np.linalg.qr(block, mode="r") for block in blocks])
    _, lengths, axes = np.linalg.svd(triangles, full_matrices=False)
    spanned = lengths > 8 * EPSILON * np.sqrt(k) * lengths[0]
    return axes[spanned].T / lengths[spanned]


@dataclass(frozen=True, eq=False)
class Frame:
    """Unit rows, with lengths[i] * rows[i] = ((x_i - centre) / spread, 1) @ basis."""

    rows: np.ndarray
    lengths: np.ndarray
    basis: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray) -> Frame:
        """Standardize the columns, scale each row to unit length, and whiten."""
        centre, spread = centre_and_spread(points)
        rows = np.ones((len(points), len(centre) + 1))
        np.subtract(points, centre, out=rows[:, :-1])
        rows[:, :-1] /= spread
        lengths = normalize(rows)
        if not np.isfinite(lengths).all():
            raise ValueError(
                "A value is over 1e150 times the spread of its column. Is it a placeholder?"
            )
        basis = whitening(rows)
        rows = rows @ basis
        return cls(rows, lengths * normalize(rows), basis, centre, spread)

    @property
    def dimension(self) -> int:
        return self.rows.shape[1]

    @cached_property
    def typical_length(self) -> float:
        return float(np.median(self.lengths))

    @cached_property
    def leverage(self) -> np.ndarray:
        """Each row's original length against the typical one, capped for outliers."""
        return np.minimum(self.lengths / self.typical_length, LONGEST_ROW)

    @cached_property
    def prior(self) -> np.ndarray:
        """The precision of a normal whose standardized weights are independent and alike.

        It is scaled so that the weights, and the offset, each add variance 1 to a typical row's
        score. Unlike a ridge on whitened rows, it favours the directions in which the data vary.
        """
        weights = np.append(np.full(len(self.spread), np.isfinite(self.spread).sum()), 1)
        return (self.basis.T * weights) @ self.basis / self.typical_length**2

    @cached_property
    def constant(self) -> np.ndarray:
        """The normal that gives every lifted point the score 1, and so row i 1 / lengths[i]."""
        return np.linalg.lstsq(self.basis, np.append(np.zeros(len(self.centre)), 1))[0]

    def focused(self, chosen: np.ndarray) -> Frame:
        """Whiten on the chosen rows alone: if they hug a hyperplane, their margins grow."""
        rows = self.rows[chosen]
        energies, axes = np.linalg.eigh(rows.T @ rows)
        stretch = axes / np.sqrt(energies + energies[-1] / GREATEST_STRETCH**2)
        rows = self.rows @ stretch
        lengths = self.lengths * normalize(rows)
        return replace(self, rows=rows, lengths=lengths, basis=self.basis @ stretch)

    def to_lifted(self, normals: np.ndarray) -> np.ndarray:
        """A normal, or one in each row, as it acts on the caller's lifted points."""
        lifted = normals @ self.basis.T
        lifted[..., :-1] /= self.spread
        lifted[..., -1] -= lifted[..., :-1] @ self.centre
        return lifted

    def normal(self, halfspace: Halfspace) -> np.ndarray:
        """The normal with leverage * (rows @ normal) equal to these scores, outliers aside."""
        coef = halfspace.coef * np.nan_to_num(self.spread, posinf=0)
        standardized = np.append(coef, halfspace.intercept + halfspace.coef @ self.centre)
        # The basis has orthogonal columns until the frame is focused.
        return self.typical_length * standardized @ self.basis / row_norms(self.basis.T) ** 2

    def halfspace(self, normal: np.ndarray) -> Halfspace:
        return Halfspace.from_lifted(self.to_lifted(normal))
