"""A scikit-learn classifier that learns from the label proportions of bags."""

import traceback
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from harness.llp.bags import Bags
from harness.llp.errors import UnidentifiedSignWarning
from harness.llp.fitting.choice import find_halfspace
from harness.llp.halfspace import Halfspace
from harness.llp.model.logistic import fit_logistic
from harness.llp.paper.algorithm import guaranteed_count
from harness.llp.rows import ENCODED_HINT, bags_from_rows, group_rows
from harness.llp.scoring import bag_weights


@dataclass(frozen=True)
class Guarantee:
    """What the 2/5 theorem says about one fit.

    `applies` is True if the bags have at most two points and the fit proves them satisfiable,
    False if a bag is larger or the proportions are estimates, and None if the fit misses a bag:
    whether another halfspace would not is NP-hard to decide. `required` is ⌈2m/5⌉, or ⌈m/2⌉ if
    all bags are split, or None where `applies` is False. `met` says whether the fit reaches it.
    """

    applies: bool | None
    required: int | None
    met: bool

    @classmethod
    def of(cls, bags: Bags, satisfied: int, estimated: bool) -> Self:
        if estimated or not bags.at_most_pairs:
            return cls(applies=False, required=None, met=False)
        required = guaranteed_count(len(bags), bags.n_split)
        return cls(True if satisfied == len(bags) else None, required, satisfied >= required)


class LabelProportionClassifier(ClassifierMixin, BaseEstimator):
    """A linear classifier, fitted to the share of positive labels in each bag of rows.

    If bags have at most two rows and some halfspace satisfies them all, every fit satisfies at
    least 2/5 of them, or half if all are split. Any other bags get a best-effort fit.

    Parameters
    ----------
    maximize_count : "auto", True or False
        False fits a Bayesian logistic model, which on noisy data predicts new rows best. True
        satisfies as many training bags as it can. "auto" does that only where the data looks
        separable. The guarantee holds in each case.
    estimated : bool
        True if the proportions are only estimates, such as those of a poll. They then need not
        match a count, and the fit is always the logistic model.
    random_state : int, RandomState, Generator or None
        Seeds the rounding, which only hard instances reach.

    Attributes
    ----------
    coef_, intercept_ : arrays of shape (1, n_features) and (1,)
    satisfied_, n_bags_ : int
        The training bags that `predict` satisfies, and all of them.
    guarantee_ : Guarantee
    sign_identified_ : bool
        False if every bag is half positive, so that the opposite classifier fits equally well.
    """

    # With metadata routing on, these reach the methods without being requested.
    __metadata_request__fit: ClassVar = {"bags": True, "proportions": True}
    __metadata_request__score: ClassVar = {"bags": True, "proportions": True, "sample_weight": True}

    def __init__(
        self,
        *,
        maximize_count: bool | Literal["auto"] = "auto",
        estimated: bool = False,
        random_state: Any = None,
    ) -> None:
        self.maximize_count = maximize_count
        self.estimated = estimated
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        bags: Iterable[Hashable] | None = None,
        proportions: ArrayLike | None = None,
    ) -> Self:
        """Fit to rows X, where y is the proportion of each row's bag and `bags` is its id.

        `proportions` takes the place of y where scikit-learn would treat y as class labels.
        """
        self._check_parameters()
        points = check_array(X, "csr", dtype=np.float64, estimator=self, input_name="X")
        data = bags_from_rows(points, _stated(y, proportions), bags, estimated=self.estimated)
        # The labels of single rows rank as they are.
        if self.estimated or data.sizes.max() > 1:
            _refuse_ranks(y)
        halfspace: Halfspace
        if self.estimated:
            halfspace = fit_logistic(data)
            counted = replace(data, positives=np.rint(data.positives))
        else:
            seed = self.random_state
            if not isinstance(seed, np.random.Generator):
                seed = check_random_state(seed).randint(2**31) if seed is not None else None
            halfspace = find_halfspace(data, np.random.default_rng(seed), self.maximize_count)
            counted = data

        validate_data(self, X, skip_check_array=True)  # only now: a failed fit changes nothing
        self.classes_ = np.array([0, 1])
        self.coef_, self.intercept_ = halfspace.coef[None, :], np.array([halfspace.intercept])
        self.n_bags_, self.satisfied_ = len(data), counted.satisfied(halfspace)
        self.guarantee_ = Guarantee.of(data, self.satisfied_, self.estimated)
        self.sign_identified_ = not data.evenly_split
        if data.evenly_split:
            warnings.warn(
                "Every bag is half positive, so the sign cannot be identified: the opposite "
                "predictions fit equally well. One bag of another proportion would settle it.",
                UnidentifiedSignWarning,
                stacklevel=2,
            )
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log-odds <coef_, x> + intercept_ of each row, always with the exact sign."""
        check_is_fitted(self, "coef_")
        points = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return Halfspace(self.coef_[0], float(self.intercept_[0])).scores(points)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """1 for each row with a positive score, else 0."""
        return (self.decision_function(X) > 0).astype(int)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """For each row, the probabilities of the labels 0 and 1."""
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        bags: Iterable[Hashable] | None = None,
        sample_weight: ArrayLike | None = None,
        proportions: ArrayLike | None = None,
    ) -> float:
        """The fraction of bags satisfied. Without `bags`, y holds labels and this is accuracy.

        A bag has the mean weight of its rows. An estimate stands for the nearest count.
        """
        labels = self.predict(X)
        estimated = self.estimated and bags is not None
        grouping = group_rows(len(labels), _stated(y, proportions), bags, estimated=estimated)
        satisfied = grouping.totals(labels) == np.rint(grouping.positives)
        return float(np.average(satisfied, weights=bag_weights(grouping, sample_weight)))

    def _check_parameters(self) -> None:
        if self.maximize_count not in ("auto", True, False):
            raise ValueError(
                f"maximize_count must be 'auto', True or False, not {self.maximize_count!r}."
            )
        if self.estimated not in (True, False):
            raise ValueError(f"estimated must be True or False, not {self.estimated!r}.")
        if self.estimated and self.maximize_count not in ("auto", False):
            raise ValueError("maximize_count=True needs exact counts, and estimated=True has none.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


def _stated(y: ArrayLike | None, proportions: ArrayLike | None) -> np.ndarray:
    if y is not None and proportions is not None:
        raise ValueError("Give the proportions once: as y or as proportions=, not as both.")
    return column_or_1d(y if proportions is None else proportions, dtype=np.float64, warn=True)


def _refuse_ranks(y: ArrayLike | None) -> None:
    """Two proportions rank as 0 and 1, which are valid too. Only the caller tells them apart."""
    callers = (frame for frame, _ in traceback.walk_stack(None))
    folds = (frame for frame in callers if frame.f_code.co_name == "_fit_and_predict")
    if y is not None and any(fold.f_locals.get("method") != "predict" for fold in folds):
        raise ValueError(f"y may hold ranks and not proportions.{ENCODED_HINT}")
