"""The fit is the best of all polynomials of its degree, also where float64 cannot see that."""

import itertools
import pickle

import numpy as np
import pytest
from flint import arb, arb_mat, ctx
from scipy.optimize import linprog
from sklearn.preprocessing import StandardScaler

from harness.lad import PrecisionError
from harness.regression import PolynomialClassifier, PolynomialRegressor, fitting, precise
from harness.regression.features import HermiteFeatures
from harness.regression.terms import independent_terms


def orthonormal_monomials(X, degree):
    """Gram-Schmidt in 1,500 bits, which shares no step with the code under test."""
    with ctx.workprec(1500):
        points, found = np.frompyfunc(arb, 1, 1)(X), []
        for powers in itertools.product(range(degree + 1), repeat=X.shape[1]):
            if sum(powers) <= degree:
                v = arb_mat(
                    (points ** np.array(powers, dtype=object)).prod(axis=1)[:, None].tolist()
                )
                before = (v.transpose() * v)[0, 0]
                for q, row in found:
                    v = (v - q * (row * v)).mid()
                if (after := (v.transpose() * v)[0, 0]) > before * arb(2) ** -1500:
                    q = (v / after.sqrt()).mid()
                    found.append((q, q.transpose()))
        return np.array([list(map(float, q.entries())) for q, _ in found]).T


def least_loss(Q, y, quantile=0.5):
    bounds = (2 * quantile - 2, 2 * quantile)
    return -linprog(-y, A_eq=Q.T, b_eq=np.zeros(Q.shape[1]), bounds=bounds).fun / len(y)


def cubic(rows=300):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, 2))
    return X, X[:, 0] ** 3 + X[:, 0] * X[:, 1] ** 2 + 0.1 * rng.standard_normal(rows)


def coded(code, rows=slice(3), columns=slice(None)):
    X, y = cubic()
    X[rows, columns] = code
    return X, y


def skewed():
    X, y = cubic()
    return np.exp(3 * X), y


def clusters():
    X, y = cubic()
    return X + 1e8 * (np.arange(len(X)) % 2)[:, None], y


def with_dummies():
    X, y = coded(99999, columns=0)
    return np.column_stack([X[:, 0], X[:, 1] > 1, X[:, 1] < -1]), y


HARD = {
    "three coded rows": (coded(99999), 4),
    "a smaller code": (coded(999), 4),
    "one coded column": (coded(-9999, columns=1), 5),
    "a fill value": (coded(9.97e36), 3),
    "a fill value in a plane": (coded(9.97e36), 1),
    "mostly coded": (coded(99999999, slice(200)), 3),
    "mostly filled": (coded(1e30, slice(200)), 2),
    "skewed": (skewed(), 7),
    "far clusters": (clusters(), 4),
    "dummies and a code": (with_dummies(), 5),
}


@pytest.mark.parametrize("name", HARD)
def test_fit_and_predict_reach_the_optimum(name):
    (X, y), degree = HARD[name]
    Q = orthonormal_monomials(X, degree)
    for power, best in [(1, least_loss(Q, y)), (2, np.mean((y - Q @ (y @ Q)) ** 2))]:
        model = pickle.loads(pickle.dumps(PolynomialRegressor(degree, f"l{power}").fit(X, y)))
        errors = np.abs(y - model.predict(X)) ** power
        assert [model.loss_, errors.mean()] == pytest.approx([best, best], rel=3e-7)


def test_coded_rows_leave_the_cubic_to_be_found():
    model = PolynomialRegressor(4).fit(*coded(99999))
    assert model.loss_ < 0.08 and model.gap_ <= 1e-7
    assert model.predict([[1, 1], [-1, 0]]) == pytest.approx([2, -1], abs=0.1)
    assert model.features_.matrix(np.ones((1, 2))) @ model.coef_ == pytest.approx(2, abs=0.1)


def test_a_quantile_with_weights_reaches_the_optimum():
    (X, y), counts = coded(99999), 1 + np.arange(300) % 2
    model = PolynomialRegressor(4, quantile=0.8).fit(X, y, counts)
    best = least_loss(
        orthonormal_monomials(X, 4).repeat(counts, axis=0), y.repeat(counts), quantile=0.8
    )
    assert model.loss_ == pytest.approx(best, rel=2e-7)


def test_the_classifier_reaches_the_optimum():
    X, y = coded(99999)
    model = PolynomialClassifier(4).fit(X, y > 0)
    assert model.loss_ == pytest.approx(
        least_loss(orthonormal_monomials(X, 4), np.sign(y)), rel=1e-7
    )
    assert 1 - model.score(X, y > 0) <= model.loss_ / 2


def related(kind, seed):
    rng = np.random.default_rng(seed)
    t, other = rng.uniform(0, 6, (2, 400))
    columns = {
        "circle": [np.sin(t), np.cos(t), other],
        "square": [t, t**2 / 100, other],
        "product": [t, other, t * other],
        "levels": [t < 1, t > 4, other.round() / 10],
    }
    return np.column_stack(columns[kind]), np.sin(t) + other / 6 + 0.1 * rng.standard_normal(400)


@pytest.mark.parametrize("loss", ["l1", "l2"])
@pytest.mark.parametrize("degree", [2, 4])
@pytest.mark.parametrize("kind", ["circle", "square", "product", "levels"])
def test_related_variables_stay_in_floats_and_fit_no_rounding(kind, degree, loss, monkeypatch):
    monkeypatch.delattr(fitting, "precise_basis")
    (X, y), (fresh, _) = related(kind, 0), related(kind, 1)
    scaler = StandardScaler().fit(X)
    model = PolynomialRegressor(degree, loss).fit(scaler.transform(X), y)
    exact = scaler.transform(fresh)
    assert model.predict(exact.astype(np.float32)) == pytest.approx(model.predict(exact), abs=1e-3)


def test_a_rounded_relation_is_not_fitted_beside_a_code():
    (X, y), (fresh, _) = related("circle", 0), related("circle", 1)
    X[:3, 2] = 99999
    model = PolynomialRegressor(5).fit(X, y)
    assert model.loss_ < 0.09
    assert model.predict(fresh.astype(np.float32)) == pytest.approx(model.predict(fresh), abs=1e-3)


def test_one_row_in_thousands_makes_a_term_independent():
    X = np.eye(3)[np.arange(5000) % 3, :2]  # a·b vanishes, until one row has both
    for expected in ([0, 1, 2], [0, 1, 2, 4]):
        features = HermiteFeatures.adapted_to(X, np.ones(len(X)), 2)
        assert list(independent_terms(features, X, features.matrix(X), 0)) == expected
        X[1234] = 1


def test_a_fit_too_large_for_high_precision_names_the_cause(monkeypatch):
    monkeypatch.setattr(precise, "_MOST_WORK", 1000)
    with pytest.raises(PrecisionError, match=r"degree 4 are too nearly dependent.*missing value"):
        PolynomialRegressor(4).fit(*coded(99999))
