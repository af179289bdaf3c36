"""Many unit vectors, and many frames, that are nearly orthogonal to each other.

A frame is an m×n matrix U with orthonormal rows. Two frames overlap by a norm of U·Vᵀ.
"""

import math
from typing import Any, Literal

import numpy as np
from flint import fmpz
from numpy.typing import ArrayLike, NDArray

from harness.sq.arguments import check_size, finite_array, whole_number

_BLOCK_ENTRIES = 2**20
_DEPENDENCE = 1e-10


def polynomial_graphs(modulus: int, degree: int, count: int | None = None) -> NDArray[np.int64]:
    """A 0/1 row of length modulus² for each polynomial up to `degree`: the points of its graph.

    For a prime modulus two graphs share at most `degree` points, since a difference has at most
    that many roots. Lower degrees come first; `count` keeps only so many rows.
    """
    modulus, degree = whole_number("modulus", modulus, 2), whole_number("degree", degree, 0)
    if degree >= modulus:
        raise ValueError(f"modulo {modulus}, polynomials of degree {degree} repeat their graphs")
    available = modulus ** (degree + 1)
    count = available if count is None else whole_number("count", count, 1)
    if count > available:
        raise ValueError(f"there are {available} such polynomials, not {count}")
    check_size("these graphs", count * modulus**2)
    points = np.arange(modulus)
    heights = np.zeros((count, modulus), dtype=np.int64)
    digits, powers = np.arange(count), np.ones(modulus, dtype=np.int64)
    while digits.any():
        digits, coefficients = np.divmod(digits, modulus)
        heights += np.outer(coefficients, powers)
        powers = powers * points % modulus
    graphs = np.zeros((count, modulus**2), dtype=np.int64)
    np.put_along_axis(graphs, modulus * points + heights % modulus, 1, axis=1)
    return graphs


def near_orthogonal_vectors(count: int, dimension: int) -> NDArray[np.float64]:
    """`count` unit rows with inner products in [0, r/p], and none at all if count ≤ dimension.

    Here p is the largest prime with p² ≤ dimension, and r is least with p^(r+1) ≥ count.
    """
    count, dimension = whole_number("count", count, 1), whole_number("dimension", dimension, 1)
    check_size("these vectors", count * dimension)
    if count <= dimension:
        return np.eye(count, dimension)
    p = next((p for p in range(math.isqrt(dimension), 1, -1) if fmpz(p).is_prime()), 1)
    r = next((r for r in range(p) if p ** (r + 1) >= count), None)
    if r is None:
        most = max(dimension, p**p)
        raise ValueError(f"dimension {dimension} holds at most {most} such vectors, not {count}")
    vectors = np.zeros((count, dimension))
    np.divide(polynomial_graphs(p, r, count), math.sqrt(p), out=vectors[:, : p * p])
    return vectors


def random_sign_vectors(count: int, dimension: int, rng: Any = None) -> NDArray[np.float64]:
    """N independent rows from {±1/√n}ⁿ: Pr[coherence ≥ δ] ≤ N(N−1)·exp(−nδ²/2)."""
    count, dimension = whole_number("count", count, 1), whole_number("dimension", dimension, 1)
    check_size("these vectors", count * dimension)
    heads = np.random.default_rng(rng).integers(2, size=(count, dimension), dtype=bool)
    return np.where(heads, 1 / math.sqrt(dimension), -1 / math.sqrt(dimension))


def coherence(vectors: ArrayLike) -> float:
    """The largest |⟨u, v⟩| over distinct rows."""
    return largest_overlap(finite_array("vectors", vectors, 2)[:, None, :])


def near_orthogonal_frames(vectors: ArrayLike, rows: int) -> NDArray[np.float64]:
    """Gram–Schmidt on consecutive groups of `rows` vectors; an incomplete last group is left out.

    The result has shape (frames, rows, dimension), and overlaps at most `frame_overlap_bound`.
    """
    vectors, rows = finite_array("vectors", vectors, 2), whole_number("rows", rows, 1)
    count, dimension = vectors.shape
    if rows > min(count, dimension):
        raise ValueError(f"{count} vectors of dimension {dimension} make no frame of {rows} rows")
    groups = vectors[: count - count % rows].reshape(-1, rows, dimension)
    bases, triangles = np.linalg.qr(groups.mT)
    pivots = np.diagonal(triangles, axis1=1, axis2=2)
    dependent = np.flatnonzero(np.abs(pivots) <= _DEPENDENCE * np.abs(groups).max(axis=2))
    if dependent.size:
        raise ValueError(f"vector {dependent[0]} depends linearly on those before it in its group")
    return np.sign(pivots)[:, :, None] * bases.mT


def frame_overlap_bound(rows: int, coherence: Any) -> Any:
    """mδ/(1 − (m−1)δ), which bounds ‖U·Vᵀ‖_F for frames made of unit vectors of coherence δ."""
    least_eigenvalue = 1 - (whole_number("rows", rows, 1) - 1) * coherence
    if not (coherence >= 0 and least_eigenvalue > 0):
        raise ValueError(f"the bound needs 0 ≤ (rows − 1)·coherence < 1, not {rows}, {coherence}")
    return rows * coherence / least_eigenvalue


def largest_overlap(
    frames: ArrayLike, norm: Literal["frobenius", "spectral"] = "frobenius"
) -> float:
    """The largest norm of U·Vᵀ over distinct frames."""
    if norm not in ("frobenius", "spectral"):
        raise ValueError(f"the norm is 'frobenius' or 'spectral', not {norm!r}")
    frames = finite_array("frames", frames, 3)
    count, rows, dimension = frames.shape
    stacked = frames.reshape(-1, dimension)
    step = max(1, _BLOCK_ENTRIES // (count * rows**2))
    largest = 0.0
    for start in range(0, count, step):
        products = stacked[start * rows : (start + step) * rows] @ stacked[start * rows :].T
        pairs = products.reshape(-1, rows, count - start, rows).swapaxes(1, 2)
        squares = np.einsum("abij,abij->ab", pairs, pairs)
        np.fill_diagonal(squares, 0)
        if norm == "spectral" and rows > 1:
            # A spectral norm lies between ‖·‖_F/√m and ‖·‖_F, which rules out most pairs.
            rivals = pairs[squares > max(largest, 0.99 * squares.max() / rows)]
            squares = np.linalg.eigvalsh(rivals @ rivals.mT)
        largest = max(largest, squares.max(initial=0))
    return math.sqrt(largest)
