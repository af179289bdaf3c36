import numpy as np
import pytest

from harness.lad import least_absolute_deviations, solver

RNG = np.random.default_rng(0)
DISTINCT = 700
AGE, REGION = RNG.integers(18, 80, DISTINCT), RNG.integers(150, size=DISTINCT)
Y = np.round(AGE / 10 + np.sin(REGION) + RNG.standard_t(3, DISTINCT))
COPIES = RNG.permutation(np.arange(DISTINCT).repeat(RNG.integers(1, 40, DISTINCT)))
DESIGNS = {
    "dense": np.column_stack([np.ones(DISTINCT), AGE, 1e-8 * AGE**2, 1e7 * REGION]),
    "sparse": np.column_stack([AGE, np.eye(150)[REGION]]),
}


@pytest.fixture
def rows_solved(monkeypatch):
    counts, solve = [], solver.solve_on_working_set

    def counted(problem, *others):
        counts.append(len(problem.y))
        return solve(problem, *others)

    monkeypatch.setattr(solver, "solve_on_working_set", counted)
    return counts


@pytest.mark.parametrize("quantile", [0.5, 0.9])
@pytest.mark.parametrize("name", DESIGNS)
def test_repeated_rows_are_solved_once_and_certified_on_all(name, quantile, rows_solved):
    A, weight = DESIGNS[name], 1.0 + np.arange(len(COPIES)) % 3
    fit = least_absolute_deviations(A[COPIES], Y[COPIES], weight, quantile=quantile)
    assert len(rows_solved) == 1 and rows_solved[0] < 1.1 * DISTINCT
    summed = least_absolute_deviations(A, Y, np.bincount(COPIES, weight), quantile=quantile)
    assert fit.loss == pytest.approx(summed.loss, rel=1e-7)
    assert fit.dual @ Y[COPIES] == pytest.approx(fit.loss, rel=1e-7)


def test_rows_that_share_only_a_residual_stay_apart(rows_solved):
    """Least squares leaves ±1 in every row, but each level is a row of its own."""
    A, y = np.eye(100).repeat(40, axis=0), np.tile([1.0, -1.0], 2000)
    assert least_absolute_deviations(A, y).loss == pytest.approx(4000)
    assert rows_solved == [200]
