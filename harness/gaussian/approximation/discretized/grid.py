"""Best L1 approximation in two or three variables, with a certified bracket.

Among witnesses g that are constant on the cells of a grid, the best solves a linear program, whose
multipliers are a polynomial p. Arb then bounds the least error from below by g and from above by p,
trusting nothing else. The bracket narrows about as the square of the cells' width.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from harness.gaussian.approximation.discretized.bracket import Bracket
from harness.gaussian.expansion.coefficients import HermiteExpansion
from harness.gaussian.functions.boxes import BoxFunction, Intersection, SignProduct, as_box_function
from harness.gaussian.functions.steps import cell_moments
from harness.gaussian.grid_certificate import bracket_grid_error
from harness.gaussian.hermite import check_degree, multi_indices
from harness.lad import least_absolute_deviations

# By number of variables.
_CELLS = {2: 100, 3: 28}
_MAX_CELLS = {2: 400, 3: 60}
_MAX_DEGREE = {2: 20, 3: 10}


@dataclass(frozen=True)
class GridApproximation(Bracket):
    """The least L1 error lies in [lower, upper]. `polynomial` has error at most `upper`.

    `witness` takes values in [−1, 1] and is orthogonal, up to rounding, to every such polynomial.
    """

    polynomial: HermiteExpansion
    witness: BoxFunction


def best_grid_approximation(
    f: BoxFunction | Intersection | SignProduct, degree: int, *, cells: int | None = None
) -> GridApproximation:
    """Bracket min E|f − p| over total degree at most `degree`, on a grid of `cells` an axis."""
    if not isinstance(f, BoxFunction | Intersection | SignProduct):
        raise TypeError(f"expected a BoxFunction, an Intersection or a SignProduct, not {f!r}")
    axis = _axis(_checked_cells(f.variables, degree, cells), degree)
    boxes = f if isinstance(f, BoxFunction) else as_box_function(f)
    polynomial, witness = _solve(boxes.refined([axis] * f.variables), degree)
    bracket = bracket_grid_error(boxes, polynomial, witness)
    return GridApproximation(bracket.lower, bracket.upper, polynomial, witness)


def _checked_cells(variables: int, degree: int, cells: int | None) -> int:
    check_degree(degree)
    if variables not in _CELLS:
        raise ValueError(f"the grid takes 2 or 3 variables, not {variables}")
    if degree > _MAX_DEGREE[variables]:
        raise ValueError(
            f"degree {degree} is past the limit of {_MAX_DEGREE[variables]} "
            f"for {variables} variables"
        )
    if cells is None:
        return _CELLS[variables]
    if not isinstance(cells, int | np.integer) or not degree + 2 <= cells <= _MAX_CELLS[variables]:
        raise ValueError(
            f"cells must be an integer from {degree + 2} to {_MAX_CELLS[variables]}, not {cells!r}"
        )
    return cells


def _axis(cells: int, degree: int) -> list[float]:
    """Edges at the quantiles of a Gaussian that widens with the degree, as the residual does."""
    return list(np.sqrt(2 + 0.36 * degree) * ndtri(np.arange(1, cells) / cells))


def _solve(f: BoxFunction, degree: int) -> tuple[HermiteExpansion, BoxFunction]:
    """Minimise Σ_cells |∫(f − p)φ|. Its dual variables are the values of the witness."""
    indices = multi_indices(f.variables, degree)
    moments = np.ones((1, len(indices)))
    for edges, powers in zip(f.edges, indices.T, strict=True):
        moments = moments[:, None] * cell_moments(edges, degree)[powers].T
        moments = moments.reshape(-1, len(indices))
    fit = least_absolute_deviations(moments, f.values.ravel() * moments[:, 0])
    witness = BoxFunction(f.edges, fit.dual.clip(-1, 1).reshape(f.values.shape))
    return HermiteExpansion(indices, fit.coef), witness
