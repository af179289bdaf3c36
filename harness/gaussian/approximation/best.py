"""The best approximation of a given degree: model the function, solve, and check."""

import math
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, overload

from flint import arb, arb_poly, ctx

from harness.formulas.expression import Expression
from harness.formulas.ranges import around
from harness.gaussian.approximation.certificate import l1_bounds
from harness.gaussian.approximation.model.cells import Model, piecewise_model
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.approximation.projection import hermite_coefficients, l2_error
from harness.gaussian.approximation.result import BestApproximation, Residual
from harness.gaussian.approximation.solver.refinement import refine
from harness.gaussian.approximation.solver.search import MAX_GENERAL_DEGREE, solve
from harness.gaussian.approximation.solver.threshold import single_jump
from harness.gaussian.functions.inputs import Function, as_expression
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import check_degree

MAX_DEGREE = 5000
MAX_DIGITS = 60
CERTIFIED_WIDTH = 1e-6
NEGLIGIBLE = 1e-100  # an error this far below the function's size is only bounded from above
_FLOAT_DIGITS = 13
_NOISE = 10**10  # tolerances for each cell


@overload
def best_approximation(
    f: Function, degree: int, norm: Literal[1] = 1, *, certify: bool = True, digits: int = 16
) -> BestApproximation[StepFunction]: ...
@overload
def best_approximation(
    f: Function, degree: int, norm: int, *, certify: bool = True, digits: int = 16
) -> BestApproximation[Any]: ...
def best_approximation(
    f: Function, degree: int, norm: int = 1, *, certify: bool = True, digits: int = 16
) -> BestApproximation[Any]:
    """The polynomial of at most this degree that is nearest to f in L1 or L2 of N(0, 1).

    With `certify`, the error comes with proved bounds that aim to agree to `digits` digits.
    """
    check_options(norm, digits)
    check_degree(degree)
    f, degree, digits = as_expression(f), int(degree), int(digits)
    if degree > MAX_GENERAL_DEGREE and degree > (limit := degree_limit(f, norm)):
        raise ValueError(f"degree {degree} is above the limit of {limit} for this function")
    if f.op == "polynomial" and f.polynomial.degree() <= degree:
        return _itself(f, degree, norm)
    approximate = _in_l1 if norm == 1 else _in_l2
    return approximate(f, degree, certify, digits if certify else _FLOAT_DIGITS)


def check_options(norm: int, digits: int = 16) -> None:
    """Refuse a norm or a number of digits that is not supported."""
    if norm not in (1, 2):
        raise ValueError(f"the norm must be 1 or 2, not {norm!r}")
    if not (isinstance(digits, Integral) and 6 <= digits <= MAX_DIGITS):
        raise ValueError(f"digits must be an integer from 6 to {MAX_DIGITS}, not {digits!r}")


def degree_limit(f: Expression, norm: int) -> int:
    """The highest degree accepted. It is lower in L1, unless f is a single jump."""
    if norm == 2 or single_jump(next(_models(f, 1, _FLOAT_DIGITS))):
        return MAX_DEGREE
    return MAX_GENERAL_DEGREE


def _itself(f: Expression, degree: int, norm: int) -> BestApproximation[StepFunction]:
    with ctx.workprec(Polynomial.bits):
        p = Polynomial(base=arb_poly([arb(c).mid() for c in f.polynomial.coeffs()]))
    nothing = StepFunction([], [0])
    return BestApproximation(degree, norm, 0.0, p, nothing, Residual(f, p), (arb(0), arb(0)), True)


def _in_l1(
    f: Expression, degree: int, certify: bool, digits: int
) -> BestApproximation[StepFunction]:
    for model in _models(f, 1, digits):
        solution = solve(model, degree)
        if _resolves(model, solution.error, digits):
            break
    if certify:
        solution = refine(model, degree, solution, digits)
    p, witness = solution.polynomial, solution.witness
    best = BestApproximation(degree, 1, solution.error, p, witness, Residual(f, p))
    if not certify:
        return _estimated(best, model)
    return _with_bounds(best, model, *l1_bounds(f, degree, p.exact, witness, digits, model.bits))


def _in_l2(f: Expression, degree: int, certify: bool, digits: int) -> BestApproximation[Residual]:
    for model in _models(f, 2, digits):
        coefficients = hermite_coefficients(model, degree)
        error = l2_error(model, coefficients)
        if _resolves(model, float(error), digits):
            break
    p = Polynomial(coefficients, stretch=1, bits=2 * model.bits)
    witness = Residual(f, p, float(error) or math.inf)
    best = BestApproximation(degree, 2, float(error), p, witness, Residual(f, p))
    if not certify:
        return _estimated(best, model)
    with ctx.workprec(p.bits):
        lower, upper = around(error - model.distance, error + model.distance)
    return _with_bounds(best, model, max(lower, arb(0)), upper)


def _models(f: Expression, norm: int, digits: int) -> Iterator[Model]:
    """Ever closer models, down to one that resolves all but a negligible error."""
    for spare in 40, 104, 200, 350:
        yield piecewise_model(f, norm, math.ceil(digits * 3.5) + spare)


def _resolves(model: Model, error: float, digits: int) -> bool:
    return model.tolerance * len(model.cells) * 10**digits < error


def _estimated(best: BestApproximation[Any], model: Model) -> BestApproximation[Any]:
    """An estimate that is mostly the model's own error says only that the true one is small."""
    least = float(_NOISE * model.tolerance * len(model.cells))
    return replace(best, error=least, negligible=True) if best.error < least else best


def _with_bounds(
    best: BestApproximation[Any], model: Model, lower: arb, upper: arb
) -> BestApproximation[Any]:
    best = replace(best, bounds=(lower, upper))
    with ctx.workprec(model.bits):
        if upper - lower <= CERTIFIED_WIDTH * lower:
            return replace(best, error=float(upper), certified=True)
        if upper <= NEGLIGIBLE * model.scale:
            return replace(best, error=best.upper, certified=True, negligible=True)
    best = _estimated(best, model)
    return replace(best, error=min(max(best.error, float(lower)), float(upper)))
