"""Expressions, as `best_approximation` reads them, turned into step functions or into floats."""

from dataclasses import dataclass

import numpy as np
from flint import arb, ctx

from harness.formulas.expression import Expression
from harness.formulas.floats import Batch
from harness.formulas.ranges import Interval, value_at
from harness.gaussian.approximation.model.cells import piecewise_model
from harness.gaussian.approximation.model.pieces import pieces
from harness.gaussian.balls import ball_cdf
from harness.gaussian.functions.callables import Floats
from harness.gaussian.functions.inputs import Function, as_expression
from harness.gaussian.functions.steps import Number, StepFunction, finite_number

_REACH = 40  # the mass beyond is below the least float
_SUPPORT = Interval(arb(-_REACH), arb(_REACH))
_LEAST_PRECISION = 128
_MODEL_BITS = 44
_PROBES = (0.137, 0.421, 0.859)  # shares of a piece


@dataclass(frozen=True)
class Steps:
    """A step function that differs from an expression on at most the Gaussian measure `doubt`."""

    function: StepFunction
    doubt: arb


def formula_steps(formula: Function, *, proved: bool) -> Steps:
    """The steps of a piecewise constant expression.

    Unless `proved`, a piece such as x/|x| or π counts as constant if it is so at a few points.
    """
    edges: list[Number] = []
    values: list[Number] = []
    with ctx.workprec(max(ctx.prec, _LEAST_PRECISION)):
        doubt = 2 * ball_cdf(-_REACH)
        for domain, piece in pieces(as_expression(formula), _SUPPORT):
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


class Formula:
    """A function in any form that `best_approximation` reads. `edges` are where it switches."""

    def __init__(self, f: Function) -> None:
        self._expression = as_expression(f)
        starts = (float(piece.domain.low) for piece in pieces(self._expression, _SUPPORT)[1:])
        self.edges = tuple(dict.fromkeys(starts))

    def __call__(self, x: Floats) -> Floats:
        values = Batch({"x": x})(self._expression)
        # Floats can overflow on the way to a finite value, as in log(1 + exp(1000)); Arb cannot.
        lost = ~np.isfinite(values) & np.isfinite(x)
        values[lost] = [float(value_at(self._expression, arb(point))) for point in x[lost]]
        return values


def smooth_spans(formula: Function) -> list[float]:
    """Cuts between which the expression is provably near a polynomial: no feature hides there."""
    cells = piecewise_model(as_expression(formula), 2, _MODEL_BITS).cells
    return [float(cells[0].low), *(float(cell.high) for cell in cells)]
