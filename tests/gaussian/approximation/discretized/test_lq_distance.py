import numpy as np
import pytest

from harness.gaussian.approximation.discretized.lq_distance import lq_distance
from harness.gaussian.expansion.activations import relu_l2_error


def relu(x):
    return np.maximum(x, 0)


@pytest.mark.parametrize("degree", [0, 1, 4, 31, 200])
def test_q_two_gives_the_hermite_tail(degree):
    expected = float(relu_l2_error(degree))
    assert lq_distance(relu, degree, 2) == pytest.approx((expected, expected), rel=0.01)


@pytest.mark.parametrize(("degree", "expected"), [(2, 0.0782940114749), (100, 0.0024276391150)])
def test_q_near_one_gives_the_l1_error(degree, expected):
    assert lq_distance(relu, degree, 1.001) == pytest.approx((expected, expected), rel=0.02)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_bounds_are_close_and_follow_the_scale(scale):
    lower, upper = lq_distance(lambda x: scale * relu(x), 10, 1.3)
    assert lower <= upper <= 1.002 * lower
    assert upper == pytest.approx(scale * lq_distance(relu, 10, 1.3)[1], rel=1e-6, abs=0)


@pytest.mark.parametrize("f", [np.zeros_like, np.square])
def test_a_polynomial_is_at_distance_zero(f):
    assert lq_distance(f, 3, 1.5) == pytest.approx((0, 0), abs=1e-12)


@pytest.mark.parametrize(("degree", "q"), [(3, 1), (3, 2.5), (3, np.nan), (201, 1.5)])
def test_bad_input_is_refused(degree, q):
    with pytest.raises(ValueError, match="need 1 < q"):
        lq_distance(relu, degree, q)
