from fractions import Fraction

import flint
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from harness.gaussian.hermite import hermite_features
from harness.lad import (
    CertificationError,
    PrecisionError,
    least_absolute_deviations,
    reference,
    solver,
    working_set,
)
from harness.lad.problem import Solution
from harness.lad.reference import solve_with_cvxpy


def solved(A, y, weight=None, tolerance=1e-7, quantile=0.5):
    """Fit, and redo from scratch all that the result says of itself."""
    before = A.copy(), y.copy()
    fit = least_absolute_deviations(A, y, weight, quantile=quantile, tolerance=tolerance)
    w = np.ones(len(y)) if weight is None else weight
    terms = w @ (np.abs(y) + np.abs(A) @ np.abs(fit.coef))
    r = y - A @ fit.coef
    assert abs(fit.loss - 2 * w @ (r * (quantile - (r < 0)))) <= 1e-13 * terms
    assert 0 <= fit.gap <= tolerance
    assert (np.abs(fit.dual - (2 * quantile - 1) * w) <= w * (1 + 1e-15)).all()
    assert (np.abs(fit.dual @ A) <= 1e-11 * (w @ np.abs(A))).all()
    assert fit.loss - y @ fit.dual <= fit.gap * fit.loss + fit.rounding + 1e-13 * terms
    assert fit.rounding <= 1e-15 * terms
    assert np.array_equal(A, before[0]) and np.array_equal(y, before[1])
    return fit


def noisy(rows=300, columns=5, seed=0):
    rng = np.random.default_rng(seed)
    A = np.column_stack([np.ones(rows), rng.standard_normal((rows, columns - 1))])
    return A, A @ np.arange(1.0, columns + 1) + rng.standard_t(3, rows)


def flipped_signs(rows, variables, degree, edge, share):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, variables))
    y = np.sign(x.sum(axis=1) / np.sqrt(variables) - edge)
    return hermite_features(x, degree), np.where(rng.random(rows) < share, -y, y)


MATRICES = {
    "gaussian": lambda rng, n, p: rng.standard_normal((n, p)),
    "small integers": lambda rng, n, p: rng.integers(-1, 3, (n, p)).astype(float),
    "dummies and intercept": lambda rng, n, p: np.c_[
        np.ones(n), np.eye(p)[rng.integers(p, size=n)]
    ],
    "sparse": lambda rng, n, p: rng.standard_normal((n, p)) * (rng.random((n, p)) < 0.05),
    "repeated rows": lambda rng, n, p: rng.standard_normal((7, p))[rng.integers(7, size=n)],
    "heavy tails": lambda rng, n, p: rng.standard_cauchy((n, p)),
    "far from zero": lambda rng, n, p: np.c_[np.ones(n), 2000 + rng.standard_normal((n, p))],
}
LABELS = {
    "noisy": lambda f, e: f + e,
    "signs": lambda f, e: np.sign(f + e),
    "mostly constant": lambda f, e: np.where(e > 1, 1.0, -1.0),
    "mostly exact": lambda f, e: f + 10 * e * (e > 1),
    "exact": lambda f, e: f,
    "counts": lambda f, e: np.round(np.abs(e)),
    "zero": lambda f, e: 0 * e,
}


