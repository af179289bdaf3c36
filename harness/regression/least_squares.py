"""Weighted least squares, by the normal equations where they are safe."""

import numpy as np
from scipy import linalg

from harness.lad.basis import RANK_TOLERANCE, WORST_CONDITION, column_sizes
from harness.lad.gram import factored_gram


def least_squares(A: np.ndarray, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    """The β that minimises Σ wᵢ(yᵢ − aᵢ·β)², and that sum. Rescales the columns of A in place."""
    sizes = column_sizes(A, weight) / weight.sum()
    sizes[sizes == 0] = 1
    A /= sizes
    coef = _minimiser(A, y, weight)
    return coef / sizes, float(weight @ (y - A @ coef) ** 2)


def _minimiser(A: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    if len(A) >= A.shape[1]:
        gram = factored_gram(A, weight, single_up_to=0)
        if gram.condition() < WORST_CONDITION:
            coef = gram.solve((weight * y) @ A)
            # The normal equations square the condition number; one refinement makes up for it.
            return coef + gram.solve((weight * (y - A @ coef)) @ A)
    root = np.sqrt(weight)
    return linalg.lstsq(A * root[:, None], root * y, cond=RANK_TOLERANCE, overwrite_a=True)[0]
