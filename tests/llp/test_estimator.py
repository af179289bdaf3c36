import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness.llp import (
    Bags,
    Guarantee,
    Halfspace,
    LabelProportionClassifier,
    UnidentifiedSignWarning,
    planted_bags,
)
from harness.llp.fitting import search
from harness.llp.instances import FAMILIES

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore::harness.llp.errors.UnidentifiedSignWarning"
)


def planted(m, d, **options):
    return planted_bags(m, d, np.random.default_rng(0), **options)


def table(bags):
    return bags.points, bags.proportions[bags.owner], bags.owner


def fit(bags, **parameters):
    return LabelProportionClassifier(random_state=0, **parameters).fit(*table(bags))


def noisy(m, d, size=2, flipped=0.1, **options):
    bags, truth = planted(m, d, size=size, **options)
    flips = np.random.default_rng(1).random(m * size) < flipped
    return Bags.labelled(bags.points, truth.labels(bags.points) ^ flips, bags.sizes), truth


def agreement(model, truth, points):
    return np.mean(model.predict(points) == truth.labels(points))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("n_split", [None, 500])
def test_planted_pairs_are_all_satisfied(family, n_split):
    model = fit(planted(500, 12, family=family, n_split=n_split)[0])
    assert (model.satisfied_, model.n_bags_) == (500, 500)
    assert model.guarantee_ == Guarantee(applies=True, required=250 if n_split else 200, met=True)


@pytest.mark.parametrize("margin", [1e-4, 1e-6])
@pytest.mark.parametrize(("m", "d"), [(300, 5), (1000, 10), (4000, 10)])
@pytest.mark.parametrize("all_split", [False, True])
def test_small_margins_are_all_satisfied(margin, m, d, all_split):
    assert fit(planted(m, d, margin=margin, n_split=m if all_split else None)[0]).satisfied_ == m


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.tuples(*[st.integers(-2, 2)] * 2), min_size=1, max_size=2), min_size=1),
    st.tuples(*[st.integers(-2, 2)] * 3),
    st.sampled_from([1.0, 2.0**-300, 2.0**300]),
    st.sampled_from(["auto", True, False]),
)
def test_the_guarantee_holds_on_degenerate_bags(members, normal, unit, maximize_count):
    points = np.array([point for bag in members for point in bag], dtype=float)
    labels = Halfspace.from_lifted(np.array(normal)).labels(points)
    bags = Bags.labelled(points * unit, labels, [len(bag) for bag in members])
    model = fit(bags, maximize_count=maximize_count)
    assert model.guarantee_.met
    assert model.satisfied_ == bags.matches(model.predict(bags.points)).sum()
    assert 5 * model.satisfied_ >= 2 * len(bags)


@pytest.mark.parametrize("n_split", [0, 30, 45, 50])
def test_the_guarantee_does_not_rest_on_the_heuristics(monkeypatch, n_split):
    monkeypatch.setattr(search.Search, "maximize_count", lambda *_: Halfspace(np.zeros(4), 0.0))
    monkeypatch.setattr(search, "polish", lambda bags, rows, normal, prior: normal)
    bags, _ = planted(50, 4, n_split=n_split)
    assert fit(bags, maximize_count=True).satisfied_ >= (25 if n_split == 50 else 20)


@pytest.mark.parametrize("maximize_count", [True, False])
@pytest.mark.parametrize("low", [1.0, 1 + 2**-52, 1.7e18, -0.1])
def test_neighbouring_floats_are_told_apart(low, maximize_count):
    bags = Bags.of(([low, np.nextafter(low, np.inf)], 1))
    assert fit(bags, maximize_count=maximize_count).satisfied_ == 1


