"""Expressions, as `best_approximation` reads them, turned into step functions or into floats."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.polynomial.polynomial import polyval

from harness.gaussian.approximation.functions.expression import Expression
from harness.gaussian.approximation.functions.inputs import as_expression
from harness.gaussian.approximation.functions.model import piecewise_model
from harness.gaussian.approximation.functions.pieces import pieces
from harness.gaussian.approximation.functions.ranges import Interval, value_at
from harness.gaussian.balls import ball_cdf
from harness.gaussian.functions import Floats
from harness.gaussian.steps import Number, StepFunction, finite_number

_REACH = 40  # the mass beyond is below the least float
_LEAST_PRECISION = 128
_MODEL_BITS = 56
_PROBES = (0.137, 0.421, 0.859)  # shares of a piece


@dataclass(frozen=True)
class Steps:
    """A step function that differs from an expression on at most the Gaussian measure `doubt`."""

    function: StepFunction
    doubt: arb


def formula_steps(formula: Any, *, proved: bool) -> Steps:
    """The steps of a piecewise constant expression.

    Unless `proved`, a piece such as x/|x| or π counts as constant if it is so at a few points.
    """
    edges: list[Number] = []
    values: list[Number] = []
    with ctx.workprec(max(ctx.prec, _LEAST_PRECISION)):
        doubt = 2 * ball_cdf(-_REACH)
        for domain, piece in pieces(as_expression(formula), Interval(arb(-_REACH), arb(_REACH))):
            if piece is None:
                doubt += domain.high - domain.low
            elif [value := _constant(piece, domain, proved)] != values[-1:]:
                edges.append(finite_number(domain.low.fmpq()))
                values.append(value)
    return Steps(StepFunction(edges[1:], values), doubt)


def _constant(piece: Expression, domain: Interval, proved: bool) -> Number:
    if piece.rational is not None:
        return finite_number(piece.rational)
    points = [(domain.low + share * (domain.high - domain.low)).mid() for share in _PROBES]
    first, *others = (value_at(piece, point) for point in points)
    if not (first.is_finite() and all(first.overlaps(other) for other in others)):
        raise ValueError("the expression must be piecewise constant: take its sign")
    if proved:
        raise ValueError("for a ball, write each piece of the expression as a rational number")
    return 0 if first.contains(0) else float(first)


def formula_floats(formula: Any) -> tuple[Callable[[Floats], Floats], list[float]]:
    """A function of arrays within rounding of the expression in L2, and its break points."""
    cells = piecewise_model(as_expression(formula), 2, _MODEL_BITS).cells
    edges = [float(cells[0].low), *(float(cell.high) for cell in cells)]
    centres = np.array([0, *(float(cell.center) for cell in cells), 0])
    widths = np.array([1, *(float(cell.high - cell.low) for cell in cells), 1])
    table = np.zeros((max(cell.polynomial.length() for cell in cells) + 1, len(centres)))
    for column, cell in enumerate(cells, start=1):
        # In units of the cell's width, or a narrow cell's coefficients would overflow.
        for power, coefficient in enumerate(cell.polynomial.coeffs()):
            table[power, column] = float(coefficient * arb(widths[column]) ** power)

    def evaluate(x: Floats) -> Floats:
        cell = np.searchsorted(edges, x, side="right")
        return polyval((x - centres[cell]) / widths[cell], table[:, cell], tensor=False)

    return evaluate, edges
