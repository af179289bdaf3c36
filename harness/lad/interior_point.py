"""Mehrotra's predictor-corrector method on the dual linear program.

The unknowns come in pairs, held as arrays of two rows: `room` = (w + u, w − u), the distances of
the dual vector from its bounds, and `parts` = (r⁻, r⁺), positive with r⁺ − r⁻ = y − Xβ. Their
products sum to the duality gap, and the method drives them to zero together.
"""

from dataclasses import dataclass

import numpy as np

from harness.lad.gram import Gram, factored_gram
from harness.lad.problem import Goal, Problem, Solution

_SIGNS = np.array([[1.0], [-1.0]])
# Single precision repays its checks from this many columns, and steers up to this condition.
_SINGLE_COLUMNS, _SINGLE_CONDITION = 80, 3e5
# How much of the way to the boundary a step goes: more, once the predictor alone is nearly exact.
_DAMPING, _FINAL_DAMPING = 0.99, 0.9995
# Once the products are this far below the goal, only rounding keeps the true gap open.
_EXHAUSTED = 1e6


@dataclass(frozen=True)
class _Point:
    residual: np.ndarray
    room: np.ndarray
    parts: np.ndarray
    dual: np.ndarray


@dataclass(frozen=True)
class _Step:
    """A Newton direction, and the lengths at which it would reach the boundary."""

    coef: np.ndarray
    fitted: np.ndarray
    room: np.ndarray
    parts: np.ndarray
    primal_limit: float
    dual_limit: float


@dataclass(frozen=True)
class _NewtonSystem:
    """Q and the factored XᵀQX at one point."""

    X: np.ndarray
    q: np.ndarray
    gram: Gram

    def step(self, point: _Point, products: np.ndarray) -> _Step:
        """The direction that restores Xᵀu = 0 and takes room × parts to `products`."""
        wanted = products / point.room
        pull = point.residual + wanted[0] - wanted[1]
        coef = self.gram.solve((self.q * pull + point.dual) @ self.X)
        fitted = self.X @ coef
        room = _SIGNS * (self.q * (pull - fitted))
        growth = room / point.room
        parts = wanted - point.parts * (1 + growth)
        return _Step(coef, fitted, room, parts, _limit(parts / point.parts), _limit(growth))

    def project(self, dual: np.ndarray) -> np.ndarray:
        """The nearest vector with Xᵀu = 0, moving each entry in proportion to Q."""
        return dual - self.q * (self.X @ self.gram.solve(dual @ self.X))


def interior_point(problem: Problem, spread: float, goal: Goal, steps: int) -> Solution:
    """Solve from β = 0, where each residual may be off by about `spread` times its reach."""
    X, weight = problem.X, problem.weight
    point, coef = _centred_start(problem, spread), np.zeros(X.shape[1])
    # Giving far-reaching rows a larger share of the gap halves the steps on heavy-tailed features.
    share = weight * problem.reach / (2 * (weight @ problem.reach))
    first = system = _newton_system(X, point, single=X.shape[1] >= _SINGLE_COLUMNS)
    for iteration in range(1, steps + 1):
        step, damping = _predict_and_correct(system, point, share)
        primal, dual = min(1, damping * step.primal_limit), min(1, damping * step.dual_limit)
        coef += primal * step.coef
        point = _Point(
            point.residual - primal * step.fitted,
            point.room + dual * step.room,
            point.parts + primal * step.parts,
            point.dual + dual * step.room[0],
        )
        gap, loss = float(np.vdot(point.room, point.parts)), problem.loss(point.residual)
        if goal.met(gap, loss):
            feasible = _feasible(point.dual, weight, system, first)
            if goal.met(loss - feasible @ point.residual, loss):
                return Solution(coef, feasible, iteration)
            if goal.met(gap, loss, margin=_EXHAUSTED):
                break
        system = _newton_system(X, point, single=system.gram.single and not goal.met(gap, loss))
    return Solution(coef, _feasible(point.dual, weight, system, first), iteration)


def _centred_start(problem: Problem, spread: float) -> _Point:
    """The point at β = 0 whose products are weight × reach × spread. Xᵀu need not vanish."""
    residual, blur = problem.y, spread * problem.reach
    root = np.hypot(blur, residual)
    parts = blur * (1 + blur / (root + np.abs(residual))) / 2 + np.maximum(-_SIGNS * residual, 0)
    room = blur * problem.weight / parts
    return _Point(residual, room, parts, problem.weight * residual / (blur + root))


def _newton_system(X: np.ndarray, point: _Point, *, single: bool) -> _NewtonSystem:
    ratios = point.parts / point.room
    q = 1 / (ratios[0] + ratios[1])
    return _NewtonSystem(X, q, factored_gram(X, q, _SINGLE_CONDITION if single else 0))


def _predict_and_correct(
    system: _NewtonSystem, point: _Point, share: np.ndarray
) -> tuple[_Step, float]:
    """Aim at a zero gap, see how far that gets, and aim again at the cube of that progress."""
    trial = system.step(point, np.zeros(1))
    room = point.room + min(1, trial.dual_limit) * trial.room
    parts = point.parts + min(1, trial.primal_limit) * trial.parts
    gap = np.vdot(point.room, point.parts)
    left = min(1, np.vdot(room, parts) / gap)
    step = system.step(point, gap * left**3 * share - trial.room * trial.parts)
    return step, _DAMPING if left > 1 - _DAMPING else _FINAL_DAMPING


def _limit(relative_change: np.ndarray) -> float:
    return -1 / min(float(relative_change.min()), -1e-9)


def _feasible(
    dual: np.ndarray, weight: np.ndarray, last: _NewtonSystem, first: _NewtonSystem
) -> np.ndarray:
    """Restore Xᵀu = 0 to rounding, then shrink u into its bounds.

    The last system spares the entries that sit at a bound, but it may be singular to working
    precision. The first is well conditioned, and removes what is left.
    """
    for system in (last, first, first):
        dual = system.project(dual)
    return dual / max(1, (np.abs(dual) / weight).max())
