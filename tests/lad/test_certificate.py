import numpy as np
import pytest

from harness.lad import CertificationError
from harness.lad.certificate import certify
from harness.lad.problem import Solution

# The median of 0, 1, 5 is 1, with loss 5 and dual vector (−1, 0, 1).
A, Y, WEIGHT = np.ones((3, 1)), np.array([0.0, 1, 5]), np.ones(3)


def judged(coef, dual, tolerance=1e-7):
    solution = Solution(np.array([coef], dtype=float), np.array(dual, dtype=float), 0)
    return certify(A, Y, WEIGHT, WEIGHT @ A, solution, rank=1, tolerance=tolerance)


def test_the_optimum_has_no_gap():
    fit = judged(1, [-1, 0, 1])
    assert (fit.loss, fit.gap, fit.rounding) == (5, 0, 0)


def test_the_gap_is_relative_to_the_loss():
    assert judged(2, [-1, 0, 1], tolerance=0.5).gap == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("coef", "dual", "reason"),
    [
        (1 + 1e-6, [-1, 0, 1], "gap"),
        (1, [-0.999999, 0, 0.999999], "gap"),
        (2, [-1.2, 0, 1.2], "gap"),  # would close the gap, were it within its bounds
        (2, [-1, -1, 1], "orthogonal"),  # likewise, were it orthogonal
        (1, [-1, 1e-9, 1], "orthogonal"),
        (np.nan, [-1, 0, 1], "gap"),
        (1, [-1, np.nan, 1], "orthogonal"),
    ],
)
def test_a_false_certificate_is_refused(coef, dual, reason):
    with pytest.raises(CertificationError, match=reason):
        judged(coef, dual)


def test_rounding_excuses_no_more_than_a_few_units_in_the_last_place():
    with pytest.raises(CertificationError, match="gap"):
        judged(1 + 1e-10, [-1, 0, 1], tolerance=1e-12)
