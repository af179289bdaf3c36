from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from harness.gaussian.laws.dwise import FiniteModel, miss_probability, propose

MODEL = FiniteModel(2, Fraction(1, 2), {0: Fraction(3, 4), 2: Fraction(1, 4)})


def starting_with_ones(mass, ones):
    return sum(m for row, m in mass.items() if row[:ones] == (1,) * ones) / sum(mass.values())


@pytest.mark.parametrize(
    ("degree", "summands"), [(0, 1), (1, 24), (4, 60), (10, 132), (1000, 4167), (5, 3)]
)
def test_miss_probability_is_half_a_binomial_tail(degree, summands):
    expected = binom.cdf(degree, summands, 0.24) / 2
    assert float(miss_probability(degree, summands)) == pytest.approx(expected, rel=1e-11)


def test_finite_model_matches_a_count_by_hand():
    mass = MODEL.accepted(4, 2)
    assert sum(mass.values()) == Fraction(1, 2)
    assert [starting_with_ones(mass, k) for k in (1, 2, 3)] == [
        Fraction(1, n) for n in (4, 16, 128)
    ]
    assert 2 * sum(m for row, m in mass.items() if sum(row) % 2) == Fraction(5, 16)


def test_without_the_coin_the_output_is_biased():
    mass = MODEL.accepted(4, -1)
    assert sum(mass.values()) == Fraction(17, 32)
    assert starting_with_ones(mass, 1) == Fraction(7, 34)


def test_proposals_are_accepted_half_the_time_and_miss_at_the_exact_rate():
    values, accepted = propose(np.random.default_rng(0), 200_000, 1, 8)
    assert accepted.mean() == pytest.approx(0.5, abs=0.006)
    missed = values[accepted].sum(axis=1) % 1 >= 0.5
    assert missed.mean() == pytest.approx(float(miss_probability(1, 8)), abs=0.006)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="even"):
        FiniteModel(3, Fraction(1, 2), {0: 1})
    with pytest.raises(ValueError, match="degree"):
        miss_probability(-1, 4)
