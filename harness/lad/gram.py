"""Weighted Gram matrices XᵀQX and their Cholesky factors, in single precision where it suffices."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

_RIDGES = 10.0 ** np.arange(-15, 2)
BLOCK_ENTRIES = 2**16
_LEAST_BLOCK_ROWS = 512
# Below this many columns a general product beats the symmetric one, in either precision.
NARROW = 20


@dataclass(slots=True)
class Gram:
    """The lower triangles of XᵀQX and of its Cholesky factor."""

    matrix: np.ndarray
    lower: np.ndarray
    single: bool = False

    def solve(self, right: np.ndarray) -> np.ndarray:
        if len(right) < NARROW:
            return lapack.dpotrs(self.lower, right, True)[0]
        half = blas.dtrsv(self.lower, right, lower=True)
        return blas.dtrsv(self.lower, half, lower=True, trans=1)

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal()

    def condition(self) -> float:
        """An estimate of the inverse's norm at a unit diagonal; infinite for a zero column."""
        diagonal = self.diagonal()
        if not diagonal[diagonal.argmin()] > 0:
            return np.inf
        reciprocal, _ = lapack.dpocon(self.lower / np.sqrt(diagonal)[:, None], 1.0, uplo="L")
        return 1 / reciprocal if reciprocal > 0 else np.inf


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows that fit in cache, so that no temporary is as large as the matrix."""
    step = max(_LEAST_BLOCK_ROWS, BLOCK_ENTRIES // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def take_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """X[rows], read in the order in which X is stored."""
    return X.T.take(rows, axis=1).T if X.flags.f_contiguous else X.take(rows, axis=0)


def outer_sum(
    X: np.ndarray, q: np.ndarray, rows: np.ndarray | None = None, *, single: bool = False
) -> np.ndarray:
    """Σ qᵢxᵢxᵢᵀ, over all rows or the given ones. Only the lower triangle is to be read."""
    q, columns = q if rows is None else q[rows], X.shape[1]
    if columns < NARROW and len(q) * columns <= BLOCK_ENTRIES:
        block = X if rows is None else take_rows(X, rows)
        return (block.T * q).dot(block).T
    dtype, syrk = (np.float32, blas.ssyrk) if single else (np.float64, blas.dsyrk)
    largest = q.max(initial=1e-300)
    root = np.sqrt(q / largest).astype(dtype)[:, None]
    total = np.zeros((columns, columns), dtype, order="F")
    for part in row_blocks(len(q), columns):
        block = X[part] if rows is None else take_rows(X, rows[part])
        if single:
            block = block.astype(dtype)
            block *= root[part]
        else:
            block = block * root[part]
        by_column = block.flags.f_contiguous
        operand = block if by_column else block.T
        syrk(1.0, operand, beta=1.0, c=total, trans=by_column, lower=True, overwrite_c=True)
    return total * largest


def factor(matrix: np.ndarray, diagonal: np.ndarray | None = None) -> Gram:
    """Factor a Gram matrix, adding the least share of `diagonal` that makes it positive definite.

    `diagonal` is the matrix's own, unless the matrix is what a subtraction left of a larger one.
    """
    lower, failed = lapack.dpotrf(matrix, True, False)
    if failed:
        diagonal = matrix.diagonal() if diagonal is None else diagonal
        for ridge in _RIDGES:
            raised = matrix + np.diag(np.where(diagonal > 0, ridge * diagonal, 1e300))
            lower, failed = lapack.dpotrf(raised, True, False)
            if not failed:
                break
    return Gram(matrix, lower)


def factored_gram(X: np.ndarray, q: np.ndarray, single_up_to: float = 0) -> Gram:
    """XᵀQX, factored. Single precision is twice as fast, and serves up to the given condition."""
    if single_up_to and X.shape[1] >= NARROW:
        gram = factor(outer_sum(X, q, single=True))
        if gram.condition() < single_up_to:
            return Gram(gram.matrix, gram.lower, single=True)
    return factor(outer_sum(X, q))
