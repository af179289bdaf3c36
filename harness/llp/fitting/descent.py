"""Minimize a smooth loss of the scores plus a quadratic penalty on the normal."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from harness.llp.frame import Frame

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # scores -> value and gradient

CURVATURE = 0.02  # a guess at the loss's mean second derivative
MAX_ITERATIONS = 60


def minimize_smooth(
    loss: Loss, frame: Frame, penalty: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, float]:
    """L-BFGS on loss(rows @ w) + w'Pw / 2, in variables that make the Hessian nearly round."""
    stiffness, axes = np.linalg.eigh(penalty)
    stiffness = stiffness.clip(min=0)
    scale = np.sqrt(stiffness + CURVATURE * len(frame.rows) / frame.dimension)
    to_normal, ridge = axes / scale, stiffness / scale**2

    def objective(u: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes = loss(frame.rows @ (to_normal @ u))
        return value + u @ (ridge * u) / 2, slopes @ frame.rows @ to_normal + ridge * u

    result = minimize(
        objective,
        scale * (start @ axes),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAX_ITERATIONS, "ftol": 1e-5},
    )
    return to_normal @ result.x, result.fun
