import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_pinball_loss
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from harness.lad.reference import solve_with_cvxpy
from harness.regression import PolynomialClassifier, PolynomialRegressor

LOSSES = ["l1", "l2"]


def disc(rows=400, seed=0):
    """Points, and whether they lie in a disc, with one label in ten flipped."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, 2))
    return X, ((X**2).sum(axis=1) < 1.4) ^ (rng.random(rows) < 0.1)


def surface(rows=300):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, 2))
    return X, X[:, 0] ** 3 - X[:, 0] * X[:, 1] + rng.standard_t(3, rows)


@parametrize_with_checks(
    [PolynomialClassifier(), PolynomialRegressor(), PolynomialRegressor(loss="l2")]
)
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_l1_loss_is_that_of_cvxpy_on_monomials():
    X, y = surface()
    A, weight = PolynomialFeatures(3).fit_transform(X), 1 + np.arange(len(y)) % 3
    best = np.average(np.abs(y - A @ solve_with_cvxpy(A, y, weight)[0]), weights=weight)
    model = PolynomialRegressor(3).fit(X, y, weight)
    assert np.average(np.abs(y - model.predict(X)), weights=weight) == pytest.approx(best, rel=1e-7)
    assert model.loss_ == pytest.approx(best, rel=1e-7) and model.gap_ <= 1e-7


def test_l2_fit_is_that_of_linear_regression_on_monomials():
    X, y = surface()
    A, weight = PolynomialFeatures(3).fit_transform(X), 1 + np.arange(len(y)) % 3
    expected = LinearRegression().fit(A, y, weight).predict(A)
    model = PolynomialRegressor(3, "l2").fit(X, y, weight)
    assert model.predict(X) == pytest.approx(expected, abs=1e-9)
    assert model.loss_ == pytest.approx(np.average((y - expected) ** 2, weights=weight))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    "respell",
    [
        lambda X: X * [1e-9, 1e9] + [0, 1.7e12],
        lambda X: X * [1e-200, 1e200],
        lambda X: X[:, ::-1],
        lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
        lambda X: np.column_stack([X, 1.8 * X[:, 0] + 32]),
        lambda X: np.column_stack([X, X[:, 0] + 2000]),
    ],
    ids=["raw units", "extreme units", "order", "constant", "Fahrenheit", "year"],
)
def test_the_same_data_in_another_form_gives_the_same_predictions(loss, respell):
    (X, y), fresh = surface(), disc(50, seed=1)[0]
    expected = PolynomialRegressor(3, loss).fit(X, y).predict(fresh)
    found = PolynomialRegressor(3, loss).fit(respell(X), y).predict(respell(fresh))
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_column_that_was_constant_is_ignored_later(loss):
    X, y = surface()
    model = PolynomialRegressor(2, loss).fit(np.c_[X, np.ones(len(X))], y)
    assert np.array_equal(*(model.predict(np.c_[X, np.full(len(X), c)]) for c in (1, 50)))


@pytest.mark.parametrize(("loss", "expected"), [("l1", 2), ("l2", 4)])
@pytest.mark.parametrize(("X", "degree"), [([[5], [5], [5]], 3), ([[1], [2], [3]], 0)])
def test_a_constant_fit_is_the_median_or_the_mean(X, degree, loss, expected):
    model = PolynomialRegressor(degree, loss).fit(X, [1, 2, 9])
    assert model.predict([[7]]) == pytest.approx([expected])


@pytest.mark.parametrize("loss", LOSSES)
def test_degree_30_on_uniform_data(loss):
    x = np.random.default_rng(0).uniform(1990, 2020, (2000, 1))
    y = np.polynomial.Chebyshev.basis(30, [1990, 2020])(x[:, 0])
    assert PolynomialRegressor(30, loss).fit(x, y).predict(x) == pytest.approx(y, abs=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
def test_heavy_tails_do_not_hide_the_bulk(loss):
    X = np.random.default_rng(0).standard_cauchy((2000, 2))
    y = 1 + X[:, 0] * X[:, 1] - X[:, 1] ** 2
    model = PolynomialRegressor(3, loss).fit(X, y)
    assert model.predict([[1, 2], [0, 0]]) == pytest.approx([-1, 1], abs=1e-4)


def test_classifier_learns_a_disc_within_its_guarantee():
    X, y = disc(2000)
    model = PolynomialClassifier(4).fit(X, y)
    assert 1 - model.score(X, y) <= model.loss_ / 2
    assert model.score(*disc(2000, seed=1)) > 0.87


def test_classifier_takes_the_best_threshold():
    X, y = disc()
    model = PolynomialClassifier(2).fit(X, y)
    p = model.polynomial(X)
    assert model.score(X, y) == max(np.mean((p > t) == y) for t in p) > np.mean((p > 0) == y)


def test_where_a_constant_is_optimal_the_majority_is_predicted():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((3000, 3)), rng.random(3000) < 0.1
    assert not PolynomialClassifier(2).fit(X, y).predict(X).any()


@pytest.mark.parametrize("pair", [("no", "yes"), (7, -3), (0.5, 1.5), (False, True)])
def test_any_two_labels(pair):
    X, y = disc()
    expected = PolynomialClassifier().fit(X, y).predict(X)
    model = PolynomialClassifier().fit(X, np.where(y, pair[1], pair[0]))
    assert list(model.classes_) == sorted(pair)
    assert np.array_equal(model.predict(X), np.where(expected, pair[1], pair[0]))
    assert model.score(X, np.where(y, pair[1], pair[0])) == np.mean(expected == y)


def test_grid_search_over_a_pipeline_on_a_data_frame():
    X, y = disc()
    frame, labels = pd.DataFrame(X, columns=["a", "b"]), pd.Series(np.where(y, "in", "out"))
    pipeline = make_pipeline(StandardScaler(), PolynomialClassifier())
    search = GridSearchCV(pipeline, {"polynomialclassifier__degree": [1, 2]}, cv=3)
    assert search.fit(frame, labels).best_params_ == {"polynomialclassifier__degree": 2}
    with pytest.raises(ValueError, match="same order"):
        PolynomialClassifier().fit(frame, labels).predict(frame[["b", "a"]])


def test_real_data_in_raw_units():
    X, y = load_breast_cancer(return_X_y=True)
    assert PolynomialClassifier(1).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.92
    X, y = load_iris(return_X_y=True)
    assert OneVsRestClassifier(PolynomialClassifier()).fit(X, y).score(X, y) > 0.95


def test_prediction_never_builds_the_whole_matrix():
    X = np.random.default_rng(0).standard_normal((100_000, 10))
    model = PolynomialRegressor(3, "l2").fit(X[:1000], X[:1000, 0] ** 3)
    tracemalloc.start()
    found = model.predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * len(X) * len(model.coef_) / 8
    np.testing.assert_allclose(found, X[:, 0] ** 3, atol=1e-8)


@pytest.mark.parametrize(
    ("model", "variables", "message"),
    [
        (PolynomialClassifier(10), 64, r"718,406,958,841 features.* 400 rows .* GB"),
        (PolynomialRegressor(200), 5000, r"e\+36\d features"),
        (PolynomialRegressor(10**9), 1, "limit of 200"),
        (PolynomialRegressor(-1), 1, "non-negative integer"),
        (PolynomialClassifier(2.5), 1, "non-negative integer"),
        (PolynomialRegressor(loss="huber"), 1, "'huber'"),
        (PolynomialRegressor(quantile=90), 1, "quantile must lie"),
        (PolynomialRegressor(loss="l2", quantile=0.9), 1, 'needs loss="l1"'),
    ],
)
def test_bad_parameters_are_refused_at_once(model, variables, message):
    X = np.random.default_rng(0).random((400, variables))
    with pytest.raises(ValueError, match=message):
        model.fit(X, X[:, 0] > 0.5)


@pytest.mark.parametrize(
    ("y", "message"), [("aaa", "one class"), ("abc", "3 classes"), (["a", None, "b"], "missing")]
)
def test_bad_labels_are_named(y, message):
    with pytest.raises(ValueError, match=message):
        PolynomialClassifier().fit([[1], [2], [3]], list(y))


@pytest.mark.parametrize(
    "model", [PolynomialClassifier(), PolynomialRegressor(), PolynomialRegressor(loss="l2")]
)
def test_masked_entries_are_never_taken_for_values(model):
    X, y = disc(50)
    given = {"X": X, "y": 1.0 * y, "sample_weight": np.ones(50)}
    model.fit(**{name: np.ma.array(values, mask=False) for name, values in given.items()})
    for name, values in given.items():
        masked = np.ma.array(values)
        masked[3] = np.ma.masked
        for method in (model.fit, model.score):
            with pytest.raises(ValueError, match=f"{name} has masked"):
                method(**{**given, name: masked})
    with pytest.raises(ValueError, match="X has masked"):
        model.predict(np.ma.masked_less(X, 0))


@pytest.mark.parametrize("quantile", [0.1, 0.75])
def test_a_quantile_has_its_share_of_the_labels_below_it(quantile):
    X, y = surface(2000)
    model = PolynomialRegressor(3, quantile=quantile).fit(X, y)
    assert np.mean(y < model.predict(X)) == pytest.approx(quantile, abs=10 / 2000)
    pinball = mean_pinball_loss(y, model.predict(X), alpha=quantile)
    assert model.loss_ == pytest.approx(2 * pinball) and model.gap_ <= 1e-7


def test_sparse_points_give_the_same_fit():
    X, y = surface()
    expected = PolynomialRegressor().fit(X, y).predict(X)
    points = sparse.csc_matrix(X)
    assert PolynomialRegressor().fit(points, y).predict(points) == pytest.approx(expected)


def test_overflow_is_an_error_and_not_a_prediction():
    model = PolynomialClassifier(4).fit(*disc())
    with pytest.raises(ValueError, match="overflow"):
        model.predict([[1e200, 0]])


def test_the_threshold_follows_the_weights():
    """Two light points of the second class lose to one heavy point of the first."""
    X, labels = np.array([[0.0], [0], [0], [1]]), np.array([1, 1, 0, 1])
    model = PolynomialClassifier(1).fit(X, labels, sample_weight=[1, 1, 5, 1])
    assert list(model.predict([[0], [1]])) == [0, 1]


def test_weighted_least_squares_with_dependent_features_gives_the_weighted_mean():
    X, y = np.array([[0.0], [0], [1], [1]]), np.array([0.0, 4, 1, 1])
    model = PolynomialRegressor(3, "l2").fit(X, y, sample_weight=[3, 1, 1, 1])
    assert model.predict([[0], [1]]) == pytest.approx([1, 1])
