"""Weighted least squares, by the normal equations."""

import numpy as np

from harness.lad import PrecisionError
from harness.lad.basis import WORST_CONDITION
from harness.lad.gram import factored_gram


def least_squares(A: np.ndarray, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    """The β that minimises Σ wᵢ(yᵢ − aᵢ·β)², and that sum. The columns must be well conditioned."""
    if len(A) >= A.shape[1]:
        with np.errstate(over="ignore", invalid="ignore"):
            gram = factored_gram(A, weight)
            condition = gram.condition()
        if condition < WORST_CONDITION:
            coef = gram.solve((weight * y) @ A)
            # The normal equations square the condition number; one refinement makes up for it.
            coef += gram.solve((weight * (y - A @ coef)) @ A)
            return coef, float(weight @ (y - A @ coef) ** 2)
    raise PrecisionError("the columns are too nearly dependent for the normal equations")
