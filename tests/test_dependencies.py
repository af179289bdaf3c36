"""What the bounds in pyproject.toml promise. `tox -e lowest` runs this at those bounds."""

import cvxpy as cp
import pytest
import scipy.optimize


@pytest.mark.parametrize("solver", ["HIGHS", "CLARABEL", "SCS"])
def test_cvxpy_has_the_solvers_that_we_name_beside_scipys_own_highs(solver):
    assert scipy.optimize.linprog([1], bounds=(1, 2)).fun == 1
    x = cp.Variable()
    problem = cp.Problem(cp.Minimize(cp.abs(x) + cp.abs(x - 3)))
    assert problem.solve(solver=solver) == pytest.approx(3, abs=1e-3)
