"""The threshold that turns real scores into the best classifier."""

import numpy as np
from numpy.typing import ArrayLike

from harness.lad.inputs import checked_weights, one_per_row

# An L1 fit passes exactly through many labels, so scores this near ±1 differ by solver noise alone.
_ON_A_LABEL = 1e-5
_ROUNDING = 1e-10


def best_threshold(
    scores: ArrayLike, signs: ArrayLike, sample_weight: ArrayLike | None = None
) -> float:
    """The t for which "score > t" misjudges the least weight of the labels `signs`, each ±1.

    It lies midway between two distinct scores, or beyond them all. Of equally good ones it is the
    nearest to zero.
    """
    values, votes = _checked(scores, signs, sample_weight)
    values = np.where(np.abs(np.abs(values) - 1) < _ON_A_LABEL, np.sign(values), values)
    order = np.argsort(values)
    values, votes = values[order], votes[order]
    # Raising t past a point adds its weight to the error if it is positive, and else removes it.
    errors = np.concatenate([[0], np.cumsum(votes)])
    beyond = 2 * (np.abs(values).max() or 1)
    padded = np.concatenate([[values[0] - beyond], values, [values[-1] + beyond]])
    cuts = (padded[:-1] + padded[1:]) / 2
    distinct = np.diff(padded) > _ROUNDING * np.maximum(np.abs(cuts), np.median(np.abs(values)))
    cuts, errors = cuts[distinct], errors[distinct]
    best = cuts[errors <= errors.min() + _ROUNDING * np.abs(votes).mean()]
    return float(best[np.abs(best).argmin()])


def _checked(
    scores: ArrayLike, signs: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray]:
    """The scores, and each label times its weight."""
    shape = (np.size(scores),)
    if not shape[0]:
        raise ValueError("there are no scores to cut")
    labels = one_per_row("signs", signs, shape)
    if (np.abs(labels) != 1).any():
        raise ValueError("each of the signs must be −1 or +1")
    return one_per_row("scores", scores, shape), labels * checked_weights(sample_weight, shape)
