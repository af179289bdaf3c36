"""The solver's steps: choose a basis, start from least squares, solve, certify."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from harness.lad.basis import Basis, column_sizes, natural_basis, whitened_basis
from harness.lad.certificate import CertificationError, Fit, certify
from harness.lad.inputs import checked_inputs
from harness.lad.problem import EPSILON, Goal, Problem, Solution
from harness.lad.threads import limited_threads
from harness.lad.working_set import solve_on_working_set

_TIGHTEST_TOLERANCE = 1e-12
# Labels further from the median than this many upper-quartile deviations are gross outliers.
_GROSS = 1e4
_QUANTILE_SAMPLE = 1000
_REFINEMENTS = 8
_PASSES = 3
# Smaller weights, as in a density's tail, would underflow. The certificate uses the true ones.
_LEAST_WEIGHT = 1e-100
# What least squares leaves of an exact fit, in units of the labels' own rounding.
_EXACT = 3


def least_absolute_deviations(
    A: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, *, tolerance: float = 1e-7
) -> Fit:
    """Minimise Σ wᵢ|yᵢ − aᵢ·β| over β, to a relative duality gap of at most `tolerance`.

    A is any dense matrix; add a column of ones for an intercept. Raises ValueError for bad input,
    and CertificationError rather than return an answer whose gap is not shown on all rows.
    """
    if not _TIGHTEST_TOLERANCE <= tolerance < 1:
        raise ValueError(f"tolerance must lie in [{_TIGHTEST_TOLERANCE}, 1), not {tolerance}")
    A, y, weight = checked_inputs(A, y, sample_weight)
    if not weight.all():
        used = weight > 0
        fit = least_absolute_deviations(A[used], y[used], weight[used], tolerance=tolerance)
        dual = np.zeros(len(y))
        dual[used] = fit.dual
        return replace(fit, dual=dual)

    # Powers of two change no digit, and keep every later product in range.
    label_unit, weight_unit = _power_of_two(np.abs(y).max()), _power_of_two(weight.mean())
    with limited_threads(A.shape[1]):
        fit = _certified_fit(A, y / label_unit, weight / weight_unit, tolerance)
    loss = fit.loss * label_unit * weight_unit
    if math.inf in (loss, float(np.abs(fit.coef).max()) * label_unit):
        raise ValueError("the coefficients or the loss are too large for a float: rescale the data")
    return replace(
        fit,
        coef=fit.coef * label_unit,
        dual=fit.dual * weight_unit,
        loss=loss,
        rounding=fit.rounding * label_unit * weight_unit,
    )


def _power_of_two(value: float) -> float:
    return math.ldexp(0.5, math.frexp(value)[1])


def _certified_fit(A: np.ndarray, y: np.ndarray, weight: np.ndarray, tolerance: float) -> Fit:
    raised = np.maximum(weight, _LEAST_WEIGHT)
    sizes = column_sizes(A, raised)
    for solution, rank in _attempts(A, y, raised, sizes, tolerance):
        try:
            return certify(A, y, weight, sizes, solution, rank=rank, tolerance=tolerance)
        except CertificationError as error:
            reason = str(error)
    raise CertificationError(f"no certified fit to this {len(A)} × {A.shape[1]} matrix: {reason}")


def _attempts(
    A: np.ndarray, y: np.ndarray, weight: np.ndarray, sizes: np.ndarray, tolerance: float
) -> Iterator[tuple[Solution, int]]:
    """Proposed solutions, the cheapest first, each with the rank that it works in."""
    if not sizes.any():
        yield Solution(np.zeros(A.shape[1]), weight * np.sign(y), 0), 0
    for basis in _bases(A, weight, sizes):
        for labels in _label_variants(y):
            start = _least_squares(A, labels, weight, basis)
            # Another pass sheds the rounding error of a start much larger than the answer.
            for _ in range(_PASSES if labels is y else 1):
                solution = _solve_from(start, A, labels, weight, basis, tolerance)
                yield solution, basis.X.shape[1]
                start = solution.coef
    yield _last_resort(start, A, y, weight, basis), basis.X.shape[1]


def _bases(A: np.ndarray, weight: np.ndarray, sizes: np.ndarray) -> Iterator[Basis]:
    if basis := natural_basis(A, weight, sizes):
        yield basis
    yield whitened_basis(A, weight, sizes)


def _label_variants(y: np.ndarray) -> Iterator[np.ndarray]:
    """The labels with gross outliers pulled in, then as they are.

    Moving a label without crossing the fit changes no minimiser. Left where it is, one label of
    1e30 would make up the whole loss, and any coefficients would be within a relative tolerance.
    """
    sample = np.sort(y[:: 1 + len(y) // _QUANTILE_SAMPLE])
    centre = sample[len(sample) // 2]
    deviations = np.sort(np.abs(sample[sample != centre] - centre))
    if len(deviations):
        limit = _GROSS * deviations[3 * (len(deviations) - 1) // 4]
        if max(y.max() - centre, centre - y.min()) > limit:
            yield y.clip(centre - limit, centre + limit)
    yield y


def _solve_from(
    start: np.ndarray,
    A: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    basis: Basis,
    tolerance: float,
) -> Solution:
    residual = y - A @ start
    loss, noise = float(weight @ np.abs(residual)), EPSILON * float(weight @ np.abs(y))
    if loss <= _EXACT * noise:
        return Solution(start, np.zeros(len(y)), 0)
    # Fitting what least squares leaves makes a near-exact fit as easy as any other.
    problem = Problem(basis.X, residual / loss, weight, basis.reach)
    goal = Goal(tolerance / 2, noise / loss)
    found = solve_on_working_set(problem, basis.gram, goal)
    return replace(found, coef=start + loss * basis.to_columns(found.coef))


def _last_resort(
    start: np.ndarray, A: np.ndarray, y: np.ndarray, weight: np.ndarray, basis: Basis
) -> Solution:
    """A simplex solver's correction to the start, scaled to suit its absolute tolerances."""
    from harness.lad.reference import solve_dual_with_cvxpy

    residual = y - A @ start
    unit = float(np.abs(residual).mean())
    if not 0 < unit < math.inf:
        return Solution(start, np.zeros(len(y)), 0)
    found = solve_dual_with_cvxpy(Problem(basis.X, residual / unit, weight, basis.reach))
    return replace(found, coef=start + unit * basis.to_columns(found.coef))


def _least_squares(A: np.ndarray, y: np.ndarray, weight: np.ndarray, basis: Basis) -> np.ndarray:
    """The fit with weights w / reach, refined while that gains two digits."""
    coef, residual = np.zeros(A.shape[1]), y
    for _ in range(_REFINEMENTS):
        before = weight @ np.abs(residual)
        coef += basis.to_columns(basis.gram.solve((weight / basis.reach * residual) @ basis.X))
        residual = y - A @ coef
        if 100 * (weight @ np.abs(residual)) >= before:
            break
    return coef
