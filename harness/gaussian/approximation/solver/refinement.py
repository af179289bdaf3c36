"""Newton steps beyond floating point: residuals in Arb, corrections in floats."""

from dataclasses import replace

import numpy as np
from flint import arb, ctx

from harness.gaussian.approximation.model.cells import Model
from harness.gaussian.approximation.moments import hermite_moments, precision, step_moments
from harness.gaussian.approximation.solver.basis import basis_values
from harness.gaussian.approximation.solver.descent import newton_step
from harness.gaussian.approximation.solver.solution import Solution
from harness.gaussian.balls import ball_density

_DIGITS_PER_STEP = 8  # a cautious estimate
_LONGEST_MOVE = 1e-4  # a root that asks for more is rounding noise in a far tail


def refine(model: Model, degree: int, solution: Solution, digits: int) -> Solution:
    """Move the roots and the coefficients until the optimality conditions hold to `digits`."""
    for _ in range(digits // _DIGITS_PER_STEP + 2 if solution.roots else 0):
        with ctx.workprec(precision(degree, 2 * model.bits)):
            solution, defect = _step(model, degree, solution)
        if defect < 10.0 ** (_DIGITS_PER_STEP - digits - 1):
            break
    return solution


def _step(model: Model, degree: int, solution: Solution) -> tuple[Solution, float]:
    """Linearise ∫g·w_k = 0 and ρ(x_j) = 0, and eliminate the moves of the roots."""
    edges, unit = list(solution.edges), arb(solution.error)
    powers = step_moments(edges, [arb(value) for value in solution.values], degree)
    moments = np.array([float(e) for e in hermite_moments(powers, arb(2).sqrt())])
    p = solution.polynomial.exact
    derivative, rows = p.derivative(), []
    for x in (edges[j] for j in solution.roots):
        _, _, center, f = model.cell_at(x)
        weight = ball_density(x) / unit
        value, slope = f(x - center) - p(x), f.derivative()(x - center) - derivative(x)
        rows.append((float(x), float(value * weight), float(slope * weight)))
    nodes, residuals, slopes = np.array(rows).T
    slopes[~(np.abs(residuals) < _LONGEST_MOVE * np.abs(slopes))] = np.inf
    values = basis_values(nodes, degree)
    change = newton_step(
        values, np.abs(slopes), moments + values @ (2 * residuals / np.abs(slopes))
    )
    moves = (change @ values - residuals) / slopes
    for j, move in zip(solution.roots, moves.tolist(), strict=True):
        moved = (edges[j] + move).mid()
        # Passing a neighbour would flip the witness on a whole interval.
        passes = (j > 0 and moved < edges[j - 1]) or (j + 1 < len(edges) and moved > edges[j + 1])
        if abs(move) < _LONGEST_MOVE and not passes:
            edges[j] = moved
    refined = replace(
        solution, polynomial=solution.polynomial.plus(change, unit), edges=tuple(edges)
    )
    return refined, np.abs(moments).sum() + np.abs(residuals).sum()
