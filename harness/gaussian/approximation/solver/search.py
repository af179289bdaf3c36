"""The steps of the L1 solver, in order."""

from dataclasses import replace

import numpy as np
from flint import arb, arb_poly, ctx

from harness.gaussian.approximation.model.cells import Cell, Model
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
_WARM_GAP, _FINE_GAP = 0.1, 1e-9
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
        start = Polynomial(hermite_coefficients(_stretched(model), degree), bits=2 * model.bits)
    return start, panels.residual(model, start.exact) if start.exact.length() else target


def _stretched(model: Model) -> Model:
    """The model of f(x/√2), whose Hermite coefficients are those of f on h_k(√2x)."""
    with ctx.workprec(4 * model.bits):
        factor, cells = arb(2).sqrt(), []
        for low, high, center, q in model.cells:
            stretched = arb_poly([c.mid() for c in q(arb_poly([0, 1 / factor])).coeffs()])
            low, high, center = ((x * factor).mid() for x in (low, high, center))
            cells.append(Cell(low, high, center, stretched))
    return replace(model, cells=tuple(cells))


def _improve(problem: Problem, start: Polynomial, unit: arb) -> Solution:
    """Fit on cells and descend from there; where that fails, refine the cells and try again."""

    def solution(coefficients: Array, error: float, edges: Array, values: Array) -> Solution:
        p = start.plus(coefficients, unit) if coefficients.any() else start
        exact_edges = problem.panels.exact(edges)
        return Solution(p, float(unit * error), exact_edges, tuple(values.clip(-1, 1).tolist()))

    cells, zero = Cells.uniform(problem), np.zeros(problem.degree + 1)
    found = Solution(start, float(unit))
    for gap in [_WARM_GAP] + [_FINE_GAP] * _MAX_REFINEMENTS:
        try:
            fit = least_absolute_deviations(cells.moments, cells.targets, tolerance=gap)
        except CertificationError:
            break
        if fit.loss > 1 - 2 * gap and (proof := cells.witness_of_zero(fit.dual)) is not None:
            return solution(zero, float(proof @ cells.targets), cells.cuts, proof)
        point = assess(problem, fit.coef)
        if best := descend(problem, point):
            roots = tuple(np.flatnonzero(np.isfinite(best.slopes)).tolist())
            return replace(
                solution(best.coefficients, best.error, best.nodes, best.signs), roots=roots
            )
        found = solution(fit.coef, point.error, cells.cuts, fit.dual)
        if point.error - fit.dual @ cells.targets < 10 * _FINE_GAP * point.error:
            break
        cells = cells.refined(problem, point.nodes)
    return found
