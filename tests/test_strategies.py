import numpy as np
import pytest
from hypothesis import given
from numpy.polynomial.hermite_e import hermegauss

from harness.mistakes import ClaimError
from harness.strategies import (
    frames,
    polynomials,
    probability_vectors,
    psd_matrices,
    step_functions,
)


@given(polynomials(5))
def test_polynomials_are_drawn_in_the_chebyshev_basis(p):
    assert isinstance(p, np.polynomial.Chebyshev) and p.degree() == 5
    assert abs(p.coef).max() <= 1


def test_the_hermite_basis_is_orthonormal():
    x, weights = hermegauss(8)
    values = np.array([polynomials(4, "hermite").build(unit)(x) for unit in np.eye(5)])
    assert values * weights @ values.T / weights.sum() == pytest.approx(np.eye(5))


@given(frames(2, 4))
def test_frames_have_orthonormal_rows(u):
    assert u.shape == (2, 4) and u @ u.T == pytest.approx(np.eye(2))


@given(psd_matrices(3, least_eigenvalue=0.5))
def test_psd_matrices_are_symmetric_and_bounded_below(a):
    assert np.array_equal(a, a.T) and np.linalg.eigvalsh(a)[0] >= 0.5 - 1e-12


@given(probability_vectors(4, least=0.1))
def test_probability_vectors_sum_to_one(p):
    assert p.sum() == pytest.approx(1) and p.min() >= 0.1


@given(step_functions(3, 1, 2, boolean=True))
def test_boolean_step_functions_change_sign_at_every_edge(f):
    assert len(f.edges) <= 3 and all(1 <= edge <= 2 for edge in f.edges)
    assert set(f.values) <= {-1, 1} and np.all(np.diff(f.values))


@pytest.mark.parametrize(
    "impossible",
    [
        lambda: frames(3, 2),
        lambda: polynomials(2, "monomial"),
        lambda: probability_vectors(3, 0.5),
        lambda: step_functions(2, 1, 1),
    ],
)
def test_impossible_requests_are_refused(impossible):
    with pytest.raises(ClaimError):
        impossible()
