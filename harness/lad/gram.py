"""Weighted Gram matrices XᵀQX and their Cholesky factors, in single precision where it suffices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas, lapack

_RIDGES = 10.0 ** np.arange(-15, 2)
_BLOCK_ENTRIES = 2**16
_LEAST_BLOCK_ROWS = 512


@dataclass(frozen=True)
class Gram:
    """XᵀQX, held as the Cholesky factor of its scaling to a unit diagonal."""

    lower: np.ndarray
    scale: np.ndarray
    single: bool = False

    def solve(self, right: np.ndarray) -> np.ndarray:
        half = blas.dtrsv(self.lower, right * self.scale, lower=True)
        return blas.dtrsv(self.lower, half, lower=True, trans=1) * self.scale

    def matrix(self) -> np.ndarray:
        """The lower triangle of XᵀQX. Rebuilding it once is cheaper than keeping every one."""
        lengths = 1 / np.where(self.scale > 0, self.scale, np.inf)
        return blas.dsyrk(1.0, np.tril(self.lower) * lengths[:, None], lower=True)

    def condition(self) -> float:
        """An estimate of the norm of the scaled matrix's inverse; infinite for a zero column."""
        reciprocal, _ = lapack.dpocon(self.lower, 1.0, uplo="L")
        return 1 / reciprocal if reciprocal > 0 and self.scale.all() else np.inf


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows that fit in cache, so that no temporary is as large as the matrix."""
    step = max(_LEAST_BLOCK_ROWS, _BLOCK_ENTRIES // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def take_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """X[rows], read in the order in which X is stored."""
    return X.T.take(rows, axis=1).T if X.flags.f_contiguous else X.take(rows, axis=0)


def outer_sum(
    X: np.ndarray, q: np.ndarray, rows: np.ndarray | None = None, *, single: bool
) -> np.ndarray:
    """The lower triangle of Σ qᵢxᵢxᵢᵀ, over all rows or the given ones."""
    dtype, syrk = (np.float32, blas.ssyrk) if single else (np.float64, blas.dsyrk)
    q = q if rows is None else q[rows]
    largest = q.max(initial=1e-300)
    root = np.sqrt(q / largest).astype(dtype)[:, None]
    total = np.zeros((X.shape[1], X.shape[1]), dtype, order="F")
    for part in row_blocks(len(q), X.shape[1]):
        block = X[part] if rows is None else take_rows(X, rows[part])
        block = block.astype(dtype, copy=rows is None)
        block *= root[part]
        by_column = block.flags.f_contiguous
        operand = block if by_column else block.T
        syrk(1.0, operand, beta=1.0, c=total, trans=by_column, lower=True, overwrite_c=True)
    return total * largest


def factor(matrix: np.ndarray) -> Gram:
    """Factor a Gram matrix, adding the least ridge that makes it positive definite."""
    diagonal = matrix.diagonal()
    scale = 1 / np.sqrt(np.where(diagonal > 0, diagonal, np.inf))
    for ridge in _RIDGES:
        unit = matrix * scale
        unit *= scale[:, None]
        np.fill_diagonal(unit, 1 + ridge)
        lower, failed = lapack.dpotrf(unit, lower=True, overwrite_a=True, clean=False)
        if not failed:
            break
    return Gram(lower, scale)


def factored_gram(X: np.ndarray, q: np.ndarray, single_up_to: float) -> Gram:
    """XᵀQX, factored. Single precision is twice as fast, and serves up to the given condition."""
    if single_up_to:
        gram = factor(outer_sum(X, q, single=True))
        if gram.condition() < single_up_to:
            return replace(gram, single=True)
    return factor(outer_sum(X, q, single=False))
