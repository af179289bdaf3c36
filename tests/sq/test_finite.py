from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.sq import FiniteLaw, LabelTimes, pairwise_correlations


def test_planted_means_are_exact():
    law = FiniteLaw.planted([1, F(-1, 3)], [F(1, 4), F(3, 4)])
    assert law.mean(lambda x, y: (y == 1) & (x == 1)) == F(1, 4)
    assert law.mean(LabelTimes(lambda x: np.eye(2, dtype=int)[x])).tolist() == [F(1, 4), F(-1, 4)]
    assert law.mean(lambda x, y: F(1, 3)) == F(1, 3)
    assert law.squared_norm(lambda x: 2 * x) == 3


def test_a_data_set_is_a_law():
    x = np.random.default_rng(0).standard_normal((50, 3))
    law = FiniteLaw(x, x[:, 0])
    assert law.dimension == 3
    np.testing.assert_allclose(law.mean(LabelTimes(lambda x: x)), x[:, 0] @ x / 50)


def test_narrow_integers_do_not_overflow():
    law = FiniteLaw(np.array([100], dtype=np.int8), np.array([100], dtype=np.int8))
    assert law.squared_norm(lambda x: x) == law.mean(LabelTimes(lambda x: x)) == 10_000
    assert law.mean(lambda x, y: x * y) == 10_000
    assert FiniteLaw([2**40], [1]).squared_norm(lambda x: x) == 2**80


def test_samples_follow_the_probabilities():
    x, y = FiniteLaw([7, 8, 9], [1, 2, 3], [0.2, 0, 0.8]).sample(20_000, rng=0)
    assert set(zip(x, y, strict=True)) == {(7, 1), (9, 3)}
    assert np.mean(x == 7) == pytest.approx(0.2, abs=0.015)


def test_correlations_ignore_order_and_repeats():
    reference = FiniteLaw([0, 1], [1, 1], [F(1, 3), F(2, 3)])
    shuffled = FiniteLaw([1, 0, 1, 5], [1, 1, 1, 1], [F(1, 4), F(1, 2), F(1, 4), 0])
    gram = pairwise_correlations([shuffled, FiniteLaw([1], [1]), reference], reference)
    assert gram.tolist() == [[F(1, 8), F(-1, 4), 0], [F(-1, 4), F(1, 2), 0], [0, 0, 0]]


def test_tiny_float_correlations_keep_their_digits():
    null, law = FiniteLaw.planted([0.0]), FiniteLaw.planted([2.0**-30])
    assert pairwise_correlations([law], null)[0, 0] == pytest.approx(2.0**-60, abs=0)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: FiniteLaw([0, 1], [1]), "as many points"),
        (lambda: FiniteLaw([0], [np.nan]), "finite"),
        (lambda: FiniteLaw([0, 1], [1, 1], [2, -1]), "non-negative"),
        (lambda: FiniteLaw([0], [1], [1 - F(1, 10**20)]), "sum to 1"),
        (lambda: FiniteLaw.planted([1.5]), "must lie in"),
        (lambda: FiniteLaw.planted([1, 0], [1]), "as many weights"),
        (lambda: FiniteLaw([0], [1]).mean(lambda x, y: [1, 2]), "for each of the 1 points"),
        (lambda: FiniteLaw([0], [1]).mean(lambda x, y: np.nan), "NaN"),
        (lambda: pairwise_correlations([FiniteLaw([0], [1])], FiniteLaw([1], [1])), "has none"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@given(st.lists(st.tuples(st.fractions(), st.integers(1, 10**25)), min_size=1, max_size=4))
def test_means_are_exact_for_fractions_of_any_size(rows):
    values, counts = (np.array(column, dtype=object) for column in zip(*rows, strict=True))
    probabilities = counts * F(1, sum(counts))
    law = FiniteLaw(range(len(rows)), [1] * len(rows), probabilities)
    assert law.mean(LabelTimes(values.take)) == sum(probabilities * values)
    assert law.squared_norm(values.take) == sum(probabilities * values**2)


def test_sums_of_machine_integers_do_not_overflow():
    assert FiniteLaw([2**62] * 4, [1] * 4).mean(lambda x, y: x) == 2**62
