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
from harness.llp.fitting.descent import minimize_smooth
from harness.llp.frame import Frame
from harness.llp.paper.starts import miscount, principal_starts, spectral_starts

TEMPERATURES = (1.0, 0.8, 0.5)
PRIOR_SCORE = 4.0  # the standard deviation of a score under the prior
FEW_BAGS = 2  # per dimension
PRINCIPAL_AXES = 3
GAP_TEMPERATURE = 0.8
WEAK_PRIOR_SCORE = 15.0
SHIFT_STEPS = 60
COUNT_TOLERANCE = 1e-5


def anneal(bags: Bags, frame: Frame) -> np.ndarray:
    """Cool from the zero normal, and keep the result unless another start ends lower."""
    normal = np.zeros(frame.dimension)
    for temperature in TEMPERATURES:
        normal, energy = settle(bags, frame, normal, temperature)
    if len(bags) <= FEW_BAGS * frame.dimension and not bags.at_most_pairs:
        return widest_gap(bags, frame, normal)

    # Bags of equal proportions keep the normal at zero, and need a start of their own.
    rival = min(spectral_starts(bags, frame), key=lambda w: miscount(bags, frame.rows @ w))
    if miscount(bags, frame.rows @ rival) > 2 * miscount(bags, frame.rows @ normal):
        return normal
    rival, rival_energy = settle(bags, frame, at_prior_scale(frame, rival), TEMPERATURES[-1])
    return rival if rival_energy < energy else normal


def widest_gap(bags: Bags, frame: Frame, cooled: np.ndarray) -> np.ndarray:
    """A few large bags fit many boundaries. Under a weak prior, the emptiest has least energy."""
    cuts = [at_prior_scale(frame, cut) for cut in principal_starts(bags, frame, PRINCIPAL_AXES)]
    fits = [settle(bags, frame, w, GAP_TEMPERATURE, WEAK_PRIOR_SCORE) for w in (cooled, *cuts)]
    return settle(bags, frame, min(fits, key=lambda fit: fit[1])[0], TEMPERATURES[-1])[0]


def at_prior_scale(frame: Frame, normal: np.ndarray) -> np.ndarray:
    return normal * PRIOR_SCORE / max(np.std(frame.rows @ normal), 1e-3)


def settle(
    bags: Bags,
    frame: Frame,
    start: np.ndarray,
    temperature: float,
    prior_score: float = PRIOR_SCORE,
) -> tuple[np.ndarray, float]:
    """A local minimum of the free energy at one temperature, and its value."""

    def free_energy(scores: np.ndarray) -> tuple[float, np.ndarray]:
        z = frame.leverage * scores
        q = soft_labels(bags, z / temperature)
        energy = np.logaddexp(0, z) - q * z - temperature * (entr(q) + entr(1 - q))
        return energy.sum(), frame.leverage * (expit(z) - q)

    return minimize_smooth(free_energy, frame, frame.prior / prior_score**2, start)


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
