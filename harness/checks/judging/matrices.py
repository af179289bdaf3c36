"""The rule for the Loewner order: A ⪯ B if x*Ax ≤ x*Bx for every vector x.

A violation is always shown by one vector, so it is judged by the rule for two numbers.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import acb, arb

from harness.checks.judging.balls import enclose
from harness.checks.judging.judgement import Judgement, Status
from harness.checks.judging.rationals import as_fraction
from harness.checks.relations import Relation
from harness.mistakes import ClaimError

MOST_SYMBOLIC_ROWS = 6  # the principal minors double with each

# Judges a relation between numbers, or element by element.
Judge = Callable[[Relation], Judgement]


def judge_loewner(relation: Relation, left: Any, right: Any, judge: Judge) -> Judgement:
    a, b = _square(left, right)
    scalar = replace(relation, symbol="≤" if relation.symbol == "⪯" else "≥")
    entries = [*a.flat, *b.flat] if object in (a.dtype, b.dtype) else [0.0]
    if any(isinstance(entry, float | complex) for entry in entries):
        return _judge_floats(scalar, a, b, judge)
    if any(isinstance(entry, sympy.Expr) for entry in entries):
        return _judge_minors(scalar, a, b, judge)
    return _judge_by_elimination(scalar, a, b, judge)


def _square(left: Any, right: Any) -> tuple[np.ndarray, np.ndarray]:
    """A number stands for that multiple of the identity."""
    sides = [
        np.array(s, dtype=None if isinstance(s, np.ndarray) else object) for s in (left, right)
    ]
    sides = [side.astype(object) if side.dtype.kind in "iu" else side for side in sides]
    shapes = {side.shape for side in sides if side.ndim}
    shape = min(shapes, default=())
    if len(shapes) != 1 or len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        found = " and ".join(str(side.shape) for side in sides)
        raise ClaimError(f"the Loewner order compares square matrices of one size, not {found}")
    a, b = (s if s.ndim else np.diag(np.full(shape[0], s[()], dtype=s.dtype)) for s in sides)
    return a, b


def _excess(relation: Relation, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The matrix that the relation says is positive semidefinite, twice its Hermitian part."""
    difference = b - a if relation.symbol == "≤" else a - b
    return difference + (difference.T if difference.dtype == object else difference.conj().T)


def _along(
    relation: Relation, a: np.ndarray, b: np.ndarray, x: np.ndarray, judge: Judge
) -> Judgement:
    """For a real vector, or a complex one of floats."""
    dual = x if x.dtype == object else x.conj()
    left, right = (getattr(v := dual @ side @ x / (dual @ x), "real", v) for side in (a, b))
    entries = (float(e) if isinstance(e, arb) else e for e in x.tolist())
    shown = ", ".join(f"{e:.4g}" if isinstance(e, float | complex) else str(e) for e in entries)
    return replace(judge(replace(relation, left=left, right=right)), index=f"along [{shown}]")


def _judge_floats(relation: Relation, a: np.ndarray, b: np.ndarray, judge: Judge) -> Judgement:
    """Rounding is relative to a matrix's norm, so `rtol` and the slack are too."""
    a, b = a.astype(complex), b.astype(complex)
    if not (a.imag.any() or b.imag.any()):
        a, b = a.real, b.real
    if not np.isfinite(excess := _excess(relation, a, b)).all():
        return judge(replace(relation, left=np.nan, right=np.nan))
    norm = float(max(np.linalg.norm(side, 2) for side in (a, b)))
    bare = _along(relation, a, b, np.linalg.eigh(excess)[1][:, 0], judge)
    gap, size = bare.gap, max(norm, float(relation.atol))
    return replace(
        bare,
        status=Status.VIOLATED if gap < -relation.rtol * norm else Status.HOLDS,
        size=size,
        margin=gap / size if size else 0.0,
        slack=(gap - float(relation.atol)) / norm if norm else 0.0,
        is_blind=False,
    )


