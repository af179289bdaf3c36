import numpy as np
import pytest

from harness.gaussian.laws.comb import Comb


@pytest.mark.parametrize(
    ("degree", "k", "expected"),
    [(4, 2, 0.0512535555906), (4, 8, 0.1956028429576), (10, 16, 0.2550132330174)],
)
def test_hard_function_has_its_reference_mass(degree, k, expected):
    comb = Comb(degree)
    assert 2 * float(comb.hard_mass(k)) == pytest.approx(expected, rel=1e-11)
    assert 1 + comb.hard_function(k).hermite_coefficients(0)[0] == pytest.approx(expected)


@pytest.mark.parametrize("degree", [0, 1, 4, 10, 40])
def test_density_has_mass_one_and_the_exact_mass_on_second_halves(degree):
    comb = Comb(degree)
    points, weights = comb.quadrature()
    mass = weights * comb.density(points)
    assert mass.sum() == pytest.approx(1, rel=1e-13)
    missed = mass[points / comb.period % 1 > 0.5].sum()
    assert missed == pytest.approx(float(comb.miss_probability()), rel=1e-10, abs=1e-17)


def test_samples_follow_the_density():
    comb = Comb(0)
    samples = comb.sample(np.random.default_rng(0), 200_000)
    points, weights = comb.quadrature()
    mass = weights * comb.density(points)
    assert samples.shape == (200_000,)
    for edge in comb.period * np.arange(-8, 9) / 2:
        assert np.mean(samples < edge) == pytest.approx(mass[points < edge].sum(), abs=0.005)


def test_no_samples_and_far_points():
    assert Comb(1).sample(np.random.default_rng(0), 0).shape == (0,)
    assert np.all(Comb(1).density([-24.1, -24.0, 24.0, 24.1]) < 1e-100)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="degree"):
        Comb(-1)
    with pytest.raises(ValueError, match="degree ≤ 200"):
        Comb(201).density(0.0)
    with pytest.raises(ValueError, match="even"):
        Comb(1).hard_function(3)
