import numpy as np
import pytest
from scipy import sparse

from harness.lad import least_absolute_deviations

A, Y = np.array([[1.0, 0], [1, 1], [1, 3]]), np.array([1.0, 2, 0])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": np.where(A == 3, np.nan, A)}, r"1 of its 6 entries: A\[2, 1\] is nan"),
        ({"y": [1, np.inf, 0]}, r"y\[1\] is inf"),
        ({"y": [1, None, 0]}, r"y\[1\] is nan"),
        ({"y": Y[:2]}, r"y has shape \(2,\), but data of shape \(3, 2\)"),
        ({"y": A}, r"y has shape \(3, 2\)"),
        ({"y": ["a", "b", "c"]}, "y must be an array of real numbers"),
        ({"y": np.ma.masked_equal(Y, 0)}, "masked"),
        ({"A": Y}, r"not of shape \(3,\)"),
        ({"A": A[:0], "y": []}, r"not of shape \(0, 2\)"),
        ({"A": A * 1j}, "complex"),
        ({"A": [[1], [1, 2], [3]]}, "A must be an array of real numbers"),
        ({"A": A * 1e-200, "y": Y * 1e200}, "too large for a float"),
        ({"sample_weight": [1, -1, 1]}, r"sample_weight\[1\] is negative"),
        ({"sample_weight": [0, 0, 0]}, "every sample_weight is zero"),
        ({"sample_weight": [1, 1]}, r"sample_weight has shape \(2,\)"),
        ({"A": np.ma.masked_equal(A, 3)}, "A has masked"),
        ({"A": list(np.ma.masked_equal(A, 3))}, "A has masked"),
        ({"y": [1, np.ma.masked, 0]}, "y has masked"),
        ({"A": sparse.csr_array(A * 1j)}, "complex"),
        ({"A": sparse.coo_array(Y)}, r"not of shape \(3,\)"),
        *(({"quantile": q}, "quantile must lie") for q in (0, 1, 50, np.nan, "0.5", [0.1, 0.9])),
        ({"tolerance": 0}, "tolerance must lie in"),
        ({"tolerance": np.nan}, "tolerance must lie in"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        least_absolute_deviations(**{"A": A, "y": Y, **changes})


def test_nan_in_a_matrix_that_is_solved_as_sparse_is_found():
    wide = np.eye(200).repeat(3, axis=0)
    wide[7, 150] = np.nan
    for matrix in (wide, sparse.coo_array(wide)):
        with pytest.raises(ValueError, match=r"1 of its 120,000 entries: A\[7, 150\] is nan"):
            least_absolute_deviations(matrix, np.ones(600))
