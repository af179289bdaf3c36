"""The problem as a linear program on a grid, in its dual form: the fastest for every peer."""

import numpy as np
from flint import arb
from scipy.optimize import linprog

from harness.bench import Answer
from harness.bench.suites.approximation.problems import Task
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.hermite import hermite_values

GRID_POINTS = 4000


def density(x: np.ndarray) -> np.ndarray:
    return np.exp(-x * x / 2) / np.sqrt(2 * np.pi)


def with_linprog(task: Task) -> Answer:
    basis, target = _grid(task, stretch=2)
    result = linprog(
        -target, A_eq=basis, b_eq=np.zeros(len(basis)), bounds=(-1, 1), options={"presolve": False}
    )
    return Answer(_polynomial(-result.eqlin.marginals, 2), claimed_optimal=result.success)


def with_cvxpy(task: Task, solver: str, stretch: int = 2) -> Answer:
    """With stretch 1, the basis is the obvious one: orthonormal under the Gaussian."""
    import cvxpy

    basis, target = _grid(task, stretch)
    witness = cvxpy.Variable(GRID_POINTS, bounds=[-1, 1])
    orthogonal = basis @ witness == 0
    program = cvxpy.Problem(cvxpy.Maximize(target @ witness), [orthogonal])
    program.solve(solver=solver)
    optimal = program.status == cvxpy.OPTIMAL
    return Answer(_polynomial(orthogonal.dual_value, stretch), claimed_optimal=optimal)


def _grid(task: Task, stretch: int) -> tuple[np.ndarray, np.ndarray]:
    """The weighted basis and function at cell midpoints, with the first break on a cell's edge."""
    reach = np.sqrt(2 * task.degree + 3) + 4
    width = 2 * reach / GRID_POINTS
    x = (np.arange(GRID_POINTS) - GRID_POINTS // 2 + 0.5) * width
    x += (*task.shape.breaks, 0)[0] % width
    basis = hermite_values(np.sqrt(stretch) * x, task.degree, weight=density(x))
    return basis, task.shape.values(x) * density(x)


def _polynomial(coefficients: np.ndarray, stretch: int) -> Polynomial:
    return Polynomial(tuple(map(arb, coefficients.tolist())), stretch=stretch)
