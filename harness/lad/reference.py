"""The problem as one would write it on paper: the test oracle, and a peer in the benchmarks."""

import cvxpy as cp
import numpy as np


def solve_with_cvxpy(
    A: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray | float = 1.0,
    solver: str = "HIGHS",
    **options: object,
) -> tuple[np.ndarray, str]:
    """The coefficients and the solver's status, neither of them checked."""
    coef = cp.Variable(A.shape[1])
    problem = cp.Problem(cp.Minimize(cp.norm1(cp.multiply(weight, y - A @ coef))))
    problem.solve(solver=solver, **options)
    return coef.value, problem.status
