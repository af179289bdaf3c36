import numpy as np
import pytest

from harness import sq
from harness.gaussian.expansion.coefficients import hermite_expansion

U = np.array([0.6, -0.8])


def test_hermite_means_match_quadrature_in_the_plane():
    means = sq.NoiselessLaw(np.tanh, U).mean(sq.LabelTimes(sq.HermiteBasis(2, 7)))
    expansion = hermite_expansion(lambda x: np.tanh(x @ U), 7, variables=2)
    np.testing.assert_allclose(means, expansion.coefficients, atol=1e-10)
    law = sq.NoiselessLaw(np.tanh, U)
    assert law.mean(sq.LabelTimes(expansion)) == pytest.approx(law.squared_norm(expansion))


@pytest.mark.parametrize("kind", [sq.PlantedLaw, sq.NoiselessLaw])
def test_samples_match_exact_means(kind):
    query = sq.LabelTimes(sq.Ridge(lambda z: np.sign(z - 0.3), [U, -U, [1, 0]]))
    for law in (kind(np.tanh, U), kind(np.tanh, U).null()):
        sampled = query(*law.sample(100_000, rng=0)).mean(axis=0)
        np.testing.assert_allclose(sampled, law.mean(query), atol=0.015)


def test_null_labels():
    assert set(sq.PlantedLaw(np.sign, U).null().sample(100, rng=0)[1]) == {-1, 1}
    assert not sq.NoiselessLaw(np.sign, U).null().sample(100, rng=0)[1].any()


def test_hiding_keeps_the_points_and_a_gaussian_complement():
    points = np.random.default_rng(0).choice([-1, 1], 50_000)
    x = sq.hide_in_subspace(points, U, rng=1)
    np.testing.assert_allclose(x @ U, points)
    np.testing.assert_allclose(x.T @ x / len(x), np.eye(2), atol=0.03)


def test_gram_of_ridges():
    gram = sq.Ridge(np.sign, [[1, 0], [0.5, 0.75**0.5], [-1, 0]]).gram()
    np.testing.assert_allclose(3 * gram, [[3, 1, -3], [1, 3, -1], [-3, -1, 3]])


def test_single_precision_directions_are_accepted():
    ridge = sq.Ridge(np.sign, U.astype(np.float32))
    assert ridge.inner(ridge) == pytest.approx(1, abs=1e-10)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sq.PlantedLaw(np.sign, [1, 1]), "unit length, not 1.414"),
        (lambda: sq.PlantedLaw(np.sign, [U, [1, 0]]), "orthogonal"),
        (lambda: sq.PlantedLaw(np.abs, U), "reaches ±inf"),
        (lambda: sq.PlantedLaw(lambda z: z[:, 0], np.eye(2)).sample(99, 0), "reaches ±"),
        (lambda: sq.PlantedLaw(np.sign, U).sample(10**12), "the limit is"),
        (lambda: sq.PlantedLaw(np.sign, U).mean(lambda x, y: y), "LabelTimes"),
        (lambda: sq.PlantedLaw(np.sign, U).mean(sq.LabelTimes(np.sum)), "SamplingOracle"),
        (
            lambda: sq.PlantedLaw(np.sign, np.eye(2)).mean(sq.LabelTimes(sq.HermiteBasis(2, 1))),
            "one hidden direction",
        ),
        (lambda: sq.Ridge(np.sign, U).inner(sq.HermiteBasis(3, 1)), "3 variables"),
        (lambda: sq.HermiteBasis(100, 10), "the limit is"),
        (lambda: sq.HermiteBasis(1, 171), "limit of 170"),
        (lambda: sq.HermiteBasis(2, 1)(np.ones((4, 3))), "rows of 2 numbers"),
        (lambda: sq.hide_in_subspace(np.ones((5, 2)), U), "frame has 1 rows"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()
