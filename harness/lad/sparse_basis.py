"""A basis for a sparse matrix that keeps it sparse.

The few dense columns are whitened among themselves. Any column that then depends on the others,
as one dummy of each further factor does, is found by a pivoted Cholesky factor and left out.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from harness.lad.basis import Basis, scaled_reach
from harness.lad.dependence import WORST_CONDITION, mixture, vanishes, whitening
from harness.lad.layout import DENSE_SHARE, check_memory
from harness.lad.sparse_design import BlockGram, SparseDesign, disjoint_columns


@dataclass(frozen=True)
class _Embedding:
    """From a design's coefficients to those on A: thin ones are copied, dense ones transformed."""

    count: int
    thin: np.ndarray
    dense: np.ndarray
    transform: np.ndarray
    units: np.ndarray

    def __call__(self, coef: np.ndarray) -> np.ndarray:
        whole = np.zeros((self.count, *coef.shape[1:]))
        whole[self.thin] = (coef[: len(self.thin)].T / self.units).T
        whole[self.dense] = self.transform @ coef[len(self.thin) :]
        return whole


def sparse_basis(A: sparse.csc_array, weight: np.ndarray, sizes: np.ndarray) -> Basis | None:
    """None if the columns are nearly dependent in a way that only a dense method resolves."""
    is_dense = np.diff(A.indptr) > DENSE_SHARE * A.shape[0]
    thin, dense = np.flatnonzero(~is_dense & (sizes > 0)), np.flatnonzero(is_dense)
    if not len(thin):
        return None
    disjoint = disjoint_columns(scaled := A[:, thin])
    apart = int(disjoint.sum())
    if not disjoint[:apart].all():
        thin = thin[np.argsort(~disjoint, kind="stable")]
        scaled = A[:, thin]
    rest = len(thin) + len(dense) - apart
    check_memory(48 * rest**2, f"factoring the {rest:,} columns outside the largest factor")

    block = A[:, dense].toarray(order="F")
    scaled.data = scaled.data / sizes[thin].repeat(np.diff(scaled.indptr))
    transform = dropped = np.zeros((0, 0))
    if len(dense):
        transform, dropped, is_whole = whitening(block, weight, sizes[dense])
        if not is_whole:
            return None
    block = (transform.T @ block.T).T
    embed = _Embedding(A.shape[1], thin, dense, transform, sizes[thin])
    # The rows of a rare level are no harder to fit than others, so all get the same reach.
    reach = scaled_reach(np.ones(len(weight)), weight)
    X, q = SparseDesign(scaled, apart, block), weight / reach
    gram = X.gram(q)

    kept, null = _dependences(gram)
    if kept.all() and not dropped.any():
        return Basis(X, reach, gram, embed)
    null = np.hstack([embed(null), np.zeros((A.shape[1], dropped.shape[1]))])
    null[dense, null.shape[1] - dropped.shape[1] :] = dropped
    if not kept.all():
        in_thin, in_dense = np.split(kept, [len(thin)])
        X = SparseDesign(scaled[:, in_thin], apart, block[:, in_dense])
        embed = _Embedding(
            A.shape[1], thin[in_thin], dense, transform[:, in_dense], embed.units[in_thin]
        )
        gram = X.gram(q)
    return _of_least_norm(A, Basis(X, reach, gram, embed), q, null, sizes)


def _dependences(gram: BlockGram) -> tuple[np.ndarray, np.ndarray]:
    """Marks independent columns, and gives a nearly null direction for each of the others."""
    apart, lengths = len(gram.root), np.sqrt(gram.rest_diagonal)
    kept = np.ones(apart + len(lengths), dtype=bool)
    if not len(lengths):
        return kept, np.zeros((apart, 0))
    unit = gram.rest.matrix / lengths / lengths[:, None]
    lower, order, rank, _ = linalg.lapack.dpstrf(unit, tol=1 / WORST_CONDITION, lower=True)
    # LAPACK takes any positive first pivot.
    order, rank = order - 1, rank if unit.diagonal().max() > 1 / WORST_CONDITION else 0
    if not (dependent := len(lengths) - rank):
        return kept, np.zeros((len(kept), 0))
    kept[apart + order[rank:]] = False
    check_memory(48 * len(kept) * dependent, f"resolving {dependent:,} dependent columns")
    tail = np.zeros((len(lengths), dependent))
    tail[order[rank:]] = np.eye(dependent)
    tail[order[:rank]] = -linalg.solve_triangular(
        lower[:rank, :rank], lower[rank:, :rank].T, lower=True, trans="T", check_finite=False
    )
    tail /= lengths[:, None]
    return kept, np.vstack([-(gram.cross @ tail) / gram.root[:, None], tail])


def _of_least_norm(
    A: sparse.csc_array, basis: Basis, q: np.ndarray, null: np.ndarray, sizes: np.ndarray
) -> Basis | None:
    """The basis with coefficients free of the null directions, or None if those are not null."""

    def refined(direction: np.ndarray) -> np.ndarray:
        for _ in range(2):
            fitted = basis.gram.solve((q * (A @ direction)) @ basis.X)
            direction = direction - basis.to_columns(fitted)
        return direction

    def to_columns(coef: np.ndarray) -> np.ndarray:
        whole = basis.to_columns(coef)
        return whole - refined(null @ linalg.solve_triangular(upper, (whole * sizes) @ frame))

    null = null / np.linalg.norm(null * sizes[:, None], axis=0)
    if not vanishes(A, refined(null @ mixture(null.shape[1])), sizes):
        return None
    frame, upper = linalg.qr(null * sizes[:, None], mode="economic")
    return Basis(basis.X, basis.reach, basis.gram, to_columns)
