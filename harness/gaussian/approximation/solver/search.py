"""The steps of the L1 solver, in order."""

import numpy as np
from flint import arb, arb_poly, ctx

from harness.gaussian.approximation.functions.model import Model
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.approximation.projection import hermite_coefficients
from harness.gaussian.approximation.solver.basis import Array, basis_values
from harness.gaussian.approximation.solver.cells import Cells
from harness.gaussian.approximation.solver.descent import Problem, assess, descend
from harness.gaussian.approximation.solver.panels import Panels
from harness.gaussian.approximation.solver.solution import Solution
from harness.gaussian.approximation.solver.threshold import single_jump, solve_threshold
from harness.lad import CertificationError, least_absolute_deviations

MAX_GENERAL_DEGREE = 2000  # for anything but a single jump
_MAX_FORMULAS = 24
_CANCELLATION = 1e-5  # past this, floats would keep too few digits of f − p
_NOISE = 2**24  # a residual within this many tolerances is mostly the model's own error
_WARM_GAP, _FINE_GAP = 1e-2, 1e-9
_MAX_REFINEMENTS = 8


def solve(model: Model, degree: int) -> Solution:
    """The best polynomial for the model and its witness, to about floating-point accuracy."""
    jump = single_jump(model)
    with ctx.workprec(2 * model.bits):
        if jump and (solution := solve_threshold(*jump, degree, 2 * model.bits)):
            return solution
    if degree > MAX_GENERAL_DEGREE:
        raise ValueError(
            f"degree {degree} is above the limit of {MAX_GENERAL_DEGREE} for a function that is not a"
            " single jump"
        )
    panels = Panels.covering(model, degree)
    basis = basis_values(panels.points.ravel(), degree)
    start, residual = _first_guess(model, panels, basis)
    size = float(np.vdot(panels.weights, np.abs(residual)))
    if size < _NOISE * 2.0**-model.bits:
        return Solution(start, size * float(model.scale))
    return _improve(Problem(panels, residual / size, basis), start, model.scale * size)


def _first_guess(model: Model, panels: Panels, basis: Array) -> tuple[Polynomial, Array]:
    """A polynomial to subtract exactly from f, and the weighted residual that it leaves.

    It is the nearest of f's own polynomial pieces, which is often optimal as it stands. For a
    smooth f it is the least-squares fit of f·φ, which floats could not subtract.
    """
    degree, weights, x = len(basis) - 1, panels.weights, panels.points
    target = panels.residual(model, arb_poly())
    density = basis[0].reshape(x.shape) / float(model.scale)

    def distance(q: arb_poly) -> float:
        values = np.polyval([float(c) for c in reversed(q.coeffs())], x)
        return float(np.vdot(weights, np.abs(target - values * density)))

    fit = 2 * np.sqrt(np.pi) * (basis @ (weights * target).ravel()) @ basis
    remainder = np.vdot(weights, np.abs(target - fit.reshape(x.shape)))
    formulas = [q for q in model.formulas if q.degree() <= degree][:_MAX_FORMULAS]
    nearest = min([*formulas, arb_poly()], key=distance)
    start = Polynomial(base=nearest, bits=2 * model.bits)
    if remainder < _CANCELLATION * distance(nearest):
        start = Polynomial(hermite_coefficients(model, degree, stretch=2), bits=2 * model.bits)
    return start, panels.residual(model, start.exact) if start.exact.length() else target


def _improve(problem: Problem, start: Polynomial, unit: arb) -> Solution:
    """Fit on cells and descend from there; where that fails, refine the cells and try again."""
    exact, cells = problem.panels.exact, Cells.uniform(problem)
    coefficients = np.zeros(problem.degree + 1)
    cuts, witness = np.zeros(0), np.zeros(1)
    for gap in [_WARM_GAP] + [_FINE_GAP] * _MAX_REFINEMENTS:
        try:
            fit = least_absolute_deviations(cells.moments, cells.targets, tolerance=gap)
        except CertificationError:
            break
        coefficients, cuts, witness = fit.coef, cells.cuts, fit.dual
        if fit.loss > 1 - 2 * _WARM_GAP and (proof := cells.witness_of_zero()) is not None:
            error = float(unit * (proof @ cells.targets))
            return Solution(start, error, exact(cuts), tuple(proof.tolist()))
        if best := descend(problem, coefficients):
            return Solution(
                start.plus(best.coefficients, unit),
                float(unit * best.error),
                exact(best.nodes),
                tuple(best.signs.tolist()),
                tuple(np.flatnonzero(np.isfinite(best.slopes)).tolist()),
            )
        if gap == _FINE_GAP:
            cells = cells.refined(problem, witness)
    error = float(unit * assess(problem, coefficients).error)
    return Solution(
        start.plus(coefficients, unit), error, exact(cuts), tuple(np.clip(witness, -1, 1).tolist())
    )