@settings(max_examples=150)
@given(
    matrix=st.sampled_from(list(MATRICES)),
    labels=st.sampled_from(list(LABELS)),
    rows=st.sampled_from([1, 2, 7, 40, 300]),
    columns=st.integers(1, 12),
    weighted=st.booleans(),
    exponent=st.sampled_from([0, 6, 100]),
    quantile=st.sampled_from([0.5, 0.5, 0.3, 0.95]),
    seed=st.integers(0, 2**32),
)
def test_matches_cvxpy_in_any_units(
    matrix, labels, rows, columns, weighted, exponent, quantile, seed
):
    rng = np.random.default_rng(seed)
    A = MATRICES[matrix](rng, rows, columns)
    y = LABELS[labels](A @ rng.standard_normal(A.shape[1]), rng.standard_normal(rows))
    weight = np.r_[1.0, rng.integers(0, 4, rows - 1)] if weighted else np.ones(rows)
    r = y - A @ solve_with_cvxpy(A, y, weight, quantile=quantile)[0]
    best = 2 * weight @ (r * (quantile - (r < 0)))
    unit, *units = 10.0 ** rng.uniform(-exponent, exponent, 1 + A.shape[1])
    fit = solved(A * units, y * unit, weight, quantile=quantile)
    assert fit.loss / unit == pytest.approx(best, rel=2e-7, abs=1e-9 * (weight @ np.abs(y)))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(20_000, 3, 3), (3000, 5, 4), (1500, 10, 3)])
@pytest.mark.parametrize(("edge", "share"), [(0.3, 0.15), (1.5, 0.2), (2.5, 0.15)])
def test_tall_problems_need_few_steps_and_no_allowance(shape, edge, share, order):
    A, y = flipped_signs(*shape, edge, share)
    fit = solved(np.asarray(A, order=order), y)
    assert fit.rounding == 0 and fit.rank == A.shape[1] and fit.iterations <= 45


@pytest.mark.parametrize("quantile", [0.5, 0.05, 0.9])
@pytest.mark.parametrize("edge", [0.3, 1.5, 2.5])
def test_interior_point_sees_a_small_part_of_a_tall_problem(edge, quantile, monkeypatch):
    seen, original = [], working_set.interior_point

    def recording(problem, *rest):
        seen.append(len(problem.y))
        return original(problem, *rest)

    monkeypatch.setattr(working_set, "interior_point", recording)
    solved(*flipped_signs(30_000, 3, 3, edge, 0.2), quantile=quantile)
    assert 0 < sum(seen) < 3000


def test_a_constant_column_gives_the_weighted_median():
    fit = solved(np.ones((4, 1)), np.array([1.0, 2, 3, 10]), np.array([1.0, 1, 1, 4]))
    assert fit.coef == pytest.approx([10]) and fit.loss == pytest.approx(24)


@pytest.mark.parametrize("unit", [1e-6, 1e-9, 1e-300, 1e12, 1e300])
def test_labels_in_any_unit(unit):
    A, y = noisy()
    assert solved(A, unit * y).loss / unit == pytest.approx(solved(A, y).loss, rel=1e-7)


def exact_gap(A, y, fit):
    """The relative gap in rational arithmetic, once the dual vector is made exactly feasible."""

    def exact(array):
        rows = [[flint.fmpq(*Fraction(v).as_integer_ratio()) for v in row] for row in array]
        return flint.fmpq_mat(rows)

    M, b, u = exact(A), exact(y[:, None]), exact(fit.dual[:, None])
    u -= M * (M.transpose() * M).solve(M.transpose() * u)
    bound = (b.transpose() * u)[0, 0] / max(1, *map(abs, u.entries()))
    return float(1 - bound / sum(map(abs, (b - M * exact(fit.coef[:, None])).entries())))


@pytest.mark.parametrize("ends", [(-1, 1), (0, 1), (0, 100)])
def test_degree_13_monomials_are_optimal_in_exact_arithmetic(ends):
    rng = np.random.default_rng(0)
    x = rng.uniform(*ends, 400)
    A, y = np.vander(x, 14), np.sin(9 * x / ends[1]) + 0.1 * rng.standard_normal(400)
    fit = solved(A, y)
    assert fit.rank == 14 and 0 <= exact_gap(A, y, fit) <= 1e-6


