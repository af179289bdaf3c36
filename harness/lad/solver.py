"""The solver's steps: choose a basis, start from least squares, solve, certify."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from harness.lad.basis import Basis, natural_basis, whitened_basis
from harness.lad.certificate import REMEDY, CertificationError, Fit, PrecisionError, certify
from harness.lad.inputs import checked_inputs, checked_tilt
from harness.lad.layout import Matrix, column_sizes, densified
from harness.lad.problem import EPSILON, Goal, Problem, Solution
from harness.lad.repeats import find_repeats
from harness.lad.sparse_basis import sparse_basis
from harness.lad.threads import limited_threads
from harness.lad.working_set import solve_on_working_set

_TIGHTEST_TOLERANCE = 1e-12
# Labels further from the median than this many upper-quartile deviations are gross outliers.
_GROSS = 1e4
_QUANTILE_SAMPLE = 500
_REFINEMENTS = 8
_PASSES = 3
# Smaller weights, as in a density's tail, would underflow. The certificate uses the true ones.
_LEAST_WEIGHT = 1e-100
# What least squares leaves of an exact fit, in units of the labels' own rounding.
_EXACT = 3


@dataclass(frozen=True)
class _Task:
    """What the caller asked for, in units that keep every product in range."""

    A: Matrix
    y: np.ndarray
    weight: np.ndarray
    tilt: float
    tolerance: float


def least_absolute_deviations(
    A: ArrayLike | sparse.sparray,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    quantile: float = 0.5,
    tolerance: float = 1e-7,
) -> Fit:
    """Minimise Σ wᵢ|yᵢ − aᵢ·β| over β, to a relative duality gap of at most `tolerance`.

    A is any matrix, dense or sparse; add a column of ones for an intercept. For a `quantile` τ,
    positive residuals count 2τ times, and negative ones 2(1 − τ) times. Raises ValueError for bad
    input, and CertificationError rather than return an answer whose gap is not shown on all rows.
    """
    if not _TIGHTEST_TOLERANCE <= tolerance < 1:
        raise ValueError(f"tolerance must lie in [{_TIGHTEST_TOLERANCE}, 1), not {tolerance}")
    tilt = checked_tilt(quantile)
    A, y, weight = checked_inputs(A, y, sample_weight)
    if not weight.all():
        used = weight > 0
        fit = least_absolute_deviations(
            A[used], y[used], weight[used], quantile=quantile, tolerance=tolerance
        )
        dual = np.zeros(len(y))
        dual[used] = fit.dual
        return replace(fit, dual=dual)

    # Powers of two change no digit, and keep every later product in range.
    label_unit, weight_unit = _power_of_two(np.abs(y).max()), _power_of_two(weight.sum() / len(y))
    weight = weight / weight_unit
    task = _Task(A, y / label_unit, np.maximum(weight, _LEAST_WEIGHT), tilt, tolerance)
    with limited_threads(A):
        fit = _certified_fit(task, weight)
    loss = fit.loss * label_unit * weight_unit
    if math.inf in (loss, float(np.abs(fit.coef).max()) * label_unit):
        raise ValueError("the coefficients or the loss are too large for a float: rescale the data")
    coef, dual = fit.coef * label_unit, fit.dual * weight_unit
    rounding = fit.rounding * label_unit * weight_unit
    return Fit(coef, loss, fit.gap, dual, rounding, fit.rank, fit.iterations)


def _power_of_two(value: float) -> float:
    return math.ldexp(0.5, math.frexp(value)[1])


def _certified_fit(task: _Task, true_weight: np.ndarray) -> Fit:
    A, y, sizes = task.A, task.y, column_sizes(task.A, task.weight)
    judge = partial(certify, A, y, true_weight, sizes, tolerance=task.tolerance, tilt=task.tilt)
    for solution, rank in _attempts(task, sizes):
        try:
            return judge(solution, rank=rank)
        except CertificationError as error:
            refusal = error
            if isinstance(error, PrecisionError):
                break
    raise type(refusal)(f"no certified fit to this {len(y)} × {A.shape[1]} matrix: {refusal}")


def _attempts(task: _Task, sizes: np.ndarray) -> Iterator[tuple[Solution, int]]:
    """Proposed solutions, the cheapest first, each with the rank that it works in."""
    if not sizes.any():
        yield Solution(np.zeros(len(sizes)), task.weight * (task.tilt + np.sign(task.y)), 0), 0
    for basis, passes in _bases(task.A, task.weight, sizes):
        rank = basis.X.shape[1]
        if not basis.is_whole:
            yield from _exact_fit(task, basis)
        for labels in _label_variants(task.y):
            variant = task if labels is task.y else replace(task, y=labels)
            start = _least_squares(variant, basis)
            # Another pass sheds the rounding error of a start much larger than the answer.
            for _ in range(passes if labels is task.y else 1):
                solution = _solve_from(start, variant, basis)
                yield solution, rank
                start = solution.coef
    yield _last_resort(start, task, basis), rank


def _bases(A: Matrix, weight: np.ndarray, sizes: np.ndarray) -> Iterator[tuple[Basis, int]]:
    """Each basis with the passes that it deserves: several if the next one costs much more."""
    if not isinstance(A, np.ndarray):
        if basis := sparse_basis(A, weight, sizes):
            yield basis, _PASSES
        A = densified(A, "resolving the nearly dependent columns of this sparse matrix")
    if basis := natural_basis(A, weight, sizes):
        yield basis, 1
    yield whitened_basis(A, weight, sizes), _PASSES


def _exact_fit(task: _Task, basis: Basis) -> Iterator[tuple[Solution, int]]:
    """A dual vector proves nothing about lost directions. Only u = 0 needs no proof."""
    rank = basis.X.shape[1]
    yield Solution(_least_squares(task, basis), np.zeros(len(task.y)), 0), rank
    raise PrecisionError(
        f"the {task.A.shape[1]} columns are too nearly dependent for float64, which tells only "
        f"{rank} directions apart. {REMEDY}"
    )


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


def _solve_from(start: np.ndarray, task: _Task, basis: Basis) -> Solution:
    residual = task.y - task.A @ start
    loss = float(task.weight.dot(np.abs(residual)))
    noise = EPSILON * float(task.weight.dot(np.abs(task.y)))
    if loss <= _EXACT * noise:
        return Solution(start, np.zeros(len(residual)), 0)
    # Fitting what least squares leaves makes a near-exact fit as easy as any other.
    problem = Problem(basis.X, residual / loss, task.weight, basis.reach, task.tilt)
    goal = Goal(task.tolerance / 2, noise / loss)
    if repeats := find_repeats(problem, basis.gram):
        found = repeats.on_all_rows(solve_on_working_set(repeats.distinct, basis.gram, goal))
    else:
        found = solve_on_working_set(problem, basis.gram, goal)
    return Solution(start + loss * basis.to_columns(found.coef), found.dual, found.iterations)


def _last_resort(start: np.ndarray, task: _Task, basis: Basis) -> Solution:
    """A simplex solver's correction to the start, scaled to suit its absolute tolerances."""
    from harness.lad.reference import solve_dual_with_cvxpy

    residual = task.y - task.A @ start
    unit = float(np.abs(residual).mean())
    if not 0 < unit < math.inf:
        return Solution(start, np.zeros(len(residual)), 0)
    X = np.asarray(basis.X)
    found = solve_dual_with_cvxpy(Problem(X, residual / unit, task.weight, basis.reach, task.tilt))
    return replace(found, coef=start + unit * basis.to_columns(found.coef))


def _least_squares(task: _Task, basis: Basis) -> np.ndarray:
    """The fit with weights w / reach, refined while that gains two digits."""
    coef, residual, q = np.zeros(task.A.shape[1]), task.y, task.weight / basis.reach
    loss = task.weight.dot(np.abs(residual))
    for _ in range(_REFINEMENTS):
        coef += basis.to_columns(basis.gram.solve((q * residual) @ basis.X))
        residual = task.y - task.A @ coef
        before, loss = loss, task.weight.dot(np.abs(residual))
        if 100 * loss >= before:
            break
    return coef
