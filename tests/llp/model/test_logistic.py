import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from harness.llp import Bags
from harness.llp.model import regression
from harness.llp.model.logistic import Fit, fit_logistic
from harness.llp.model.regression import Regression

WEIGHTS = np.array([1.5, -1, 0.5, 0])


def sample(n, shared=0):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, 4))
    return X, rng.random(n) < expit(X @ WEIGHTS - 0.5 + shared)


@pytest.fixture(params=["in full", "by Krylov"])
def decomposition(request, monkeypatch):
    if request.param == "by Krylov":
        monkeypatch.setattr(regression, "MOST_COLUMNS", 0)


@pytest.mark.usefixtures("decomposition")
@pytest.mark.parametrize("shape", [(12, 5), (6, 20)])
def test_the_regression_is_that_of_its_formula(shape):
    rng, (m, d) = np.random.default_rng(0), shape
    matrix, offset = rng.standard_normal(shape), 1 + rng.random(m)
    units, y = 1 + rng.random(d), rng.standard_normal(m)
    found = Regression(matrix, offset, units, y, np.zeros(d))

    def covariance(sigma, noise):  # a wide prior stands for the flat one
        signal = sigma**2 * (matrix * units**2) @ matrix.T
        return signal + 1e6 * np.outer(offset, offset) + noise * np.eye(m)

    sigmas, noises = np.array([0.3, 2.0]), np.array([1, 0.5])
    pairs = zip(sigmas, noises, strict=True)
    evidence = [multivariate_normal(cov=covariance(*pair)).logpdf(y) for pair in pairs]
    assert np.diff(found.log_evidence(sigmas, noises)) == pytest.approx(np.diff(evidence), abs=1e-4)
    precision = np.linalg.inv(covariance(2, 0.5))
    assert found.solve(2, 0.5) == pytest.approx(4 * units * (y @ precision @ matrix), abs=1e-4)
    residuals, variances = found.left_out(np.arange(m), 2, 0.5)
    assert residuals == pytest.approx(precision @ y / precision.diagonal(), abs=1e-3)
    assert variances + 0.5 == pytest.approx(1 / precision.diagonal(), rel=1e-3)


@pytest.mark.usefixtures("decomposition")
@pytest.mark.parametrize("size", [1, 2, 10, 50])
def test_the_weights_of_a_logistic_law_are_recovered(size):
    X, labels = sample(40_000)
    model = fit_logistic(Bags.labelled(X, labels, [size] * (40_000 // size)))
    assert model.lifted == pytest.approx([*WEIGHTS, -0.5], abs=0.04 * size**0.5)
    assert 0.85 < model.dispersion < 1.15


def test_a_few_placeholders_do_not_decide_a_weight():
    X, labels = sample(4000)
    clean = LogisticRegression().fit(X, labels).coef_[0]
    X[:3, 0] = 99_999
    assert fit_logistic(Bags.labelled(X, labels, [4] * 1000)).coef == pytest.approx(clean, abs=0.3)


@pytest.mark.parametrize(("spread", "low", "high"), [(0, 0, 0.01), (0.5, 0.15, 0.4)])
def test_causes_that_a_bag_shares_show_as_overdispersion(spread, low, high):
    shared = np.repeat(spread * np.random.default_rng(1).standard_normal(200), 100)
    fit = Fit(Bags.labelled(*sample(20_000, shared), [100] * 200))
    for _ in range(8):
        fit.linearize()
        fit.tune(patience=0)
        fit.descend()
    assert low < fit.overdispersion < high  # about the variance of the shared log-odds