@pytest.mark.parametrize("labels", [np.sign, np.abs, lambda z: np.logaddexp(0, z)])
def test_degree_20_in_two_variables_matches_a_well_conditioned_basis(labels):
    x = np.random.default_rng(0).standard_normal((2000, 2))
    y = labels(x[:, 0] + x[:, 1] - 0.3)
    fit, stretched = solved(hermite_features(x, 20), y), solved(hermite_features(1.6 * x, 20), y)
    assert fit.rank == 231
    assert fit.loss == pytest.approx(
        stretched.loss, rel=2e-7, abs=fit.rounding + stretched.rounding
    )


def test_dependent_columns_share_their_coefficient_in_any_order():
    A, y = noisy()
    plain = solved(A, y)
    wide = np.column_stack([A, A[:, 1], np.zeros(len(y))])
    fit = solved(wide, y)
    assert fit.rank == 5 and fit.loss == pytest.approx(plain.loss, rel=1e-7)
    assert fit.coef[[1, 5, 6]] == pytest.approx([plain.coef[1] / 2] * 2 + [0], abs=1e-4)
    assert solved(wide[:, ::-1], y).coef[::-1] == pytest.approx(fit.coef, abs=1e-4)


@pytest.mark.parametrize("quantile", [1e-6, 0.0105, 0.2505, 0.9995, 1 - 1e-6])
def test_a_constant_column_gives_the_order_statistic(quantile):
    y = np.random.default_rng(0).permutation(1000) + 0.0
    fit = solved(np.ones((1000, 1)), y, quantile=quantile)
    assert fit.coef == pytest.approx([int(1000 * quantile)], abs=0.05)


def coded_quartics(code):
    x = np.random.default_rng(0).standard_normal((300, 2))
    y = x[:, 0] ** 3 + 0.1 * np.cos(np.arange(300))
    x[:3] = code
    return hermite_features(x, 4), y


@pytest.mark.parametrize(
    "data",
    [
        coded_quartics(99999),
        coded_quartics(1e30),
        (np.vander(noisy()[0][:, 1] + 1e7 * (np.arange(300) % 3 > 0), 7), noisy()[1]),
        (np.vander(np.linspace(100, 101, 300), 14), np.sin(np.linspace(0, 20, 300))),
        (np.c_[np.ones(300), np.r_[[[1e30, 1e30]], noisy()[0][1:, 1:3]]], noisy()[1]),
    ],
    ids=[
        "coded rows",
        "fill values",
        "far clusters",
        "monomials far from zero",
        "a plane with a fill value",
    ],
)
def test_columns_that_only_look_dependent_are_not_dropped_in_silence(data):
    with pytest.raises(PrecisionError, match="code for a missing value"):
        least_absolute_deviations(*data)


def test_an_exact_fit_needs_no_lost_direction():
    A, _ = coded_quartics(99999)
    assert solved(A, np.zeros(300)).loss == 0


def test_a_column_that_repeats_another_up_to_rounding_is_dependent():
    A, y = noisy()
    fit = solved(np.column_stack([A, 1.8 * A[:, 1] + 32]), y)
    assert fit.rank == 5 and fit.loss == pytest.approx(solved(A, y).loss, rel=1e-7)


def test_more_columns_than_rows_interpolate():
    A, y = noisy(20, 500)
    fit = solved(A, y)
    assert fit.rank == 20 and A @ fit.coef == pytest.approx(y, rel=1e-12)


def test_an_exact_fit_says_that_its_loss_is_rounding():
    A, _ = noisy()
    fit = solved(A, A @ np.sqrt(np.arange(1.0, 6)))
    assert fit.coef**2 == pytest.approx(np.arange(1, 6), rel=1e-13)
    assert fit.gap == 0 and fit.loss < 1e-12


@pytest.mark.parametrize("noise", [1e-4, 1e-8, 1e-11])
def test_a_near_exact_fit_is_as_good_as_a_fit_of_its_noise(noise):
    A, e = noisy(3000)
    fit = solved(A, A.sum(axis=1) + noise * e)
    assert fit.loss / noise == pytest.approx(solved(A, e).loss, rel=1e-7 + 1e-15 / noise)


