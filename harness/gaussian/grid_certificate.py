"""Proved bounds on the best L1 error in several variables, from any polynomial and any witness."""

import math
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mpoly

from harness.gaussian.approximation.discretized.bracket import Bracket
from harness.gaussian.balls import ball_sqrt
from harness.gaussian.expansion.coefficients import HermiteExpansion
from harness.gaussian.frames import rational
from harness.gaussian.functions.boxes import BoxFunction
from harness.gaussian.functions.steps import ball_cell_moments
from harness.gaussian.polynomials import from_hermite, to_hermite

_PRECISION = 192


def bracket_grid_error(
    f: BoxFunction, polynomial: HermiteExpansion, witness: BoxFunction
) -> Bracket:
    """Bounds on min E|f − p| at the polynomial's degree. Poor inputs only widen them."""
    if np.abs(witness.values).max() > 1:
        raise ValueError("a witness must take values in [−1, 1]")
    degree = int(polynomial.indices.sum(axis=1).max())
    f, witness = f.refined(witness.edges), witness.refined(f.edges)
    with ctx.workprec(_PRECISION):
        axes = [ball_cell_moments(edges, 2 * degree) for edges in f.edges]
        masses = _contract([1], [arb_mat(axis[:1]) for axis in axes])
        lower = _lower_bound(f, witness, degree, axes, masses)
        return Bracket.between(lower, _upper_bound(f, polynomial, axes, masses))


def _lower_bound(
    f: BoxFunction, g: BoxFunction, degree: int, axes: list[list[list[arb]]], masses: list[arb]
) -> arb:
    """E|f − p| ≥ E[fg] − ‖p‖₂·‖g's low part‖₂, and the best p has ‖p‖₂ ≤ 3^d·‖p‖₁ ≤ 2·3^d·E|f|."""
    weighted = [mass * value for mass, value in zip(masses, f.values.ravel().tolist(), strict=True)]
    g_values = g.values.ravel().tolist()
    correlation = sum(w * value for w, value in zip(weighted, g_values, strict=True))
    moments = _contract(g_values, [arb_mat(axis[: degree + 1]).transpose() for axis in axes])
    indices = np.ndindex(*[degree + 1] * f.variables)
    low = sum(c * c for c, index in zip(moments, indices, strict=True) if sum(index) <= degree)
    return correlation - 2 * 3**degree * sum(map(abs, weighted)) * arb(low).abs_upper().sqrt()


def _upper_bound(
    f: BoxFunction, polynomial: HermiteExpansion, axes: list[list[list[arb]]], masses: list[arb]
) -> arb:
    """Cauchy–Schwarz on each cell: ∫|f − p|φ ≤ √(mass·∫(f − p)²φ)."""
    p, distance = _rounded(polynomial)
    cells = zip(
        f.values.ravel().tolist(),
        masses,
        _cell_integrals(p, axes),
        _cell_integrals(p * p, axes),
        strict=True,
    )
    return distance + sum(
        (mass * ((mass * value - 2 * first) * value + second)).abs_upper().sqrt()
        for value, mass, first, second in cells
    )


def _rounded(polynomial: HermiteExpansion) -> tuple[fmpq_mpoly, arb]:
    """A rational polynomial near the given one, and a bound on their L1 distance."""
    monic, distance = {}, arb(0)
    for index, c in zip(polynomial.indices.tolist(), polynomial.coefficients.tolist(), strict=True):
        norm = _monic_norm(index)
        monic[tuple(index)] = rational(Fraction(c / float(norm)))
        distance += abs(norm * monic[tuple(index)] - c)
    return from_hermite(monic), distance


def _cell_integrals(p: fmpq_mpoly, axes: list[list[list[arb]]]) -> list[arb]:
    """∫pφ over each cell, given each axis's `ball_cell_moments`."""
    size = max(p.total_degree(), 0) + 1
    coefficients = np.zeros([size] * len(axes), dtype=object)
    for index, coefficient in to_hermite(p).items():
        coefficients[index] = _monic_norm(list(index)) * coefficient
    return _contract(coefficients.ravel().tolist(), [arb_mat(axis[:size]) for axis in axes])


def _monic_norm(index: list[int]) -> arb:
    return ball_sqrt(math.prod(map(math.factorial, index)))


def _contract(tensor: list, matrices: list[arb_mat]) -> list[arb]:
    """Multiply each axis of a flattened tensor by its matrix. Each step rotates the axes."""
    for matrix in matrices:
        rows = matrix.nrows()
        tensor = (arb_mat(rows, len(tensor) // rows, tensor).transpose() * matrix).entries()
    return tensor
