"""Find the few rows that matter, by Newton's method on an augmented Lagrangian.

With a multiplier u and a width δ, each row has a position vᵢ = uᵢ/wᵢ − tilt + rᵢ/(δ·reachᵢ),
and the smoothed loss has gradient −Σ wᵢ(tilt + clip(vᵢ))xᵢ. Only the band of rows with |vᵢ| < 1 enters the
Hessian, and only rows that enter or leave the band change it, so a step costs little more than two
matrix-vector products. The width shrinks until the band is small. Updating the multiplier is what
settles degenerate problems, where most residuals are exactly zero and the band never empties.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import daxpy

from harness.lad.gram import Gram, factor, outer_sum
from harness.lad.problem import Problem

_MAX_STEPS = 60
_SHRINK = 3
# A width is done when a nearly full step changes only this share of the band. For the last
# width the share is smaller, unless the band leaves room to spare in the working set.
_FULL_STEP, _SETTLED, _SETTLED_AT_LAST = 0.55, 0.3, 0.1
# A residual below this share of the width is taken for an exact zero.
_TIED = 0.1
# Levenberg's damping, as a share of the Hessian that a band of this size would have on average.
_DAMPING = 0.003
_SLOPE_LEFT = 0.15
_MAX_TRIALS = 30
# An update takes two sums, so it must spare the reading of this many entries.
_WORTH_AN_UPDATE = 4000


@dataclass(frozen=True)
class Guess:
    """A nearly optimal point. `undecided` marks the rows in the band that are not exact zeros."""

    coef: np.ndarray
    residual: np.ndarray
    position: np.ndarray
    undecided: np.ndarray
    width: float
    iterations: int


def smooth(problem: Problem[np.ndarray], whole: Gram, band_size: int) -> Guess:
    """Go from β = 0 until few rows are undecided. `whole` is XᵀQX for Q = weight / reach."""
    X, weight, reach = problem.X, problem.weight, problem.reach
    rows, columns = X.shape
    coef, width = np.zeros(columns), problem.spread(problem.y)
    # These are updated in place, since fresh memory at every step is slow on many rows.
    position, clipped, multiplier, first, second = np.empty((5, rows))
    multiplier[:] = -problem.tilt
    np.add(problem.y / (width * reach), multiplier, out=position).clip(-1.0, 1.0, out=clipped)
    lean = problem.tilt * weight.dot(X) if problem.tilt else np.zeros(columns)
    q, mass = weight / reach, weight.dot(reach)
    band, summed, hessian = clipped == position, np.ones(rows, dtype=bool), whole.matrix
    size = rows
    for iteration in range(1, _MAX_STEPS + 1):
        descent = np.multiply(weight, clipped, out=first).dot(X) + lean
        if iteration == 1:  # The first band is so wide that the Gram matrix at hand will do.
            direction = whole.solve(descent)
        else:
            hessian = _updated_hessian(X, q, hessian, summed, band, single=whole.single)
            summed, damping = band, _DAMPING * max(size, columns) / rows
            direction = factor(hessian + damping * whole.matrix).solve(descent)
        shift = np.divide(X.dot(direction, out=first), reach, out=second)
        pull = np.multiply(first, weight, out=first)
        slopes = descent.dot(direction), lean.dot(direction)
        length = _line_search(position, clipped, shift, pull, *slopes)
        coef += length * width * direction

        previous, band = band, clipped == position
        size, changed = int(np.count_nonzero(band)), np.count_nonzero(band != previous)
        if length < _FULL_STEP or changed > _SETTLED * size:
            continue
        widths = np.subtract(position, multiplier, out=first)  # the residuals, in widths
        distance = np.abs(widths, out=second)
        if np.count_nonzero(band & (distance > _TIED)) > band_size:
            shrink = max(_SHRINK, mass / weight.dot(np.multiply(distance, reach, out=second)))
            width /= shrink
            multiplier[:] = position[:] = clipped
            daxpy(widths, position, rows, shrink)
            band = position.clip(-1.0, 1.0, out=clipped) == position
            size = int(np.count_nonzero(band))
        elif changed <= max(_SETTLED_AT_LAST * min(size, band_size), _SETTLED * (band_size - size)):
            break
    undecided = band & (np.abs(position - multiplier) > _TIED)
    return Guess(coef, problem.y - X.dot(coef), position.copy(), undecided, width, iteration)


def _updated_hessian(
    X: np.ndarray,
    q: np.ndarray,
    hessian: np.ndarray,
    previous: np.ndarray,
    band: np.ndarray,
    *,
    single: bool,
) -> np.ndarray:
    """Σ qᵢxᵢxᵢᵀ over the band: afresh or from the previous band, whichever reads less."""

    def total(chosen: np.ndarray) -> np.ndarray:
        return outer_sum(X, q, chosen.nonzero()[0], single=single)

    spared = np.count_nonzero(band) - np.count_nonzero(band != previous)
    if spared * X.shape[1] < _WORTH_AN_UPDATE:
        return total(band)
    return hessian + total(band > previous) - total(previous > band)


def _line_search(
    position: np.ndarray,
    clipped: np.ndarray,
    shift: np.ndarray,
    pull: np.ndarray,
    slope: float,
    lean: float,
) -> float:
    """A step length that leaves little of the starting slope, by doubling and secants.

    Moves `position` and `clipped` by that step.
    """
    short, short_slope, long, long_slope = 0.0, slope, np.inf, 0.0
    length, taken = 1.0, 0.0
    for trial in range(1, _MAX_TRIALS + 1):
        daxpy(shift, position, len(shift), taken - length)
        taken, left = length, lean + pull.dot(position.clip(-1.0, 1.0, out=clipped))
        if abs(left) <= _SLOPE_LEFT * slope or slope <= 0 or trial == _MAX_TRIALS:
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
