"""The fast solver of the SDP: search for a factor with few rows, then check it exactly.

If the bags are satisfiable the SDP has a solution of rank one, so that rank comes first. More
rows make the problem easier, since it is convex at full rank. Nothing here can prove that the
SDP is infeasible.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.frame import Frame
from harness.llp.paper.polish import polished_normals
from harness.llp.paper.sdp import count_violations, signed_pairs
from harness.llp.paper.starts import agreement_axes

RANKS = (2, 8, 8, 16, 32)
MAX_ITERATIONS = 300


def solve_sdp_at_low_rank(bags: Bags) -> np.ndarray:
    """A factor of low rank whose strict inequalities hold exactly, in the caller's coordinates."""
    bags.require_pairs()
    start = Frame.of(bags.points)
    for frame, rows in chain(polished_normals(bags, start), descended_factors(bags, start)):
        factor = frame.to_lifted(np.atleast_2d(rows))
        if count_violations(bags, factor) == 0:
            return factor
    raise NoCertificateError(f"Found no solution of the SDP of rank at most {RANKS[-1]}.")


def descended_factors(bags: Bags, frame: Frame) -> Iterator[tuple[Frame, np.ndarray]]:
    """Factors of rising rank. From the third on, the violated bags are whitened first."""
    for attempt, rank in enumerate(RANKS):
        factor, products = descend(bags, frame, agreement_axes(bags, frame)[:rank])
        yield frame, factor
        if attempt > 0 and (products <= 0).any():
            frame = frame.focused((products <= 0)[bags.owner])


def descend(bags: Bags, frame: Frame, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minimize Σ max(0, 1 - ±<Ax, Ay>)² by L-BFGS, until every signed product is positive.

    Returns A and its signed products.
    """
    x, y = signed_pairs(bags, frame)
    products = np.zeros(len(bags))

    def loss(entries: np.ndarray) -> tuple[float, np.ndarray]:
        factor = entries.reshape(start.shape)
        u, v = factor @ x.T, factor @ y.T
        np.einsum("ij,ij->j", u, v, out=products)
        shortfall = np.maximum(1 - products, 0)
        return shortfall @ shortfall / 2, -((shortfall * v) @ x + (shortfall * u) @ y).ravel()

    def stop_when_feasible(intermediate_result: OptimizeResult) -> None:
        if products.min() > 0:
            raise StopIteration

    # The leading axis is the likeliest normal; the others start small.
    weights = np.sqrt(frame.dimension) / np.arange(1, len(start) + 1)
    result = minimize(
        loss,
        (weights[:, None] * start).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=stop_when_feasible,
        options={"maxiter": MAX_ITERATIONS, "ftol": 1e-6},
    )
    return result.x.reshape(start.shape), products