def test_noisy_pairs_are_chased_only_on_request():
    bags, truth = noisy(500, 5)
    model = fit(bags)
    assert np.array_equal(model.coef_, fit(bags, maximize_count=False).coef_)
    assert agreement(model, truth, bags.points) > 0.96
    assert model.guarantee_ == Guarantee(applies=None, required=200, met=True)
    assert fit(bags, maximize_count=True).satisfied_ >= bags.satisfied(truth) > model.satisfied_


@pytest.mark.parametrize("size", [2, 32, 256])
def test_rare_noisy_labels_keep_up_with_the_majority_rule(size):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((14_096, 30))
    labels = rng.random(len(X)) < expit(0.5 * X[:, 0] - 1.6)
    model = fit(Bags.labelled(X[:4096], labels[:4096], [size] * (4096 // size)))
    assert model.score(X[4096:], labels[4096:]) > 1 - labels[4096:].mean() - 0.005
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(labels.mean(), abs=0.015)


@pytest.mark.parametrize("maximize_count", ["auto", False])
def test_counts_that_a_doubtful_model_fits_by_luck_do_not_start_a_search(maximize_count):
    rng = np.random.default_rng(0)
    for _ in range(100):  # the luck comes in a few draws
        X = rng.standard_normal((2800, 20))
        labels = rng.random(len(X)) < expit(X[:, 0] - 2)
        bags = Bags.labelled(X[:800], labels[:800], [10] * 80)
        model = fit(bags, maximize_count=maximize_count)
        assert model.score(X[800:], labels[800:]) > 1 - labels[800:].mean() - 0.03


@pytest.mark.parametrize("maximize_count", ["auto", True, False])
@pytest.mark.parametrize("flipped", [0, 0.1])
def test_probabilities_expect_about_the_errors_that_new_rows_bring(flipped, maximize_count):
    bags, truth = noisy(500, 10, flipped=flipped)
    model, rng = fit(bags, maximize_count=maximize_count), np.random.default_rng(3)
    X = rng.standard_normal((20_000, 10))
    chances, labels = model.predict_proba(X), truth.labels(X) ^ (rng.random(len(X)) < flipped)
    assert np.array_equal(chances.argmax(axis=1), model.predict(X))
    assert chances.sum(axis=1) == pytest.approx(1)
    assert 1 / 4 < chances.min(axis=1).mean() / (1 - model.score(X, labels)) < 4


@pytest.mark.parametrize("maximize_count", ["auto", False])
@pytest.mark.parametrize("size", [2, 10])
def test_noisy_bags_of_one_proportion_still_give_the_direction(size, maximize_count):
    bags, truth = planted(600, 4, size=size, n_split=600)
    blurred = bags.points + 0.2 * np.random.default_rng(1).standard_normal(bags.points.shape)
    model = fit(replace(bags, points=blurred), maximize_count=maximize_count)
    assert abs(agreement(model, truth, bags.points) - 0.5) > 0.45


@pytest.mark.parametrize("container", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize(("size", "flipped"), [(2, 0), (2, 0.1), (8, 0.1)])
def test_sparse_rows_give_the_fit_of_dense_ones(container, size, flipped):
    bags, _ = noisy(200, 12, size, flipped, family="monotone-or")
    X, y, ids = table(bags)
    X = np.column_stack([X, 1e9 + np.random.default_rng(2).random(len(X))])
    model = LabelProportionClassifier(random_state=0)
    expected = clone(model).fit(X, y, ids)
    model.fit(container(X), y, ids)
    assert model.predict_proba(container(X)) == pytest.approx(expected.predict_proba(X), abs=1e-3)
    assert model.score(container(X), y, ids) == model.satisfied_ / 200


def test_sparse_rows_too_large_to_make_dense():
    rng = np.random.default_rng(0)
    words = (rng.zipf(1.3, (24_000, 10)) - 1) % 20_000
    X = sparse.csr_array((np.ones(words.size), words.ravel(), np.arange(0, words.size + 1, 10)))
    labels = X @ rng.standard_normal(X.shape[1]) + rng.logistic(size=24_000) > 0
    bags = replace(Bags.labelled(words[:20_000], labels[:20_000], [4] * 5000), points=X[:20_000])
    majority = max(labels.mean(), 1 - labels.mean())
    assert fit(bags).score(X[20_000:], labels[20_000:]) > majority + 0.05
    with pytest.raises(ValueError, match="too large to search"):
        fit(bags, maximize_count=True)


def test_proportions_that_are_estimates():
    bags, truth = planted(200, 4, size=20)
    X, y, ids = table(bags)
    polled = (y + 0.05 * np.random.default_rng(1).standard_normal(200)[ids]).clip(0, 1)
    with pytest.raises(ValueError, match="set estimated=True"):
        LabelProportionClassifier().fit(X, polled, ids)
    model = LabelProportionClassifier(estimated=True).fit(X, polled, ids)
    assert agreement(model, truth, X) > 0.96
    assert model.guarantee_ == Guarantee(applies=False, required=None, met=False)
    assert model.score(X, polled, ids) == model.satisfied_ / 200
    with pytest.raises(ValueError, match="needs exact counts"):
        model.set_params(maximize_count=True).fit(X, polled, ids)


def test_contradictory_pairs_report_a_missed_guarantee():
    model = fit(Bags.of(([1, 1], 1), ([2, 2], 1), ([1, 2], 1)))
    assert (model.satisfied_, model.guarantee_) == (1, Guarantee(None, required=2, met=False))


@pytest.mark.parametrize(("size", "n_split"), [(3, None), (5, 300), (20, None)])
def test_larger_bags_recover_the_halfspace(size, n_split):
    bags, truth = planted(300, 6, size=size, n_split=n_split)
    model = fit(bags)
    assert model.satisfied_ == 300
    assert agreement(model, truth, bags.points) > 0.99
    assert model.guarantee_ == Guarantee(applies=False, required=None, met=False)


def test_bags_of_mixed_sizes():
    sizes = np.random.default_rng(0).integers(1, 12, 150)
    rows, _ = planted(sizes.sum(), 4, size=1)
    assert fit(Bags.labelled(rows.points, rows.positives, sizes)).satisfied_ == 150


@pytest.mark.parametrize("size", [2, 10])
def test_evenly_split_bags_leave_the_sign_open(size):
    bags, truth = planted(500, 5, size=size, n_split=500)
    with pytest.warns(UnidentifiedSignWarning, match="sign cannot be identified"):
        model = fit(bags)
    assert not model.sign_identified_
    assert abs(agreement(model, truth, bags.points) - 0.5) > 0.49


@pytest.mark.parametrize("size", [2, 10])
@pytest.mark.parametrize("flip", [False, True])
def test_one_uneven_bag_settles_the_sign(size, flip):
    bags, truth = planted(500, 5, size=size, n_split=499)
    truth = -truth if flip else truth
    model = fit(Bags.labelled(bags.points, truth.labels(bags.points), bags.sizes))
    assert model.sign_identified_
    assert agreement(model, truth, bags.points) > 0.99


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("label", [0, 1])
def test_one_class_gives_that_class(label, size):
    points = planted(20, 3, size=size)[0].points
    model = fit(Bags.labelled(points, np.full(len(points), label), [size] * 20))
    assert (model.predict(points) == label).all()


@pytest.mark.parametrize("size", [2, 6])
def test_row_order_ids_and_units_do_not_matter(size):
    bags, _ = noisy(200, 4, size)
    X, y, ids = table(bags)
    model, order = fit(bags), np.random.default_rng(2).permutation(len(X))
    shuffled = clone(model).fit(X[order], y[order], [f"bag {-i}" for i in ids[order]])
    assert np.array_equal(shuffled.coef_, model.coef_)
    rescaled = (X + 7) * [1e-6, 1, 30, 1e9]
    assert np.array_equal(clone(model).fit(rescaled, y, ids).predict(rescaled), model.predict(X))


def test_constant_repeated_and_wild_columns():
    bags, truth = planted(200, 3)
    points = np.column_stack([bags.points, bags.points[:, 0], np.full(400, 0.1)])
    points[0, :4] *= 1e38
    bags = Bags.labelled(points, truth.labels(points[:, :3]), bags.sizes)
    model = fit(bags)
    assert model.satisfied_ == 200
    assert model.coef_[0, 4] == 0
    points[0, 0] = 1e300
    with pytest.raises(ValueError, match="placeholder"):
        fit(bags)


@pytest.mark.parametrize("maximize_count", [True, False])
def test_a_column_that_has_underflowed_counts_as_constant(maximize_count):
    bags, _ = planted(100, 3)
    bags = replace(bags, points=np.column_stack([bags.points, 1e-310 * bags.points[:, 0] ** 2]))
    model = fit(bags, maximize_count=maximize_count)
    assert model.coef_[0, 3] == 0 and model.satisfied_ > 90


def test_more_features_than_rows():
    bags, _ = planted(15, 20_000)
    assert fit(bags, maximize_count=True).satisfied_ == 15
    assert fit(bags).guarantee_.met


def test_digits_in_pairs():
    X, digit = load_digits(return_X_y=True)
    rows = np.random.default_rng(1).permutation(len(X))[:-1]
    bags = Bags.labelled(X[rows], digit[rows] % 2, [2] * 898)
    assert fit(bags, maximize_count=True).satisfied_ >= 0.91 * 898


def test_a_dozen_large_bags_predict_new_rows():
    X, y = load_breast_cancer(return_X_y=True)
    train, test = np.split(np.random.default_rng(1).permutation(len(X)), [384])
    assert fit(Bags.labelled(X[train], y[train], [32] * 12)).score(X[test], y[test]) > 0.9


def test_pipelines_dataframes_and_pickles():
    X, y, ids = table(planted(100, 3)[0])
    frame = pd.DataFrame(X, columns=list("abc"), index=np.arange(200)[::-1])
    frame["share"], frame["bag"] = y, ids.astype(str)
    features = frame[list("abc")]
    pipeline = make_pipeline(StandardScaler(), LabelProportionClassifier())
    pipeline.set_output(transform="pandas")
    pipeline.fit(features, frame.share, labelproportionclassifier__bags=frame.bag)
    model = pickle.loads(pickle.dumps(pipeline))[-1]
    assert model.feature_names_in_.tolist() == list("abc")
    assert (model.coef_.shape, model.intercept_.shape) == ((1, 3), (1,))
    scaled = pipeline[0].transform(features)
    assert model.score(scaled, frame.share, bags=frame.bag) == 1
    expected = scaled.to_numpy() @ model.coef_[0] + model.intercept_
    assert model.decision_function(scaled) == pytest.approx(expected)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(scaled[list("cba")])


@pytest.mark.parametrize("seed", [None, 3, np.random.RandomState(3), np.random.default_rng(3)])
def test_every_kind_of_random_state(seed):
    model = LabelProportionClassifier(random_state=seed).fit([[0], [1]], [False, True])
    assert model.predict([[-1], [2]]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[np.nan], [1]], [0, 1], "NaN"),
        ([[0], [1]], [0, 1, 1], "2 rows, 2 bag ids and 3 proportions"),
        ([[0], [1]], [0, 2], r"not in \[0, 1\]"),
        ([[0], [1]], None, "y should be a 1d array"),
        (np.empty((0, 1)), [], "0 sample"),
    ],
)
def test_a_refused_fit_leaves_the_model_as_it_was(X, y, message):
    bags, _ = planted(20, 3)
    model = fit(bags)
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    assert model.score(*table(bags)) == 1


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        LabelProportionClassifier().predict([[0]])
    with pytest.raises(ValueError, match="maximize_count must be"):
        LabelProportionClassifier(maximize_count="yes").fit([[0]], [1])
