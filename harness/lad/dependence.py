"""Tell columns that are dependent from columns that only look so in floating point.

A few huge rows make any columns look parallel, although the other rows tell them apart. So a
dependence counts only if it holds in every row, to the rounding of that row's own entries.
"""

import numpy as np
from scipy import linalg

from harness.lad.gram import row_blocks
from harness.lad.layout import Matrix, row_sizes

# Past this condition a Gram matrix has too few digits left, and past this size it overflows.
WORST_CONDITION, _WIDEST = 1e9, 1e100
# Singular values this far below the largest are what rounding leaves of an exact dependence.
RANK_TOLERANCE = 1e-14
# With singular values between the two, there is no telling where the dependence begins.
_CLEARLY_INDEPENDENT = 1e-12
# What a true dependence may leave in a row, as a share of that row's terms.
_ROW_TOLERANCE = 1e-13
# A column is part of a direction from this share. Huge entries may inflate it only so much.
_INVOLVED, _MOST_INFLATION = 1e-6, 1e7
# Sizes at this quantile let a small cluster of rows be seen beside a far larger one.
_SMALL_ROWS = 0.1
_SAMPLE = 128
_QR_PANEL = 32
_TINY = 1e-300


def gram_whitening(
    A: np.ndarray, q: np.ndarray, gram: np.ndarray, sizes: np.ndarray
) -> np.ndarray | None:
    """The transform of `whitening`, at a fraction of the cost, from the lower triangle of AᵀQA.

    None unless each direction is either well resolved or a true dependence.
    """
    if ((sizes > 0) & (sizes < 1 / _WIDEST)).any() or sizes.max() > _WIDEST:
        return None
    units = np.where(sizes > 0, sizes, np.inf)
    values, vectors = np.linalg.eigh(gram / units / units[:, None])
    kept, directions = values > values[-1] / WORST_CONDITION, vectors / units[:, None]
    transform = directions[:, kept] / np.sqrt(values[kept])
    if kept.all():
        return transform
    if values[~kept].max() > RANK_TOLERANCE * values[-1]:
        return None
    null = directions[:, ~kept] @ mixture(len(kept) - transform.shape[1])
    null -= transform @ ((q * (A @ null)) @ A @ transform)
    return transform if vanishes(A, null, sizes) else None


def whitening(
    A: np.ndarray, row_scale: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool]:
    """A transform T that makes the scaled rows of A·T orthonormal, less the dependent directions.

    Also returns directions that were dropped, and whether they are all true dependences. T gives
    the coefficients of least norm in units of `sizes`, whatever the order of the columns.
    """
    column_scale = 1 / np.where(sizes > _TINY, sizes, np.inf)
    _, values, vectors = linalg.svd(compressed(A, row_scale, column_scale), full_matrices=False)
    rank = np.count_nonzero(values > RANK_TOLERANCE * values[0])
    directions = vectors.T * column_scale[:, None]
    transform, dropped = directions[:, :rank] / values[:rank], directions[:, rank:]
    is_clear = rank > 0 and values[rank - 1] > _CLEARLY_INDEPENDENT * values[0]
    is_whole = not dropped.any() or (
        is_clear
        and (
            vanishes(A, dropped @ mixture(dropped.shape[1]), sizes)
            or all(_row_wise_rank(A, quantile) <= rank for quantile in (0.5, _SMALL_ROWS))
        )
    )
    return transform, dropped, bool(is_whole)


def mixture(count: int) -> np.ndarray:
    """Fixed weights with no simple relation, so that one sum of vectors stands for them all."""
    return 1.5 + np.sin(np.arange(1, count + 1) ** 2)


def vanishes(A: Matrix, direction: np.ndarray, sizes: np.ndarray) -> bool:
    """Whether A·direction is zero in every row, to the rounding of that row.

    The direction is a mixture in units of `sizes`. Where huge entries make those unlike the typical
    sizes, its false part could hide behind a true one, and the answer is no.
    """
    units, parts = typical_sizes(A, _SMALL_ROWS), np.abs(direction) * sizes
    inflation = (sizes / units)[parts > _INVOLVED * parts.max()]
    if len(inflation) and inflation.max() > _MOST_INFLATION * inflation.min():
        return False
    noise = _ROW_TOLERANCE * np.abs(direction * units).max() * row_sizes(A, units)
    return bool((np.abs(A @ direction) <= noise).all())


def equilibrated(A: np.ndarray, quantile: float = 0.5) -> np.ndarray:
    """A copy whose columns are typically of size one, and whose rows all are."""
    units = typical_sizes(A, quantile)
    return A / units / np.maximum(row_sizes(A, units), _TINY)[:, None]


def _row_wise_rank(A: np.ndarray, quantile: float) -> int:
    """The rank when no row outweighs another."""
    balanced = equilibrated(A, quantile)
    lengths = np.maximum(np.linalg.norm(balanced, axis=0), _TINY)
    values = linalg.svdvals(compressed(balanced, np.ones(len(A)), 1 / lengths))
    return int(np.count_nonzero(values > RANK_TOLERANCE * values[0]))


def typical_sizes(A: Matrix, quantile: float = 0.5) -> np.ndarray:
    """A quantile of each column's distinct magnitudes. A code for "missing" counts only once."""
    sample = A[:: 1 + A.shape[0] // _SAMPLE]
    ordered = np.sort(np.abs(_as_array(sample)), axis=0)
    seen = (np.diff(ordered, axis=0, prepend=0) > 0).cumsum(axis=0)
    sizes = ordered[(seen >= quantile * seen[-1]).argmax(axis=0), np.arange(A.shape[1])]
    if len(rare := np.flatnonzero(sizes == 0)):
        sizes[rare] = _as_array(abs(A[:, rare]).max(axis=0))
    return np.where(sizes > _TINY, sizes, 1.0)


def _as_array(part: Matrix) -> np.ndarray:
    return part if isinstance(part, np.ndarray) else part.toarray()


def compressed(A: np.ndarray, row_scale: np.ndarray, column_scale: np.ndarray) -> np.ndarray:
    """A matrix no taller than wide, with the singular values and right vectors of the scaled A."""
    rows, columns = A.shape
    if rows <= columns:
        return A * column_scale * row_scale[:, None]
    triangle = np.zeros((columns, columns), order="F")
    for part in row_blocks(rows, columns):
        block = A[part] * column_scale * row_scale[part, None]
        triangle, *_ = linalg.lapack.dtpqrt(0, min(_QR_PANEL, columns), triangle, block)
    return triangle
