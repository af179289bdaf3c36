"""Least squares under the Gaussian, in Arb: Hermite coefficients and the best error in L2."""

from flint import arb, arb_poly, ctx

from harness.formulas.ranges import Interval
from harness.gaussian.approximation.model.cells import Model, exact_cell, mass_bound
from harness.gaussian.approximation.moments import cell_moments, hermite_moments, precision


def hermite_coefficients(model: Model, degree: int) -> tuple[arb, ...]:
    """Balls around the model's E[f·h_k] for k = 0..degree."""
    with ctx.workprec(precision(degree, 2 * model.bits)):
        tolerance = model.tolerance * arb((1, -model.bits))
        parts = (arb_poly(cell_moments(cell, degree, tolerance)) for cell in model.cells)
        total = sum(parts, arb_poly())
        return tuple(hermite_moments([total[k] for k in range(degree + 1)], arb(1)))


def l2_error(model: Model, coefficients: tuple[arb, ...]) -> arb:
    """The model's distance from the span of these Hermite coefficients, by Parseval."""
    with ctx.workprec(4 * model.bits):
        energy = arb(0)
        for low, high, center, q in model.cells:
            square, rounding = exact_cell(Interval(low, high), center, (q * q).coeffs(), arb(0))
            energy += cell_moments(square, 0, model.tolerance**2)[0]
            energy += arb(0, (rounding * mass_bound(low, high)).upper())
        return (energy - sum(c * c for c in coefficients)).nonnegative_part().sqrt()
