"""Solve a tall problem on a few of its rows, with all the others summed into one.

For any u within its bounds, Σ uᵢrᵢ is at most the loss. So merging rows gives a smaller problem of the same kind,
whose dual vectors are dual vectors of the whole. Nothing is lost if each merged row ends with the
sign that was guessed for it, or at zero. This is Portnoy and Koenker's device, with the guess
taken from a smoothed fit to all rows and not from a subsample.
"""

import math
from dataclasses import replace

import numpy as np

from harness.lad.gram import Gram, take_rows
from harness.lad.interior_point import interior_point
from harness.lad.problem import Goal, Problem, Solution
from harness.lad.smoothing import Guess, smooth
from harness.lad.sparse_design import BlockGram

# The band is a little smaller than the working set, which leaves a margin around it.
_BAND_SHARE = 0.8
_LARGEST_SHARE = 2 / 3
# A step on fewer entries is no faster, since its time goes into calls.
_FREE_ENTRIES = 2500
# The calls of a guess, in nanoseconds for each step of the interior point method that follows.
_GUESSING_COST = 2.5e4
# How much further least squares starts from an outermost quantile than from the median.
_TAIL_SPREAD = 3
_GROWTH = 3
# A band this much larger than the working set is full of exact zeros, and a sample of it will do.
_CROWDED = 1.3
# How far the guessed residuals may be off, in widths of the band.
_BLUR = 0.3
# A merged problem that takes long rests on a poor guess, and is better abandoned.
_STEPS, _MERGED_STEPS = 200, 30
# Merged rows of a crowded band add to the gap, so the rest is solved this much more accurately.
_MARGIN = 20
# From this many columns Gram matrices take most of the time, so it pays to stop at a rough gap,
# in widths per row, and to finish on fewer rows.
_MANY_COLUMNS, _ROUGH_GAP = 100, 0.3
# A solution with at most this share of wrong signs is a better guess, for a narrower band.
_FEW_WRONG, _NARROWING, _NARROWED_SHARE = 0.05, 8, 0.4
_ROUNDS = 6
_GOLDEN = (math.sqrt(5) - 1) / 2


def solve_on_working_set(problem: Problem, whole: Gram | BlockGram, goal: Goal) -> Solution:
    """Solve from β = 0. The working set grows, to all rows if need be, until the goal is met.

    A sparse problem keeps all its rows, which are cheap: a merged one would be dense.
    """
    rows, columns = problem.X.shape
    size = int(2.75 * columns + math.sqrt(rows * columns) / 2 + _FREE_ENTRIES / (columns + 10))
    if isinstance(whole, Gram) and _pays(rows - size, columns) and size < _LARGEST_SHARE * rows:
        guess = smooth(problem, whole, int(_BAND_SHARE * size))
        while size < _LARGEST_SHARE * rows:
            if solution := _finish(problem, guess, size, goal):
                return solution
            size *= _GROWTH
    spread = problem.spread(problem.y) * (1 + _TAIL_SPREAD * abs(problem.tilt))
    return interior_point(problem, spread, goal, _STEPS)


def _pays(spared_rows: int, columns: int) -> bool:
    """Whether sparing so many rows makes up for the calls that guessing them takes."""
    return spared_rows * (50 + columns * (2 + columns / 20)) > _GUESSING_COST


def _finish(problem: Problem, guess: Guess, size: int, goal: Goal) -> Solution | None:
    """Meet the goal on about `size` rows, or give up if the guess is wrong about too many."""
    columns = problem.X.shape[1]
    band = np.abs(guess.position) < 1
    crowded = np.count_nonzero(band) > _CROWDED * size
    chosen = (guess.undecided if crowded else band) | _nearest(problem, guess.position, size)
    rough = columns >= _MANY_COLUMNS and not crowded
    margin = _MARGIN if crowded else 1
    tight, iterations = Goal(goal.relative / margin, goal.absolute / margin), guess.iterations
    for _ in range(_ROUNDS):
        aim = replace(goal, absolute=_ROUGH_GAP * guess.width * chosen.sum()) if rough else tight
        found = _solve_merged(problem, guess, chosen, aim)
        coef, iterations = guess.coef + found.coef, iterations + found.iterations
        residual = guess.residual - problem.X @ found.coef
        loss = problem.loss(residual)
        if goal.met(loss - found.dual @ residual, loss):
            return Solution(coef, found.dual, iterations)

        shortfall = problem.weight * (np.abs(residual) - guess.position.clip(-1.0, 1.0) * residual)
        wrong = ~chosen & (shortfall > goal.relative * loss / len(chosen))
        count = np.count_nonzero(wrong)
        if found.iterations == _MERGED_STEPS or count > size or not (count or rough):
            break
        if rough and count <= _FEW_WRONG * size:
            width = guess.width / _NARROWING
            position = (
                found.dual / problem.weight - problem.tilt + residual / (width * problem.reach)
            )
            guess = Guess(coef, residual, position, wrong, width, iterations)
            chosen = _nearest(problem, position, columns + int(_NARROWED_SHARE * (size - columns)))
        chosen |= wrong
        rough = rough and bool(count)
    return None


def _nearest(problem: Problem, position: np.ndarray, size: int) -> np.ndarray:
    """Marks the rows nearest the band. Of a crowded band it takes a sample, by priority."""
    distance = np.abs(position)
    band = (distance < 1).nonzero()[0]
    scatter = (band + 1) * _GOLDEN
    distance[band] = -problem.weight[band] * problem.reach[band] / (scatter - np.floor(scatter))
    return distance <= np.partition(distance, size)[size]


def _solve_merged(problem: Problem, guess: Guess, chosen: np.ndarray, goal: Goal) -> Solution:
    """The step from the guess that is best for the chosen rows and the sum of the rest."""
    rows = chosen.nonzero()[0]
    dual = problem.weight * (problem.tilt + guess.position.clip(-1.0, 1.0))
    dual[rows] = 0
    # The merged row's multiplier then gives back the guess at its bound further from zero.
    dual /= problem.tilt + math.copysign(1, problem.tilt)
    picked = np.append(rows, 0)
    X, y = take_rows(problem.X, picked), guess.residual[picked]
    weight, reach = problem.weight[picked], problem.reach[picked]
    X[-1], y[-1], weight[-1], reach[-1] = dual.dot(problem.X), dual.dot(guess.residual), 1, 1
    merged = Problem(X, y, weight, reach, problem.tilt)
    found = interior_point(merged, _BLUR * guess.width, goal, _MERGED_STEPS)
    dual *= found.dual[-1]
    dual[rows] = found.dual[:-1]
    return Solution(found.coef, dual, found.iterations)