def _judge_by_elimination(
    relation: Relation, a: np.ndarray, b: np.ndarray, judge: Judge
) -> Judgement:
    """For fractions or balls."""
    in_balls = any(isinstance(entry, arb | acb) for entry in (*a.flat, *b.flat))
    exact: Any = np.frompyfunc(_real_ball if in_balls else Fraction, 1, 1)
    a, b = exact(a), exact(b)
    largest = max(abs(entry).mid() if in_balls else abs(entry) for entry in (*a.flat, *b.flat))
    allowed = exact(as_fraction(relation.atol)) + exact(as_fraction(relation.stated_rtol)) * largest
    excess = _excess(relation, a, b)
    is_decided, x = _negative_direction(excess + np.diag(np.full(len(a), 2 * allowed)))
    if x is not None:
        found = _along(replace(relation, atol=0, rtol=0), a, b, x, judge)
        return replace(found, wants_precision=False) if found.status is Status.VIOLATED else found
    # The tightest direction is only for show, so floats may find it.
    rough = (excess / (largest or 1)).astype(float)
    x = np.linalg.eigh(np.nan_to_num(rough))[1][:, 0]
    shown = _along(relation, a, b, exact([Fraction(round(1000 * e), 1000) for e in x]), judge)
    status = Status.HOLDS if is_decided else Status.UNDECIDED
    return replace(shown, status=status, wants_precision=not is_decided)


def _real_ball(entry: Any) -> arb:
    if not (ball := enclose(entry)).imag.is_zero():
        raise ClaimError("the Loewner order takes complex entries only as floats")
    return ball.real


def _negative_direction(matrix: np.ndarray) -> tuple[bool, np.ndarray | None]:
    """Whether it is known if xᵀMx < 0 for some x, and such an x. Balls compare only when sure."""
    basis = np.eye(len(matrix), dtype=int).astype(object) + 0 * matrix[0, 0]
    while len(matrix):
        diagonal = matrix.diagonal()
        if negative := [i for i, entry in enumerate(diagonal) if entry < 0]:
            return True, basis[negative[0]]
        if not (positive := [i for i, entry in enumerate(diagonal) if entry > 0]):
            for i, j in itertools.combinations(range(len(matrix)), 2):
                for sign in (1, -1):
                    if diagonal[i] + diagonal[j] + 2 * sign * matrix[i, j] < 0:
                        return True, basis[i] + sign * basis[j]
            return all(entry == 0 for entry in matrix.flat), None
        pivot = max(positive, key=lambda i: diagonal[i])
        rest = np.arange(len(matrix)) != pivot
        factors = matrix[rest, pivot] / diagonal[pivot]
        basis = basis[rest] - np.outer(factors, basis[pivot])
        matrix = matrix[np.ix_(rest, rest)] - np.outer(factors, matrix[pivot, rest])
    return True, None


def _judge_minors(relation: Relation, a: np.ndarray, b: np.ndarray, judge: Judge) -> Judgement:
    """A Hermitian matrix is positive semidefinite if and only if no principal minor is negative."""
    if len(a) > MOST_SYMBOLIC_ROWS or relation.stated_rtol:
        raise ClaimError(
            f"with sympy entries, the Loewner order takes up to {MOST_SYMBOLIC_ROWS} rows and no rtol"
        )
    difference = sympy.Matrix(b - a if relation.symbol == "≤" else a - b)
    excess = (difference + difference.H) / 2 + as_fraction(relation.atol) * sympy.eye(len(a))
    subsets = (itertools.combinations(range(len(a)), k + 1) for k in range(len(a)))
    minors = {
        f"minor {', '.join(map(str, rows))}": excess.extract(rows, rows).det("berkowitz").expand()
        for rows in itertools.chain(*subsets)
    }
    left, right = (0, minors) if relation.symbol == "≤" else (minors, 0)
    return judge(replace(relation, left=left, right=right, atol=0))
