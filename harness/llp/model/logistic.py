"""Logistic regression on counts, by Fisher scoring, with a prior that the data tunes.

Weight j has the prior variance σ²·l_j / (the total variance of the features), so σ is about the
standard deviation of a score. Each step linearizes the expected counts, and then updates

- σ, by the evidence of the linearized problem;
- the overdispersion τ, by how well each bag is predicted from the others;
- the weights, by a damped Newton step;
- the local scales l_j, which give the weights a Student prior.

The fit starts at zero weights, and so finds nothing if all bags have the same proportion.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit, softmax

from harness.llp.bags import Bags
from harness.llp.halfspace import Halfspace
from harness.llp.model.counts import SMALL_BAG, Counts
from harness.llp.model.design import Design
from harness.llp.model.regression import Regression

USUAL_SIGMA, SIGMA_SPREAD = 2.0, 0.45  # of a Student prior on log σ, with four degrees of freedom
SIGMAS = np.geomspace(0.05, 200, 60)
SIGMA_PRIOR = -2.5 * np.log1p((np.log(SIGMAS / USUAL_SIGMA) / SIGMA_SPREAD) ** 2 / 4)
OVERDISPERSIONS = np.linspace(0, 1, 25) ** 2
OVERDISPERSION_PRIOR = -5 * np.sqrt(OVERDISPERSIONS)
WEIGHT_FREEDOM = 6
LEAST_NOISE = 0.4
LARGEST_BAGS = 200  # that the overdispersion is estimated from
SPREAD_ROWS = 400

MOST_STEPS = 20
HALVINGS = 8
SETTLED = 0.004  # a step's square in posterior standard deviations, per degree of freedom
NO_DOUBT = 0.01  # separable data would sharpen the scores for ever

CAUTION = 2.5  # standard deviations
TOLERATED_LOSS = 0.003  # of accuracy, against the majority rule
SHRINKAGES = 0.9 ** np.arange(25)


@dataclass(frozen=True, eq=False)
class Model(Halfspace):
    """A halfspace whose scores are log-odds.

    `doubt` is the error rate that the model expects, over that of the majority rule. A row counts
    by its distance from the boundary, so rows that hug the boundary raise no doubt.
    `dispersion` is the counts' squared residual, over what chance would give.
    """

    doubt: float
    dispersion: float


def fit_logistic(bags: Bags) -> Model:
    fit = Fit(bags)
    for step in range(MOST_STEPS):
        fit.linearize()
        fit.tune(patience=step / (step + 2))
        moved = fit.descend()
        if step > 0 and (moved < SETTLED * fit.freedom() or fit.doubt() < NO_DOUBT):
            break
    found = fit.cautious_halfspace()
    return Model(found.coef, found.intercept, fit.doubt(), fit.dispersion())


class Fit:
    """The state of one fit. The scores are design.rows @ weights + offset."""

    def __init__(self, bags: Bags) -> None:
        self.bags, self.design = bags, Design.of(bags.points)
        n, d = bags.points.shape
        self.share = (bags.positives.sum() + 0.5) / (n + 1)
        self.weights, self.offset = np.zeros(d), float(logit(self.share))
        self.counts = Counts(bags, np.full(n, self.offset))
        self.sigma, self.overdispersion, self.noise, self.local = USUAL_SIGMA, 0.0, 1.0, np.ones(d)
        # A row for each bag, which adds up its rows with the weights in `data`.
        self.summing = sparse.csr_array((np.ones(n), np.arange(n), np.append(bags.first, n)))
        self.largest = np.argsort(-bags.sizes, kind="stable")[:LARGEST_BAGS]
        self.some_rows = self.design.rows[self.design.sample[:SPREAD_ROWS]]

    def linearize(self) -> None:
        counts, rows = self.counts, self.design.rows
        self.trust = counts.trust(self.overdispersion)
        self.units = np.sqrt(self.local / (self.design.variances.sum() or 1))
        self.pull = np.zeros(len(self.units))
        if self.bags.sizes.min() <= SMALL_BAG:
            self.pull = counts.sharpening(self.trust) @ rows
        per_count = np.sqrt(self.trust / counts.variances)
        self.summing.data = counts.slopes * per_count[self.bags.owner]
        matrix = self.summing @ rows
        self.residuals = per_count * counts.residuals
        self.regression = Regression(
            matrix,
            per_count * counts.total_slopes,
            self.units,
            self.residuals + matrix @ self.weights,
            self.units * self.pull,
        )

    def tune(self, patience: float) -> None:
        """Move σ and τ towards their posterior means. Growing patience keeps them from cycling."""
        noises = self.noises()
        chances = softmax(self.regression.log_evidence(SIGMAS, noises) + SIGMA_PRIOR)
        sigma = max(np.exp(chances @ np.log(SIGMAS)), self.sigma / 2)
        self.sigma = sigma * (self.sigma / sigma) ** patience
        self.noise = float(np.interp(self.sigma, SIGMAS, noises))

        errors, variances = self.regression.left_out(self.largest, self.sigma, self.noise)
        excess = np.outer(OVERDISPERSIONS, self.counts.variances[self.largest])
        variances = variances + self.trust[self.largest] * (self.noise + excess)
        evidence = -(np.log(variances) + errors**2 / variances).sum(axis=1) / 2
        overdispersion = softmax(evidence + OVERDISPERSION_PRIOR) @ OVERDISPERSIONS
        self.overdispersion += (1 - patience) * (overdispersion - self.overdispersion)

    def noises(self) -> np.ndarray:
        """For each σ, the share of a count's variance V that is noise and not unknown signal.

        V already covers what the weights' uncertainty adds. Counted twice, it would drive σ down.
        """
        regression, slopes = self.regression, self.counts.slopes
        spreads = (self.some_rows @ (self.units[:, None] * regression.axes)).var(axis=0)
        elsewhere = 0.0
        if len(spreads) < len(self.units):
            elsewhere = max(self.design.variances @ self.units**2 - spreads.sum(), 0)
        unknown = regression.variances(SIGMAS[:, None], self.noise) @ spreads
        signal = (unknown + SIGMAS**2 * elsewhere) * (slopes @ slopes) / slopes.sum()
        return 1 - np.minimum(signal, 1 - LEAST_NOISE) * self.trust.mean()

    def descend(self) -> float:
        """Take the Newton step, or a part that lowers the loss. Returns its squared length."""
        regression, before = self.regression, self.counts
        step = self.units * regression.solve(self.sigma, self.noise) - self.weights
        shift = regression.offset @ self.residuals / regression.mass - regression.mean @ step
        change = self.design.rows @ step + shift
        ridge = self.noise / (self.sigma * self.units) ** 2
        loss_weights = before.loss_weights(self.trust)

        def loss(counts: Counts, weights: np.ndarray) -> float:
            return loss_weights @ counts.losses + weights @ (ridge * weights / 2 - self.pull)

        to_beat = loss(before, self.weights)
        for length in 0.5 ** np.arange(HALVINGS):
            self.counts = Counts(self.bags, before.scores + length * change)
            if loss(self.counts, self.weights + length * step) <= to_beat:
                break
        self.weights, self.offset = self.weights + length * step, self.offset + length * shift

        sizes = self.local * (self.weights / (self.sigma * self.units)) ** 2
        self.local = (WEIGHT_FREEDOM + sizes) / (WEIGHT_FREEDOM + regression.axes**2 @ self.known())
        moved = self.counts.expected - before.expected
        return moved @ (moved * self.trust / before.variances) + length**2 * ridge @ step**2

    def cautious_halfspace(self) -> Halfspace:
        """Shrink the scores towards the overall share, until they risk little accuracy.

        A few bags can suggest that some rows belong to the rare class when they do not. Shrinking
        keeps the order of the rows and their mean chance, and predicts that class for fewer.
        """
        sample, fitted = self.design.sample, self.design.halfspace(self.weights, self.offset)
        scores, chances = self.counts.scores[sample], self.counts.chances[sample]
        unclipped = fitted.rough_scores(self.bags.points)[sample]
        rare = 1 if self.share < 0.5 else -1
        caution = CAUTION * min(1, 4 * abs(self.share - 0.5))
        level, shift = logit(chances.mean()), 0.0
        for shrinkage in SHRINKAGES:
            for _ in range(3):
                shrunk = expit(level + shrinkage * (scores - level) + shift)
                shift += (chances - shrunk).mean() / max((shrunk * (1 - shrunk)).mean(), 1e-3)
            chosen = sample[rare * (level + shrinkage * (unclipped - level) + shift) > 0]
            gain = rare * (2 * self.counts.chances[chosen] - 1).sum()
            if gain - caution * 2 * self.uncertainty(chosen) >= -TOLERATED_LOSS * len(sample):
                break
        intercept = level + shrinkage * (fitted.intercept - level) + shift
        return Halfspace(shrinkage * fitted.coef, float(intercept))

    def uncertainty(self, rows: np.ndarray) -> float:
        """The posterior standard deviation of the sum of these rows' chances."""
        regression, slopes = self.regression, self.counts.slopes[rows]
        gradient = self.units * (slopes @ self.design.rows[rows] - slopes.sum() * regression.mean)
        along = (gradient @ regression.axes) ** 2
        variance = along @ regression.variances(self.sigma, self.noise)
        variance += self.sigma**2 * max(gradient @ gradient - along.sum(), 0)
        return float(np.sqrt(variance + slopes.sum() ** 2 / regression.mass))

    def doubt(self) -> float:
        chances, distances = self.counts.chances, np.abs(self.counts.scores) + 1e-9
        errors = np.minimum(chances, 1 - chances) @ distances / distances.sum()
        return errors / min(self.share, 1 - self.share)

    def known(self) -> np.ndarray:
        """Along each axis, the share of the prior variance that the counts have removed."""
        return 1 - self.regression.variances(self.sigma, self.noise) / self.sigma**2

    def freedom(self) -> float:
        return 1 + self.known().sum()

    def dispersion(self) -> float:
        by_chance = self.counts.total_slopes / self.counts.variances
        unfitted = max(1 - self.freedom() / len(self.bags), 0.01)
        return (self.counts.residuals**2 / self.counts.variances).sum() / by_chance.sum() / unfitted
