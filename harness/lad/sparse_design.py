"""A matrix with many dummy columns, laid out so that XᵀQX is cheap to form and to factor.

Its columns come in three groups. No two of the *disjoint* columns share a row, as with the levels
of one factor, so their block D of the Gram matrix is diagonal. Then come the other sparse columns,
and the dense ones. With the Gram matrix [[D, C], [Cᵀ, G]], only G − CᵀD⁻¹C is factored.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from harness.lad.gram import Gram, factor, take_rows

_ROUNDS = 3
# From this many dense columns, one product with them all repays the copy that scipy makes.
_MANY_DENSE = 12
# A product of sparse matrices costs about this many multiplications of a dense one, per term.
_SPARSE_PRODUCT, _SPARSE_OVERHEAD = 150, 1e5


@dataclass(slots=True)
class BlockGram:
    """XᵀQX as √D, the scaled cross block D^(−1/2)·C, and the factored G − CᵀD⁻¹C."""

    root: np.ndarray
    cross: np.ndarray | sparse.csr_array
    rest: Gram
    rest_diagonal: np.ndarray  # of G
    single = False

    def solve(self, right: np.ndarray) -> np.ndarray:
        head, tail = right[: len(self.root)] / self.root, right[len(self.root) :]
        if len(tail):
            tail = self.rest.solve(tail - head @ self.cross)
        return np.concatenate([(head - self.cross @ tail) / self.root, tail])

    def diagonal(self) -> np.ndarray:
        return np.concatenate([self.root**2, self.rest_diagonal])


class SparseDesign:
    """The columns [thin | dense], where the first `disjoint` thin ones share no row."""

    __array_ufunc__ = None  # so that `vector @ design` comes here

    def __init__(self, thin: sparse.csc_array, disjoint: int, dense: np.ndarray) -> None:
        self.thin, self.disjoint, self.dense = thin, disjoint, np.asfortranarray(dense)
        self.shape = (thin.shape[0], thin.shape[1] + dense.shape[1])
        self._transposed = thin.T
        self._pairs, self._pattern = _pair_map(thin, disjoint)

    def __matmul__(self, coef: np.ndarray) -> np.ndarray:
        fitted = self.thin @ coef[: self.thin.shape[1]]
        fitted += self.dense.dot(coef[self.thin.shape[1] :])
        return fitted

    def __rmatmul__(self, vector: np.ndarray) -> np.ndarray:
        return np.concatenate([self._transposed @ vector, vector.dot(self.dense)])

    def take_rows(self, rows: np.ndarray) -> "SparseDesign":
        return SparseDesign(self.thin[rows], self.disjoint, take_rows(self.dense, rows))

    def gram(self, q: np.ndarray) -> BlockGram:
        disjoint, rest = self.disjoint, self.shape[1] - self.disjoint
        others = self.thin.shape[1] - disjoint
        sums = self._pairs @ q
        root = np.sqrt(sums[:disjoint])
        scaled = self.dense.T * q
        if len(scaled) < _MANY_DENSE:
            mixed = np.empty((self.thin.shape[1], len(scaled)))
            for place, vector in enumerate(scaled):
                mixed[:, place] = self._transposed @ vector
        else:
            mixed = self._transposed @ scaled.T
        matrix = np.zeros((rest, rest), order="F")
        matrix[:others, :others] = sums[disjoint : disjoint + others**2].reshape(others, others).T
        matrix[others:, :others] = mixed[disjoint:].T
        matrix[others:, others:] = scaled.dot(self.dense)
        diagonal = matrix.diagonal().copy()

        crossed = sums[disjoint + others**2 :]
        if self._pattern is None:
            cross = np.concatenate([crossed.reshape(disjoint, others), mixed[:disjoint]], axis=1)
            cross /= root[:, None]
            if rest:
                blas.dsyrk(-1.0, cross.T, beta=1.0, c=matrix, lower=True, overwrite_c=True)
        else:
            block = sparse.csr_array((crossed, *self._pattern), shape=(disjoint, others))
            cross = sparse.hstack([block, sparse.csr_array(mixed[:disjoint])], format="csr")
            cross.data /= root.repeat(np.diff(cross.indptr))
            matrix -= (cross.T.tocsr() @ cross).toarray().T
        return BlockGram(root, cross, factor(matrix, diagonal), diagonal)


def disjoint_columns(thin: sparse.csc_array) -> np.ndarray:
    """Marks many columns of which no two share a row. None of the columns may be empty.

    The levels of a factor mostly stand side by side, so the longest such run comes first. Then, in
    each round, a column joins if it is the rarest candidate in every one of its rows.
    """
    rows, starts, counts = thin.indices.astype(np.intp), thin.indptr[:-1], np.diff(thin.indptr)
    taken = _longest_disjoint_run(thin.tocsr())
    if taken.all():
        return taken
    rank = counts + np.random.default_rng(0).random(len(counts))  # ties would make long chains
    for _ in range(_ROUNDS):
        used = np.zeros(thin.shape[0], dtype=bool)
        used[rows[taken.repeat(counts)]] = True
        blocked = np.logical_or.reduceat(used[rows], starts)
        if blocked.all():
            break
        ranks, best = np.where(blocked, np.inf, rank).repeat(counts), np.full(len(used), np.inf)
        np.minimum.at(best, rows, ranks)
        taken |= np.logical_and.reduceat(best[rows] == ranks, starts) & ~blocked
    return taken


def _longest_disjoint_run(by_row: sparse.csr_array) -> np.ndarray:
    column, places = by_row.indices, np.arange(by_row.shape[1])
    before = np.r_[-1, column]  # the previous column in each entry's row
    before[by_row.indptr] = -1
    clash = np.full(len(places), -1)
    np.maximum.at(clash, column, before[:-1])
    clash = np.maximum.accumulate(clash)
    last = (places - clash).argmax()
    return (clash[last] < places) & (places <= last)


def _pair_map(
    thin: sparse.csc_array, disjoint: int
) -> tuple[sparse.coo_array, tuple[np.ndarray, np.ndarray] | None]:
    """The linear map from q to the entries of D, G and C among the thin columns, in that order.

    Where C is mostly zero, only its other entries are listed, and their CSR pattern is returned.
    """
    by_row, others = thin.tocsr(), thin.shape[1] - disjoint
    counts, column, start = np.diff(by_row.indptr), by_row.indices, disjoint + others**2
    # Each entry meets itself and then the later entries of its row.
    meetings = by_row.indptr[1:].repeat(counts) - np.arange(len(column))
    own = meetings.cumsum() - meetings
    partner = (np.arange(len(column)) - own).repeat(meetings)
    partner += np.arange(len(partner))
    offsets = np.r_[start + others * np.arange(disjoint), disjoint + others * np.arange(others)]
    cell = (offsets - disjoint).take(column).repeat(meetings)
    cell += column.take(partner)
    leading = np.flatnonzero(column < disjoint)
    cell[own[leading]] = column[leading]

    size, pattern = start + disjoint * others, None
    terms = np.minimum(np.bincount(column[leading], meetings[leading] - 1), others)
    if _SPARSE_PRODUCT * (terms @ terms + _SPARSE_OVERHEAD) < disjoint * others**2:
        crossing = np.flatnonzero(cell >= start)
        cells, place = np.unique(cell[crossing] - start, return_inverse=True)
        cell[crossing], size = start + place, start + len(cells)
        pattern = cells % others, cells.searchsorted(others * np.arange(disjoint + 1))
    products = by_row.data.repeat(meetings)
    products *= by_row.data.take(partner)
    row = np.arange(len(counts)).repeat(counts * (counts + 1) // 2)
    return sparse.coo_array((products, (cell, row)), shape=(size, len(counts))), pattern
