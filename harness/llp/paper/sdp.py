"""The paper's semidefinite program, its reference form in cvxpy, and the check of a solution.

Find R ⪰ 0 with x'Ry < 0 for each split bag {x, y} of lifted points, and x'Ry > 0 for each other
bag. A solution is handed over as a factor A with R = A'A, which is semidefinite by construction.
"""

import warnings
from contextlib import suppress

import numpy as np

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.frame import Frame
from harness.llp.halfspace import EPSILON, SMALLEST, exact_score, rounding_allowance

RESCALINGS = 4
CLARABEL_DIMENSIONS = 20  # SCS is the faster one above this
MAX_ENTRIES = 5e7  # of the constraint matrix; cvxpy needs several gigabytes here


def required_signs(bags: Bags) -> np.ndarray:
    """The sign that x'Ry must have in each bag."""
    bags.require_pairs()
    return np.where(bags.is_split, -1.0, 1.0)


def product_signs(bags: Bags, factor: np.ndarray) -> np.ndarray:
    """The exact sign of <Ax, Ay> in each bag, in the caller's coordinates."""
    factor = np.asarray(factor, dtype=float)
    coef, intercept = factor[:, :-1].T, factor[:, -1]
    images = bags.points @ coef + intercept
    errors = rounding_allowance(bags.points, coef, intercept)
    u, v, du, dv = images[bags.first], images[bags.last], errors[bags.first], errors[bags.last]
    products = (u * v).sum(axis=1)
    doubt = np.abs(u) * dv + du * np.abs(v) + du * dv + len(factor) * EPSILON * np.abs(u * v)
    signs = np.sign(products)
    for bag in np.flatnonzero(~(np.abs(products) > 2 * (doubt + SMALLEST).sum(axis=1))):
        x, y = bags.points[bags.first[bag]], bags.points[bags.last[bag]]
        exact = sum(exact_score(x, a[:-1], a[-1]) * exact_score(y, a[:-1], a[-1]) for a in factor)
        signs[bag] = (exact > 0) - (exact < 0)
    return signs


def count_violations(bags: Bags, factor: np.ndarray) -> int:
    """How many of the SDP's strict inequalities R = A'A breaks, in exact arithmetic."""
    return int((required_signs(bags) != product_signs(bags, factor)).sum())


def signed_pairs(bags: Bags, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """Rows x and ±y of each bag, signed so that the SDP asks for x'Ry > 0 in all of them."""
    x, y = frame.rows[bags.first], frame.rows[bags.last]
    y *= required_signs(bags)[:, None]
    return x, y


def rule_out(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> bool:
    """Whether Σ weight·x'Ry is clearly negative for every R ⪰ 0, so that no R can be a solution."""
    products = (x.T * weights.clip(min=0)) @ y
    return bool(np.linalg.eigvalsh(products + products.T)[-1] < -1e-9 * weights.sum())


def solve_sdp_with_cvxpy(bags: Bags) -> np.ndarray:
    """A checked factor from the reference form. The solver's status plays no part."""
    bags.require_pairs()
    frame = Frame.of(bags.points)
    for _ in range(RESCALINGS):
        x, y = signed_pairs(bags, frame)
        if rule_out(x, y, np.ones(len(bags))):
            break
        root, weights = widest_products(x, y)
        factor = frame.to_lifted(root)
        if count_violations(bags, factor) == 0:
            return factor
        if rule_out(x, y, weights):
            break
        # Products scale as the margin squared, so small margins need magnifying.
        frame = frame.focused((weights >= 1e-3 * weights.max())[bags.owner])
    raise NoCertificateError("Found no solution of the SDP: the bags seem not to be satisfiable.")


def widest_products(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Maximize the least x'Ry over R ⪰ 0 of trace 1. Returns a factor and the dual weights."""
    import cvxpy as cp

    k = x.shape[1]
    if (entries := len(x) * k**2) > MAX_ENTRIES:
        raise NoCertificateError(
            f"This SDP has {entries:.1e} entries, and cvxpy is given at most {MAX_ENTRIES:.0e}."
        )
    R, least = cp.Variable((k, k), PSD=True), cp.Variable()
    products = cp.sum(cp.multiply(x @ R, y), axis=1) >= least
    problem = cp.Problem(cp.Maximize(least), [products, cp.trace(R) == 1])
    # Clarabel now and then stalls on repeated points. Accuracy is for the caller to check.
    for solver in (cp.CLARABEL, cp.SCS) if k <= CLARABEL_DIMENSIONS else (cp.SCS,):
        with suppress(cp.SolverError), warnings.catch_warnings(action="ignore"):
            problem.solve(solver=solver)
        if R.value is not None:
            return square_root(R.value), products.dual_value
    raise NoCertificateError(f"The SDP solvers gave no answer: {problem.status}.")


def square_root(matrix: np.ndarray) -> np.ndarray:
    """A with A'A equal to the nearest semidefinite matrix."""
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.sqrt(values.clip(min=0))).T
