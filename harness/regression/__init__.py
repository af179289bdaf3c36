"""Polynomial regression on Hermite features, as scikit-learn estimators."""

from harness.regression.estimators import PolynomialClassifier, PolynomialRegressor
from harness.regression.threshold import best_threshold

__all__ = ["PolynomialClassifier", "PolynomialRegressor", "best_threshold"]
