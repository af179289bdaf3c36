"""First guesses at the normal, from the first and second moments of the bags."""

import numpy as np
from scipy.linalg import eigh

from harness.llp.bags import Bags
from harness.llp.frame import Frame
from harness.llp.paper.sdp import signed_pairs


def best_start(bags: Bags, frame: Frame) -> np.ndarray:
    """Of the mean and the spectral starts, the one whose counts are nearest to the bags'."""
    starts = [*spectral_starts(bags, frame), mean_start(bags, frame)]
    return min(starts, key=lambda normal: miscount(bags, frame.rows @ normal))


def miscount(bags: Bags, scores: np.ndarray) -> float:
    errors = bags.totals(scores > 0) - bags.positives
    return float(errors @ (errors / bags.sizes))


def mean_start(bags: Bags, frame: Frame) -> np.ndarray:
    """Least squares on whitened rows, each labelled with its bag's mean of ±1."""
    return (2 * bags.proportions - 1)[bags.owner] @ frame.rows


def agreement_axes(bags: Bags, frame: Frame) -> np.ndarray:
    """For pairs, the eigenvectors of Σ ±xy', best first. This sums the SDP's constraints."""
    x, y = signed_pairs(bags, frame)
    products = x.T @ y
    return np.linalg.eigh(products + products.T)[1].T[::-1]


def spectral_starts(bags: Bags, frame: Frame) -> list[np.ndarray]:
    """A direction found from second moments, which cannot tell its sign, with either sign.

    A known count ties a bag's points together along the true normal and in no other direction.
    So in large bags it is there that a bag's sum varies least, against the variance of one
    point.
    """
    if bags.at_most_pairs:
        axis = agreement_axes(bags, frame)[0]
        return [axis, -axis]
    sums = np.add.reduceat(frame.rows, bags.first) / np.sqrt(bags.sizes)[:, None]
    moments = frame.rows.T @ frame.rows + np.eye(frame.dimension) * 1e-9
    axis = eigh(sums.T @ sums, moments, subset_by_index=(0, 0))[1][:, 0]
    return both_ways(bags, frame, axis)


def both_ways(bags: Bags, frame: Frame, axis: np.ndarray) -> list[np.ndarray]:
    """The axis and its opposite, each with the offset that gives the right number of positives."""
    scores, constant = frame.lengths * (frame.rows @ axis), frame.constant
    negatives = 1 - bags.positives.sum() / bags.sizes.sum()
    return [sign * axis - np.quantile(sign * scores, negatives) * constant for sign in (1, -1)]
