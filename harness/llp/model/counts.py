"""What the bags' counts say about the rows' scores.

Row i is positive with chance q = sigmoid(score), so a bag's count k has mean E = Σq and variance
V = Σq(1 - q). Rows of one bag may share causes that no feature shows, and its proportion may be
an estimate. Either multiplies the variance by 1 + τV, where τ is the *overdispersion*.
"""

import numpy as np
from scipy.special import expit

from harness.llp.bags import Bags

SUREST_SCORE = 30
LEAST_VARIANCE = 0.08  # so that one surprising bag of sure rows cannot outweigh the others
SMALL_BAG = 32
GREATEST_SURPRISE = 4
SHARPENING = 0.5  # in full, it overfits noisy labels


class Counts:
    """The chances that these scores give, and their sums over each bag."""

    def __init__(self, bags: Bags, scores: np.ndarray) -> None:
        self.bags, self.scores = bags, scores
        self.chances = expit(scores.clip(-SUREST_SCORE, SUREST_SCORE))
        self.slopes = self.chances * (1 - self.chances)
        self.expected, self.total_slopes = bags.totals(self.chances), bags.totals(self.slopes)
        self.variances = self.total_slopes + LEAST_VARIANCE
        self.residuals = bags.positives - self.expected
        self.losses = cross_entropies(bags.positives, self.expected, bags.sizes)

    def trust(self, overdispersion: float) -> np.ndarray:
        """The share of each count's variance that the rows' own chances explain."""
        return 1 / (1 + overdispersion * self.variances)

    def loss_weights(self, trust: np.ndarray) -> np.ndarray:
        """With these weights, the losses have the gradient trust·(E - k)/V in E."""
        return trust * self.expected * (1 - self.expected / self.bags.sizes) / self.variances

    def sharpening(self, trust: np.ndarray) -> np.ndarray:
        """The gradient of a normal count's log-likelihood through V, with E held fixed.

        A count that comes closer than chance allows says that the rows are surer than their
        scores. Large bags are left out: they are few, and a fit can come close to them by luck.
        """
        bags = self.bags
        skews = self.slopes * (1 - 2 * self.chances)
        skews -= self.slopes * (bags.totals(skews) / self.total_slopes)[bags.owner]
        excess = trust * self.residuals**2 - self.total_slopes
        surprise = np.minimum(excess / self.variances, GREATEST_SURPRISE)
        rates = trust * surprise / (2 * self.variances + 0.5) * (bags.sizes <= SMALL_BAG)
        return SHARPENING * skews * rates[bags.owner]


def cross_entropies(counts: np.ndarray, expected: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each bag, its size times the cross-entropy of its proportion and its mean chance."""
    means = (expected / sizes).clip(1e-15, 1 - 1e-15)
    return -counts * np.log(means) - (sizes - counts) * np.log1p(-means)
