"""Find the few rows that matter, by Newton's method on an augmented Lagrangian.

With a multiplier u and a width δ, each row has a position vᵢ = uᵢ/wᵢ − tilt + rᵢ/(δ·reachᵢ),
and the smoothed loss has gradient −Σ wᵢ(tilt + clip(vᵢ))xᵢ. Only the band of rows with |vᵢ| < 1 enters the
Hessian, and only rows that enter or leave the band change it, so a step costs little more than two
matrix-vector products. The width shrinks until the band is small. Updating the multiplier is what
settles degenerate problems, where most residuals are exactly zero and the band never empties.
"""

from dataclasses import dataclass

import numpy as np

from harness.lad.gram import Gram, factor, outer_sum
from harness.lad.problem import Problem

_MAX_STEPS = 60
_SHRINK = 3
# A width is done when a nearly full step changes only this share of the band; the last width, less.
_FULL_STEP, _SETTLED, _SETTLED_AT_LAST = 0.55, 0.3, 0.1
# A residual below this share of the width is taken for an exact zero.
_TIED = 0.1
# Levenberg's damping, as a share of the Hessian that a band of this size would have on average.
_DAMPING = 0.003
_SLOPE_LEFT = 0.15
_MAX_TRIALS = 30


@dataclass(frozen=True)
class Guess:
    """A nearly optimal point. `undecided` marks the rows in the band that are not exact zeros."""

    coef: np.ndarray
    residual: np.ndarray
    position: np.ndarray
    undecided: np.ndarray
    width: float
    iterations: int


def smooth(problem: Problem, whole: Gram, band_size: int) -> Guess:
    """Go from β = 0 until few rows are undecided. `whole` is XᵀQX for Q = weight / reach."""
    X, weight, reach = problem.X, problem.weight, problem.reach
    rows, columns = X.shape
    coef, residual = np.zeros(columns), problem.y.copy()
    width = problem.spread(residual)
    position = residual / (width * reach) - problem.tilt
    lean = problem.tilt * (weight @ X) if problem.tilt else np.zeros(columns)
    q, summed = weight / reach, np.ones(rows, dtype=bool)
    hessian = all_rows = whole.matrix
    for iteration in range(1, _MAX_STEPS + 1):
        band = np.abs(position) < 1
        descent = (weight * position.clip(-1, 1)) @ X + lean
        if iteration == 1:  # The first band is so wide that the Gram matrix at hand will do.
            direction = whole.solve(descent)
        else:
            hessian = _updated_hessian(X, q, hessian, summed, band, single=whole.single)
            summed, damping = band, _DAMPING * max(int(np.count_nonzero(band)), columns) / rows
            direction = factor(hessian + damping * all_rows).solve(descent)
        fitted = X @ direction
        shift = fitted / reach
        length = _line_search(
            position, shift, weight * fitted, descent @ direction, lean @ direction
        )
        coef += length * width * direction
        residual -= length * width * fitted
        position -= length * shift

        reached = np.abs(position) < 1
        size, changed = np.count_nonzero(reached), np.count_nonzero(reached != band)
        if length < _FULL_STEP or changed > _SETTLED * size:
            continue
        if np.count_nonzero(reached & (np.abs(residual) > _TIED * width * reach)) > band_size:
            width = min(width / _SHRINK, problem.spread(residual))
            position = position.clip(-1, 1) + residual / (width * reach)
        elif changed <= _SETTLED_AT_LAST * min(int(size), band_size):
            break
    undecided = (np.abs(position) < 1) & (np.abs(residual) > _TIED * width * reach)
    return Guess(coef, residual, position, undecided, width, iteration)


def _updated_hessian(
    X: np.ndarray,
    q: np.ndarray,
    hessian: np.ndarray,
    previous: np.ndarray,
    band: np.ndarray,
    *,
    single: bool,
) -> np.ndarray:
    """Σ qᵢxᵢxᵢᵀ over the band: afresh or from the previous band, whichever reads fewer rows."""

    def total(chosen: np.ndarray) -> np.ndarray:
        return outer_sum(X, q, np.flatnonzero(chosen), single=single)

    if np.count_nonzero(band != previous) >= np.count_nonzero(band):
        return total(band)
    return hessian + total(band & ~previous) - total(previous & ~band)


def _line_search(
    position: np.ndarray, shift: np.ndarray, pull: np.ndarray, slope: float, lean: float
) -> float:
    """A step length at which little of the starting slope is left, by doubling and secants."""
    short, short_slope, long, long_slope = 0.0, slope, np.inf, 0.0
    length = 1.0
    for _ in range(_MAX_TRIALS):
        left = lean + pull @ (position - length * shift).clip(-1, 1)
        if abs(left) <= _SLOPE_LEFT * slope or slope <= 0:
            break
        if left > 0:
            short, short_slope = length, left
        else:
            long, long_slope = length, left
        if long == np.inf:
            length *= 2
        else:
            length = short + (long - short) * min(
                0.9, max(0.1, short_slope / (short_slope - long_slope))
            )
    return length
