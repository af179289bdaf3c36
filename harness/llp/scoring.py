"""A smooth score for choosing between models when only proportions are known."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.metrics import make_scorer
from sklearn.utils.validation import column_or_1d

from harness.llp.model.counts import cross_entropies
from harness.llp.rows import Grouping, group_rows


def proportion_log_loss(
    y: ArrayLike,
    probabilities: ArrayLike,
    *,
    bags: Iterable[Hashable] | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The cross-entropy of each bag's proportion and its mean probability, averaged over rows.

    `probabilities` is what `predict_proba` returns, or its second column. Lower is better.
    Without `bags`, y holds labels and this is the usual log loss.
    """
    chances = np.asarray(probabilities, dtype=float)
    if chances.ndim == 2 and chances.shape[1] == 2:
        chances = chances[:, 1]
    if chances.ndim != 1 or not len(chances) or not np.all((chances >= 0) & (chances <= 1)):
        raise ValueError("probabilities must hold a number in [0, 1] for each row.")
    # Without bags, a fraction is more likely a forgotten argument than an estimate.
    grouping = group_rows(len(chances), column_or_1d(y), bags, estimated=bags is not None)
    losses = cross_entropies(grouping.positives, grouping.totals(chances), grouping.sizes)
    weights = bag_weights(grouping, sample_weight) * grouping.sizes
    return float(np.average(losses / grouping.sizes, weights=weights))


def bag_weights(grouping: Grouping, sample_weight: ArrayLike | None) -> np.ndarray:
    """The mean weight of each bag's rows."""
    if sample_weight is None:
        return np.ones(len(grouping.sizes))
    weights = column_or_1d(sample_weight, dtype=np.float64)
    if len(weights) != len(grouping.owner) or weights.min() < 0 or not 0 < weights.sum() < np.inf:
        raise ValueError("sample_weight must hold a finite weight ≥ 0 for each row, not all 0.")
    return grouping.totals(weights) / grouping.sizes


with config_context(enable_metadata_routing=True):
    proportion_scorer = make_scorer(
        proportion_log_loss, response_method="predict_proba", greater_is_better=False
    ).set_score_request(bags=True, sample_weight=True)
