"""The problem as one would write it on paper: test oracle, benchmark peer and last resort."""

from contextlib import suppress

import cvxpy as cp
import numpy as np

from harness.lad.problem import Problem, Solution

_MOST_SECONDS = 60.0


def solve_with_cvxpy(
    A: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray | float = 1.0,
    solver: str = "HIGHS",
    *,
    quantile: float = 0.5,
    **options: object,
) -> tuple[np.ndarray, str]:
    """The coefficients and the solver's status, neither of them checked."""
    coef = cp.Variable(A.shape[1])
    residual = cp.multiply(weight, y - A @ coef)
    problem = cp.Problem(cp.Minimize(cp.norm1(residual) + (2 * quantile - 1) * cp.sum(residual)))
    problem.solve(solver=solver, **options)
    return coef.value, problem.status


def solve_dual_with_cvxpy(problem: Problem[np.ndarray]) -> Solution:
    """Maximise y·u within its bounds with Xᵀu = 0, whose multipliers are β. Zeros if that fails."""
    bounds = [(problem.tilt + side) * problem.weight for side in (-1, 1)]
    dual = cp.Variable(len(problem.y), bounds=bounds)
    balance = problem.X.T @ dual == 0
    program = cp.Problem(cp.Maximize(problem.y @ dual), [balance])
    with suppress(cp.SolverError):
        program.solve(solver="HIGHS", time_limit=_MOST_SECONDS)
    if dual.value is None or balance.dual_value is None:
        return Solution(np.zeros(problem.X.shape[1]), np.zeros(len(problem.y)), 0)
    return Solution(np.atleast_1d(balance.dual_value), dual.value, 0)
