"""The agnostic learners: a polynomial of low degree, fitted in L1 or L2."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from harness.lad.inputs import checked_weights, one_per_row, refuse_masked
from harness.lad.layout import densified
from harness.regression.fitting import fit_polynomial
from harness.regression.losses import AbsoluteLoss, SquaredLoss
from harness.regression.threshold import best_threshold

# Tighter than the solver's default, so that the threshold can tell ties from differences.
_CLASSIFIER_TOLERANCE = 1e-9


class _PolynomialModel(BaseEstimator):
    degree: int

    def polynomial(self, X: ArrayLike) -> np.ndarray:
        """The fitted polynomial at each row of X."""
        check_is_fitted(self, "coef_")
        refuse_masked("X", X)
        points = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=False)
        return self._polynomial(_dense(points))

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Validated rows, labels and weights, without the rows of weight zero."""
        refuse_masked("X", X)
        refuse_masked("y", y)
        points, labels = validate_data(self, X, y, dtype=np.float64, accept_sparse="csr")
        weight = checked_weights(sample_weight, points.shape)
        used = slice(None) if weight.all() else weight > 0
        return _dense(points)[used], labels[used], weight[used]

    def _fit_polynomial(
        self,
        points: np.ndarray,
        y: np.ndarray,
        weight: np.ndarray,
        loss: AbsoluteLoss | SquaredLoss,
    ) -> np.ndarray:
        """Set the fitted attributes, and return the polynomial's values at the points."""
        fit = fit_polynomial(points, y, weight, self.degree, loss)
        self.features_, self.coef_, self._polynomial = (
            fit.features,
            fit.minimum.coef,
            fit.polynomial,
        )
        self.loss_, self.gap_ = float(fit.minimum.total / weight.sum()), fit.minimum.gap
        return fit.fitted

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class PolynomialRegressor(RegressorMixin, _PolynomialModel):
    """The polynomial of total degree at most `degree` with the least loss on the training data.

    Parameters:
        degree: the total degree, from 0 to 200.
        loss: "l1" for absolute errors (the conditional median), "l2" for squared ones (the mean).
        quantile: the conditional quantile τ that "l1" fits. Labels above the fit count 2τ times,
            and those below it 2(1 − τ) times.

    Attributes:
        features_: the Hermite basis, with the centre and scale of each variable.
        coef_: the coefficients in that basis.
        loss_: the weighted mean absolute or squared error on the training data.
        gap_: the certified relative duality gap of an L1 fit; None for L2.
    """

    def __init__(self, degree: int = 2, loss: str = "l1", *, quantile: float = 0.5) -> None:
        self.degree = degree
        self.loss = loss
        self.quantile = quantile

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if self.loss not in ("l1", "l2"):
            raise ValueError(f'loss must be "l1" or "l2", not {self.loss!r}')
        if self.loss == "l2" and self.quantile != 0.5:
            raise ValueError(f'quantile={self.quantile!r} needs loss="l1": "l2" fits the mean')
        points, labels, weight = self._training_data(X, y, sample_weight)
        loss = AbsoluteLoss(self.quantile) if self.loss == "l1" else SquaredLoss()
        self._fit_polynomial(points, one_per_row("y", labels, points.shape), weight, loss)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.polynomial(X)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R², as for every regressor of scikit-learn."""
        refuse_masked("y", y)
        refuse_masked("sample_weight", sample_weight)
        return float(super().score(X, y, sample_weight))


class PolynomialClassifier(ClassifierMixin, _PolynomialModel):
    """L1 polynomial regression on labels ±1, followed by the best threshold.

    Its training error is at most `loss_` / 2, and so at most that of any classifier f plus half
    the L1 distance from f to the polynomials of this degree.

    Parameters:
        degree: the total degree, from 0 to 200.

    Attributes:
        classes_: the two labels, in sorted order; they are fitted as −1 and +1.
        features_: the Hermite basis, with the centre and scale of each variable.
        coef_: the coefficients in that basis.
        threshold_: the second class is predicted where the polynomial exceeds this.
        loss_: the weighted mean absolute error of the polynomial on the training data.
        gap_: the certified relative duality gap of that loss.
    """

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points, labels, weight = self._training_data(X, y, sample_weight)
        classes = _two_classes(labels)
        signs = np.where(labels == classes[1], 1.0, -1.0)
        loss = AbsoluteLoss(tolerance=_CLASSIFIER_TOLERANCE)
        fitted = self._fit_polynomial(points, signs, weight, loss)
        self.classes_, self.threshold_ = classes, best_threshold(fitted, signs, weight)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The polynomial less the threshold: positive for the second class."""
        return self.polynomial(X) - self.threshold_

    def predict(self, X: ArrayLike) -> np.ndarray:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. Unlike scikit-learn's own, it takes labels such as 0.5 and 1.5."""
        refuse_masked("y", y)
        predicted, labels = self.predict(X), column_or_1d(y)
        check_consistent_length(predicted, labels)
        weight = checked_weights(sample_weight, labels.shape)
        return float(np.average(predicted == labels, weights=weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _dense(points: np.ndarray | sparse.csr_array) -> np.ndarray:
    return points if isinstance(points, np.ndarray) else densified(points, "a dense copy of X")


def _two_classes(labels: np.ndarray) -> np.ndarray:
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise ValueError(
            f"the labels in y must be of one kind, with none missing: {error}"
        ) from None
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes[0]}, among the rows of positive weight")
    if len(classes) > 2:
        check_classification_targets(labels)
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} classes: "
            "wrap the estimator in sklearn.multiclass.OneVsRestClassifier."
        )
    return classes
