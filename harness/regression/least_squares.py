"""Weighted least squares, by the normal equations in a basis that makes them safe."""

from collections.abc import Callable

import numpy as np

from harness.lad.dependence import WORST_CONDITION, gram_whitening, whitening
from harness.lad.gram import factored_gram
from harness.lad.layout import column_sizes


def least_squares(
    A: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, float, int]:
    """The β that minimises Σ wᵢ(yᵢ − aᵢ·β)², that sum, and the rank that float64 finds in A."""
    solve, rank = _normal_equations(A, weight)
    coef = solve((weight * y) @ A)
    # The normal equations square the condition number; one refinement makes up for it.
    coef += solve((weight * (y - A @ coef)) @ A)
    return coef, float(weight @ (y - A @ coef) ** 2), rank


def _normal_equations(
    A: np.ndarray, weight: np.ndarray
) -> tuple[Callable[[np.ndarray], np.ndarray], int]:
    """A solver for AᵀWA, and its rank."""
    gram = None
    if len(A) >= A.shape[1]:
        with np.errstate(over="ignore", invalid="ignore"):
            gram = factored_gram(A, weight)
            if gram.condition() < WORST_CONDITION:
                return gram.solve, A.shape[1]
    sizes = column_sizes(A, weight)
    quick = gram_whitening(A, weight, gram.matrix, sizes) if gram else None
    transform = whitening(A, np.sqrt(weight), sizes)[0] if quick is None else quick
    return lambda right: transform @ (right @ transform), transform.shape[1]
