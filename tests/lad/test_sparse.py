import numpy as np
import pytest
from scipy import sparse

from harness.lad import least_absolute_deviations, solver
from harness.lad.layout import laid_out
from harness.lad.sparse_design import SparseDesign, disjoint_columns

ROWS = 900
RNG = np.random.default_rng(0)
WORKER, FIRM, YEAR = np.arange(ROWS) // 6, RNG.integers(40, size=ROWS), np.arange(ROWS) % 6
X, NOISE, ONES = RNG.standard_normal((ROWS, 2)), RNG.standard_t(3, ROWS), np.ones(ROWS)
Y = X[:, 0] + np.sin(WORKER) + FIRM / 20 + NOISE


def dummies(codes):
    return np.eye(codes.max() + 1)[codes]


DESIGNS = {
    "one factor alone": [dummies(WORKER)],
    "reference levels dropped": [ONES, X, dummies(WORKER)[:, 1:], dummies(FIRM)[:, 1:]],
    "every level kept": [ONES, X, dummies(WORKER), dummies(FIRM), dummies(YEAR)],
    "only an intercept too many": [ONES, dummies(WORKER)],
    "nested factors": [X, dummies(WORKER), dummies(WORKER // 5)],
    "a trait of the worker": [X, np.cos(WORKER), dummies(WORKER)],
    "a slope for each level": [dummies(WORKER), dummies(WORKER) * X[:, :1]],
    "a trend in raw years": [ONES, 2000.0 + YEAR, (2000.0 + YEAR) ** 2, dummies(WORKER)],
    "empty and repeated columns": [0 * X, dummies(WORKER), dummies(WORKER)[:, :3]],
    "no structure": [RNG.standard_normal((ROWS, 150)) * (RNG.random((ROWS, 150)) < 0.01)],
}


def solved_as_dense(monkeypatch, *arguments, **options):
    with monkeypatch.context() as patch:
        patch.setattr(solver, "sparse_basis", lambda *_: None)
        return least_absolute_deviations(*arguments, **options)


@pytest.mark.parametrize(("quantile", "weight"), [(0.5, ONES), (0.8, 1.0 + FIRM % 3)])
@pytest.mark.parametrize("name", DESIGNS)
def test_matches_the_dense_solver_and_never_needs_it(name, quantile, weight, monkeypatch):
    A = np.column_stack(DESIGNS[name])
    expected = solved_as_dense(monkeypatch, A, Y, weight, quantile=quantile)
    monkeypatch.delattr(solver, "natural_basis")
    fit = least_absolute_deviations(A, Y, weight, quantile=quantile)
    assert fit.rank == expected.rank and fit.loss == pytest.approx(expected.loss, rel=1e-7)
    assert np.abs(fit.dual @ A).max() < 1e-11 * np.abs(A).sum(axis=0).max()
    sizes = weight @ np.abs(A) + ~A.any(axis=0)
    least_norm = np.linalg.lstsq(A / sizes, A @ fit.coef)[0] / sizes
    assert fit.coef == pytest.approx(least_norm, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize(
    "form",
    [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_array, np.asfortranarray],
)
@pytest.mark.parametrize("levels", [YEAR, WORKER], ids=["solved as dense", "solved as sparse"])
def test_any_format_gives_the_group_medians(form, levels):
    kept = np.arange(ROWS) >= 6 if levels is YEAR else YEAR > 0  # odd groups, with one median
    fit = least_absolute_deviations(form(dummies(levels).astype(bool)), Y, kept, tolerance=1e-11)
    medians = [np.median(Y[kept & (levels == level)]) for level in range(levels.max() + 1)]
    assert fit.coef == pytest.approx(medians, abs=1e-5)


def test_repeated_entries_are_summed_and_the_callers_matrix_is_kept():
    halves = sparse.csr_array((np.full(2 * ROWS, 0.5), WORKER.repeat(2), 2 * np.arange(ROWS + 1)))
    expected = least_absolute_deviations(dummies(WORKER), Y).loss
    assert least_absolute_deviations(halves, Y).loss == pytest.approx(expected, rel=1e-7)
    assert halves.nnz == 2 * ROWS


def test_a_column_that_is_only_nearly_dependent_is_kept():
    trait = np.cos(WORKER)
    near = least_absolute_deviations(np.c_[trait + 1e-7 * X[:, 0], dummies(WORKER)], Y)
    plain = least_absolute_deviations(np.c_[X[:, 0], dummies(WORKER)], Y)
    assert near.rank == 151 and near.loss == pytest.approx(plain.loss, rel=1e-6)


def test_sparsity_is_found_in_a_dense_matrix_only_where_there_is_some():
    A = np.column_stack(DESIGNS["every level kept"])
    for stored in (A, np.asfortranarray(A)):
        assert np.array_equal(laid_out(stored).toarray(), A)
    assert isinstance(laid_out(A + 1), np.ndarray)


def test_the_largest_factor_becomes_the_diagonal_block():
    taken = disjoint_columns(sparse.csc_array(np.c_[dummies(FIRM), dummies(WORKER)]))
    assert list(taken) == [False] * 40 + [True] * 150


def test_shuffled_columns_still_give_a_large_diagonal_block():
    A = np.random.default_rng(0).permutation(np.c_[dummies(FIRM), dummies(WORKER)], axis=1)
    taken = disjoint_columns(sparse.csc_array(A))
    assert taken.sum() > 100 and A[:, taken].sum(axis=1).max() == 1


@pytest.mark.parametrize(("first", "second"), [(30, 8), (2000, 300)], ids=["full", "sparse"])
def test_the_block_factor_solves_the_gram_matrix(first, second):
    rng, rows = np.random.default_rng(1), np.arange(3 * first)
    levels = [rows // 3, first + rng.permutation(rows) % second]
    thin = sparse.csc_array((rng.uniform(1, 2, 6 * first), (np.r_[rows, rows], np.hstack(levels))))
    dense, q = rng.standard_normal((len(rows), 2)), rng.uniform(1, 2, len(rows))
    design, coef = SparseDesign(thin, first, dense), rng.standard_normal(first + second + 2)
    whole, gram = sparse.hstack([thin, dense]), design.gram(q)
    assert sparse.issparse(gram.cross) == (first > 100)
    assert gram.solve((q * (whole @ coef)) @ whole) == pytest.approx(coef, abs=1e-8)


def test_a_matrix_too_large_to_be_dense_is_solved():
    rows, levels = 150_000, 50_000
    A = sparse.csr_array((np.ones(rows), (np.arange(rows), np.arange(rows) // 3)))
    y = np.random.default_rng(0).standard_normal(rows)
    medians = np.median(y.reshape(levels, 3), axis=1)
    expected = np.abs(y - medians.repeat(3)).sum()
    assert least_absolute_deviations(A, y).loss == pytest.approx(expected, rel=1e-7)
