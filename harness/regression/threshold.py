"""The threshold that turns real scores into the best classifier."""

import numpy as np
from numpy.typing import ArrayLike

# An L1 fit passes exactly through many labels, so scores this near ±1 differ by solver noise alone.
_ON_A_LABEL = 1e-5
_ROUNDING = 1e-10


def best_threshold(scores: ArrayLike, signs: ArrayLike, weight: ArrayLike = 1.0) -> float:
    """The t for which "score > t" misjudges the least weight of the labels `signs`, each ±1.

    It lies midway between two distinct scores, or beyond them all. Of equally good ones it is the
    nearest to zero.
    """
    values = np.asarray(scores, dtype=float)
    values = np.where(np.abs(np.abs(values) - 1) < _ON_A_LABEL, np.sign(values), values)
    order = np.argsort(values)
    values, votes = values[order], (np.asarray(signs, dtype=float) * np.asarray(weight))[order]
    # Raising t past a point adds its weight to the error if it is positive, and else removes it.
    errors = np.concatenate([[0], np.cumsum(votes)])
    padded = np.concatenate([[values[0] - 2], values, [values[-1] + 2]])
    distinct = np.diff(padded) > _ROUNDING
    cuts, errors = ((padded[:-1] + padded[1:]) / 2)[distinct], errors[distinct]
    best = cuts[errors <= errors.min() + _ROUNDING * np.abs(votes).mean()]
    return float(best[np.abs(best).argmin()])
