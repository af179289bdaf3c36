"""The paper's algorithm as one would write it well in cvxpy."""

import warnings
from collections.abc import Callable

import cvxpy as cp
import numpy as np

from harness.llp import Bags, Halfspace, solve_monochromatic
from harness.llp.frame import Frame
from harness.llp.paper.sdp import signed_pairs, square_root

ROUNDINGS = 100
# The products need only be positive and are asked to reach 1, so a rough answer will do.
SETTINGS = {
    "SCS": {"eps_abs": 1e-2, "eps_rel": 1e-2},
    "CLARABEL": {"tol_feas": 1e-2, "tol_gap_abs": 1e-2, "tol_gap_rel": 1e-2},
}
BAGS_PER_DIMENSION = 6  # that constraint generation starts from, and adds in a round


def feasible_root(x: np.ndarray, y: np.ndarray, solver: str, least_trace: bool) -> np.ndarray:
    """A factor of some R ⪰ 0 with x'Ry ≥ 1 in every row."""
    R = cp.Variable((x.shape[1], x.shape[1]), PSD=True)
    products = cp.sum(cp.multiply(x @ R, y), axis=1)
    problem = cp.Problem(cp.Minimize(cp.trace(R) if least_trace else 0), [products >= 1])
    with warnings.catch_warnings(action="ignore"):
        problem.solve(solver=solver, **SETTINGS[solver])
    if R.value is None:
        raise RuntimeError(f"{solver} reports: {problem.status}")
    return square_root(R.value)


def whitened_pairs(bags: Bags) -> tuple[Frame, np.ndarray, np.ndarray]:
    frame = Frame.of(bags.points)
    return frame, *signed_pairs(bags, frame)


def plain_sdp(bags: Bags, solver: str) -> np.ndarray:
    frame, x, y = whitened_pairs(bags)
    return frame.to_lifted(feasible_root(x, y, solver, least_trace=False))


def generated_sdp(bags: Bags, solver: str) -> np.ndarray:
    """Constraint generation. The least trace favours a low rank, which suits the unseen bags."""
    frame, x, y = whitened_pairs(bags)
    batch = BAGS_PER_DIMENSION * frame.dimension
    working = np.arange(min(batch, len(bags)))
    while True:
        root = feasible_root(x[working], y[working], solver, least_trace=True)
        products = np.einsum("ij,ij->i", x @ root.T, y @ root.T)
        unseen = np.setdiff1d(np.arange(len(bags)), working)
        if (products[unseen] > 0).all():
            return frame.to_lifted(root)
        worst = unseen[np.argsort(products[unseen])[:batch]]
        working = np.append(working, worst[products[worst] < 1])


def best_of_roundings(bags: Bags, factor: np.ndarray) -> Halfspace:
    normals = np.random.default_rng(0).standard_normal((ROUNDINGS, len(factor))) @ factor
    normals = np.vstack([normals, -normals])
    counts = [bags.count(scores) for scores in normals @ bags.lifted.T]
    return Halfspace.from_lifted(normals[np.argmax(counts)])


def paper_algorithm(bags: Bags, sdp: Callable[[Bags], np.ndarray]) -> Halfspace:
    return max(solve_monochromatic(bags), best_of_roundings(bags, sdp(bags)), key=bags.satisfied)


def without_sdp(bags: Bags) -> Halfspace:
    """The rounding of R = I in whitened coordinates: what the SDP has to beat."""
    frame = Frame.of(bags.points)
    return best_of_roundings(bags, frame.to_lifted(np.eye(frame.dimension)))
