"""The usual learners from label proportions, in our implementation.

Each works on standardized features. Its penalty was chosen from a grid, for held-out accuracy and
AUC on the tuning tables, and may grow with the bags' size.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from harness.llp import Bags, Halfspace

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # scores -> value and gradient
Ridge = tuple[float, float]  # (c, a) stands for c times the mean size of a row's bag to the power a

DLLP_RIDGE = (2.0, 0.3)
EASY_RIDGE = (10.0, 1.2)
MEAN_MAP_RIDGE = (10.0, 1.2)
SVM_COST = 1.0
STARTS = 5
ALTERNATIONS = 10


def standardized(bags: Bags) -> tuple[np.ndarray, np.ndarray]:
    """Standardized lifted rows, and the matrix that takes their normals back to raw units."""
    scaler = StandardScaler().fit(bags.points)
    to_raw = np.diag(np.append(1 / scaler.scale_, 1))
    to_raw[-1, :-1] = -scaler.mean_ / scaler.scale_
    return bags.lifted @ to_raw, to_raw


def descend(
    bags: Bags, rows: np.ndarray, loss: Loss, ridge: Ridge, start: np.ndarray | None = None
) -> np.ndarray:
    """L-BFGS on the loss plus a ridge that spares the intercept."""
    strength = ridge[0] * bags.sizes[bags.owner].mean() ** ridge[1]
    penalty = np.append(np.full(rows.shape[1] - 1, strength), 0)

    def objective(normal: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes = loss(rows @ normal)
        value += normal @ (penalty * normal) / 2
        return value / len(rows), (slopes @ rows + penalty * normal) / len(rows)

    start = np.zeros(rows.shape[1]) if start is None else start
    options = {"maxiter": 300, "gtol": 1e-5}
    return minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x


def proportion_loss(bags: Bags) -> Loss:
    """Cross-entropy between each bag's proportion and its mean predicted probability."""

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        chances = expit(scores)
        means = (bags.totals(chances) / bags.sizes).clip(1e-12, 1 - 1e-12)
        value = -bags.positives @ np.log(means) - (bags.sizes - bags.positives) @ np.log1p(-means)
        slopes = ((means - bags.proportions) / (means * (1 - means)))[bags.owner]
        return value, slopes * chances * (1 - chances)

    return loss


def logistic_loss(labels: np.ndarray) -> Loss:
    """The loss is linear in the labels, so they may be any real numbers."""
    return lambda scores: (np.logaddexp(0, scores).sum() - labels @ scores, expit(scores) - labels)


def dllp(bags: Bags, ridge: Ridge = DLLP_RIDGE) -> Halfspace:
    """Logistic regression on the proportion loss."""
    rows, to_raw = standardized(bags)
    return Halfspace.from_lifted(to_raw @ descend(bags, rows, proportion_loss(bags), ridge))


def dllp_by_count(bags: Bags) -> Halfspace:
    """DLLP with no ridge, from several starts, of which the one with the best count is kept."""
    rows, to_raw = standardized(bags)
    starts = 0.1 * np.random.default_rng(0).standard_normal((STARTS, rows.shape[1]))
    starts[0] = 0
    fits = [descend(bags, rows, proportion_loss(bags), (0, 0), start) for start in starts]
    return Halfspace.from_lifted(to_raw @ max(fits, key=lambda fit: bags.count(rows @ fit)))


def easy_llp(bags: Bags, ridge: Ridge = EASY_RIDGE) -> Halfspace:
    """Logistic regression on the labels p + size·(proportion - p), where p is the overall share.

    In random bags their loss is unbiased. The intercept restores the share, which bags of
    unequal sizes would move.
    """
    rows, to_raw = standardized(bags)
    share = bags.positives.sum() / bags.sizes.sum()
    excess = (bags.positives - share * bags.sizes)[bags.owner]
    loss = logistic_loss(share + excess - excess.mean())
    return Halfspace.from_lifted(to_raw @ descend(bags, rows, loss, ridge))


def mean_map(bags: Bags, ridge: Ridge = MEAN_MAP_RIDGE) -> Halfspace:
    """Estimate the class means by regressing the bags' means on their proportions.

    The logistic loss needs no more of the labels than those means. These labels give the same.
    """
    rows, to_raw = standardized(bags)
    share = bags.positives.sum() / bags.sizes.sum()
    excess = bags.proportions[bags.owner] - share
    loss = logistic_loss(share + excess * share * (1 - share) / (excess.var() or 1))
    return Halfspace.from_lifted(to_raw @ descend(bags, rows, loss, ridge))


def majority_rule(bags: Bags) -> Halfspace:
    return Halfspace(np.zeros(bags.points.shape[1]), bags.positives.sum() / bags.sizes.sum() - 0.5)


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
