"""Satisfy more bags than a regularized fit does, while changing few of its predictions.

A fit that chases the count is free to move in many ways, and most of them cost accuracy on new
points. Both routines here stay as close as they can to an *anchor*.
"""

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit, log_expit

from harness.llp.bags import Bags
from harness.llp.fitting.descent import minimize_smooth
from harness.llp.frame import Frame

SHARPNESSES = (1, 2, 4, 8, 16)
TETHER = 10.0  # bags that a move must gain, per half unit of mean squared change in score
PRIOR_SHARE = 0.01
MARGIN = 0.02  # in the anchor's log-odds


def nearest_with_labels(frame: Frame, anchor: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The normal at the least angle to the anchor that gives these labels; the anchor if none.

    This is min |u| subject to Gu ≥ h, which reduces to non-negative least squares.
    """
    signed = frame.rows * np.where(labels, frame.leverage, -frame.leverage)[:, None]
    across = np.eye(frame.dimension) - np.outer(anchor, anchor) / (anchor @ anchor or 1)
    system = np.vstack([across @ signed.T, MARGIN - signed @ anchor])
    target = np.eye(len(system))[-1]
    residual = system @ nnls(system, target, maxiter=100 * len(system))[0] - target
    return anchor - residual[:-1] / residual[-1] if residual[-1] < -1e-12 else anchor


def sharpen(bags: Bags, frame: Frame, anchor: np.ndarray) -> np.ndarray:
    """Maximize a smoothed count, Σ_bags Π sigmoid(sharpness · y · score), at rising sharpness.

    A hopeless bag costs at most 1, so unlike the hinge this loss lets go of it. A move is
    charged for the change in score of the points near the anchor's boundary.
    """
    anchored = frame.rows @ anchor
    nearness = expit(frame.leverage * anchored) * expit(-frame.leverage * anchored)
    weighted = frame.rows * (frame.leverage * np.sqrt(nearness / (nearness.sum() or 1)))[:, None]
    tether = TETHER * (weighted.T @ weighted + PRIOR_SHARE * frame.prior)

    moves = [np.zeros(frame.dimension)]
    for sharpness in SHARPNESSES:
        gain = sharpness * frame.leverage

        def soft_misses(change: np.ndarray, gain: np.ndarray = gain) -> tuple[float, np.ndarray]:
            scores = gain * (anchored + change)
            signs = np.where(bags.likeliest_labels(scores), 1.0, -1.0)
            chances = np.exp(bags.totals(log_expit(signs * scores)))
            slopes = -chances[bags.owner] * gain * signs * expit(-signs * scores)
            return len(bags) - chances.sum(), slopes

        moves.append(minimize_smooth(soft_misses, frame, tether, moves[-1])[0])
    return anchor + max(moves, key=lambda move: bags.count(anchored + frame.rows @ move))
