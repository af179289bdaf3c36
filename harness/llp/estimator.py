"""A scikit-learn classifier that learns from the label proportions of bags."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from harness.llp.bags import Bags
from harness.llp.errors import UnidentifiedSignWarning
from harness.llp.fitting.search import find_halfspace
from harness.llp.halfspace import Halfspace
from harness.llp.paper.algorithm import guaranteed_count
from harness.llp.rows import bags_from_rows

MAX_DIMENSION = 10_000  # the solvers factor square matrices of order min(rows, features)


@dataclass(frozen=True)
class Guarantee:
    """What the 2/5 theorem says about one fit.

    `applies` is True if the bags have at most two points and the fit proves them satisfiable,
    False if a bag is larger, and None if the fit misses a bag: whether another halfspace would
    not is NP-hard to decide. `required` is ⌈2m/5⌉, or ⌈m/2⌉ if all bags are split, or None for
    larger bags. `met` says whether the fit satisfies that many.
    """

    applies: bool | None
    required: int | None
    met: bool

    @classmethod
    def of(cls, bags: Bags, satisfied: int) -> Self:
        if not bags.at_most_pairs:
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
        True satisfies as many training bags as it can. False keeps the regularized fit, which
        on noisy data predicts new rows better. "auto" is True for bags of at most two rows; for
        larger ones it takes the higher count only if overfitting cannot explain it. The
        guarantee holds in each case.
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

    # With metadata routing on, `bags` reaches both methods without being requested.
    __metadata_request__fit: ClassVar = {"bags": True}
    __metadata_request__score: ClassVar = {"bags": True}

    def __init__(
        self, *, maximize_count: bool | Literal["auto"] = "auto", random_state: Any = None
    ) -> None:
        self.maximize_count = maximize_count
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, bags: Iterable[Hashable] | None = None) -> Self:
        """Fit to rows X, where y is the proportion of each row's bag and `bags` is its id."""
        if self.maximize_count not in ("auto", True, False):
            raise ValueError(
                f"maximize_count must be 'auto', True or False, not {self.maximize_count!r}."
            )
        data = self._read(X, y, bags)
        if min(shape := data.points.shape) > MAX_DIMENSION:
            raise ValueError(f"X has shape {shape}, and one side may be at most {MAX_DIMENSION}.")
        seed = self.random_state
        if not isinstance(seed, np.random.Generator):
            seed = check_random_state(seed).randint(2**31) if seed is not None else None
        halfspace = find_halfspace(data, np.random.default_rng(seed), self.maximize_count)

        validate_data(self, X, skip_check_array=True)  # only now: a failed fit changes nothing
        self.classes_ = np.array([0, 1])
        self.coef_, self.intercept_ = halfspace.coef[None, :], np.array([halfspace.intercept])
        self.n_bags_, self.satisfied_ = len(data), data.satisfied(halfspace)
        self.guarantee_ = Guarantee.of(data, self.satisfied_)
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
        """<coef_, x> + intercept_ for each row, always with the exact sign."""
        return self._halfspace().scores(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """1 for each row with a positive score, else 0."""
        return (self.decision_function(X) > 0).astype(int)

    def score(self, X: ArrayLike, y: ArrayLike, bags: Iterable[Hashable] | None = None) -> float:
        """The fraction of bags satisfied. Without `bags`, y holds labels and this is accuracy."""
        halfspace = self._halfspace()
        data = self._read(validate_data(self, X, reset=False), y, bags)
        return data.satisfied(halfspace) / len(data)

    def _halfspace(self) -> Halfspace:
        check_is_fitted(self, "coef_")
        return Halfspace(self.coef_[0], float(self.intercept_[0]))

    def _read(self, X: ArrayLike, y: ArrayLike, bags: Iterable[Hashable] | None) -> Bags:
        points = check_array(X, dtype=np.float64, estimator=self, input_name="X")
        return bags_from_rows(points, column_or_1d(y, dtype=np.float64, warn=True), bags)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
