"""Solve a tall problem on a few of its rows, with all the others summed into one.

For any |uᵢ| ≤ wᵢ, |Σ uᵢrᵢ| ≤ Σ wᵢ|rᵢ|. So merging rows gives a smaller problem of the same kind,
whose dual vectors are dual vectors of the whole. Nothing is lost if each merged row ends with the
sign that was guessed for it, or at zero. This is Portnoy and Koenker's device, with the guess
taken from a smoothed fit to all rows and not from a subsample.
"""

import math

import numpy as np

from harness.lad.gram import Gram
from harness.lad.interior_point import interior_point
from harness.lad.problem import Goal, Problem, Solution
from harness.lad.smoothing import Guess, smooth

# The band is a little smaller than the working set, which leaves a margin around it.
_BAND_SHARE = 0.8
_LARGEST_SHARE = 2 / 3
_GROWTH = 3
_REPAIRS = 3
_BLUR = 0.3
# A merged problem that takes long rests on a poor guess, and is better abandoned.
_STEPS, _MERGED_STEPS = 200, 30
# Merged rows add to the gap, so the small problem is solved this much more accurately.
_MARGIN = 20
_GOLDEN = (math.sqrt(5) - 1) / 2


def solve_on_working_set(problem: Problem, whole: Gram, goal: Goal) -> Solution:
    """Solve from β = 0. The working set grows, to all rows if need be, until the goal is met."""
    rows, columns = problem.X.shape
    size = int(3 * columns + math.sqrt(rows * columns) / 2)
    if size < _LARGEST_SHARE * rows:
        guess = smooth(problem, whole, int(_BAND_SHARE * size))
        chosen = guess.undecided | _nearest(problem, guess.position, size)
        iterations, repairs = guess.iterations, 0
        while size < _LARGEST_SHARE * rows:
            found = _solve_merged(problem, guess, chosen, goal)
            iterations += found.iterations
            residual = guess.residual - problem.X @ found.coef
            loss = problem.loss(residual)
            if goal.met(loss - found.dual @ residual, loss):
                return Solution(guess.coef + found.coef, found.dual, iterations)
            wrong = ~chosen & (guess.position * residual < 0)
            if found.iterations == _MERGED_STEPS:
                break
            if 0 < np.count_nonzero(wrong) < size and repairs < _REPAIRS:
                chosen, repairs = chosen | wrong, repairs + 1
            else:
                size = min(_GROWTH * size, rows - 1)
                chosen |= _nearest(problem, guess.position, size)
    return interior_point(problem, problem.spread(problem.y), goal, _STEPS)


def _nearest(problem: Problem, position: np.ndarray, size: int) -> np.ndarray:
    """Marks the rows nearest the band. Of a crowded band it takes a sample, by priority."""
    distance = np.abs(position)
    band = np.flatnonzero(distance < 1)
    distance[band] = -problem.weight[band] * problem.reach[band] / ((band + 1) * _GOLDEN % 1)
    return distance <= np.partition(distance, size)[size]


def _solve_merged(problem: Problem, guess: Guess, chosen: np.ndarray, goal: Goal) -> Solution:
    """The step from the guess that is best for the chosen rows and the sum of the rest."""
    rows = np.flatnonzero(chosen)
    dual = problem.weight * guess.position.clip(-1, 1)
    dual[rows] = 0
    merged = Problem(
        np.vstack([problem.X[rows], dual @ problem.X]),
        np.append(guess.residual[rows], dual @ guess.residual),
        np.append(problem.weight[rows], 1),
        np.append(problem.reach[rows], 1),
    )
    tighter = Goal(goal.relative / _MARGIN, goal.absolute / _MARGIN)
    found = interior_point(merged, _BLUR * guess.width, tighter, _MERGED_STEPS)
    dual *= found.dual[-1]
    dual[rows] = found.dual[:-1]
    return Solution(found.coef, dual, found.iterations)
