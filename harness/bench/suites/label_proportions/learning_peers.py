"""The usual learners from label proportions, in our implementation.

Each works on standardized features. Its one constant was chosen from a grid, for held-out
accuracy on splits other than those that the suite reports.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from harness.llp import Bags, Halfspace

RIDGE = 1.0
SVM_COST = 1.0
STARTS = 5
ALTERNATIONS = 10


def standardized(bags: Bags) -> tuple[np.ndarray, np.ndarray]:
    """Standardized lifted rows, and the matrix that takes their normals back to raw units."""
    scaler = StandardScaler().fit(bags.points)
    to_raw = np.diag(np.append(1 / scaler.scale_, 1))
    to_raw[-1, :-1] = -scaler.mean_ / scaler.scale_
    return bags.lifted @ to_raw, to_raw


def proportion_logistic(bags: Bags, ridge: float = RIDGE, by_count: bool = False) -> Halfspace:
    """Cross-entropy between each bag's proportion and its mean predicted probability.

    Of the starts it keeps the one with the least loss, or else the one with the best count.
    """
    rows, to_raw = standardized(bags)
    penalty = np.append(np.full(rows.shape[1] - 1, ridge), 0)

    def loss(normal: np.ndarray) -> tuple[float, np.ndarray]:
        chances = expit(rows @ normal)
        means = (bags.totals(chances) / bags.sizes).clip(1e-12, 1 - 1e-12)
        value = -bags.positives @ np.log(means) - (bags.sizes - bags.positives) @ np.log1p(-means)
        slopes = ((means - bags.proportions) / (means * (1 - means)))[bags.owner]
        gradient = (slopes * chances * (1 - chances)) @ rows + penalty * normal
        return value + normal @ (penalty * normal) / 2, gradient

    starts = 0.1 * np.random.default_rng(0).standard_normal((STARTS, rows.shape[1]))
    starts[0] = 0
    fits = [
        minimize(loss, w, jac=True, method="L-BFGS-B", options={"maxiter": 300}) for w in starts
    ]
    best = min(fits, key=lambda fit: -bags.count(rows @ fit.x) if by_count else fit.fun)
    return Halfspace.from_lifted(to_raw @ best.x)


def alternating_svm(bags: Bags, cost: float = SVM_COST) -> Halfspace:
    """Alternate a linear SVM with the best labels of the right proportions, as the cost rises."""
    rows, to_raw = standardized(bags)
    starts = np.random.default_rng(0).standard_normal((STARTS, rows.shape[1]))
    starts[0] = (bags.proportions - bags.proportions.mean())[bags.owner] @ rows
    fits = [alternate(bags, rows, start, cost) for start in starts]
    return Halfspace.from_lifted(to_raw @ min(fits, key=lambda fit: fit[1])[0])


def alternate(
    bags: Bags, rows: np.ndarray, normal: np.ndarray, cost: float
) -> tuple[np.ndarray, float]:
    labels = bags.likeliest_labels(rows @ normal)
    for annealed in cost * np.logspace(-3, 0, 4):
        svm = LinearSVC(C=annealed, dual=False, fit_intercept=False)
        for _ in range(ALTERNATIONS):
            normal = svm.fit(rows, labels).coef_[0]
            labels, before = bags.likeliest_labels(rows @ normal), labels
            if np.array_equal(labels, before):
                break
    shortfall = np.maximum(1 - np.where(labels, 1, -1) * (rows @ normal), 0)
    return normal, normal @ normal / 2 + cost * shortfall @ shortfall
