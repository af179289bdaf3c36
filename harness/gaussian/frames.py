"""Exact frames: rational matrices U with orthonormal rows, UUᵀ = I."""

import numbers
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz

from harness.formulas.roots import real_roots


def rational(number: Any) -> fmpq:
    """An integer or fraction of Python, numpy, sympy or flint as flint's rational."""
    if isinstance(number, fmpq):
        return number
    if not isinstance(number, numbers.Rational | fmpz):
        raise ValueError(f"exact arithmetic needs integers or fractions, not {number!r}")
    return fmpq(int(number.numerator), int(number.denominator))


def rational_matrix(matrix: Any) -> fmpq_mat:
    """Nested lists, an array or a sympy matrix of exact numbers as flint's matrix."""
    if isinstance(matrix, fmpq_mat):
        return matrix
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    return fmpq_mat([[rational(entry) for entry in row] for row in rows])


def cayley_frame(rows: int, columns: int, entries: Sequence[Any]) -> fmpq_mat:
    """The first rows of the rotation (I − K)(I + K)⁻¹, for a skew K with the given upper triangle.

    The columns·(columns − 1)/2 entries are any rationals; these rotations are dense among all.
    """
    if not 1 <= rows <= columns:
        raise ValueError(f"a frame needs 1 ≤ rows ≤ columns, not {rows} rows and {columns} columns")
    places = list(combinations(range(columns), 2))
    if len(entries) != len(places):
        raise ValueError(f"{columns} columns need {len(places)} entries, not {len(entries)}")
    plus = fmpq_mat([[int(i == j) for j in range(columns)] for i in range(columns)])
    for (i, j), entry in zip(places, map(rational, entries), strict=True):
        plus[i, j], plus[j, i] = entry, -entry
    return fmpq_mat(plus.solve(plus.transpose()).tolist()[:rows])


def random_rational_frame(rng: np.random.Generator, rows: int, columns: int) -> fmpq_mat:
    """A Cayley frame whose entries of K are random quarters in [−2, 2]."""
    quarters = rng.integers(-8, 9, size=columns * (columns - 1) // 2)
    return cayley_frame(rows, columns, [fmpq(int(quarter), 4) for quarter in quarters])


def frame_overlap(first: Any, second: Any) -> arb:
    """A ball around ρ = ‖UVᵀ‖₂, from the roots of an exact characteristic polynomial."""
    product = rational_matrix(first) * rational_matrix(second).transpose()
    roots = real_roots((product * product.transpose()).charpoly())
    return roots[-1].nonnegative_part().sqrt()