@pytest.mark.parametrize("size", [1e6, 1e12, 1e37])
def test_gross_outliers_do_not_move_the_fit(size):
    A, y = noisy(2000)
    wild = np.arange(len(y)) % 7 == 0
    expected = solved(A, np.where(wild, 100, y)).coef
    assert solved(A, np.where(wild, size, y)).coef == pytest.approx(expected, abs=2e-3)


def test_labels_that_rightly_span_many_orders_are_not_taken_for_outliers():
    x = np.exp(4 * np.random.default_rng(0).standard_normal(500))
    fit = solved(np.column_stack([np.ones(500), x]), 3 * x + np.sin(x))
    assert fit.coef[1] == pytest.approx(3, rel=1e-4)


def test_weights_count_as_repeated_rows():
    A, y = noisy()
    counts = np.arange(len(y)) % 4
    weighted, repeated = solved(A, y, 1.0 * counts), solved(A.repeat(counts, 0), y.repeat(counts))
    assert weighted.loss == pytest.approx(repeated.loss, rel=1e-7)


def test_weights_over_ten_orders():
    A, y = noisy(3000)
    weight = 10 ** np.random.default_rng(1).uniform(-5, 5, len(y))
    expected = solved(A * weight[:, None], y * weight).loss
    assert solved(A, y, weight).loss == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("degree", [0, 3, 10])
def test_weights_from_a_density_that_underflows(degree):
    x = np.linspace(-40, 40, 1601)
    A, y, weight = hermite_features(x[:, None], degree), np.abs(x), np.exp(-(x**2) / 2)
    core = np.abs(x) < 15
    expected = solved(A[core], y[core], weight[core]).loss
    assert solved(A, y, weight).loss == pytest.approx(expected, rel=2e-7)


def test_thread_limits_are_restored():
    with threadpool_limits(2):
        before = threadpool_info()
        solved(*noisy())
        assert threadpool_info() == before


def test_a_zero_matrix_fits_nothing():
    fit = solved(np.zeros((3, 2)), np.array([1.0, -2, 0]))
    assert (fit.loss, fit.rank, list(fit.coef)) == (3, 0, [0, 0])


def test_tolerance_trades_steps_for_accuracy():
    A, y = noisy(3000, 20)
    rough, fine = solved(A, y, tolerance=1e-2), solved(A, y, tolerance=1e-11)
    assert rough.iterations < fine.iterations
    assert rough.loss * (1 - rough.gap) <= fine.loss <= rough.loss


def test_other_spellings_of_the_same_input():
    A, y = (np.round(10 * part) for part in noisy(50))
    expected = solved(A, y).loss
    for matrix, labels in [
        (A.tolist(), y.tolist()),
        (A.astype(int), y.astype(np.float32)),
        (pd.DataFrame(A), pd.Series(y)),
        (A.repeat(2, axis=1)[::-1, ::2], y[::-1, None]),
    ]:
        assert least_absolute_deviations(matrix, labels).loss == pytest.approx(expected, rel=1e-7)


def idle(problem, *rest):
    return Solution(np.zeros(problem.X.shape[1]), np.zeros(len(problem.y)), 0)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_cvxpy_is_the_last_resort(monkeypatch, scale):
    A, y = noisy()
    expected = least_absolute_deviations(A, y).loss
    monkeypatch.setattr(solver, "solve_on_working_set", idle)
    assert solved(A, scale * y).loss == pytest.approx(scale * expected, rel=1e-7)


def test_raises_rather_than_return_an_uncertified_answer(monkeypatch):
    monkeypatch.setattr(solver, "solve_on_working_set", idle)
    monkeypatch.setattr(reference, "solve_dual_with_cvxpy", idle)
    with pytest.raises(CertificationError, match=r"300 × 5 matrix: the duality gap"):
        least_absolute_deviations(*noisy())
