"""Damped Newton descent on the coefficients of the polynomial.

With ρ = (f − p)·φ and g its sign, the error ∫|ρ| has gradient −e, where e_k = ∫g·w_k, and Hessian
Σ 2·w(x_j)·w(x_j)ᵀ/|ρ′(x_j)| over the roots of ρ.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from harness.gaussian.approximation.solver.basis import (
    Array,
    alternating_signs,
    basis_values,
    sign_moments,
)
from harness.gaussian.approximation.solver.panels import Panels

_MAX_STEPS = 150
_ROUNDING = 1e-14  # in a moment or in the error, for a target of norm 1
_STAGNATION = 1e4  # how far above rounding a descent may stall and still count as converged
_RIDGE = 1e-14


@dataclass(frozen=True)
class Problem:
    """Fit a weighted target of L1 norm about 1, sampled on panels, by the basis."""

    panels: Panels
    target: Array
    basis: Array  # w_k at the panels' points, flattened

    @property
    def degree(self) -> int:
        return len(self.basis) - 1

    @cached_property
    def jumps(self) -> Array:
        return self.panels.jumps(self.target)


class Iterate(NamedTuple):
    """Coefficients, with the error, the sign of the residual and the moments of that sign."""

    coefficients: Array
    error: float
    nodes: Array
    signs: Array
    slopes: Array
    values: Array  # the basis at the nodes
    moments: Array


def assess(problem: Problem, coefficients: Array) -> Iterate:
    """Everything that a step from these coefficients needs."""
    residual = problem.target - (coefficients @ problem.basis).reshape(problem.target.shape)
    nodes, slopes, first_sign = problem.panels.sign_changes(residual, problem.jumps)
    signs = alternating_signs(len(nodes), first_sign)
    values = basis_values(nodes, problem.degree)
    error = float(signs @ problem.panels.integrals(residual, nodes))
    return Iterate(
        coefficients, error, nodes, signs, slopes, values, sign_moments(nodes, signs, values)
    )


def descend(problem: Problem, point: Iterate) -> Iterate | None:
    """The minimum, or None if the error is not smooth enough there for Newton's method."""
    damping = 1.0
    for _ in range(_MAX_STEPS):
        size, noise = np.linalg.norm(point.moments), _ROUNDING / point.error
        if size < noise:
            return point
        shift = damping * size / point.error
        step = newton_step(point.values, point.slopes, point.moments, shift)
        predicted = (step @ point.moments + shift * step @ step) / 2
        trial = assess(problem, point.coefficients + step)
        if predicted > _ROUNDING:
            gain = (point.error - trial.error) / predicted
        elif (
            gain := 1 - np.linalg.norm(trial.moments) / size
        ) < 0.5 and size < _STAGNATION * noise:
            return point
        if gain > 0.05:
            point, damping = trial, damping / 4 if gain > 0.7 else damping
        else:
            damping *= 5
    return None


def newton_step(values: Array, slopes: Array, right_side: Array, shift: float = 0) -> Array:
    """Solve (Hessian + shift)·step = right side. By symmetry the Hessian is often singular."""
    scaled = values * np.sqrt(2 / np.maximum(slopes, np.finfo(float).tiny))
    hessian = scaled @ scaled.T
    ridge = shift + _RIDGE * max(np.trace(hessian), 1)
    hessian[np.diag_indices_from(hessian)] += ridge
    return linalg.cho_solve(linalg.cho_factor(hessian, check_finite=False), right_side)
