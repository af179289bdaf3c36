"""Best L1 approximation by trigonometric polynomials, with a certified bracket.

Among witnesses that are constant on given cells, the best solves a linear program, whose
multipliers are a polynomial p. Only the cells in which f − p changes sign keep it from being
optimal, so those are split and the program is solved again.
"""

from dataclasses import dataclass

import numpy as np

from harness.gaussian.approximation.discretized.bracket import Bracket
from harness.gaussian.circle_certificate import bracket_circle_error
from harness.gaussian.functions.arcs import ArcFunction, TrigPolynomial
from harness.gaussian.functions.callables import Floats
from harness.gaussian.hermite import check_degree
from harness.lad import least_absolute_deviations

_MAX_DEGREE = 200
_CELLS_PER_DEGREE = 16
_SPLIT = 8
_MAX_ROUNDS = 12
_LEAST_TOLERANCE = 1e-9


@dataclass(frozen=True)
class CircleApproximation(Bracket):
    """The least L1 error lies in [lower, upper]. `polynomial` has error at most `upper`.

    `witness` takes values in [−1, 1] and is orthogonal, up to rounding, to every such polynomial.
    """

    polynomial: TrigPolynomial
    witness: ArcFunction


def best_circle_approximation(
    f: ArcFunction, degree: int, *, tolerance: float = 1e-7
) -> CircleApproximation:
    """Bracket min ‖f − p‖₁ over trigonometric degree at most `degree`, in the measure dθ/2π.

    `tolerance` is the relative width to aim at. The bracket holds whatever its width.
    """
    if not isinstance(f, ArcFunction):
        raise TypeError(f"expected an ArcFunction, not {f!r}")
    check_degree(degree)
    if degree > _MAX_DEGREE:
        raise ValueError(f"degree {degree} is past the limit of {_MAX_DEGREE} on the circle")
    if not _LEAST_TOLERANCE <= tolerance < 1:
        raise ValueError(f"the tolerance must lie in [{_LEAST_TOLERANCE}, 1), not {tolerance}")
    uniform = np.linspace(0, 1, _CELLS_PER_DEGREE * (degree + 2) + 1)
    cuts = _merged(uniform, np.array(f.edges, dtype=float))
    for _ in range(_MAX_ROUNDS):
        polynomial, witness, loss = _solve(f, cuts, degree, tolerance / 4)
        finer = np.linspace(cuts[:-1], cuts[1:], _SPLIT + 1, axis=1)
        hidden = hidden_error(f, polynomial, finer)
        if hidden.sum() <= tolerance / 4 * loss + 1e-15 * f.sup_norm:
            break
        # A root on the move will next be in a neighbouring cell.
        split = hidden > tolerance / 8 * loss / len(cuts)
        cuts = _merged(cuts, finer[split | np.roll(split, 1) | np.roll(split, -1)])
    bracket = bracket_circle_error(f, polynomial, witness)
    return CircleApproximation(bracket.lower, bracket.upper, polynomial, witness)


def _merged(cuts: Floats, more: Floats) -> Floats:
    """Both sets of cuts. Adding 1 rounds them alike, so that no cell is narrower than 2⁻⁵²."""
    return np.union1d(cuts + 1, more + 1) - 1


def _solve(
    f: ArcFunction, cuts: Floats, degree: int, tolerance: float
) -> tuple[TrigPolynomial, ArcFunction, float]:
    """Minimise Σ_cells |∫(f − p)|. Its dual variables are the values of the witness."""
    widths, centres, n = np.diff(cuts), np.pi * (cuts[:-1] + cuts[1:]), np.arange(degree + 1)
    means = np.exp(1j * np.outer(centres, n)) * np.sinc(np.outer(widths, n))
    basis = np.hstack([means.real, means.imag[:, 1:]])
    fit = least_absolute_deviations(basis, f(centres), widths, tolerance=tolerance)
    polynomial = TrigPolynomial(fit.coef[: degree + 1], np.append(0, fit.coef[degree + 1 :]))
    return polynomial, ArcFunction(cuts[:-1], (fit.dual / widths).clip(-1, 1)), fit.loss


def hidden_error(f: ArcFunction, p: TrigPolynomial, points: Floats) -> Floats:
    """∫|f − p| − |∫(f − p)| on each cell, from a broken line through its row of points."""
    residual = f(np.pi * (points[:, :1] + points[:, -1:])) - p(2 * np.pi * points)
    spans = np.maximum(np.abs(residual[:, :-1]) + np.abs(residual[:, 1:]), 1e-300)
    parts = [np.maximum(sign * residual, 0) for sign in (1, -1)]
    areas = [((part[:, :-1] + part[:, 1:]) ** 2 / spans).sum(axis=1) for part in parts]
    return np.minimum(*areas) * (points[:, 1] - points[:, 0])
