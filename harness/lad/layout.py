"""Hold the caller's matrix in the form that is faster to solve in: dense, or by sparse columns."""

from typing import TypeAlias

import numpy as np
import psutil
from scipy import sparse

from harness.lad.gram import BLOCK_ENTRIES, NARROW, row_blocks, take_rows

Matrix: TypeAlias = np.ndarray | sparse.csc_array

# A column with more than this share of entries is faster to multiply as a dense one.
DENSE_SHARE = 0.2
_LEAST_SPARSE_COLUMNS = 24
_SAMPLE = 256
# A narrow matrix is faster by columns, and up to this many entries the copy does not matter.
_COPIED = 2**21


def laid_out(A: np.ndarray | sparse.sparray) -> Matrix:
    """The same entries. A large contiguous matrix that stays dense is not copied."""
    if sparse.issparse(A):
        return A if _is_worth_sparse(A, *A.shape) else densified(A, "this matrix")
    if not A.flags.forc or (A.shape[1] < NARROW and A.size < _COPIED):
        A = np.asfortranarray(A)
    rows, columns = A.shape
    if columns >= _LEAST_SPARSE_COLUMNS:
        picked = np.arange(min(rows, _SAMPLE)) * 2654435761 % rows  # in step with no panel
        if _is_worth_sparse(take_rows(A, np.sort(picked)), rows, columns):
            return _sparse_copy(A)
    return A


def densified(A: sparse.csc_array, purpose: str) -> np.ndarray:
    """A dense copy, if there is room for it and for what a solve adds."""
    rows, columns = A.shape
    check_memory(8 * columns * (3 * rows + 8 * min(rows, columns)), purpose)
    return A.toarray(order="F")


def check_memory(needed: float, purpose: str) -> None:
    if needed > 1e8 and needed > (available := psutil.virtual_memory().available):
        raise ValueError(
            f"{purpose} needs about {needed / 1e9:.3g} GB of memory, "
            f"but {available / 1e9:.3g} GB is available"
        )


def column_sizes(A: Matrix, weight: np.ndarray) -> np.ndarray:
    """Σᵢ wᵢ|aᵢⱼ| for each column j."""
    if not isinstance(A, np.ndarray) or A.size <= BLOCK_ENTRIES:
        return weight @ abs(A)
    return sum((weight[rows] @ np.abs(A[rows]) for rows in row_blocks(*A.shape)), np.zeros(1))


def row_sizes(A: Matrix, units: np.ndarray) -> np.ndarray:
    """Σⱼ |aᵢⱼ| / unitⱼ for each row i."""
    inverse = 1 / units
    if not isinstance(A, np.ndarray) or A.size <= BLOCK_ENTRIES:
        return abs(A) @ inverse
    return np.concatenate([np.abs(A[rows]) @ inverse for rows in row_blocks(*A.shape)])


def _is_worth_sparse(sample: Matrix, rows: int, columns: int) -> bool:
    """Compare the time for each row of a whole solve, in units of one dense column's."""
    shares = (sample != 0).sum(axis=0) / sample.shape[0]
    thin = shares[shares <= DENSE_SHARE]
    dense, entries = columns - len(thin), thin.sum()
    sparse_cost = (
        30 + dense * (3 + dense / 20) + entries * (8 + 2 * entries + dense / 2) + 1.5e5 / rows
    )
    dense_cost = columns * (1 + 5 * columns / rows + np.sqrt(columns / rows) * columns / 40)
    return len(thin) >= _LEAST_SPARSE_COLUMNS and sparse_cost < dense_cost


def _sparse_copy(A: np.ndarray) -> sparse.csc_array:
    """Several times as fast as scipy's conversion, which searches floats in two dimensions."""
    stored = A.T if A.flags.f_contiguous else A
    lines, length = stored.shape
    flat = stored.reshape(-1)
    blocks = row_blocks(len(flat), 1)
    places = np.concatenate([(flat[part] != 0).nonzero()[0] + part.start for part in blocks])
    starts = places.searchsorted(length * np.arange(lines + 1))
    within = places - (length * np.arange(lines)).repeat(np.diff(starts))
    copy = sparse.csr_array((flat.take(places), within, starts), shape=stored.shape)
    copy.has_canonical_format = True
    return copy.tocsc() if stored is A else copy.T
