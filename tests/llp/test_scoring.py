"""The scores, and scikit-learn's tools for choosing a model, in combination."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, PolynomialFeatures

from harness.llp import LabelProportionClassifier, proportion_log_loss, proportion_scorer

pytestmark = pytest.mark.filterwarnings("error")

rng = np.random.default_rng(0)
X = rng.standard_normal((900, 3))
LABELS = rng.random(900) < expit(3 * X[:, 0] + 2 * X[:, 1] ** 2 - 2)
IDS = rng.permutation(900) // 3
Y = (np.bincount(IDS, LABELS) / 3)[IDS]
ROUTED = {"bags": IDS, "groups": IDS}


@pytest.fixture(autouse=True)
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


@pytest.fixture(params=["alone", "in a pipeline", "on estimates"])
def model(request):
    classifier = LabelProportionClassifier(estimated=request.param == "on estimates")
    return classifier if request.param == "alone" else make_pipeline(MaxAbsScaler(), classifier)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("scoring", [None, proportion_scorer])
def test_cross_validation(model, container, scoring):
    scores = cross_val_score(
        model, container(X), Y, cv=GroupKFold(3), scoring=scoring, params=ROUTED
    )
    assert all(-0.68 < score < -0.5 if scoring else 0.35 < score < 0.8 for score in scores)


@pytest.mark.parametrize("method", ["predict", "decision_function", "predict_proba"])
def test_predictions_out_of_fold(model, method):
    params = {**ROUTED, "proportions": Y}
    found = cross_val_predict(model, X, cv=GroupKFold(3), params=params, method=method)
    assert roc_auc_score(LABELS, found.reshape(900, -1)[:, -1]) > 0.72


def test_proportions_that_became_ranks_are_recognized(model):
    with pytest.raises(ValueError, match=r"cross_val_predict.*leave y out"):
        cross_val_predict(model, X, Y, cv=GroupKFold(3), params=ROUTED, method="decision_function")


@pytest.mark.parametrize("method", ["decision_function", "predict_proba"])
@pytest.mark.parametrize("counts", [(1, 2), (0, 1), (1,)])
def test_proportions_that_rank_as_0_and_1_are_not_read_as_labels(model, method, counts):
    rows = np.isin(np.rint(3 * Y), counts)
    ids = {"bags": IDS[rows], "groups": IDS[rows]}
    with pytest.raises(ValueError, match=r"cross_val_predict.*leave y out"):
        cross_val_predict(model, X[rows], Y[rows], cv=GroupKFold(3), params=ids, method=method)


def test_bags_of_one_label_can_still_be_stated():
    rows, ids, whole = [[-2], [-1], [1], [2]], [0, 0, 1, 1], np.array([0, 0, 1, 1])
    model = LabelProportionClassifier()
    for y in whole, whole.astype(float), whole.astype(bool), whole.tolist(), pd.Series(whole):
        assert model.fit(rows, y, ids).score(rows, whole, ids) == 1
    assert model.fit(rows, bags=ids, proportions=whole).satisfied_ == 2


def test_labels_of_single_rows_are_predicted_out_of_fold():
    found = cross_val_predict(LabelProportionClassifier(), X, LABELS, method="predict_proba")
    assert roc_auc_score(LABELS, found[:, 1]) > 0.72


def test_the_smooth_score_finds_the_right_features():
    pipeline = make_pipeline(PolynomialFeatures(), LabelProportionClassifier())
    grid = {"polynomialfeatures__degree": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=GroupKFold(3), scoring=proportion_scorer)
    assert search.fit(X, Y, **ROUTED).best_params_ == {"polynomialfeatures__degree": 2}


def test_a_bag_has_the_mean_weight_of_its_rows():
    model = LabelProportionClassifier().fit([[-1], [1]], [0, 1])
    rows, y, ids = [[-1], [1], [1]], [0.5, 0.5, 0], ["right", "right", "wrong"]
    assert model.score(rows, y, ids) == 1 / 2
    assert model.score(rows, y, ids, sample_weight=[1, 5, 1]) == 3 / 4
    for weights in [1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1]:
        with pytest.raises(ValueError, match="sample_weight"):
            model.score(rows, y, ids, sample_weight=weights)


def test_the_loss_of_single_rows_is_the_log_loss():
    chances, weights = expit(X[:, 0]), X[:, 1] ** 2
    expected = log_loss(LABELS, chances, sample_weight=weights)
    assert proportion_log_loss(LABELS, chances, sample_weight=weights) == pytest.approx(expected)


def test_the_loss_of_a_bag_sees_only_its_mean():
    loss = proportion_log_loss([0.3, 0.3], [[0.9, 0.1], [0.6, 0.4]], bags=[7, 7])
    assert loss == pytest.approx(-0.3 * np.log(0.25) - 0.7 * np.log(0.75))
    with pytest.raises(ValueError, match="pass bags="):
        proportion_log_loss([0.5, 0.5], [0.1, 0.4])
    with pytest.raises(ValueError, match=r"in \[0, 1\] for each row"):
        proportion_log_loss([0, 1], [-2.0, 3.0])
