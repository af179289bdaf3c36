"""A regularized fit that aims at new points, not at the count: deterministic annealing.

With scores z and soft labels q whose sum in each bag is its count, it minimizes

    Σ [log(1 + e^z) - qz - T·entropy(q)] + w'Pw / 2.

At temperature T = 1 this is a smooth loss on the proportions alone. As T falls the labels
harden, which draws the boundary into the gaps between clusters. That is most of the information
there is when bags are few and large.
"""

import numpy as np
from scipy.special import entr, expit, logit

from harness.llp.bags import Bags
from harness.llp.descent import minimize_smooth
from harness.llp.frame import Frame
from harness.llp.starts import miscount, spectral_starts

TEMPERATURES = (1.0, 0.8, 0.5)
PRIOR_SCORE = 4.0  # the standard deviation of a score under the prior
SHIFT_STEPS = 60
COUNT_TOLERANCE = 1e-5


def anneal(bags: Bags, frame: Frame) -> np.ndarray:
    """The normal with the least free energy, from zero and from the spectral start."""
    normal = np.zeros(frame.dimension)
    for temperature in TEMPERATURES:
        normal, energy = settle(bags, frame, normal, temperature)
    if len(bags) <= frame.dimension and np.ptp(bags.proportions) > 0:
        return normal  # too few bags for their second moments to mean anything

    # Bags of equal proportions keep the normal at zero, and need a start of their own.
    rival = min(spectral_starts(bags, frame), key=lambda w: miscount(bags, frame.rows @ w))
    if miscount(bags, frame.rows @ rival) > 2 * miscount(bags, frame.rows @ normal):
        return normal
    rival = rival * PRIOR_SCORE / max(np.std(frame.rows @ rival), 1e-3)
    rival, rival_energy = settle(bags, frame, rival, TEMPERATURES[-1])
    return rival if rival_energy < energy else normal


def settle(
    bags: Bags, frame: Frame, start: np.ndarray, temperature: float
) -> tuple[np.ndarray, float]:
    """A local minimum of the free energy at one temperature, and its value."""

    def free_energy(scores: np.ndarray) -> tuple[float, np.ndarray]:
        z = frame.leverage * scores
        q = soft_labels(bags, z / temperature)
        energy = np.logaddexp(0, z) - q * z - temperature * (entr(q) + entr(1 - q))
        return energy.sum(), frame.leverage * (expit(z) - q)

    return minimize_smooth(free_energy, frame, frame.prior / PRIOR_SCORE**2, start)


def soft_labels(bags: Bags, scores: np.ndarray) -> np.ndarray:
    """sigmoid(score + t), with one shift t for each bag so that its labels sum to its count."""
    split = bags.is_split
    centre = logit(np.where(split, bags.proportions, 0.5))
    low = centre - np.maximum.reduceat(scores, bags.first)
    high = centre - np.minimum.reduceat(scores, bags.first)
    shift = centre - bags.totals(scores) / bags.sizes  # already exact for pairs
    for _ in range(SHIFT_STEPS):
        labels = expit(scores + shift[bags.owner])
        excess = split * (bags.totals(labels) - bags.positives)
        unsettled = np.abs(excess) > COUNT_TOLERANCE
        if not unsettled.any():
            break
        low, high = np.where(excess < 0, shift, low), np.where(excess > 0, shift, high)
        newton = shift - excess / (bags.totals(labels * (1 - labels)) + 1e-300)
        bracketed = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2)
        shift = np.where(unsettled, bracketed, shift)
    return np.where(split[bags.owner], labels, bags.proportions[bags.owner])
