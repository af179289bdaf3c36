import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.regression import best_threshold

ROWS = st.tuples(st.integers(-8, 8), st.sampled_from([-1, 1]), st.integers(1, 5))


@settings(max_examples=100)
@given(st.lists(ROWS, min_size=1, max_size=12))
def test_no_threshold_does_better(rows):
    quarters, signs, weight = np.array(rows).T

    def error(t):
        return weight @ (np.where(quarters / 4 > t, 1, -1) != signs)

    found = best_threshold(quarters / 4, signs, weight)
    assert error(found) == min(map(error, np.arange(-20, 20) / 8))


def test_of_equally_good_thresholds_the_nearest_to_zero_wins():
    assert best_threshold([-3, -2, 0, 0.5], [-1, 1, -1, 1]) == 0.25


def test_solver_noise_around_a_label_is_not_split():
    assert best_threshold(-1 + 1e-8 * np.arange(4), [-1, -1, -1, 1]) == 0


@pytest.mark.parametrize("unit", [1e-20, 1e-12, 1e20])
def test_scores_in_any_unit(unit):
    scores = unit * np.array([1.0, 2, 3])
    assert list(scores > best_threshold(scores, [-1, 1, 1])) == [False, True, True]
    assert (scores > best_threshold(scores, [1, 1, 1])).all()


@pytest.mark.parametrize(
    ("scores", "signs", "message"),
    [
        ([1, 2], [0, 1], "−1 or"),
        ([1, np.nan], [1, -1], "NaN"),
        ([1, 2], [1], "shape"),
        ([], [], "no"),
    ],
)
def test_bad_input_is_named(scores, signs, message):
    with pytest.raises(ValueError, match=message):
        best_threshold(scores, signs)
