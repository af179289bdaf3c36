"""The problem with the witness held constant on cells, which is a least-absolute-deviations fit.

The cell integrals are exact, so its dual is a true witness. It starts the descent, and it takes
over where f − p vanishes on a whole piece: the witness need not be ±1 there.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from harness.gaussian.approximation.solver.basis import (
    Array,
    basis_values,
    tail_integrals,
    turning_point,
)
from harness.gaussian.approximation.solver.descent import Problem
from harness.gaussian.approximation.solver.panels import subdivide, wavelength
from harness.gaussian.functions.normal import normal_cdf

_CELLS_PER_WAVELENGTH = 6
_MARGIN = 3  # past the turning point, where one cell then reaches to infinity
_NEGLIGIBLE = 1e-18
_MAX_SCALING_STEPS = 25
_INTERIOR = 0.9999


@dataclass(frozen=True)
class Cells:
    """The cells between `cuts`, with the integrals of the basis and of the target over each."""

    cuts: Array
    moments: Array
    targets: Array

    @classmethod
    def between(cls, problem: Problem, cuts: Array) -> Cells:
        tails = tail_integrals(basis_values(cuts, problem.degree), normal_cdf(-cuts))
        whole = tail_integrals(np.zeros((problem.degree + 1, 1)), 1)
        moments = -np.diff(tails, prepend=whole, append=0).T
        return cls(cuts, moments, problem.panels.integrals(problem.target, cuts))

    @classmethod
    def uniform(cls, problem: Problem) -> Cells:
        """Even cells, cut also where the target jumps, changes sign or starts to vanish."""
        panels, reach = problem.panels, turning_point(problem.degree) + _MARGIN
        vanishes = np.abs(problem.target).max(axis=1) < _NEGLIGIBLE
        breaks = panels.edges[1:-1][problem.jumps | np.diff(vanishes)]
        cuts = np.unique([-reach, reach, *breaks[np.abs(breaks) < reach]])
        parts = np.ceil(np.diff(cuts) * _CELLS_PER_WAVELENGTH / wavelength(problem.degree))
        cuts = np.union1d(subdivide(cuts, parts), breaks)
        if vanishes.any():
            cuts = np.union1d(cuts, panels.sign_changes(problem.target, problem.jumps).nodes)
        return cls.between(problem, cuts)

    def refined(self, problem: Problem, nodes: Array) -> Cells:
        """Split the cells that hold the nodes, and their neighbours."""
        holders = np.searchsorted(self.cuts, nodes)[:, None] + [-2, -1, 0]
        parts = np.where(np.isin(np.arange(len(self.cuts) - 1), holders), 4, 1)
        return self.between(problem, subdivide(self.cuts, parts))

    def witness_of_zero(self, start: Array) -> Array | None:
        """A witness that proves the zero polynomial best, if affine scaling finds one from `start`.

        It must be the target's sign, and is free to cancel the moments where the target vanishes.
        """
        free = np.abs(self.targets) < _NEGLIGIBLE
        witness = np.where(free, _INTERIOR * start, np.sign(self.targets))
        rows = self.moments[free]
        widths = np.abs(rows).sum(axis=1) + _NEGLIGIBLE
        for _ in range(_MAX_SCALING_STEPS if free.any() else 0):
            leftover = witness @ self.moments
            if np.abs(leftover).max() < 1e-15:
                return witness
            room = np.sqrt((1 - witness[free] ** 2) / widths)
            step = -room * np.linalg.lstsq(rows.T * room, leftover)[0]
            excess = (np.abs(step) / (1 - np.sign(step) * witness[free])).max()
            if excess > 1e3:
                break
            witness[free] += step / max(1, excess / 0.9)
        return None
