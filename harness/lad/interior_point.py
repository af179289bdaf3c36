"""Mehrotra's predictor-corrector method on the dual linear program.

The unknowns come in pairs, held as arrays of two rows: `room`, the dual vector less its lower and its
upper bound, and `parts` = (r⁻, −r⁺), where r⁺ − r⁻ = y − Xβ. Each has a positive and a negative row.
Their products sum to the duality gap, and the method drives them to zero together.

Changes are held relative to the entry that they change. If `room` grows by g, then Newton's method
takes the products to h times their size by growing `parts` by h − 1 − g.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import daxpy

from harness.lad.gram import Gram, factored_gram
from harness.lad.problem import Goal, Problem, Solution
from harness.lad.sparse_design import BlockGram, SparseDesign

_SIGNS = np.array([[1.0], [-1.0]])
# Single precision repays its checks from this many columns, and steers up to this condition.
_SINGLE_COLUMNS, _SINGLE_CONDITION = 80, 3e5
# How much of the way to the boundary a step goes: more, once the predictor alone is nearly exact.
_DAMPING, _FINAL_DAMPING = 0.99, 0.9995
# A trial that is cut shorter than this overstates the error of the step, and counts for less.
_TRUSTED_TRIAL = 1 / 3
# Once the products are this far below the goal, only rounding keeps the true gap open.
_EXHAUSTED = 1e6


@dataclass(slots=True)
class _Point:
    coef: np.ndarray
    residual: np.ndarray
    room: np.ndarray
    parts: np.ndarray
    dual: np.ndarray
    gap: float
    scratch: np.ndarray  # three pairs, since fresh memory at every step is slow on many rows


@dataclass(slots=True)
class _NewtonSystem:
    """Q and the factored XᵀQX at one point."""

    X: np.ndarray | SparseDesign
    q: np.ndarray
    gram: Gram | BlockGram

    def direction(self, pull: np.ndarray, dual: np.ndarray) -> tuple[np.ndarray, ...]:
        """Δβ, XΔβ and Δu = Q(pull − XΔβ), for which Xᵀ(u + Δu) = 0."""
        change = self.q * pull
        change += dual
        coef = self.gram.solve(change @ self.X)
        fitted = self.X @ coef
        np.subtract(pull, fitted, out=change)
        change *= self.q
        return coef, fitted, change

    def project(self, dual: np.ndarray) -> np.ndarray:
        """The nearest vector with Xᵀu = 0, moving each entry in proportion to Q."""
        return dual - self.q * (self.X @ self.gram.solve(dual @ self.X))


def interior_point(problem: Problem, spread: float, goal: Goal, steps: int) -> Solution:
    """Solve from β = 0, where each residual may be off by about `spread` times its reach."""
    X, point = problem.X, _centred_start(problem, spread)
    # Giving far-reaching rows a larger share of the gap halves the steps on heavy-tailed features.
    share = problem.weight * problem.reach / (2 * problem.weight.dot(problem.reach))
    first = system = _newton_system(X, point, single=X.shape[1] >= _SINGLE_COLUMNS)
    loss = problem.loss(point.residual)
    for iteration in range(1, steps + 1):
        _advance(point, system, share)
        gap = point.gap
        if near := goal.met(gap, loss):
            loss = problem.loss(point.residual)
        if near and goal.met(gap, loss):
            feasible = _feasible(point.dual, problem, system, first)
            if goal.met(loss - feasible.dot(point.residual), loss):
                return Solution(point.coef, feasible, iteration)
            if goal.met(gap, loss, margin=_EXHAUSTED):
                break
        single = system.gram.single and not near
        del system  # or two more square matrices would be held
        system = _newton_system(X, point, single=single)
    return Solution(point.coef, _feasible(point.dual, problem, system, first), iteration)


def _centred_start(problem: Problem, spread: float) -> _Point:
    """The point at β = 0 whose products are weight × reach × spread. Xᵀu need not vanish."""
    residual, blur = problem.y, spread * problem.reach
    root = np.sqrt(blur * blur + residual * residual)
    block = np.empty((5, 2, len(residual)))
    parts = np.maximum(-_SIGNS * residual, 0, out=block[0])
    parts += blur * (0.5 + 0.5 * blur / (root + np.abs(residual)))
    parts *= _SIGNS
    room = np.divide(blur * problem.weight, parts, out=block[1])
    dual = problem.weight * (problem.tilt + residual / (blur + root))
    coef = np.zeros(problem.X.shape[1])
    return _Point(coef, residual.copy(), room, parts, dual, _dot(room, parts), block[2:])


def _newton_system(X: np.ndarray | SparseDesign, point: _Point, *, single: bool) -> _NewtonSystem:
    ratios = np.divide(point.parts, point.room, out=point.scratch[0])
    q = ratios[0] + ratios[1]
    np.reciprocal(q, out=q)
    if isinstance(X, SparseDesign):
        return _NewtonSystem(X, q, X.gram(q))
    return _NewtonSystem(X, q, factored_gram(X, q, _SINGLE_CONDITION if single else 0))


def _advance(point: _Point, system: _NewtonSystem, share: np.ndarray) -> None:
    """Move the point by one step, in place."""
    aim, damping = _aim(point, system, share)
    wanted = np.multiply(aim, point.parts, out=point.scratch[0])
    pull = wanted[0]
    pull += wanted[1]
    pull += point.residual
    coef, fitted, change = system.direction(pull, point.dual)
    growth = np.divide(change, point.room, out=wanted)
    aim -= growth
    primal, dual = _length(1 - _least(aim), damping), _length(-_least(growth), damping)

    for vector, direction, length in [
        (point.coef, coef, primal),
        (point.residual, fitted, -primal),
        (point.dual, change, dual),
        (point.room[0], change, dual),
        (point.room[1], change, dual),
    ]:
        daxpy(direction, vector, len(vector), length)
    aim *= primal
    aim += 1 - primal
    point.parts *= aim
    point.gap = _dot(point.room, point.parts)


def _aim(point: _Point, system: _NewtonSystem, share: np.ndarray) -> tuple[np.ndarray, float]:
    """Try for a zero gap, see how far that gets, and aim at the cube of that progress.

    Returns h, with the trial's second-order error made good, and the damping for the step.
    """
    change = system.direction(point.residual, point.dual)[2]
    growth = np.divide(change, point.room, out=point.scratch[0])
    primal, dual = _length(1 + growth.item(growth.argmax())), _length(-_least(growth))
    products = np.multiply(point.room, point.parts, out=point.scratch[1])
    gap, linear = point.gap, _dot(products, growth)
    error = np.square(growth, out=point.scratch[2])
    square = _dot(products, error)
    # Σ products × (1 + dual·g) × (1 − primal·(1 + g)), multiplied out.
    left = 1 - primal + ((dual - primal - dual * primal) * linear - dual * primal * square) / gap
    left = min(max(left, 0.0), 1.0)
    aim = np.divide(gap * left**3 * share, products, out=products)
    error += growth
    daxpy(error.ravel(), aim.ravel(), aim.size, min(1.0, min(primal, dual) / _TRUSTED_TRIAL))
    return aim, _DAMPING if left > 1 - _DAMPING else _FINAL_DAMPING


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.vdot(first, second))


def _least(values: np.ndarray) -> float:
    return values.item(values.argmin())  # on short arrays, several times as fast as `min`


def _length(fall: float, damping: float = 1.0) -> float:
    """The longest step, up to a full one, if an entry loses this share of itself in a full one."""
    return damping / fall if fall > damping else 1.0


def _feasible(
    dual: np.ndarray, problem: Problem, last: _NewtonSystem, first: _NewtonSystem
) -> np.ndarray:
    """Restore Xᵀu = 0 to rounding, then shrink u into its bounds.

    The last system spares the entries that sit at a bound, but it may be singular to working
    precision. The first is well conditioned, and removes what is left: in two goes, if its own
    precision is single.
    """
    for system in (last, first, first) if first.gram.single else (last, first):
        dual = system.project(dual)
    ratio = dual / problem.weight
    return dual / max(1, _least(ratio) / (problem.tilt - 1), -_least(-ratio) / (problem.tilt + 1))
